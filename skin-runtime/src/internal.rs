//! Hooks for this workspace's tests and benchmarks. No part of the API: any release may change it.

use fearless_simd::Level;

use crate::{BoneMatrix, Mesh, Pose, SkinnedVertex};

/// Makes every later operation on `pose` use one instruction set.
pub fn set_level(pose: &mut Pose<'_>, level: Level) {
    pose.state.level = level;
}

/// [`Mesh::skin`] with one instruction set.
pub fn skin(
    level: Level,
    mesh: &Mesh<'_>,
    bones: &[BoneMatrix],
    morph_weights: &[f32],
    out: &mut [SkinnedVertex],
) {
    mesh.skin_with(level, bones, morph_weights, out);
}

/// The shaders of a culled crowd that no public function gives: its two compute shaders.
#[cfg(feature = "std")]
#[must_use]
pub const fn culling_wgsl() -> [&'static str; 2] {
    [crate::gpu::culling::apply_wgsl(), crate::gpu::culling::cull_wgsl()]
}
