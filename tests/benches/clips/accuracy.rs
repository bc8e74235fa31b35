//! How far every skinned vertex is from a far more exact conversion's, at times between the frames.

use glam::Vec3;
use skin_runtime::{BoneMatrix, Model, Pose, SkinnedVertex};

/// Times a second. It is a prime, so that they fall all over the frames.
const RATE: f32 = 499.0;

pub struct Accuracy {
    pub worst: f32,
    pub mean: f32,
}

pub fn of(got: &Model, wanted: &Model, clip: usize) -> Accuracy {
    let (mut worst, mut sum, mut count) = (0.0_f32, 0.0, 0_u32);
    for step in 0..=(wanted.clips()[clip].duration() * RATE).ceil() as u32 {
        // Each mesh orders its vertices by its triangles alone, so the two orders are the same.
        let [got, wanted] = [got, wanted].map(|model| skinned(model, clip, step as f32 / RATE));
        for (got, wanted) in got.iter().zip(&wanted) {
            let error = Vec3::from(got.position).distance(wanted.position.into());
            (worst, sum, count) = (worst.max(error), sum + f64::from(error), count + 1);
        }
    }
    Accuracy { worst, mean: (sum / f64::from(count.max(1))) as f32 }
}

fn skinned(model: &Model, clip: usize, time: f32) -> Vec<SkinnedVertex> {
    let mut pose = Pose::new(model.skeleton());
    pose.sample(model.clips()[clip], time);
    let mut bones = vec![BoneMatrix::IDENTITY; model.skeleton().bone_count()];
    pose.bone_matrices(&mut bones);
    let mut vertices = Vec::new();
    for mesh in model.meshes() {
        let start = vertices.len();
        vertices.resize(start + mesh.vertex_count(), SkinnedVertex::default());
        mesh.skin(&bones, pose.morph_weights(), &mut vertices[start..]);
    }
    vertices
}
