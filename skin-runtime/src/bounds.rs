//! Boxes for culling.

use glam::{Mat4, Vec3, Vec4};

use crate::BoneMatrix;

/// An axis-aligned box, for culling. [`Clip::bounds`](crate::Clip::bounds) and
/// [`Skeleton::bounds`](crate::Skeleton::bounds) give one in model space.
#[doc(alias("AABB", "BoundingBox"))]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The minimum corner.
    pub min: [f32; 3],
    /// The maximum corner.
    pub max: [f32; 3],
}

impl Bounds {
    /// Holds nothing: its union with any box is that box.
    pub const EMPTY: Self = Self { min: [f32::INFINITY; 3], max: [f32::NEG_INFINITY; 3] };

    /// The smallest box that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: Vec3::from(self.min).min(other.min.into()).into(),
            max: Vec3::from(self.max).max(other.max.into()).into(),
        }
    }

    /// Whether `point` is inside, or on a face.
    #[must_use]
    pub fn contains(&self, point: [f32; 3]) -> bool {
        (0..3).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }

    /// The smallest box that holds this one transformed by `placement`, a
    /// [`Transform`](crate::Transform) or a matrix. An empty box stays empty.
    #[must_use]
    pub fn transformed(self, placement: impl Into<BoneMatrix>) -> Self {
        let (min, max) = (Vec3::from(self.min), Vec3::from(self.max));
        Self::around(&[placement.into()], &[[min.midpoint(max).into(), ((max - min) / 2.0).into()]])
    }

    /// The union of `boxes`, each a centre and a half size, and each transformed by its matrix. A
    /// negative size is empty.
    pub(crate) fn around(matrices: &[BoneMatrix], boxes: &[[[f32; 3]; 2]]) -> Self {
        let (mut min, mut max) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
        for (matrix, &[[cx, cy, cz], [hx, hy, hz]]) in matrices.iter().zip(boxes) {
            if hx < 0.0 || hy < 0.0 || hz < 0.0 {
                continue;
            }
            let [a, b, c] = matrix.rows;
            let Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w } =
                Mat4::from_cols(a.into(), b.into(), c.into(), Vec4::ZERO).transpose();
            let (centre, extent) =
                (x * cx + y * cy + (z * cz + w), x.abs() * hx + y.abs() * hy + z.abs() * hz);
            (min, max) = (min.min(centre - extent), max.max(centre + extent));
        }
        if min.x > max.x {
            return Self::EMPTY;
        }
        // Skinning rounds differently, since it sums in another order.
        let slack = min.abs().max(max.abs()) * (8.0 * f32::EPSILON);
        Self { min: (min - slack).truncate().into(), max: (max + slack).truncate().into() }
    }
}
