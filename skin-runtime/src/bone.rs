//! The matrix that skins a vertex.

use core::ops::Mul;

use glam::{Affine3A, Mat4, Vec3, Vec4};

/// An affine transform as three rows of four `f32`: the last column is the translation.
///
/// It is `bytemuck::Pod`, and in WGSL a `mat3x4<f32>` that multiplies from the right:
/// `vec4(position, 1.0) * bone`.
#[doc(alias("SkinningMatrix", "palette"))]
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct BoneMatrix {
    pub(crate) rows: [[f32; 4]; 3],
}
crate::pod!(BoneMatrix, 48);

impl BoneMatrix {
    /// The identity.
    pub const IDENTITY: Self =
        Self::from_rows([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]]);

    /// From three rows, each ending in its part of the translation.
    #[must_use]
    pub const fn from_rows(rows: [[f32; 4]; 3]) -> Self {
        Self { rows }
    }

    /// The three rows.
    #[must_use]
    pub const fn to_rows(&self) -> [[f32; 4]; 3] {
        self.rows
    }

    /// From the columns of a 4x4 matrix, such as glam's `Mat4::to_cols_array_2d`. The last row is
    /// ignored.
    #[must_use]
    pub fn from_cols(cols: [[f32; 4]; 4]) -> Self {
        Self { rows: [0, 1, 2].map(|row| cols.map(|col| col[row])) }
    }

    /// The columns of a 4x4 matrix, as glam's `Mat4::from_cols_array_2d` takes them.
    #[must_use]
    pub fn to_cols(&self) -> [[f32; 4]; 4] {
        let [x, y, z] = self.rows;
        [0, 1, 2, 3].map(|col| [x[col], y[col], z[col], f32::from(col == 3)])
    }

    /// The last column.
    #[must_use]
    pub const fn translation(&self) -> [f32; 3] {
        [self.rows[0][3], self.rows[1][3], self.rows[2][3]]
    }

    /// `point`, transformed.
    #[must_use]
    pub fn transform_point(&self, point: [f32; 3]) -> [f32; 3] {
        self.rows.map(|row| Vec4::from(row).dot(Vec3::from(point).extend(1.0)))
    }

    /// `vector`, rotated and scaled but not translated.
    #[must_use]
    pub fn transform_vector(&self, vector: [f32; 3]) -> [f32; 3] {
        self.rows.map(|row| Vec4::from(row).dot(Vec3::from(vector).extend(0.0)))
    }

    /// The inverse; `None` if the matrix is singular.
    #[must_use]
    pub fn inverse(&self) -> Option<Self> {
        let affine = self.to_affine();
        let inverse = affine.matrix3.determinant().is_normal().then(|| affine.inverse())?;
        inverse.is_finite().then(|| Self::from_affine(inverse))
    }

    #[inline]
    pub(crate) fn to_affine(self) -> Affine3A {
        let [x, y, z] = self.rows;
        Affine3A::from_mat4(Mat4::from_cols(x.into(), y.into(), z.into(), Vec4::W).transpose())
    }

    pub(crate) fn from_affine(affine: Affine3A) -> Self {
        let cols = affine.to_cols_array_2d();
        Self { rows: [0, 1, 2].map(|row| cols.map(|col| col[row])) }
    }
}

impl Default for BoneMatrix {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// `a * b` applies `b` first.
impl Mul for BoneMatrix {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let [x, y, z] = other.rows.map(Vec4::from);
        let row = |[a, b, c, d]: [f32; 4]| (x * a + y * b + z * c + Vec4::W * d).into();
        Self { rows: self.rows.map(row) }
    }
}
