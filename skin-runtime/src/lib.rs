//! Plays the characters that Headerify generates: sampling, layering, forward kinematics, IK and
//! skinning.
//!
//! ```text
//! Clip --sample, layer--> Pose --bone_matrices--> [BoneMatrix] --Mesh::skin or GPU--> vertices
//! ```
//!
//! - Start at [`Pose`]. An [`Animator`] drives one with fades, one-shots, [`Locomotion`] and a
//!   [`BlendSpace`]. An [`Inertializer`], IK and a [`SpringChain`] then work on the pose.
//! - Nothing needs an allocator, and nothing allocates per frame. Clips hold no playback state, so
//!   a random time costs the same as the next one.
//! - Times are seconds and angles radians. Lengths are in the model's units, which are metres
//!   unless it was converted with a scale. Quaternions are `[x, y, z, w]`.
//! - A NaN time counts as 0, a NaN weight as 0, and weights are clamped to between 0 and 1.
//! - A clip, joint or mask from another skeleton, or a buffer of the wrong size, is the
//!   programmer's mistake, and panics with a message that says so.
//!
//! # Features
//!
//! - `std` (default): chooses the SIMD instruction set at run time, and adds the `gpu` module, which
//!   has the shaders and their data for any engine. Without it the crate is `no_std`, and the build's
//!   target features decide.
//! - `alloc` (part of `std`): poses and models whose size is known only at run time.
//! - `serde`: serialises an [`AnimatorState`].
//! - `wgpu-31`: the `wgpu_31` module, which skins and poses on the GPU with wgpu 31. A later wgpu
//!   gets a feature and a module of its own, and both can be on at once.

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(target_endian = "big")]
compile_error!("skin-runtime reads packed little-endian data, and this target is big-endian");

mod bone;
mod bounds;
mod clip;
mod dual_quat;
mod format;
mod humanoid;
mod level;
mod mask;
mod mesh;
mod model;
#[cfg(feature = "alloc")]
mod owned;
mod play;
mod pose;
mod root_motion;
mod simd;
mod skeleton;
mod skin;
mod spring;
mod transform;
mod turn;
mod vertex;

#[cfg(feature = "std")]
pub mod gpu;
#[doc(hidden)]
pub mod internal;
pub mod material;
#[cfg(feature = "wgpu-31")]
pub mod wgpu_31;

pub use bone::BoneMatrix;
pub use bounds::Bounds;
pub use clip::{Clip, Event};
pub use dual_quat::DualQuatBone;
#[doc(hidden)]
pub use format::{v1, v2};
pub use humanoid::Humanoid;
pub use level::Level;
pub use mask::Mask;
pub use material::{Material, Texture};
pub use mesh::{Indices, Mesh, Submesh};
pub use model::Model;
#[cfg(feature = "alloc")]
pub use owned::OwnedModel;
pub use play::{
    Animator, AnimatorState, BlendSpace, Catalog, EventKind, FiredEvent, Layer, Locomotion,
    Playhead, RestoreError, Source, Step,
};
#[cfg(feature = "alloc")]
pub use pose::Heap;
pub use pose::{AimLimits, Inertializer, Pose, ReachLimits, Retargeter, Storage, WeightedClip};
pub use root_motion::RootMotion;
pub use skeleton::{Joint, Morph, Skeleton};
pub use spring::{Collider, SpringChain};
pub use transform::Transform;
pub use vertex::{Influences, MorphDelta, SkinnedVertex, Vertex};

/// Declares plain old data. Deriving it would add five crates to every game's build.
macro_rules! pod {
    ($type:ty, $size:literal) => {
        const _: () = assert!(size_of::<$type>() == $size);
        // SAFETY: each use is a `repr(C)` struct of integers and floats, for which any bits are
        // valid, and states its fields' total size, so the assertion rules out padding.
        #[allow(unsafe_code)]
        unsafe impl bytemuck::Zeroable for $type {}
        // SAFETY: as above.
        #[allow(unsafe_code)]
        unsafe impl bytemuck::Pod for $type {}
    };
}
pub(crate) use pod;

/// Refuses a file in a format that this runtime does not know. Every generated file starts with it,
/// so although it is hidden, it is promised like any public item.
#[doc(hidden)]
#[macro_export]
macro_rules! require_format {
    (1) => {};
    (2) => {};
    ($newer:literal) => {
        ::core::compile_error!(::core::concat!(
            "this file was generated in format ",
            $newer,
            " by a newer headerify; update skin-runtime to play it (cargo update skin-runtime)"
        ));
    };
}
