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
//! - `alloc` (part of `std`): loads `.skin` files, and makes poses whose size is known only at run time.
//! - `serde`: serialises an [`AnimatorState`].
//! - `wgpu-31`: the `wgpu_31` module, which skins and poses on the GPU with wgpu 31. Each release
//!   follows the wgpu that is current.

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(target_endian = "big")]
compile_error!("skin-runtime reads packed little-endian data, and this target is big-endian");

mod asset;
mod bone;
mod bounds;
mod codec;
mod dual_quat;
mod hit;
mod ik;
mod mask;
mod play;
mod portable_quat;
mod pose;
mod retarget;
mod root_motion;
mod simd;
mod skin;
mod spring;
mod transform;

#[cfg(feature = "std")]
pub mod gpu;
#[doc(hidden)]
pub mod internal;
#[cfg(feature = "wgpu-31")]
pub mod wgpu_31;

pub use asset::clip::{Clip, Event};
pub use asset::curve::{Curve, Expression, Morph};
#[cfg(feature = "alloc")]
pub use asset::file::{LoadError, OwnedModel};
pub use asset::humanoid::Humanoid;
pub use asset::joint::Joint;
pub use asset::level::Level;
pub use asset::material::{self, Material, Texture};
pub use asset::mesh::{Indices, Mesh, Submesh};
pub use asset::model::Model;
pub use asset::skeleton::Skeleton;
#[doc(hidden)]
pub use asset::stored::{v1, v2, v3};
pub use asset::vertex::{Influences, MorphDelta, SkinnedVertex, Vertex};
pub use bone::BoneMatrix;
pub use bounds::Bounds;
pub use dual_quat::DualQuatBone;
pub use hit::{HitShape, JointLimits, RagdollBody, Ray, RayHit};
pub use ik::{AimLimits, FootPlacement, GroundHit, ReachLimits};
pub use mask::Mask;
pub use play::{
    Animator, AnimatorState, BlendSpace, Catalog, EventKind, FinishedClip, FiredEvent, Layer,
    Locomotion, Playhead, RestoreError, Source, Step,
};
#[cfg(feature = "alloc")]
pub use pose::Heap;
pub use pose::{Inertializer, Pose, Storage, WeightedClip};
pub use retarget::Retargeter;
pub use root_motion::RootMotion;
pub use spring::{Collider, SpringChain, Springs};
pub use transform::Transform;

#[inline]
#[track_caller]
fn check_len(what: &str, len: usize, needed: usize) {
    assert!(len == needed, "a buffer of {len} {what} was given, but exactly {needed} are needed");
}

/// Declares plain old data. Deriving it would add five crates to every game's build.
macro_rules! pod {
    ($type:ty, $size:expr) => {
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
    (3) => {};
    ($newer:literal) => {
        ::core::compile_error!(::core::concat!(
            "this file was generated in format ",
            $newer,
            " by a newer headerify; update skin-runtime to play it (cargo update skin-runtime)"
        ));
    };
}
