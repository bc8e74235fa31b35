//! Format 2: the constructors that generated code calls for whatever format 1 cannot hold.
//!
//! Generated code calls `v1` for everything else. Games do not call any of it.

#![allow(missing_docs, clippy::must_use_candidate)]

mod clip;
pub(crate) mod decode;
pub mod humanoid;
mod layout;
mod material;
mod mesh;
mod span;

pub use super::Tracks;
pub use crate::clip::Span;
pub use clip::Clip;
pub use layout::{Block, DENSE, KEY_REACH, Window};
pub use material::{AlphaMode, Channel, Filter, Map, MapKind, Material, Shading, Wrap};
pub use mesh::{LevelDef, Mesh, level};
pub use span::{MOST_SPANS, span};
