//! Skinning on the CPU.

use skin_runtime::{BoneMatrix, Model, Pose, SkinnedVertex};

/// Each mesh's vertices.
pub fn skin(model: &Model<'_>, pose: &Pose<'_>) -> Vec<Vec<SkinnedVertex>> {
    let mut bones = vec![BoneMatrix::IDENTITY; model.skeleton().bone_count()];
    pose.bone_matrices(&mut bones);
    let skinned = model.meshes().iter().map(|mesh| {
        let mut vertices = vec![SkinnedVertex::default(); mesh.vertex_count()];
        mesh.skin(&bones, pose.morph_weights(), &mut vertices);
        vertices
    });
    skinned.collect()
}
