//! Skinning on the CPU.

use glam::{Mat4, Quat, Vec3, Vec4};
use skin_runtime::{DualQuatBone, Pose, SkinnedVertex, Transform};

use crate::support::*;
use crate::worm::{self, joints, meshes::BODY};

fn with_dual_quats(pose: &Pose) -> Vec<SkinnedVertex> {
    let mut bones = [DualQuatBone::IDENTITY; worm::BONE_COUNT];
    let mut vertices = vec![SkinnedVertex::default(); BODY.vertex_count()];
    pose.dual_quat_bones(&mut bones);
    BODY.skin_dual_quat(&bones, pose.morph_weights(), &mut vertices);
    vertices
}

#[test]
fn skinning_equals_a_weighted_sum_of_matrices() {
    let mut pose = hero_at(&hero::clips::RELOAD, 0.6);
    let spine = pose.local_transform(hero::joints::SPINE1);
    pose.set_local_transform(hero::joints::SPINE1, Transform { scale: [1.5, 1.0, 0.7], ..spine });
    let bones = bones(&pose);
    for mesh in hero::MODEL.meshes() {
        for (vertex, got) in mesh.vertices().iter().zip(skinned(mesh, &pose)) {
            let set = vertex.influences();
            let matrix: Mat4 = (set.bones().into_iter().zip(set.weights()))
                .map(|(bone, w)| Mat4::from_cols_array_2d(&bones[usize::from(bone)].to_cols()) * w)
                .sum();
            let normal = matrix.inverse().transpose() * Vec3::from(vertex.normal()).extend(0.0);
            assert_near(
                got.position,
                (matrix * Vec3::from(vertex.position()).extend(1.0)).truncate(),
                1e-5,
            );
            assert_near(got.normal, normal.truncate().normalize(), 1e-4);
        }
    }
}

#[test]
fn dual_quaternions_keep_a_twisted_limbs_volume() {
    let mut pose = worm::rest_pose();
    let rotation = Quat::from_rotation_y(160_f32.to_radians()).into();
    pose.set_local_transform(
        joints::SPINE2,
        Transform { rotation, ..pose.local_transform(joints::SPINE2) },
    );
    let narrowest = |vertices: Vec<SkinnedVertex>| {
        vertices.iter().map(|v| v.position[0].hypot(v.position[2])).fold(f32::MAX, f32::min)
    };
    // The ring at the joint is weighted evenly, so a linear blend takes it along a chord.
    assert_about(narrowest(skinned(&BODY, &pose)), 0.1 * 80_f32.to_radians().cos(), 1e-4);
    assert_about(narrowest(with_dual_quats(&pose)), 0.1, 1e-4);
}

#[test]
fn dual_quaternions_agree_with_matrices_on_a_rigid_move() {
    let mut pose = worm::rest_pose();
    let rotation = Quat::from_rotation_x(2.0).into();
    let moved = Transform { translation: [1.0, 2.0, 3.0], rotation, scale: [-2.0, 2.0, 2.0] };
    pose.set_local_transform(joints::ROOT, moved);
    for (dual, linear) in with_dual_quats(&pose).into_iter().zip(skinned(&BODY, &pose)) {
        assert_near(dual.position, linear.position, 1e-4);
        assert_near(dual.normal, linear.normal, 1e-4);
    }
}

#[test]
fn tangents_turn_with_their_bones() {
    let (mut pose, turn) = (worm::rest_pose(), Quat::from_rotation_z(1.0));
    pose.rotate_in_model_space(joints::ROOT, turn.into());
    let mut tangents = vec![[0.0; 4]; BODY.vertex_count()];
    BODY.skin_tangents(&bones(&pose), &mut tangents);
    for (got, rest) in tangents.into_iter().zip(BODY.tangents().unwrap()) {
        assert_near(Vec4::from(got).truncate(), turn * Vec4::from(*rest).truncate(), 1e-4);
        assert_eq!(got[3], rest[3]);
    }
}

#[test]
fn another_engine_can_make_the_bones_from_joints_and_inverse_binds() {
    let (pose, skeleton) = (worm_at(&crate::worm::clips::BEND, 0.4), &crate::worm::SKELETON);
    assert!(skeleton.bone_count() > skeleton.joint_count());
    for (bone, (ours, &inverse_bind)) in
        bones(&pose).iter().zip(skeleton.inverse_binds()).enumerate()
    {
        let joint = skeleton.bone_joint(bone).map(|joint| pose.model_matrix(joint));
        let theirs = joint.unwrap_or_default() * inverse_bind;
        assert_near(
            theirs.transform_point([1.0, 2.0, 3.0]),
            ours.transform_point([1.0, 2.0, 3.0]),
            1e-5,
        );
    }
}
