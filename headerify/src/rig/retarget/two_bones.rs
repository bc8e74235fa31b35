//! Two-bone IK, on a limb's rotations from the reference pose.

use glam::{DQuat, DVec3};
use skin_runtime::internal;

/// A limb that is posed by rotations alone.
#[derive(Clone, Copy)]
pub struct TwoBones {
    /// From the hip to the knee, and from there to the ankle; or the same of an arm.
    pub upper: DVec3,
    pub lower: DVec3,
    /// The axis that it would bend about if it were straight.
    pub hinge: DVec3,
}

impl TwoBones {
    pub fn length(&self) -> f64 {
        self.upper.length() + self.lower.length()
    }

    pub fn span(&self) -> DVec3 {
        self.upper + self.lower
    }

    /// The rotations to add to the two bones, for the end to be at `goal` from the start.
    pub fn reach(&self, goal: DVec3, via: DVec3) -> [DQuat; 2] {
        let [upper, lower, hinge, goal, via] =
            [self.upper, self.lower, self.hinge, goal, via].map(DVec3::as_vec3a);
        internal::TwoBones::new(upper, lower, hinge)
            .reach(goal, via)
            .map(|rotation| rotation.as_dquat().normalize())
    }

    /// The larger of the angles by which `reach` would rotate the two bones.
    pub fn strain(&self, goal: DVec3) -> f64 {
        let rotations = self.reach(goal, goal);
        rotations
            .map(|rotation| rotation.angle_between(DQuat::IDENTITY))
            .into_iter()
            .fold(0.0, f64::max)
    }
}
