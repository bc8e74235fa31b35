//! The CPU runtime, playing generated code.

mod allocation;
mod animator;
mod blend_space;
mod bounds;
mod continuity;
mod events;
mod exercise;
mod feet;
mod ground;
mod hits;
mod ik;
mod inertia;
mod layers;
mod locomotion;
mod lod;
mod misuse;
mod morphs;
mod owned;
mod ragdoll;
mod root_motion;
mod sampling;
mod saving;
mod simd;
mod skin_files;
mod skinning;
mod spans;
mod springs;
mod stick;
mod support;

// A tube along Y, 2 m long and 0.1 m in radius, on eight spine joints a quarter of a metre apart.
skin_macros::include_model!(mod worm = "fixtures/format-1/worm.toml");

/// The same, as the first release generated it.
mod frozen {
    include!("../../fixtures/format-1/packed.rs");
}
