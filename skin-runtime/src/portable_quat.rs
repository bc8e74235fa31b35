//! The deterministic quaternion that root motion uses.
//!
//! glam's `Quat` sums its terms in another order on each instruction set, and takes its sines from
//! the platform. This one gives the same bits everywhere, so a replay stays on its path.

use glam::Vec3;

#[derive(Clone, Copy)]
pub struct PortableQuat {
    pub axis: Vec3,
    w: f32,
}

impl PortableQuat {
    /// From an axis whose length is the angle.
    pub fn from_scaled_axis(scaled_axis: Vec3) -> Self {
        let angle = scaled_axis.length();
        if angle == 0.0 {
            return Self { axis: Vec3::ZERO, w: 1.0 };
        }
        let (sine, w) = libm::sincosf(angle / 2.0);
        Self { axis: scaled_axis / angle * sine, w }
    }

    pub fn rotate(self, vector: Vec3) -> Vec3 {
        let twice = self.axis.cross(vector) * 2.0;
        vector + twice * self.w + self.axis.cross(twice)
    }

    /// This rotation, and then `next` about the rotated axes. The result is normalised.
    pub fn then_local(self, next: Self) -> Self {
        let axis = next.axis * self.w + self.axis * next.w + self.axis.cross(next.axis);
        let w = self.w * next.w - self.axis.dot(next.axis);
        let length = libm::sqrtf(axis.length_squared() + w * w);
        Self { axis: axis / length, w: w / length }
    }
}

impl From<[f32; 4]> for PortableQuat {
    fn from([x, y, z, w]: [f32; 4]) -> Self {
        Self { axis: Vec3::new(x, y, z), w }
    }
}

impl From<PortableQuat> for [f32; 4] {
    fn from(PortableQuat { axis, w }: PortableQuat) -> Self {
        [axis.x, axis.y, axis.z, w]
    }
}
