//! Generated code: through each door, in a game's own crate, and as earlier releases wrote it.

mod cache;
mod doors;
mod format_1;
mod format_1_layout;
mod format_2;
mod format_2_saves;
mod format_3;
mod game;
mod known_poses;
mod manifest;
mod names;
mod weight;

use std::path::{Path, PathBuf};

use glam::Vec3;
use skin_runtime::{BoneMatrix, Mask, Model, Pose, SkinnedVertex};

use known_poses::KnownPose;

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

/// Each clip gives its known poses, and `additive` over the rest pose gives those of `whole`.
#[track_caller]
fn assert_takes_poses(model: &Model, poses: &[KnownPose], whole: &str, additive: &str) {
    for known in poses {
        let mut pose = Pose::new(model.skeleton());
        known.clip.iter().for_each(|name| pose.sample(model.clip(name).unwrap(), known.time));
        known.assert_is(&points(model, &pose));
        if known.clip.as_deref() == Some(whole) {
            pose.reset();
            pose.layer(model.clip(additive).unwrap(), known.time, &Mask::ALL, 1.0);
            known.assert_is(&points(model, &pose));
        }
    }
}
