//! The shaders and the data of GPU skinning and posing, for any engine and any graphics API.
//!
//! With wgpu 31, use the `wgpu_31` module, which makes the calls for you and uses nothing but what
//! is here. This module is for writing such a binding.
//!
//! - [`Backing::skin_wgsl`] is the vertex shader's `skin` function. It reads a mesh's [`Streams`]
//!   and the characters' records.
//! - [`Records`] makes those records from poses on the CPU.
//! - [`PoseShader`] makes them on the GPU, from a [`Library`] of clips and a [`Member`] for each
//!   character. [`CpuPoser`] does the same where there are no compute shaders.
//! - [`skin_glsl`] skins in OpenGL and WebGL.
//! - A [`View`] culls a character against a frustum, and gives the error by which to choose its
//!   LOD.
//!
//! The words in these buffers are private, and any release may change them together with the WGSL.

mod crowd;
#[doc(hidden)]
pub mod culling;
mod records;
mod streams;
mod table;

pub use crowd::{ClipId, ClipIds, CpuPoser, Library, MaskId, Member, PoseShader};
pub use culling::{Resident, View};
pub use records::{Blending, RecordLayout, Records};
pub use streams::{StreamLayout, Streams};
pub use table::{Backing, ROW, Texel};

/// A compute shader that runs `skin` on a range of vertices, with a row of workgroups for each
/// character. Any number of workgroups may be in a row; each takes 256 vertices at a time.
///
/// Group 0 is that of [`Backing::skin_wgsl`]. Group 1 has:
///
/// | binding | kind | content |
/// |---|---|---|
/// | 0 | uniform | Eight `u32`s: the first character, the mesh's vertex count, the bytes of one character's output over 8, the first vertex, the end of the vertices, and three zeros |
/// | 1 | storage | The mesh's [`Vertex`](crate::Vertex)es |
/// | 2 | writable storage | For each character, its [`SkinnedVertex`](crate::SkinnedVertex)es, and then any tangents |
#[must_use]
pub fn skin_vertices_wgsl() -> std::string::String {
    std::format!("{}{}", include_str!("vertices.wgsl"), Backing::Buffer.skin_wgsl(0))
}

/// Skinning functions for a GLSL vertex shader, from `#version 100` up. Put them after its
/// `#version` line.
///
/// | GLSL | what it is |
/// |---|---|
/// | `uniform vec4 skin_bones[3 * bone_count]` | The [`BoneMatrix`](crate::BoneMatrix)es, whose bytes need no conversion |
/// | `mat4 skin_matrix(vec4 bones, vec4 weights)` | What four bones do to a position. For eight, add two. |
/// | `vec3 skin_normal(mat4, vec3)` | The normal under such a matrix, at unit length |
/// | `vec4 skin_tangent(mat4, vec4)` | The tangent under it, with its handedness |
///
/// Every other name that starts with `skin_` or `SKIN_` is reserved.
#[must_use]
pub fn skin_glsl(bone_count: usize) -> std::string::String {
    std::format!("#define SKIN_BONE_COUNT {bone_count}\n{}", include_str!("skin.glsl"))
}
