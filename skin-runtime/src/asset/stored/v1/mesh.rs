//! A mesh, its vertices and its submeshes.

pub const fn influences(bones: [u16; 4], weights: [f32; 4]) -> crate::Influences {
    const fn unorm(weight: f32) -> u16 {
        (weight * 65535.0 + 0.5) as u16
    }
    let [a, b, c, d] = weights;
    crate::Influences { bones, weights: [unorm(a), unorm(b), unorm(c), unorm(d)] }
}

pub const fn vertex(
    position: [f32; 3],
    normal: [f32; 3],
    uv: [f32; 2],
    bones: [u16; 4],
    weights: [f32; 4],
) -> crate::Vertex {
    crate::Vertex { position, normal, uv, influences: influences(bones, weights) }
}

pub const fn submesh<'a>(
    first_index: u32,
    end_index: u32,
    material: &'a crate::Material<'a>,
) -> crate::Submesh<'a> {
    crate::Submesh { first_index, end_index, material }
}

/// Each optional stream is empty, or has an entry for every vertex.
#[derive(Clone, Copy)]
pub struct Mesh<'a> {
    pub name: &'a str,
    pub bone_count: u32,
    /// How many morphs the skeleton has, over all meshes.
    pub morph_count: u32,
    /// `Vertex`.
    pub vertices: &'a [u32],
    pub indices: crate::Indices<'a>,
    pub submeshes: &'a [crate::Submesh<'a>],
    /// Optional `Influences`.
    pub extra_influences: &'a [u32],
    /// Optional `[u16; 4]`.
    pub colors: &'a [u32],
    /// Optional `[f32; 2]`.
    pub second_uvs: &'a [u32],
    /// Optional `[f32; 4]`.
    pub tangents: &'a [u32],
    /// Optional: where each vertex's run in `morph_deltas` starts, then where the last one ends.
    pub morph_starts: &'a [u32],
    /// `MorphDelta`.
    pub morph_deltas: &'a [u32],
}

impl<'a> Mesh<'a> {
    pub const fn build(self) -> crate::Mesh<'a> {
        let Self {
            name,
            bone_count,
            morph_count,
            vertices,
            indices,
            submeshes,
            extra_influences,
            colors,
            second_uvs,
            tangents,
            morph_starts,
            morph_deltas,
        } = self;
        crate::v2::Mesh {
            name,
            bone_count,
            morph_count,
            vertices,
            indices,
            submeshes,
            extra_influences,
            colors,
            second_uvs,
            tangents,
            morph_starts,
            morph_deltas,
            levels: &[],
        }
        .build()
    }
}
