//! Format 2: whatever format 1 cannot hold.

mod clip;
mod material;
mod mesh;

pub use crate::codec::Tracks;
pub use clip::{Clip, span};
pub use material::{AlphaMode, Channel, Filter, Map, MapKind, Material, Shading, Wrap};
pub use mesh::{Mesh, level};

pub mod humanoid {
    pub const fn build(skeleton: u32, words: &[u32]) -> crate::Humanoid<'_> {
        crate::Humanoid { skeleton, words }
    }
}
