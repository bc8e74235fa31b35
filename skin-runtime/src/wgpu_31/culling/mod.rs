//! Crowds that stay on the GPU, and are culled and given levels of detail there.

mod chunk;
mod compute;
mod crowd;
mod draws;
mod layout;
mod roster;

pub use crowd::{CulledCrowd, Visible};
pub use layout::Culling;
