//! Leaving out the joints that are too small to see.

use glam::Vec3;
use hero::{MODEL, clips, joints, masks};
use proptest::prelude::*;
use skin_runtime::{Pose, Transform};

use crate::support::{bones, hero_at, seeded, skinned};

/// How far apart two poses put any vertex.
fn furthest(a: &Pose, b: &Pose) -> f32 {
    let pairs =
        MODEL.meshes().iter().flat_map(|mesh| skinned(mesh, a).into_iter().zip(skinned(mesh, b)));
    pairs.map(|(a, b)| Vec3::from(a.position).distance(b.position.into())).fold(0.0, f32::max)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_vertex_moves_further_than_is_allowed_however_the_joints_are_rotated(
        allowed in 0.0..2.0_f32,
        clip in 0..MODEL.clips().len(),
        rotations in prop::array::uniform::<_, { hero::JOINT_COUNT }>(prop::array::uniform4(-1.0..1.0_f32)),
    ) {
        let mut whole = hero_at(MODEL.clips()[clip], 0.3);
        for (joint, rotation) in hero::SKELETON.joints().zip(rotations) {
            whole.set_local_transform(joint, Transform { rotation, ..whole.local_transform(joint) });
        }
        let mut coarse = whole.clone();
        coarse.set_allowed_error(allowed);
        prop_assert!(furthest(&whole, &coarse) <= allowed + 1e-5);
    }
}

#[test]
fn a_far_character_loses_its_fingers_and_keeps_its_arms() {
    let play = |pose: &mut Pose| {
        pose.sample(&clips::RUN, 0.2);
        pose.layer(&clips::RELOAD, 0.4, &masks::UPPER_BODY, 0.7);
    };
    let (mut whole, mut coarse) = (hero::rest_pose(), hero_at(&clips::AIM, 0.0));
    coarse.set_allowed_error(0.3);
    play(&mut whole);
    play(&mut coarse);
    let (exact, found) = (bones(&whole), bones(&coarse));
    for finger in [joints::RIGHT_HAND_INDEX1, joints::RIGHT_HAND_INDEX2] {
        assert_eq!(found[finger.index()], found[joints::RIGHT_HAND.index()]);
        assert_ne!(exact[finger.index()], exact[joints::RIGHT_HAND.index()]);
    }
    let hand = joints::RIGHT_HAND.index();
    assert!(
        Vec3::from(found[hand].translation()).distance(exact[hand].translation().into()) < 1e-5
    );
    assert!(furthest(&whole, &coarse) < 0.3);

    coarse.set_allowed_error(f32::NAN);
    play(&mut coarse);
    assert_eq!(bones(&coarse), exact);
}

#[test]
fn any_error_leaves_the_roots_and_a_model_of_an_earlier_format_whole() {
    let mut pose = hero_at(&clips::RUN, 0.2);
    let root = bones(&pose)[0];
    pose.set_allowed_error(f32::INFINITY);
    assert_eq!(bones(&pose)[joints::HEAD.index()], root);

    let mut old = crate::frozen::rest_pose();
    old.sample(crate::frozen::MODEL.clips()[0], 0.3);
    let whole = bones(&old);
    old.set_allowed_error(10.0);
    assert_eq!(bones(&old), whole);
}
