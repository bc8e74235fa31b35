//! What a conversion makes: a skeleton, clips, meshes and materials.
//!
//! Each is baked as one `block`. Its file here has its rows and the `const` function that reads them.
//! `file` checks untrusted blocks first.

pub mod block;
pub mod clip;
pub mod curve;
#[cfg(feature = "alloc")]
pub mod file;
pub mod humanoid;
pub mod humanoid_layout;
pub mod joint;
pub mod layout;
pub mod level;
pub mod material;
pub mod mesh;
pub mod model;
pub mod skeleton;
pub mod stored;
pub mod vertex;
#[cfg(feature = "alloc")]
pub mod writer;

/// FNV-1a, for the ids of skeletons, joints and curves. A clip refers to them by id, so models can
/// share it.
#[must_use]
pub const fn hash(parts: &[&[u8]]) -> u32 {
    let (mut hash, mut parts) = (0x811c_9dc5_u32, parts);
    while let [part, later @ ..] = parts {
        let mut bytes = *part;
        while let [byte, rest @ ..] = bytes {
            (hash, bytes) = ((hash ^ *byte as u32).wrapping_mul(0x0100_0193), rest);
        }
        parts = later;
    }
    hash
}

/// The outcome of checking untrusted data. An error says what is wrong with it.
#[cfg(feature = "alloc")]
pub type Checked<T = ()> = Result<T, &'static str>;

#[cfg(feature = "alloc")]
pub fn require(holds: bool, fault: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(fault) }
}
