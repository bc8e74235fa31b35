//! A camera's frustum and screen-space error.

use glam::{BVec2, Mat3, Mat4, Vec2, Vec3, Vec4};

use crate::{BoneMatrix, Bounds};

/// The frustum of a camera or a shadow map, for culling and LOD selection.
#[doc(alias("Frustum", "Camera"))]
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct View {
    pub(super) words: ViewWords,
}

/// `View` in `frame.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct ViewWords {
    /// The rows of the world-to-clip matrix.
    rows: [[f32; 4]; 4],
    half_size: [f32; 2],
    max_error: f32,
    padding: f32,
}
crate::pod!(ViewWords, 80);

impl View {
    /// A view that allows one pixel of error. `clip_from_world` is the projection times the view
    /// matrix, by columns, and `size` is the viewport's width and height in pixels.
    ///
    /// The projection may be perspective or orthographic. Depth runs between 0 and 1, either way
    /// round, and the far plane may be at infinity.
    pub fn new(clip_from_world: [[f32; 4]; 4], size: [u32; 2]) -> Self {
        let rows = Mat4::from_cols_array_2d(&clip_from_world).transpose().to_cols_array_2d();
        let half_size = size.map(|side| side.max(1) as f32 / 2.0);
        Self { words: ViewWords { rows, half_size, max_error: 1.0, padding: 0.0 } }
    }

    /// Sets the maximum screen-space error: how many pixels a level's surface may be from the full
    /// mesh's.
    pub const fn with_max_error(mut self, pixels: f32) -> Self {
        self.words.max_error = pixels.max(0.0);
        self
    }

    /// The maximum error, in the model's units, that this view allows a character whose vertices
    /// are inside `bounds` in model space; `None` if it is outside the frustum. Pass the result to
    /// [`Mesh::level_within`](crate::Mesh::level_within).
    #[doc(alias("frustum_cull", "screen_space_error"))]
    #[must_use]
    pub fn allowed_error(&self, bounds: Bounds, placement: impl Into<BoneMatrix>) -> Option<f32> {
        let placement = placement.into();
        let Bounds { min, max } = bounds.transformed(placement);
        let (min, max) = (Vec3::from(min), Vec3::from(max));
        Some(self.allowed_in_world(min.midpoint(max), (max - min) / 2.0)? / stretch(placement))
    }

    /// As `allowed_error`, with the box and the result in world space. `cull.wgsl` does the same.
    pub(super) fn allowed_in_world(&self, centre: Vec3, half: Vec3) -> Option<f32> {
        let [x, y, z, w] = self.words.rows.map(Vec4::from);
        let at = |row: Vec4| row.dot(centre.extend(1.0));
        let extent = |row: Vec4| row.truncate().abs().dot(half);
        let planes = [w + x, w - x, w + y, w - y, z, w - z];
        if !planes.iter().all(|&plane| at(plane) + extent(plane) >= 0.0) {
            return None;
        }
        let (near, far) = (at(w) - extent(w), at(w) + extent(w));
        if near <= 0.0 {
            return Some(0.0);
        }
        // Perspective magnifies more towards the screen's edges, so the maximum is at a corner of
        // the rectangle that the box covers.
        let (middle, spread) = (Vec2::new(at(x), at(y)), Vec2::new(extent(x), extent(y)));
        let low = ((middle - spread) / near).min((middle - spread) / far).max(Vec2::NEG_ONE);
        let high = ((middle + spread) / near).max((middle + spread) / far).min(Vec2::ONE);
        let [width, height] = self.words.half_size;
        let magnification = |corner: u32| {
            let ndc = Vec2::select(BVec2::new(corner & 1 == 1, corner & 2 == 2), high, low);
            let across = (x - w * ndc.x).truncate() * width;
            let up = (y - w * ndc.y).truncate() * height;
            // The larger singular value of those two rows.
            let (a, b, c) = (across.length_squared(), up.length_squared(), across.dot(up));
            ((a + b) / 2.0 + Vec2::new((a - b) / 2.0, c).length()).sqrt()
        };
        Some(self.words.max_error * near / (0..4).map(magnification).fold(0.0, f32::max))
    }
}

/// An upper bound on how much `matrix` scales any vector. It is exact unless the matrix shears.
pub fn stretch(matrix: BoneMatrix) -> f32 {
    let transposed = Mat3::from_cols_array_2d(&matrix.to_rows().map(|[x, y, z, _]| [x, y, z]));
    let gram = (transposed * transposed.transpose()).abs();
    (gram.x_axis + gram.y_axis + gram.z_axis).max_element().sqrt()
}
