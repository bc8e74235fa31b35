//! Format 1. Later formats still call it for what has not changed.

mod clip;
mod material;
mod mesh;
mod skeleton;

pub use crate::asset::joint::JointDef;
pub use crate::codec::groups;
pub use crate::pose::Inline;
pub use clip::{Clip, event};
pub use material::{Material, texture};
pub use mesh::{Mesh, influences, submesh, vertex};
pub use skeleton::{Skeleton, joint, joint_def, morph, morph_def};

/// A pose with inline storage for `GROUPS` groups of joints and `CURVES` values.
pub type Pose<const GROUPS: usize, const CURVES: usize> =
    crate::Pose<'static, Inline<GROUPS, CURVES>>;

#[track_caller]
pub fn rest_pose<const GROUPS: usize, const CURVES: usize>(
    skeleton: &'static crate::Skeleton<'static>,
) -> Pose<GROUPS, CURVES> {
    crate::Pose::at_rest(skeleton, Inline::ZERO)
}

/// Words aligned to a cache line, so that no SIMD load straddles two.
#[repr(C, align(64))]
pub struct Words<const WORDS: usize>(pub [u32; WORDS]);

/// Little-endian bytes as words. rustc reads a byte string far faster than an array literal.
pub const fn words<const BYTES: usize, const WORDS: usize>(bytes: &[u8; BYTES]) -> Words<WORDS> {
    Words(bytemuck::must_cast(*bytes))
}

/// Little-endian bytes as 16-bit indices.
pub const fn halves<const BYTES: usize, const HALVES: usize>(bytes: &[u8; BYTES]) -> [u16; HALVES] {
    bytemuck::must_cast(*bytes)
}

/// Readable data as words.
pub const fn flatten<T: bytemuck::NoUninit>(items: &[T]) -> &[u32] {
    bytemuck::must_cast_slice(items)
}

pub const fn model<'a>(
    skeleton: &'a crate::Skeleton<'a>,
    meshes: &'a [&'a crate::Mesh<'a>],
    clips: &'a [&'a crate::Clip<'a>],
) -> crate::Model<'a> {
    crate::Model { skeleton, meshes, clips, masks: &[], humanoid: None }
}
