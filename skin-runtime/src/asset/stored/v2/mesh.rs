//! A mesh.

use crate::asset::level::LevelDef;

/// `indices` are as wide as the mesh's own, and each of its submeshes has an end in them.
pub const fn level<'a>(
    error: f32,
    indices: crate::Indices<'a>,
    submesh_ends: &'a [u32],
) -> LevelDef<'a> {
    LevelDef { error, indices, submesh_ends }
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
    /// Its LODs after LOD 0, with ascending errors.
    pub levels: &'a [LevelDef<'a>],
}

impl<'a> Mesh<'a> {
    pub const fn build(self) -> crate::Mesh<'a> {
        crate::Mesh {
            name: self.name,
            bone_count: self.bone_count,
            morph_count: self.morph_count,
            vertices: self.vertices,
            indices: self.indices,
            submeshes: self.submeshes,
            extra_influences: self.extra_influences,
            colors: self.colors,
            second_uvs: self.second_uvs,
            tangents: self.tangents,
            morph_starts: self.morph_starts,
            morph_deltas: self.morph_deltas,
            levels: self.levels,
            block: crate::asset::block::Block::EMPTY,
        }
    }
}
