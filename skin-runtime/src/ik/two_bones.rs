//! The two-bone solver that `reach` and both retargeters share.

use glam::{Quat, Vec3A};

use crate::pose::joint::arc;

/// The sine of the bend below which a limb is too straight to define its hinge axis. A
/// hyperextended knee must bend forwards, and not twist the thigh by 180°.
pub const STRAIGHT: f32 = 0.2;

/// A limb, with vectors in any one space.
#[derive(Clone, Copy, Debug)]
pub struct TwoBones {
    /// From the hip to the knee, or from the shoulder to the elbow.
    pub upper: Vec3A,
    /// From there to the ankle or the wrist.
    pub lower: Vec3A,
    /// The unit axis that it bends about, at right angles to the upper bone.
    pub hinge: Vec3A,
}

impl TwoBones {
    /// A limb that keeps its own bend plane, or bends about `usual` if it is too straight to have
    /// one.
    #[must_use]
    pub fn new(upper: Vec3A, lower: Vec3A, usual: Vec3A) -> Self {
        let along = upper.normalize_or_zero();
        let own = along.cross(lower.normalize_or_zero());
        let hinge = own + usual * (STRAIGHT - own.length()).max(0.0) * 2.0;
        Self { upper, lower, hinge: (hinge - along * hinge.dot(along)).normalize_or(usual) }
    }

    /// The rotation about the hinge that puts the end as near to `distance` from the start as it can be.
    #[must_use]
    pub fn bend(&self, distance: f32) -> Quat {
        let (upper, lower) = (self.upper.length(), self.lower.length());
        // The component along the hinge, as in a knock knee, is kept.
        let in_plane = self.lower - self.hinge * self.lower.dot(self.hinge);
        let (along, length) = (self.upper / upper, in_plane.length());
        let reach = upper + lower;
        let slack = (reach - distance) * (reach + distance) / (2.0 * upper) - (lower - length);
        // 1 minus the cosine, which keeps its precision in a limb that is nearly straight.
        let versine = (slack / length).clamp(0.0, 2.0);
        let (cosine, mut sine) = (1.0 - versine, libm::sqrtf(versine * (2.0 - versine)));
        // A hyperextended knee stays so only while it need not bend further.
        let (own_cosine, own_sine) =
            (along.dot(in_plane) / length, along.cross(in_plane).dot(self.hinge) / length);
        if own_sine < 0.0 && own_cosine > 0.0 && cosine > 0.0 && sine <= 1e-3 - own_sine {
            sine = -sine;
        }
        let (cosine, sine) =
            (cosine * own_cosine + sine * own_sine, sine * own_cosine - cosine * own_sine);
        about(self.hinge, cosine, sine)
    }

    /// The rotations to add to the two bones, for the end to be at `goal` from the start.
    ///
    /// The limb first bends in its own plane to point along `via`, the direction of the source's
    /// limb. So retargeting back undoes each step.
    #[must_use]
    pub fn reach(&self, goal: Vec3A, via: Vec3A) -> [Quat; 2] {
        let knee = self.bend(goal.length());
        let swing = arc(via, goal) * arc(self.upper + knee * self.lower, via);
        [swing, swing * knee]
    }
}

/// The rotation about a unit axis by the angle of the point `(x, y)`. The origin gives the
/// identity.
pub fn about(axis: Vec3A, x: f32, y: f32) -> Quat {
    let radius = libm::sqrtf(x * x + y * y);
    let (sine, cosine) = if x >= 0.0 { (y, radius + x) } else { (radius - x, y) };
    Quat::from_vec4((axis * sine).extend(cosine).normalize_or(glam::Vec4::W))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hyperextended_knee_that_need_not_bend_stays_as_it_is() {
        let (upper, lower) = (Vec3A::NEG_Y, Quat::from_rotation_x(-0.1) * Vec3A::NEG_Y);
        let knee = TwoBones { upper, lower, hinge: Vec3A::X }.bend((upper + lower).length());
        assert!(knee.abs_diff_eq(Quat::IDENTITY, 1e-3), "{knee}");
    }
}
