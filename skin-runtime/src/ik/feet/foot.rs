//! Finds one foot's IK goal, with foot locking.

use glam::{Quat, Vec3};

use super::space::{BodySpace, Ground, Stance};
use crate::pose::joint::arc;
use crate::simd::ease;
use crate::{Joint, Pose, Skeleton};

/// A sole is fully locked below the first height, and swings at no less than the second.
const GRIP_HEIGHT: f32 = 0.008;
const CLEARANCE: f32 = 0.025;

/// Decay rates per second: of a lifted foot's offset from its clip's path, and of its height offset
/// after it crosses a step.
const RELEASE_RATE: f32 = 12.0;
const CLIMB_RATE: f32 = 25.0;

/// The minimum change in ground height, beyond what the slope explains, that counts as a step.
const MIN_STEP_HEIGHT: f32 = 0.02;

/// How fast a sole tilts to a new slope, in radians a second.
const TILT_SPEED: f32 = 10.0;

/// How much further a locked foot may be ahead of the hips, or beside them, than behind.
const FORWARD_SLACK: f32 = 0.22;
const SIDE_SLACK: f32 = 0.08;

/// A foot that moves further in one frame was teleported.
const TELEPORT_DISTANCE: f32 = 2.0;

/// The ankle's goal in body space, and the foot's rotations relative to its animated orientation.
#[derive(Clone, Copy)]
pub struct Goal {
    pub leg: [Joint; 3],
    pub ankle: Vec3,
    pub twist: Quat,
    pub tilt: Quat,
}

#[derive(Clone, Debug)]
pub struct Foot {
    pub leg: [Joint; 3],
    ball: Joint,
    /// The sole's heel in the ankle's space, and its ball and toe in the ball's.
    sole: [Vec3; 3],
    /// The direction across the foot, in the ankle's space.
    across: Vec3,
    /// Its hip's forward offset in body space, which is not 0 in a quadruped.
    hip_ahead: f32,
    lock: FootLock,
    last: Option<Contact>,
}

#[derive(Clone, Copy, Debug, Default)]
struct FootLock {
    /// The correction that cancels sliding: a world-space offset, and radians about Y.
    offset: Vec3,
    yaw: f32,
    /// From 0 to 1: how far it has lifted early because it trails the body.
    early_lift: f32,
    /// Its remaining height above the ground, after crossing a step.
    lag: f32,
}

/// A sole in one frame, in the world, as if the ground were level.
#[derive(Clone, Copy, Debug)]
struct Contact {
    /// With the lock's yaw, but without its offset.
    sole: [Vec3; 3],
    /// The animated direction across the foot.
    across: Vec3,
    /// From 0 in the air to 1 on the ground.
    grip: f32,
    /// The ground under its ball.
    ground: Ground,
}

impl Foot {
    pub fn new(
        skeleton: &Skeleton<'_>,
        body: &BodySpace,
        leg @ [hip, knee, ankle, ball]: [Joint; 4],
    ) -> Self {
        let [at_hip, _, at_ankle, at_ball] =
            leg.map(|joint| skeleton.rest_matrix(skeleton.index_of(joint)));
        let ([heel, middle], bounds) = (
            [at_ankle, at_ball].map(|rest| body.point(rest.translation.into())),
            body.foot_bounds(skeleton, &leg),
        );
        let middle = if ball == ankle {
            middle.with_z(middle.z + (bounds.max[2] - middle.z) * 0.6)
        } else {
            middle
        };
        let sole = [
            (at_ankle, heel.with_z(bounds.min[2])),
            (at_ball, middle),
            (at_ball, middle.with_z(bounds.max[2])),
        ];
        Self {
            leg: [hip, knee, ankle],
            ball,
            sole: sole.map(|(rest, point)| {
                rest.inverse().transform_point3(body.point_to_model(point.with_y(0.0)).into())
            }),
            across: at_ankle.inverse().transform_vector3(body.vector_to_model(Vec3::X).into()),
            hip_ahead: body.point(at_hip.translation.into()).z,
            lock: FootLock::default(),
            last: None,
        }
    }

    pub fn reset(&mut self) {
        (self.lock, self.last) = (FootLock::default(), None);
    }

