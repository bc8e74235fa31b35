//! How far IK may turn and bend.

use core::f32::consts::PI;

use glam::{Quat, Vec3A};

use crate::pose::joint::arc;
use crate::simd::{ease, unit};

/// How far [`Pose::aim_within`](crate::Pose::aim_within) may turn a ray from where the animation
/// points it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AimLimits {
    yaw: f32,
    pitch: f32,
}

impl AimLimits {
    /// At most `yaw` radians to either side, about the skeleton's up axis, and `pitch` radians up or
    /// down. Each is clamped to between 0 and a half turn; NaN is 0.
    #[must_use]
    pub const fn new(yaw: f32, pitch: f32) -> Self {
        Self { yaw: half_turn(yaw), pitch: half_turn(pitch) }
    }

    /// What is allowed of the turn from one direction to another.
    pub(crate) fn clamp(self, from: Vec3A, to: Vec3A, up: Vec3A) -> Quat {
        let turn = Vec3A::from(arc(from, to).to_scaled_axis());
        let (yaw, pitch) = (turn.dot(up), turn.reject_from_normalized(up));
        let allowed = up * yaw.clamp(-self.yaw, self.yaw) + pitch.clamp_length_max(self.pitch);
        let kept = give_up(turn.length(), self.yaw.max(self.pitch));
        Quat::from_scaled_axis((allowed * kept).into())
    }
}

/// How far [`Pose::reach_within`](crate::Pose::reach_within) may bend and swing a limb.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReachLimits {
    min_bend: f32,
    max_bend: f32,
    swing: f32,
}

impl ReachLimits {
    /// Allows everything.
    pub const NONE: Self = Self { min_bend: 0.0, max_bend: PI, swing: PI };

    /// Keeps the knee or elbow bent by between `min` and `max` radians, where 0 is straight. Each is
    /// clamped to between 0 and a half turn, and `max` to no less than `min`; NaN is 0.
    #[must_use]
    pub const fn with_bend(self, min: f32, max: f32) -> Self {
        Self { min_bend: half_turn(min), max_bend: half_turn(max.max(min)), ..self }
    }

    /// Keeps the line from the limb's root to its end within `max` radians of where the animation has
    /// it. It is clamped to between 0 and a half turn; NaN is 0.
    #[must_use]
    pub const fn with_swing(self, max: f32) -> Self {
        Self { swing: half_turn(max), ..self }
    }

    /// What is allowed of the distance between a limb's ends.
    pub(crate) fn clamp_length(self, distance: f32, upper: f32, lower: f32) -> f32 {
        if (self.min_bend, self.max_bend) == (0.0, PI) {
            return distance;
        }
        let at = |bend| {
            libm::sqrtf(
                (upper * upper + lower * lower + 2.0 * upper * lower * libm::cosf(bend)).max(0.0),
            )
        };
        distance.max(at(self.max_bend)).min(at(self.min_bend))
    }

    /// What is allowed of `target`. It and the limb's animated `end` are relative to its root.
    pub(crate) fn clamp_swing(self, end: Vec3A, target: Vec3A) -> Vec3A {
        if self.swing == PI {
            return target;
        }
        let (axis, angle) = arc(end, target).to_axis_angle();
        let allowed = angle.min(self.swing) * give_up(angle, self.swing);
        Quat::from_axis_angle(axis, allowed - angle) * target
    }
}

const fn half_turn(angle: f32) -> f32 {
    unit(angle / PI) * PI
}

/// Falls from 1 to 0 as a target that is past its limit goes on to straight behind. There the
/// nearest allowed direction changes sides, and holding it would pop.
fn give_up(angle: f32, limit: f32) -> f32 {
    let start = limit.max(PI * 2.0 / 3.0);
    1.0 - ease((angle - start) / (PI - start))
}
