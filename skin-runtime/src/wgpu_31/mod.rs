//! Skinning and posing on the GPU, with your own wgpu 31 device, pipelines and shaders.
//!
//! ```text
//! Pose ----push, upload----> Characters --draw--> your vertex shader, which calls skin(in)
//! Member --Crowd::update-->      |
//!                                +--SkinnedVertices::update--> a plain vertex buffer
//! ```
//!
//! - Start at [`Skinning`], which has the WGSL and the layouts that a pipeline needs. One pipeline
//!   draws every mesh and skeleton, whichever optional streams they have.
//! - For the largest crowds, a [`CulledCrowd`] keeps its members on the GPU, and culls them and
//!   chooses their levels of detail there. Its pipelines start at [`Culling`].
//! - Everything here owns its data, and borrows nothing from a model.
//! - Nothing here allocates per frame, but for a mesh's first draw and for more characters than
//!   before. wgpu itself does.
//! - Writes go through the queue, so they take effect at the next submit, before all of its
//!   commands: write each object once a submit.
//!
//! # Limits
//!
//! Any number of characters works: they are spread over as many bindings as they need. Each of
//! these must fit in one binding, which holds 128 MiB under wgpu's default limits and 64 MiB under
//! WebGL2's. A call that is given more panics, and says how much.
//!
//! - One character: 48 bytes a bone.
//! - One mesh's optional streams: up to 52 bytes a vertex. Its morph deltas, at 32 bytes each, are
//!   spread over more bindings if they must be, and the other streams must then fit half of one.
//! - One crowd's clips.
//! - For [`SkinnedVertices`], one mesh's vertices: 48 bytes each.

mod characters;
mod crowd;
mod culling;
mod mesh;
mod ranges;
mod skinning;
mod support;
mod table;
mod vertices;

pub use crate::gpu::{Blending, ClipId, ClipIds, Library, MaskId, Member, Resident, View};
pub use characters::Characters;
pub use crowd::Crowd;
pub use culling::{CulledCrowd, Culling, Visible};
pub use mesh::GpuMesh;
pub use skinning::Skinning;
pub use vertices::SkinnedVertices;
