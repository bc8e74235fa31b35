//! What a spring chain cannot enter.

use glam::Vec3;

use crate::BoneMatrix;

/// A sphere or a capsule that a [`SpringChain`](crate::SpringChain) stays out of.
///
/// A chain takes colliders in the world. For one on the body, describe it once in a joint's own
/// space, and each frame pass `collider.transformed(place.to_matrix() * pose.model_matrix(joint))`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collider {
    ends: [Vec3; 2],
    pub(super) radius: f32,
}

impl Collider {
    /// Everything within `radius` of a point.
    #[must_use]
    pub const fn sphere(center: [f32; 3], radius: f32) -> Self {
        Self::capsule(center, center, radius)
    }

    /// Everything within `radius` of the line between two points.
    #[must_use]
    pub const fn capsule(start: [f32; 3], end: [f32; 3], radius: f32) -> Self {
        Self { ends: [Vec3::from_array(start), Vec3::from_array(end)], radius }
    }

    /// Moved by `placement`, a [`Transform`](crate::Transform) or a matrix. Its radius grows by the
    /// greatest scale.
    #[must_use]
    pub fn transformed(self, placement: impl Into<BoneMatrix>) -> Self {
        self.times(&placement.into())
    }

    fn times(self, matrix: &BoneMatrix) -> Self {
        Self {
            ends: self.ends.map(|end| matrix.transform_point(end.into()).into()),
            radius: self.radius * greatest_scale(matrix),
        }
    }

    /// The point of its axis that is nearest to `point`. Both are relative to `origin`.
    pub(super) fn nearest(&self, origin: Vec3, point: Vec3) -> Vec3 {
        let (start, axis) = (self.ends[0] - origin, self.ends[1] - self.ends[0]);
        start + axis * crate::simd::unit((point - start).dot(axis) / axis.length_squared())
    }
}

pub(super) fn greatest_scale(matrix: &BoneMatrix) -> f32 {
    let axes = matrix.to_affine().matrix3;
    axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length())
}
