//! Layers, masks and blends.

use glam::{Quat, Vec3};
use hero::{clips, joints};
use skin_runtime::{Joint, Mask, Pose};

use crate::support::*;
use crate::worm;

const UPPER_BODY: Mask = Mask::subtree(joints::SPINE1);

fn rotation(pose: &Pose, joint: Joint) -> Quat {
    Quat::from_array(pose.local_transform(joint).rotation)
}

#[test]
fn layer_leaves_legs_untouched() {
    let run = hero_at(&clips::RUN, 0.2);
    for weight in [0.3, 1.0] {
        let mut pose = run.clone();
        pose.layer(&clips::RELOAD, 0.6, &UPPER_BODY, weight);
        let (before, after) = (bones(&run), bones(&pose));
        for joint in hero::SKELETON.joints() {
            let same = before[joint.index()] == after[joint.index()];
            assert_eq!(same, !joints::SPINE1.contains(joint), "{joint:?}");
        }
    }
}

#[test]
fn layered_torso_stays_on_the_hips() {
    for time in [0.0, 0.1, 0.25, 0.5] {
        let (mut pose, shoot) = (hero_at(&clips::RUN, time), hero_at(&clips::SHOOT, 0.2));
        let waist = pose.model_matrix(joints::SPINE);
        pose.layer(&clips::SHOOT, 0.2, &UPPER_BODY, 1.0);
        // Seen from the waist, the head and the muzzle are where the layer alone has them.
        let to_waist = shoot.model_matrix(joints::SPINE).inverse().unwrap();
        for joint in [joints::HEAD, joints::MUZZLE] {
            let wanted = (waist * to_waist * shoot.model_matrix(joint)).translation();
            assert_near(position(&pose, joint), wanted, 1e-5);
        }
    }
}

#[test]
fn half_a_layer_turns_half_way() {
    let mut pose = worm::rest_pose();
    pose.layer(&worm::clips::STEPS, 1.0, &Mask::ALL, 0.5);
    let wanted = Quat::from_rotation_z(-22.5_f32.to_radians());
    assert!(angle(rotation(&pose, worm::joints::SPINE2), wanted) < 0.03);
    assert_near(pose.local_transform(worm::joints::SPINE1).scale, [1.25, 1.0, 1.0], 1e-3);
}

#[test]
fn weights_are_clamped_and_nan_is_none() {
    let layered = |weight| {
        let mut pose = hero_at(&clips::RUN, 0.2);
        pose.layer(&clips::AIM, 0.0, &Mask::ALL, weight);
        bones(&pose)
    };
    assert_eq!(layered(5.0), layered(1.0));
    for weight in [0.0, -1.0, f32::NAN] {
        assert_eq!(layered(weight), bones(&hero_at(&clips::RUN, 0.2)));
    }
}

#[test]
fn each_joint_follows_its_mask_weight() {
    use worm::joints::*;
    const FORKED: Mask = Mask::subtrees(&[SPINE2, FIN]).except(&[SPINE5]);
    let cases = [
        (FORKED, [0.0, 1.0, 1.0, 1.0, 0.0, 0.0]),
        (worm::masks::TOP, [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]),
        (worm::masks::FEATHERED, [0.0, 0.0, 0.25, 0.5, 1.0, 1.0]),
    ];
    let bent = worm_at(&worm::clips::BEND, 0.5);
    for (mask, weights) in cases {
        let mut pose = worm::rest_pose();
        pose.layer(&worm::clips::BEND, 0.5, &mask, 1.0);
        for (joint, weight) in
            [SPINE1, SPINE2, SPINE3, SPINE4, SPINE5, SPINE7].into_iter().zip(weights)
        {
            let wanted = Quat::IDENTITY.lerp(rotation(&bent, joint), weight);
            assert!(angle(rotation(&pose, joint), wanted) < 0.01, "{mask:?} {joint:?}");
        }
    }
}

#[test]
fn blending_a_pose_equals_layering_its_clip() {
    let (mut blended, mut layered) = (hero_at(&clips::WALK, 0.3), hero_at(&clips::WALK, 0.3));
    blended.blend(&hero_at(&clips::RELOAD, 0.7), &hero::masks::UPPER_BODY, 0.6);
    layered.layer(&clips::RELOAD, 0.7, &hero::masks::UPPER_BODY, 0.6);
    assert!(gap(&blended, &layered) < 1e-5);
    assert!(gap(&blended, &hero_at(&clips::WALK, 0.3)) > 0.05);
}

