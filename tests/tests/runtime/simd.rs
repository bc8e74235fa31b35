//! Every instruction set that this machine has, against the scalar one.

use fearless_simd::Level;
use skin_runtime::{Mask, Model, Pose, SkinnedVertex, internal};

use crate::support::*;

pub fn levels() -> Vec<Level> {
    let best = Level::new();
    let levels = [
        Some(best),
        Some(Level::baseline()),
        #[cfg(target_arch = "x86_64")]
        best.as_avx2().map(fearless_simd::Simd::level),
        #[cfg(target_arch = "x86_64")]
        best.as_sse4_2().map(fearless_simd::Simd::level),
    ];
    levels.into_iter().flatten().collect()
}

/// Every kernel, with each clip over the next.
fn play(model: &Model, level: Level) -> Vec<SkinnedVertex> {
    let (skeleton, mut all) = (model.skeleton(), Vec::new());
    let weights: Vec<f32> =
        (0..skeleton.joint_count()).map(|joint| (joint % 5) as f32 / 4.0).collect();
    let subtree = Mask::subtree(skeleton.joints().nth(3).unwrap());
    let mut pose = Pose::new(skeleton);
    internal::set_level(&mut pose, level);
    for pair in model.clips().windows(2) {
        let other = pose.clone();
        pose.sample(pair[0], 0.31);
        pose.layer(pair[1], 0.27, &subtree, 0.8);
        pose.layer_in_model_space(pair[0], 0.1, &Mask::weights(&weights), 0.6);
        pose.blend(&other, &Mask::ALL, 0.2);
        for mesh in model.meshes() {
            let mut vertices = vec![SkinnedVertex::default(); mesh.vertex_count()];
            internal::skin(level, mesh, &bones(&pose), pose.morph_weights(), &mut vertices);
            all.extend(vertices);
        }
    }
    all
}

#[test]
fn simd_equals_scalar() {
    for model in [&hero::MODEL, &crate::worm::MODEL] {
        let scalar = play(model, Level::fallback());
        for level in levels() {
            for (got, wanted) in play(model, level).into_iter().zip(&scalar) {
                assert_near(got.position, wanted.position, 1e-5);
                assert_near(got.normal, wanted.normal, 1e-4);
            }
        }
    }
}
