//! Skinning on the CPU.

use skin_runtime::{BoneMatrix, DualQuatBone, Model, Pose, SkinnedVertex};

/// Each mesh's vertices.
pub fn skin(model: &Model<'_>, pose: &Pose<'_>) -> Vec<Vec<SkinnedVertex>> {
    let mut bones = vec![BoneMatrix::IDENTITY; model.skeleton().bone_count()];
    pose.bone_matrices(&mut bones);
    let mut dual_quats = vec![DualQuatBone::IDENTITY; bones.len()];
    pose.dual_quat_bones(&mut dual_quats);
    let skinned = model.meshes().iter().map(|mesh| {
        let mut vertices = vec![SkinnedVertex::default(); mesh.vertex_count()];
        if model.skeleton().is_dual_quat() {
            mesh.skin_dual_quat(&dual_quats, pose.morph_weights(), &mut vertices);
        } else {
            mesh.skin(&bones, pose.morph_weights(), &mut vertices);
        }
        vertices
    });
    skinned.collect()
}
