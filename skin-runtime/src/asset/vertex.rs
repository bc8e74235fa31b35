//! Vertices before and after skinning.

/// Four bones, and how much each moves a vertex. It is `bytemuck::Pod`.
#[doc(alias("BoneWeights", "SkinWeights"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct Influences {
    pub(crate) bones: [u16; 4],
    /// In 65,535ths.
    pub(crate) weights: [u16; 4],
}
crate::pod!(Influences, 16);

impl Influences {
    /// Indices into the bone matrices, heaviest first.
    #[must_use]
    pub const fn bones(&self) -> [u16; 4] {
        self.bones
    }

    /// The bones' weights; 0 in unused slots. All of a vertex's weights sum to 1.
    #[must_use]
    pub fn weights(&self) -> [f32; 4] {
        self.weights.map(|weight| f32::from(weight) / 65535.0)
    }
}

/// A vertex before skinning. It is `bytemuck::Pod`, and 48 bytes: position (`f32` × 3), normal
/// (`f32` × 3), UV (`f32` × 2), bones (`u16` × 4) and weights (normalised `u16` × 4).
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Vertex {
    pub(crate) position: [f32; 3],
    pub(crate) normal: [f32; 3],
    pub(crate) uv: [f32; 2],
    pub(crate) influences: Influences,
}
crate::pod!(Vertex, 48);

impl Vertex {
    /// Its position in the bind pose.
    #[must_use]
    pub const fn position(&self) -> [f32; 3] {
        self.position
    }

    /// Of unit length.
    #[must_use]
    pub const fn normal(&self) -> [f32; 3] {
        self.normal
    }

    /// With V pointing down, as wgpu has it. Zero if the mesh has no UVs.
    #[must_use]
    pub const fn uv(&self) -> [f32; 2] {
        self.uv
    }

    /// Its four heaviest bones.
    #[must_use]
    pub const fn influences(&self) -> Influences {
        self.influences
    }
}

/// A vertex after skinning, in model space. It is `bytemuck::Pod`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SkinnedVertex {
    /// In the model's units.
    pub position: [f32; 3],
    /// Of unit length; zero where the bones flatten the surface to a line or a point.
    pub normal: [f32; 3],
}
crate::pod!(SkinnedVertex, 24);

/// What one morph at weight 1 adds to one vertex, before skinning. It is `bytemuck::Pod`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct MorphDelta {
    /// An index into [`Pose::morph_weights`](crate::Pose::morph_weights).
    pub morph: u32,
    /// What it adds to the position.
    pub position: [f32; 3],
    /// What it adds to the normal, which is normalised after skinning.
    pub normal: [f32; 3],
}
crate::pod!(MorphDelta, 28);
