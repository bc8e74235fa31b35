//! Keeps two hands together where the source's are: clasped, or both on a rifle or a staff.

use glam::{DMat3, DQuat, DVec3};

use super::frame::SourcePose;
use super::person::Posed;
use super::two_bones::TwoBones;
use crate::rig::humanoid::{Limbs, Side};

/// Wrists closer than this many arm lengths are touching, however briefly.
const TOUCHING: f64 = 0.3;
/// Wrists further apart than this many arm lengths do not hold one object.
const MAX_GRIP_DISTANCE: f64 = 1.1;
/// Hands hold one object if neither moves relative to the other by this many arm lengths, for
/// `STEADY_SECONDS`.
const STEADY: f64 = 0.07;
const STEADY_SECONDS: f64 = 0.3;

/// The source's hands at one instant.
pub struct Hands {
    /// From the right wrist to the left.
    pub gap: DVec3,
    right_rotation: DQuat,
    arm_length: f64,
    /// Whether they are in front of the chest, and no wider apart than the shoulders.
    are_in_front: bool,
}

impl Hands {
    pub fn of(source: &SourcePose, Limbs { arms, legs }: Limbs) -> Self {
        let [[left_shoulder, elbow, left], [right_shoulder, _, right]] =
            arms.map(|arm| arm.map(|joint| source.at(joint)));
        let (across, chest) =
            (left_shoulder - right_shoulder, left_shoulder.midpoint(right_shoulder));
        let ahead =
            across.cross(chest - Limbs::middle(legs, 0, &source.joints)).normalize_or_zero();
        let (gap, arm_length) =
            (left - right, left_shoulder.distance(elbow) + elbow.distance(left));
        let is_in_front = |wrist: DVec3| (wrist - chest).dot(ahead) > 0.1 * arm_length;
        let are_in_front = is_in_front(left)
            && is_in_front(right)
            && gap.dot(across) < 1.1 * across.length_squared();
        Self { gap, right_rotation: source.rotation(arms[1][2]), arm_length, are_in_front }
    }

    /// The left wrist in the right hand's space, in arm lengths.
    fn relative(&self) -> DVec3 {
        self.right_rotation.inverse() * self.gap / self.arm_length
    }
}

/// For each instant, 1 if the hands hold together and 0 if not.
pub fn holds(times: &[f64], hands: &[Hands]) -> Vec<f64> {
    let relative: Vec<_> = hands.iter().map(Hands::relative).collect();
    let mut holds: Vec<_> = relative.iter().map(|gap| f64::from(gap.length() < TOUCHING)).collect();
    let seconds = STEADY_SECONDS.min(times[times.len() - 1] - times[0]);
    for first in 0..times.len() {
        let last = times.partition_point(|&time| time < times[first] + seconds - 1e-9);
        let is_steady = |at: usize| {
            hands[at].are_in_front
                && relative[at].length() < MAX_GRIP_DISTANCE
                && relative[at].distance(relative[first]) < STEADY
        };
        if last < times.len() && (first..=last).all(is_steady) {
            holds[first..=last].fill(1.0);
        }
    }
    holds
}

/// Moves both wrists, by `weight`, toward having `gap` between them. The correction is split so
/// that the arms rotate least, and each makes up for what the other cannot reach.
pub fn close(posed: &mut Posed, gap: DVec3, weight: f64) {
    let arms = Side::BOTH.map(|side| (posed.shoulder(side), posed.arm(side)));
    let [left, right] = arms.map(|(shoulder, arm)| shoulder + arm.span());
    let gap = (left - right).lerp(gap, weight);
    let [to_left, to_right] = arms.map(|(_, arm)| stiffness(&arm));
    let mut centre = (to_left + to_right).inverse()
        * (to_left * (left - gap / 2.0) + to_right * (right + gap / 2.0));
    for (side, (shoulder, arm)) in Side::BOTH.into_iter().zip(arms).cycle().take(16) {
        let span = centre + gap * side.sign() / 2.0 - shoulder;
        centre += span.clamp_length_max(arm.span().length().max(0.995 * arm.length())) - span;
    }
    Side::BOTH.into_iter().for_each(|side| posed.reach(side, centre + gap * side.sign() / 2.0));
}

/// The squared angle that an arm's bones rotate by as its wrist moves, as a quadratic form. A
/// straight arm rotates much more to get shorter than to swing.
fn stiffness(arm: &TwoBones) -> DMat3 {
    let (along, bend) =
        (arm.span().normalize_or_zero(), (arm.upper.angle_between(arm.lower) / 2.0).sin().max(0.2));
    let outer = DMat3::from_cols(along * along.x, along * along.y, along * along.z);
    (DMat3::IDENTITY + outer * (bend.powi(-2) - 1.0)) / arm.length().powi(2)
}
