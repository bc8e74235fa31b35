//! Writes small Collada and glTF files, converts them, and poses the result.

mod convert;
mod dae;
mod gltf;
mod picture;
mod play;
mod rig;
mod rig_gltf;
mod zip;

pub use convert::*;
pub use dae::*;
pub use gltf::*;
pub use picture::*;
pub use play::*;
pub use rig::*;
pub use zip::*;