#[test]
fn an_additive_clip_on_its_reference_gives_the_clip() {
    use worm::clips::*;
    let cases = [
        (&BEND_FROM_REST, worm::rest_pose()),
        (&BEND_FROM_START, worm_at(&BEND, 0.0)),
        (&BEND_FROM_BENT, worm_at(&BEND, 0.5)),
    ];
    for (clip, mut pose) in cases {
        pose.layer(clip, 0.2, &Mask::ALL, 1.0);
        assert!(gap(&pose, &worm_at(&BEND, 0.2)) < 0.003, "{clip:?}");
        assert_about(pose.morph_weights()[0], 0.4, 0.01);
    }
}

#[test]
fn an_additive_clip_adds_to_another() {
    // The step is -45 degrees, and the bend 14.
    for (weight, degrees) in [(1.0, -31_f32), (0.5, -38.0)] {
        let mut pose = worm_at(&worm::clips::STEPS, 0.5);
        pose.layer(&worm::clips::BEND_FROM_START, 0.5, &Mask::ALL, weight);
        let wanted = Quat::from_rotation_z(degrees.to_radians());
        assert!(angle(rotation(&pose, worm::joints::SPINE2), wanted) < 0.06);
    }
}

#[test]
fn a_model_space_layer_aims_straight_while_the_hips_swing() {
    let aim = facing(&hero_at(&clips::AIM, 0.0), joints::MUZZLE);
    assert_near(aim * Vec3::NEG_Z, Vec3::Z, 0.02);
    for mask in [UPPER_BODY, hero::masks::UPPER_BODY] {
        let mut local_error = 0.0_f32;
        for step in 0..10 {
            let run = hero_at(&clips::RUN, step as f32 / 15.0);
            let (mut local, mut steady) = (run.clone(), run.clone());
            local.layer(&clips::AIM, 0.0, &mask, 1.0);
            steady.layer_in_model_space(&clips::AIM, 0.0, &mask, 1.0);
            local_error = local_error.max(angle(facing(&local, joints::MUZZLE), aim));
            assert!(angle(facing(&steady, joints::MUZZLE), aim) < 0.01);
            assert_eq!(position(&steady, joints::LEFT_FOOT), position(&run, joints::LEFT_FOOT));
        }
        assert!(local_error > 5.0, "the hips swing by only {local_error}");
    }
}

#[test]
fn a_model_space_layer_keeps_its_facing_under_a_mirrored_joint() {
    let held = |value| [(0.0, value), (1.0, value)];
    // A mirror on any axis, in both clips or on the masked joint itself.
    for mirror in ["j1/s.X", "j1/s.Y", "j0/s.Z", "j2/s.X"] {
        let model = crate::stick::stick(
            &[
                (
                    "base",
                    &[
                        (mirror, &held(-1.0)),
                        ("j0/rz.ANGLE", &held(50.0)),
                        ("j1/ry.ANGLE", &held(35.0)),
                    ],
                ),
                (
                    "top",
                    &[
                        (mirror, &held(-1.0)),
                        ("j0/rx.ANGLE", &held(-20.0)),
                        ("j2/rz.ANGLE", &held(40.0)),
                    ],
                ),
            ],
            "",
        );
        let [.., masked, end] = crate::stick::joints(&model);
        let (mut pose, mut top) = (Pose::new(model.skeleton()), Pose::new(model.skeleton()));
        pose.sample(model.clips()[0], 0.0);
        top.sample(model.clips()[1], 0.0);
        pose.layer_in_model_space(model.clips()[1], 0.0, &Mask::subtree(masked), 1.0);
        assert!(angle(facing(&pose, end), facing(&top, end)) < 0.01, "{mirror}");
    }
}

#[test]
fn a_mask_takes_any_number_of_exceptions() {
    use hero::joints::*;
    const MASK: Mask =
        Mask::subtree(SPINE).except(&[LEFT_ARM]).except(&[HEAD]).except(&[RIGHT_HAND, LEFT_HAND]);
    let whole = Mask::subtree(SPINE).except(&[LEFT_ARM, HEAD, RIGHT_HAND]);
    assert!(hero::SKELETON.joints().all(|joint| MASK.weight(joint) == whole.weight(joint)));
    let layered = |mask: &Mask| {
        let mut pose = hero_at(&hero::clips::RUN, 0.1);
        pose.layer(&hero::clips::RELOAD, 0.5, mask, 1.0);
        bones(&pose)
    };
    assert!(layered(&MASK) == layered(&whole) && layered(&MASK) != layered(&Mask::subtree(SPINE)));
}
