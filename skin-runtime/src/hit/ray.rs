//! Rays, and where they meet hit shapes.

use glam::{Vec3, Vec3A};

use super::HitShape;
use super::shape::PosedShapes;
use crate::{BoneMatrix, Collider, Joint, Pose, Storage};

/// A ray in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: [f32; 3],
    /// Of any length. A zero direction hits nothing.
    pub direction: [f32; 3],
}

/// Where a ray first meets a character, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The joint of the hit shape, or the one that moves the triangle most.
    pub joint: Joint,
    /// The index of the mesh among those that were given. `None` for a hit shape.
    pub mesh: Option<usize>,
    /// The index of that mesh's submesh, which has the material. It is 0 for a hit shape.
    pub submesh: usize,
    /// From the ray's origin.
    pub distance: f32,
    /// On the surface.
    pub point: [f32; 3],
    /// Of unit length, and on the side that the ray comes from.
    pub normal: [f32; 3],
}

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Casts a ray at the [`hit_shapes`](Self::hit_shapes). One that starts inside a shape hits it at once.
    /// [`raycast_meshes`](Self::raycast_meshes) is exact.
    #[must_use]
    pub fn raycast(&self, placement: impl Into<BoneMatrix>, ray: Ray) -> Option<RayHit> {
        PosedShapes::new(self.view(), placement.into()).raycast(ray)
    }
}

impl PosedShapes<'_> {
    fn raycast(&self, ray: Ray) -> Option<RayHit> {
        let (origin, direction) =
            (Vec3A::from(ray.origin), Vec3A::from(ray.direction).try_normalize()?);
        let (matrices, mut nearest) = (self.matrices(), None::<(f32, HitShape)>);
        for (index, (row, matrix)) in self.rows.iter().zip(&matrices).enumerate() {
            // Most rays miss the bounding sphere. The sum of the axes' squares bounds any scale.
            let [start, end] = row.ends.map(Vec3A::from);
            let [x, y, z] = matrix.rows.map(|row| Vec3A::from_vec4(row.into()));
            let bound = start.distance(end) / 2.0 + row.radius;
            let bound = bound * bound * (x * x + y * y + z * z).element_sum();
            let centre = Vec3A::from(matrix.transform_point(start.midpoint(end).into())) - origin;
            if centre.reject_from_normalized(direction).length_squared() <= bound {
                let shape = self.shape(index, &matrices);
                let hit =
                    entry(&shape.capsule, origin, direction).map(|distance| (distance, shape));
                nearest = nearest.into_iter().chain(hit).min_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        let (distance, shape) = nearest?;
        let point = Vec3::from(origin + direction * distance);
        let outward = (point - Vec3::from(shape.capsule.nearest(Vec3A::ZERO, point.into())))
            .try_normalize()
            .filter(|_| distance > 0.0);
        Some(RayHit {
            joint: shape.joint,
            mesh: None,
            submesh: 0,
            distance,
            point: point.into(),
            normal: outward.unwrap_or((-direction).into()).into(),
        })
    }
}

/// The distance at which a ray enters a capsule.
fn entry(capsule: &Collider, origin: Vec3A, direction: Vec3A) -> Option<f32> {
    let ([start, end], radius) =
        (capsule.ends().map(|end| Vec3A::from(end) - origin), capsule.radius());
    // Projected along the ray, the capsule is a 2D stadium, which most rays miss.
    let (from, across) =
        (start.reject_from_normalized(direction), (end - start).reject_from_normalized(direction));
    let nearest = -from.dot(across) / across.length_squared();
    if (from + across * crate::simd::unit(nearest)).length_squared() > radius * radius {
        return None;
    } else if capsule.nearest(origin, Vec3A::ZERO).length_squared() <= radius * radius {
        return Some(0.0);
    }
    let sphere = |center: Vec3A| {
        center.dot(direction)
            - libm::sqrtf(
                radius * radius - center.reject_from_normalized(direction).length_squared(),
            )
    };
    let (axis, length) = (end - start).normalize_and_length();
    let (offset, slant) =
        (start.reject_from_normalized(axis), direction.reject_from_normalized(axis));
    let closest = offset.dot(slant) / slant.length_squared();
    let side = closest
        - libm::sqrtf(
            (radius * radius - (slant * closest - offset).length_squared())
                / slant.length_squared(),
        );
    let side = if (0.0..=length).contains(&(direction * side - start).dot(axis)) {
        side
    } else {
        f32::NAN
    };
    // A part that the ray misses gives NaN, which `min` ignores.
    Some(side.min(sphere(start)).min(sphere(end))).filter(|&distance| distance >= 0.0)
}
