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
//! - A [`View`] culls a character and says how coarse its level of detail may be.
//!
//! The words in these buffers are private, and any release may change them together with the WGSL.

mod crowd;
pub(crate) mod culling;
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
