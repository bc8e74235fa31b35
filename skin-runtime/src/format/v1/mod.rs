//! Format 1: the constructors that generated code calls.
//!
//! People commit generated files, so nothing here may change, and the layout in `layout` must
//! stay playable. Whatever is new goes in `v2`. Games do not call any of it.

#![allow(missing_docs, clippy::must_use_candidate)]

mod clip;
pub(crate) mod decode;
pub(crate) mod layout;
mod material;
mod mesh;
mod skeleton;

pub use super::{Channel, LANES, hash};
pub use crate::pose::Inline;
pub use crate::skeleton::{JointDef, MorphDef};
pub use clip::{Clip, event};
pub use layout::{Entry, Header};
pub use material::{Material, texture};
pub use mesh::{Mesh, influences, submesh, vertex};
pub use skeleton::{Skeleton, joint, joint_def, morph, morph_def};

/// A pose with room for `GROUPS` groups of joints and `MORPHS` weights.
pub type Pose<const GROUPS: usize, const MORPHS: usize> =
    crate::Pose<'static, Inline<GROUPS, MORPHS>>;

/// The `GROUPS` of a [`Pose`] for this many joints.
pub const fn groups(joints: usize) -> usize {
    joints.div_ceil(LANES)
}

#[track_caller]
pub fn rest_pose<const GROUPS: usize, const MORPHS: usize>(
    skeleton: &'static crate::Skeleton<'static>,
) -> Pose<GROUPS, MORPHS> {
    crate::Pose::at_rest(skeleton, Inline::ZERO)
}

/// Words that start a cache line, so that no SIMD load straddles two.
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
    crate::Model { skeleton, meshes, clips }
}
