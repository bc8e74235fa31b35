//! The GPU gives what the CPU gives, and the frozen fixtures' known poses. These tests need an adapter, and fail without one.

mod calls;
mod compute;
mod crowd;
mod culled;
mod culling;
mod device;
#[cfg(target_os = "linux")]
mod downlevel;
mod draw;
mod expected;
mod faces;
mod frozen;
#[path = "../generated/known_poses.rs"]
mod known_poses;
mod levels;
mod manual;
mod misuse;
mod probe;
mod residents;
mod rig;
mod silhouettes;

// The manual has a game with another wgpu copy this folder, so it may use only what is public.
#[path = "../../../skin-runtime/src/wgpu_31/mod.rs"]
#[allow(dead_code, unused_imports)]
mod wgpu_31;

use skin_runtime::*;
