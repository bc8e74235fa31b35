//! Angle limits for IK.

use core::f32::consts::PI;

use glam::{Quat, Vec3A};

use crate::pose::joint::arc;
use crate::simd::{ease, unit};

/// How far [`Pose::aim_within`](crate::Pose::aim_within) may rotate a ray from its animated
/// direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AimLimits {
    yaw: f32,
    pitch: f32,
}

impl AimLimits {
    /// At most `yaw` radians to either side, about the skeleton's up axis, and `pitch` radians up
    /// or down. Each is clamped to between 0 and π; NaN is 0.
    #[must_use]
    pub const fn new(yaw: f32, pitch: f32) -> Self {
        Self { yaw: clamp_angle(yaw), pitch: clamp_angle(pitch) }
    }

    /// The rotation from one direction to another, clamped to the limits.
    pub(crate) fn clamp(self, from: Vec3A, to: Vec3A, up: Vec3A) -> Quat {
        let rotation = Vec3A::from(arc(from, to).to_scaled_axis());
        let (yaw, pitch) = (rotation.dot(up), rotation.reject_from_normalized(up));
        let allowed = up * yaw.clamp(-self.yaw, self.yaw) + pitch.clamp_length_max(self.pitch);
        let kept = fade_behind(rotation.length(), self.yaw.max(self.pitch));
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

    /// Keeps the knee or elbow bent by between `min` and `max` radians, where 0 is straight. Each
    /// is clamped to between 0 and π, and `max` to no less than `min`; NaN is 0.
    #[must_use]
    pub const fn with_bend(self, min: f32, max: f32) -> Self {
        Self { min_bend: clamp_angle(min), max_bend: clamp_angle(max.max(min)), ..self }
    }

    /// Keeps the line from the limb's root to its end within `max` radians of its animated
    /// direction. It is clamped to between 0 and π; NaN is 0.
    #[must_use]
    pub const fn with_swing(self, max: f32) -> Self {
        Self { swing: clamp_angle(max), ..self }
    }

    /// The distance between a limb's ends, clamped to the bend limits.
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

    /// `target`, clamped to the swing limit. It and the animated `end` are relative to the limb's
    /// root.
    pub(crate) fn clamp_swing(self, end: Vec3A, target: Vec3A) -> Vec3A {
        if self.swing == PI {
            return target;
        }
        let (axis, angle) = arc(end, target).to_axis_angle();
        let allowed = angle.min(self.swing) * fade_behind(angle, self.swing);
        Quat::from_axis_angle(axis, allowed - angle) * target
    }
}

const fn clamp_angle(angle: f32) -> f32 {
    unit(angle / PI) * PI
}

/// Falls from 1 to 0 as a target that is past its limit moves to straight behind. There the nearest
/// allowed direction changes sides, which would pop.
fn fade_behind(angle: f32, limit: f32) -> f32 {
    let start = limit.max(PI * 2.0 / 3.0);
    1.0 - ease((angle - start) / (PI - start))
}
