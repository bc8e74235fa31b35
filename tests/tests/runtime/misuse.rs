//! A programmer's mistake panics, and says what it was.

use hero::{clips, joints};
use skin_runtime::{BoneMatrix, Mask};

use crate::worm;

#[test]
#[should_panic(expected = "clip `bend` is for another skeleton")]
fn sampling_a_clip_of_another_skeleton() {
    hero::rest_pose().sample(&worm::clips::BEND, 0.0);
}

#[test]
#[should_panic(expected = "clip `bend` is for another skeleton")]
fn layering_a_clip_of_another_skeleton() {
    hero::rest_pose().layer(&worm::clips::BEND, 0.0, &Mask::ALL, 0.0);
}

#[test]
#[should_panic(expected = "the mask names a joint from another skeleton")]
fn a_mask_of_another_skeleton() {
    hero::rest_pose().layer(&clips::RUN, 0.0, &Mask::subtree(worm::joints::FIN), 1.0);
}

#[test]
#[should_panic(expected = "a buffer of 2 mask weights was given")]
fn too_few_mask_weights() {
    hero::rest_pose().layer(&clips::RUN, 0.0, &Mask::weights(&[1.0; 2]), 1.0);
}

#[test]
#[should_panic(expected = "is from another skeleton")]
fn a_joint_of_another_skeleton() {
    let _ = hero::rest_pose().model_matrix(worm::joints::FIN);
}

#[test]
#[should_panic(expected = "the poses are for different skeletons")]
fn blending_a_pose_of_another_skeleton() {
    hero::rest_pose().blend(&worm::rest_pose(), &Mask::ALL, 0.5);
}

#[test]
#[should_panic(expected = "a buffer of 3 bone matrices was given, but exactly")]
fn too_few_bone_matrices() {
    hero::rest_pose().bone_matrices(&mut [BoneMatrix::IDENTITY; 3]);
}

#[test]
#[should_panic(expected = "a buffer of 0 skinned vertices was given")]
fn too_few_skinned_vertices() {
    hero::meshes::BODY.skin(&[BoneMatrix::IDENTITY; hero::BONE_COUNT], &[], &mut []);
}

#[test]
#[should_panic(expected = "each joint of a limb must be below the one before it")]
fn a_limb_out_of_order() {
    let limb = [joints::LEFT_FOOT, joints::LEFT_LEG, joints::LEFT_UP_LEG];
    hero::rest_pose().reach(limb, [0.0; 3], None, 1.0);
}

#[test]
#[should_panic(expected = "the mask names a joint from another skeleton")]
fn the_weight_of_a_joint_of_another_skeleton() {
    let _ = Mask::ALL.except(&[joints::HEAD]).weight(worm::joints::FIN);
}

#[test]
#[should_panic(expected = "the hips are from another skeleton")]
fn feet_under_the_hips_of_another_skeleton() {
    let leg = [joints::LEFT_UP_LEG, joints::LEFT_LEG, joints::LEFT_FOOT, joints::LEFT_FOOT];
    let _ = skin_runtime::FootPlacement::new(&hero::SKELETON, worm::joints::FIN, &[leg]);
}
