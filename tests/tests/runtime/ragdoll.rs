//! Joints set from model space.

use hero::clips;
use hero::joints::*;
use skin_runtime::{Joint, Pose, Transform};

use crate::support::*;

/// Children before their parents, and with joints left out between them.
const BODIES: [Joint; 7] = [HEAD, LEFT_FORE_ARM, LEFT_ARM, HIPS, SPINE1, RIGHT_LEG, RIGHT_UP_LEG];

fn bodies(pose: &Pose) -> [(Joint, Transform); 7] {
    let unscaled = |joint| Transform { scale: [1.0; 3], ..pose.model_matrix(joint).to_transform() };
    BODIES.map(|joint| (joint, unscaled(joint)))
}

fn fallen() -> hero::Pose {
    let mut pose = hero_at(&clips::RUN, 0.2);
    pose.rotate_in_model_space(HIPS, [0.6, 0.0, 0.0, 0.8]);
    pose.translate_in_model_space(HIPS, [0.3, -0.7, 0.0]);
    pose
}

#[test]
fn each_joint_lands_on_its_body_under_any_uniform_scale_or_mirror() {
    for scale in [[1.0; 3], [0.01; 3], [2.0, -2.0, 2.0]] {
        let [mut pose, fallen] = [hero_at(&clips::AIM, 0.0), fallen()].map(|mut pose| {
            pose.set_local_transform(HIPS, Transform { scale, ..pose.local_transform(HIPS) });
            pose
        });
        let hand = pose.local_transform(LEFT_HAND);
        pose.set_model_transforms(&bodies(&fallen), 1.0);
        for joint in BODIES {
            assert_near(position(&pose, joint), position(&fallen, joint), 1e-5);
            assert!(angle(facing(&pose, joint), facing(&fallen, joint)) < 0.01);
        }
        assert_eq!(pose.local_transform(LEFT_HAND), hand);
        assert_eq!(pose.local_transform(HIPS).scale, scale);
    }
}

#[test]
fn a_weight_blends_smoothly_and_keeps_a_limbs_length() {
    let standing = hero_at(&clips::IDLE, 0.0);
    let thigh = |pose: &Pose| position(pose, RIGHT_LEG).distance(position(pose, RIGHT_UP_LEG));
    let mut last = standing.clone();
    for step in 0..=100 {
        let mut pose = standing.clone();
        pose.set_model_transforms(&bodies(&fallen()), step as f32 / 100.0);
        assert_about(thigh(&pose), thigh(&standing), 1e-4);
        assert!(gap(&pose, &last) < 0.04);
        last = pose;
    }
}

#[test]
fn a_body_that_is_not_finite_is_ignored() {
    let (mut pose, mut bodies) = (hero::rest_pose(), bodies(&fallen()));
    bodies[2].1.translation[0] = f32::NAN;
    bodies[4].1.rotation = [0.0; 4];
    pose.set_model_transforms(&bodies, 1.0);
    assert_eq!(pose.local_transform(LEFT_ARM), hero::rest_pose().local_transform(LEFT_ARM));
    assert_near(position(&pose, LEFT_FORE_ARM), position(&fallen(), LEFT_FORE_ARM), 1e-5);
}
