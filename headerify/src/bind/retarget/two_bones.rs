//! Two-bone IK, on a limb's rotations from the reference pose.

use glam::{DQuat, DVec3};

use crate::bind::humanoid::arc;

/// The sine of the bend below which a limb is too straight to say alone where its hinge is.
const STRAIGHT: f64 = 0.2;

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
    ///
    /// The limb first bends in its own plane to point along `via`, which is the way that the
    /// source's points. So retargeting back undoes each step.
    pub fn reach(&self, goal: DVec3, via: DVec3) -> [DQuat; 2] {
        let (upper, lower) = (self.upper.length(), self.lower.length());
        let (along, onward) = (self.upper / upper, self.lower / lower);
        let (own, usual) = (along.cross(onward), self.hinge);
        let hinge = (own + usual * (STRAIGHT - own.length()).max(0.0) * 2.0).normalize_or(usual);
        let hinge = hinge.reject_from_normalized(along).normalize_or(usual);
        // What is sideways of the hinge, as in a knock knee, is kept.
        let sideways = onward.dot(hinge);
        let in_plane = (1.0 - sideways * sideways).max(1e-12).sqrt();
        let cosine =
            (goal.length_squared() - upper * upper - lower * lower) / (2.0 * upper * lower);
        let wanted = (cosine / in_plane).clamp(-1.0, 1.0).acos();
        let bend = own.dot(hinge).atan2(along.dot(onward));
        // A knee that is locked backwards stays so only while it need not bend further.
        let wanted = if bend < 0.0 && wanted <= 1e-3 - bend { -wanted } else { wanted };
        let knee = DQuat::from_axis_angle(hinge, wanted - bend);
        let swing = arc(via, goal) * arc(self.upper + knee * self.lower, via);
        [swing, swing * knee]
    }

    /// The larger of the angles by which `reach` would turn the two bones.
    pub fn strain(&self, goal: DVec3) -> f64 {
        let turns = self.reach(goal, goal);
        turns.map(|turn| turn.angle_between(DQuat::IDENTITY)).into_iter().fold(0.0, f64::max)
    }
}
