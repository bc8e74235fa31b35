//! Characters that are posed from a few numbers each.

mod fallback;
mod library;
mod member;
mod pack;
mod playing;
mod shader;

pub use fallback::CpuPoser;
pub use library::{ClipId, Library, MaskId};
pub use member::Member;
pub use playing::ClipIds;
pub use shader::PoseShader;
