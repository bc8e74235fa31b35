//! The sample character in a `no_std` library, with no build script and no allocator.
//!
//! The examples in the docs use this crate as their `hero` module.

#![no_std]

use skin_runtime::{BoneMatrix, Mask};

skin_macros::include_model!(mod model = "../assets/hero.toml");
pub use model::*;
skin_macros::include_model!(pub mod moves = "../assets/moves.toml");

const UPPER_BODY: Mask = Mask::subtree(joints::SPINE1);

/// The bone matrices after running for `time` seconds, `since_shot` seconds into a shot.
#[must_use]
pub fn run_and_shoot(time: f32, since_shot: f32) -> [BoneMatrix; BONE_COUNT] {
    let mut pose = rest_pose();
    pose.sample_looped(&clips::RUN, time);
    pose.layer(&clips::SHOOT, since_shot, &UPPER_BODY, 1.0);

    let mut bones = [BoneMatrix::IDENTITY; BONE_COUNT];
    pose.bone_matrices(&mut bones);
    bones
}
