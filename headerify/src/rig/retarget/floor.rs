//! Keeps a body out of the floor, and on it where the source lies on its own.

use glam::{DQuat, DVec3};

use super::hull::{Hull, Region, Strand};
use super::person::Posed;
use super::smoothing::ramp;
use crate::rig::humanoid::{Side, arc};

/// Radians by which a trunk is propped up, for a large head to clear the floor.
const MAX_LEAN: f64 = 0.5;
/// How far hair or a cape may hold a lying body up, in leg lengths. Any more of it would compress.
const MAX_PADDING: f64 = 0.2;
/// Radians by which an arm may move to avoid a floor that the source's hand is nowhere near. A
/// long, hanging arm must not visibly point elsewhere.
const MAX_DODGE: f64 = 0.14;
/// How far a shin may sink below the floor, in leg lengths. The skin around an ankle nearly touches
/// it when standing.
const SHIN_SLACK: f64 = 0.015;

/// The floor at one instant, in the model's body space.
pub struct Floor<'a> {
    pub hull: &'a Hull,
    pub height: f64,
    /// The length of a leg.
    pub size: f64,
    /// How far the source's trunk and head are above its floor, at the model's size.
    pub source_clearance: f64,
    /// The same for each of its hands.
    pub source_hands: [f64; 2],
}

impl Floor<'_> {
    /// How far some regions are above it. It is infinite if they have no skin.
    pub fn clearance(&self, posed: &Posed, regions: &[Region]) -> f64 {
        self.hull.lowest(&posed.joints, regions) - self.height
    }

    /// 1 while the source's trunk or head is on its floor, and 0 while both are well above it.
    fn lying(&self) -> f64 {
        1.0 - ramp(0.05..0.3, self.source_clearance / self.size)
    }
}

/// Raises or lowers the hips, and props the trunk up on a head that is thicker than it.
pub fn clear_trunk(posed: &mut Posed, floor: &Floor) {
    let lying = floor.lying();
    let padded = |posed: &Posed, region: Region| {
        let (own, loose) =
            (floor.clearance(posed, &[region]), floor.clearance(posed, &[Region::Loose]));
        own - lying * (own - loose).max(0.0).min(MAX_PADDING * floor.size)
    };
    let whole = |posed: &Posed| padded(posed, Region::Trunk).min(padded(posed, Region::Head));
    let spare = whole(posed) - (floor.source_clearance - 0.05 * floor.size).max(0.0);
    if spare.is_finite() && spare > 0.0 {
        return posed.raise(-spare * lying);
    }
    posed.raise((-floor.clearance(posed, &[Region::Trunk])).max(0.0));
    let (depth, trunk) = (-floor.clearance(posed, &[Region::Head]), posed.trunk());
    if let Some(axis) = trunk.cross(DVec3::Y).try_normalize().filter(|_| depth > 0.0) {
        // Leaning does nothing for a body that stands on its head.
        let level = ramp(0.3..0.8, trunk.with_y(0.0).length() / trunk.length());
        posed.lean(DQuat::from_axis_angle(axis, (depth / trunk.length()).min(MAX_LEAN) * level));
    }
    posed.raise((-whole(posed)).max(0.0));
}

pub fn depth_of_legs(posed: &Posed, floor: &Floor) -> f64 {
    -floor.clearance(posed, &[Region::Legs]) - SHIN_SLACK * floor.size
}

/// Swings an elbow up out of the floor, and bends the arm for the hand to rest on it.
pub fn clear_arm(posed: &mut Posed, floor: &Floor, side: Side) {
    let freedom =
        floor.lying().max(1.0 - ramp(0.2..0.5, floor.source_hands[side as usize] / floor.size));
    let before = posed.arm(side);
    bend_arm_clear(posed, floor, side);
    let after = posed.arm(side);
    let angle =
        before.upper.angle_between(after.upper).max(before.lower.angle_between(after.lower));
    if angle > MAX_DODGE && freedom < 1.0 {
        let excess = (1.0 - MAX_DODGE / angle) * (1.0 - freedom);
        let back = |from: DVec3, to: DVec3| DQuat::IDENTITY.slerp(arc(from, to), excess);
        posed.rotate_arm(side, [back(after.upper, before.upper), back(after.lower, before.lower)]);
    }
}

fn bend_arm_clear(posed: &mut Posed, floor: &Floor, side: Side) {
    for _ in 0..3 {
        let depth = -floor.clearance(posed, &[Region::UpperArm(side)]);
        let arm = posed.arm(side);
        let offset = if posed.has_elbows() { arm.upper } else { arm.span() };
        // The skin around the shoulder cannot be swung clear, so a level arm stays level.
        let droop = (-offset.y / offset.length()).clamp(-1.0, 1.0).asin() + 0.2;
        if let Some(axis) =
            offset.cross(DVec3::Y).try_normalize().filter(|_| depth > 0.0 && droop > 0.0)
        {
            let sideways = ramp(0.0..0.2, offset.with_y(0.0).length() / offset.length());
            posed.rotate_arm(
                side,
                [DQuat::from_axis_angle(axis, (depth / offset.length()).min(droop) * sideways); 2],
            );
        }
        let hand_depth = -floor.clearance(posed, &[Region::Hand(side)]);
        if hand_depth > 0.0 {
            let wrist = posed.shoulder(side) + posed.arm(side).span();
            posed.reach(side, wrist + DVec3::Y * hand_depth);
        } else if depth <= 0.0 {
            return;
        }
    }
}

/// Swings an ear, a tail or a cape up about its root, until it clears the floor or is level.
pub fn clear_strand(posed: &mut Posed, floor: &Floor, strand: &Strand) {
    if strand.hull.lowest(&posed.joints, &[Region::Loose]) >= floor.height {
        return;
    }
    let (pivot, offset) =
        (posed.at(strand.root), posed.joints[strand.root].transform_vector3(strand.centre));
    let Some(axis) = offset.cross(DVec3::Y).try_normalize() else { return };
    let points: Vec<_> = strand.hull.points(&posed.joints).map(|point| point - pivot).collect();
    let is_clear = |angle: f64| {
        let up = DQuat::from_axis_angle(axis, -angle) * DVec3::Y;
        points.iter().all(|point| pivot.y + point.dot(up) >= floor.height)
    };
    let (mut low, mut high) = (0.0, (offset.angle_between(DVec3::Y) - 1.0).max(0.0));
    for _ in 0..12 {
        let middle = f64::midpoint(low, high);
        *(if is_clear(middle) { &mut high } else { &mut low }) = middle;
    }
    // One that hangs straight down has no direction to swing in.
    let sideways = ramp(0.0..0.3, offset.with_y(0.0).length() / offset.length());
    posed.rotate(strand.root, DQuat::from_axis_angle(axis, high * sideways));
}
