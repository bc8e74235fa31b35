//! Spheres and capsules.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use crate::BoneMatrix;
use crate::simd::unit;

/// A sphere or a capsule: a [`HitShape`](crate::HitShape), or what a [`SpringChain`](crate::SpringChain) stays out of.
///
/// A chain takes colliders in the world. For one on the body, describe it once in a joint's own
/// space, and each frame pass `collider.transformed(placement.to_matrix() * pose.model_matrix(joint))`.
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
        self.moved_by(&placement.into().to_affine())
    }

    /// The ends of its axis, which are one point in a sphere.
    #[must_use]
    pub const fn ends(&self) -> [[f32; 3]; 2] {
        [self.ends[0].to_array(), self.ends[1].to_array()]
    }

    /// How far its surface is from its axis.
    #[must_use]
    pub const fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether the two touch.
    #[must_use]
    pub fn overlaps(&self, other: &Self) -> bool {
        let ([a, b], [c, d]) = (self.ends.map(Vec3A::from), other.ends.map(Vec3A::from));
        // Closest points of two segments: this one's to the other's line, then clamped to each
        // segment in turn.
        let across = (d - c).cross((b - a).cross(d - c));
        let start = a + (b - a) * unit((c - a).dot(across) / (b - a).dot(across));
        let theirs = other.nearest(Vec3A::ZERO, start);
        self.nearest(Vec3A::ZERO, theirs).distance(theirs) <= self.radius + other.radius
    }

    pub(crate) fn moved_by(self, matrix: &Affine3A) -> Self {
        let [start, end] = self.ends;
        Self {
            ends: [matrix.transform_point3(start), matrix.transform_point3(end)],
            radius: self.radius * max_scale(&matrix.matrix3),
        }
    }

    /// If a sphere penetrates it, the nearest centre at which the sphere only touches it.
    pub(super) fn push_out(&self, center: Vec3A, radius: f32) -> Option<Vec3A> {
        let (nearest, reach) = (self.nearest(Vec3A::ZERO, center), self.radius + radius);
        (center.distance_squared(nearest) < reach * reach)
            .then(|| nearest + (center - nearest).normalize_or_zero() * reach)
    }

    /// The point of its axis that is nearest to `point`. Both are relative to `origin`.
    #[inline]
    pub(crate) fn nearest(&self, origin: Vec3A, point: Vec3A) -> Vec3A {
        let (start, end) = (Vec3A::from(self.ends[0]), Vec3A::from(self.ends[1]));
        let (start, axis) = (start - origin, end - start);
        start + axis * unit((point - start).dot(axis) / axis.length_squared())
    }
}

pub(super) fn max_scale(axes: &Mat3A) -> f32 {
    libm::sqrtf(
        axes.x_axis
            .length_squared()
            .max(axes.y_axis.length_squared())
            .max(axes.z_axis.length_squared()),
    )
}