    #[track_caller]
    pub fn goal(&mut self, pose: &Pose<'_>, stance: &mut Stance<'_>, swing: f32, dt: f32) -> Goal {
        let (body, [foot, toes]) = (
            stance.body,
            [self.leg[2], self.ball].map(|joint| pose.model_matrix(joint).to_affine()),
        );
        let sole @ [heel, ball, toe] = [(foot, 0), (toes, 1), (toes, 2)]
            .map(|(joint, point)| body.point(joint.transform_point3(self.sole[point])));
        if !self.last.is_some_and(|last| {
            last.ground.point.distance(stance.to_world(ball))
                < TELEPORT_DISTANCE + stance.jump_height
        }) {
            self.reset();
        }

        // A foot that trails by more than a step lifts early, and stays up as it catches up. Lower
        // ground stretches the leg too, so it counts as trailing further.
        let left = self.last.map_or(Vec3::ZERO, |last| {
            stance.to_body(last.ground.point) - Vec3::Z * self.hip_ahead
        });
        let behind =
            (-left.z).max(left.z - FORWARD_SLACK).max(left.x.abs() - SIDE_SLACK) - left.y.min(0.0);
        self.lock.early_lift =
            self.lock.early_lift.max(ramp(behind, 0.34, 0.42)).min(ramp(behind, 0.15, 0.3));

        // A blend of gaits can push a sole into the ground, or trail a toe along it.
        let clearance =
            heel.y.min(ball.y).max(swing.max(self.lock.early_lift) * CLEARANCE).min(CLEARANCE);
        let lowest = heel.y.min(ball.y).min(toe.y);
        let across =
            (stance.facing * body.direction(foot.transform_vector3(self.across))).with_y(0.0);
        let ground = self.hold(stance, sole, across, ramp(clearance, CLEARANCE, GRIP_HEIGHT), dt);

        // Carry the foot onto the slope, with the patch of level ground that is under its ball.
        let twist = Quat::from_rotation_y(self.lock.yaw);
        let tilt = arc(Vec3::Y.into(), (stance.facing.inverse() * ground.normal).into());
        // Near the ground it moves vertically. Moving along the normal would make it slide.
        let upright = lowest.max(clearance).min(CLEARANCE);
        let over_patch = body.point(foot.translation.into()) - ball.with_y(lowest.min(upright));
        let ankle = stance.to_body(ground.point)
            + tilt * twist * over_patch
            + Vec3::Y * (upright + self.lock.lag);
        Goal { leg: self.leg, ankle, twist, tilt }
    }

    /// Cancels the sole's rotation and the sliding of its lowest point. Returns the ground under
    /// it.
    fn hold(
        &mut self,
        stance: &mut Stance<'_>,
        sole: [Vec3; 3],
        across: Vec3,
        grip: f32,
        dt: f32,
    ) -> Ground {
        // Landing is not sliding, so it must have been on the ground in the last frame too.
        let (lock, hold) = (&mut self.lock, self.last.map_or(0.0, |last| last.grip.min(grip)));
        let keep = libm::expf(-RELEASE_RATE * (1.0 - hold) * dt);
        let yaw_change = self
            .last
            .map_or(0.0, |last| libm::atan2f(last.across.cross(across).y, last.across.dot(across)));
        lock.yaw = (lock.yaw - yaw_change * hold) * keep;

        let (twist, ball) = (Quat::from_rotation_y(lock.yaw), sole[1]);
        let sole = sole.map(|point| stance.to_world(ball + twist * (point - ball)));
        let lowest = Vec3::from(sole.map(|point| point.y)).min_position();
        let slip =
            self.last.map_or(Vec3::ZERO, |last| (sole[lowest] - last.sole[lowest]).with_y(0.0));
        lock.offset = (lock.offset - slip * hold) * keep;

        let mut ground = stance.ground(sole[1] + lock.offset);
        if let Some(last) = self.last.map(|last| last.ground) {
            let normal = last.normal + ground.normal;
            let step = (ground.point - last.point).dot(normal) / normal.y;
            lock.lag = (lock.lag - if step.abs() > MIN_STEP_HEIGHT { step } else { 0.0 })
                * libm::expf(-CLIMB_RATE * dt);
            ground.normal = last.normal.move_towards(ground.normal, TILT_SPEED * dt).normalize();
        }
        self.last = Some(Contact { sole, across, grip, ground });
        ground
    }
}

/// Smoothstep from 0 to 1 as `value` goes from `from` to `to`.
fn ramp(value: f32, from: f32, to: f32) -> f32 {
    ease((value - from) / (to - from))
}
