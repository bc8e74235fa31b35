//! Generated code: through each door, in a game's own crate, and as earlier releases wrote it.

mod cache;
mod doors;
mod format_1;
mod format_1_layout;
mod format_2;
mod format_2_saves;
mod game;
mod known_poses;
mod manifest;
mod names;
mod weight;

use std::path::{Path, PathBuf};

use glam::Vec3;
use skin_runtime::{BoneMatrix, Model, Pose, SkinnedVertex};

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn fixture(name: &str) -> PathBuf {
    workspace().join("tests/fixtures/format-1").join(name)
}

/// Every skinned position of every mesh.
fn points(model: &Model, pose: &Pose) -> Vec<Vec3> {
    let mut bones = vec![BoneMatrix::IDENTITY; model.skeleton().bone_count()];
    pose.bone_matrices(&mut bones);
    let skinned = model.meshes().iter().flat_map(|mesh| {
        let mut vertices = vec![SkinnedVertex::default(); mesh.vertex_count()];
        mesh.skin(&bones, pose.morph_weights(), &mut vertices);
        vertices
    });
    skinned.map(|vertex| vertex.position.into()).collect()
}
