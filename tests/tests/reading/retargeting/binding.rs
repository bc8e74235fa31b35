//! With no options, a clip of the model's own rig plays exactly, and any other is retargeted.

use glam::{DAffine3, DQuat, DVec3};
use headerify::internal::{Binding, RestPose};
use headerify::{Baked, Config};
use proptest::prelude::*;

use super::person::{Build, LANKY, ORDINARY, Person, STOCKY};
use super::playing::*;
use super::puppet::*;
use super::schemes::{self, UNITY};
use crate::support::*;

const RETARGETED: Binding = Binding::Humanoid(RestPose::OfClipFile);

fn plain(build: Build) -> Person {
    Person::with_axes(UNITY, build, || DQuat::IDENTITY)
}

/// From rest to the left arm straight up, in a second.
fn raising(person: &Person) -> Vec<(f64, Locals)> {
    vec![(0.0, person.rest()), (1.0, person.posed(&[("LeftUpperArm", DVec3::Z, 90.0)]))]
}

fn binding(baked: &Baked) -> Binding {
    baked.clip_origins()[0].binding
}

#[track_caller]
fn assert_arm_is_up(baked: &Baked, length: f64) {
    let arm = Frame::new(baked, at(1.0)).bone("left", "upper_arm", "hand");
    assert!(arm.distance(DVec3::Y * length) < 3e-3, "{arm}");
}

#[test]
fn the_models_own_rig_keeps_its_stretch() {
    let person = plain(ORDINARY);
    let mut frames = raising(&person);
    frames[1].1[person.index("LeftHand")].translation.x += 0.2;
    frames[1].1[person.index("LeftLowerArm")].translation.x += 0.1;
    for rest in [0, 1] {
        let baked = told_nothing(
            &person.gltf(&[]),
            &person.clone().resting_in(&frames[rest].1).gltf(&frames),
        );
        assert_eq!(binding(&baked), Binding::SameRig);
        assert_arm_is_up(&baked, ORDINARY.arm + 0.3);
    }
}

#[test]
fn the_same_names_on_arms_that_are_a_little_longer_are_retargeted() {
    let source = plain(Build { arm: ORDINARY.arm + 0.02, ..ORDINARY });
    let baked = told_nothing(&plain(ORDINARY).gltf(&[]), &source.gltf(&raising(&source)));
    assert_eq!(binding(&baked), RETARGETED);
    assert_arm_is_up(&baked, ORDINARY.arm);
}

#[test]
fn thighs_that_are_only_rolled_do_not_twist_the_skin() {
    let straight = |person: Person| {
        let mut locals = person.rest();
        for joint in ["LeftLowerLeg", "LeftFoot", "RightLowerLeg", "RightFoot"] {
            locals[person.index(joint)].translation.z = 0.0;
        }
        person.resting_in(&locals)
    };
    let model = straight(plain(ORDINARY));
    let rolls = [
        ("LeftUpperLeg", 90.0),
        ("LeftFoot", -90.0),
        ("RightUpperLeg", -90.0),
        ("RightFoot", 90.0),
    ];
    let source = model
        .clone()
        .resting_in(&model.posed(&rolls.map(|(joint, degrees)| (joint, DVec3::Y, degrees))));
    let baked = told_nothing(&model.gltf(&[]), &source.gltf(&raising(&source)));
    assert!(
        degrees(Frame::new(&baked, at(1.0)).turned("left_upper_leg", DVec3::Z), DVec3::Z) < 1.0
    );
}

#[test]
fn retargeting_can_be_refused_for_a_clip_or_for_all() {
    let source = plain(Build { arm: 0.8, ..ORDINARY });
    let (model, clip) = (plain(ORDINARY).gltf(&[]), source.gltf(&raising(&source)));
    for lines in ["retarget = false", "[clips.up]\nfile = 'clip.glb'\nretarget = false"] {
        let baked = with_lines(&model, &clip, lines).unwrap();
        assert_eq!(binding(&baked), Binding::ByName);
        assert_arm_is_up(&baked, 0.8);
    }
    let lines = "retarget = false\nallow = 'other-proportions'\n[clips.up]\nfile = 'clip.glb'\nretarget = true";
    assert_arm_is_up(&with_lines(&model, &clip, lines).unwrap(), ORDINARY.arm);
}

#[test]
fn a_named_rig_is_used_only_for_the_files_of_it() {
    let folder = Folder::new();
    let [named, other] = [
        plain(Build { thigh: 0.6, ..ORDINARY }),
        Person::new(UNITY, Build { thigh: 0.3, ..ORDINARY }),
    ];
    let config = Config::new(folder.write("model.glb", plain(STOCKY).gltf(&[]).glb()))
        .retarget_from(folder.write("rig.glb", named.gltf(&[]).glb()))
        .clips_from(folder.write("one.glb", named.gltf(&raising(&named)).glb()))
        .clips_from(folder.write("two.glb", other.gltf(&raising(&other)).glb()));
    let baked = config.deny_warnings(true).bake().unwrap();
    let bindings: Vec<_> = baked.clip_origins().iter().map(|origin| origin.binding).collect();
    assert_eq!(bindings, [Binding::Humanoid(RestPose::OfNamedRig), RETARGETED]);
    for frame in [0, 1].map(|clip| Frame::new(&baked, Some((clip, 1.0)))) {
        assert!((frame.at("left_foot").y - 0.09).abs() < 3e-3);
        assert!(degrees(frame.bone("left", "upper_arm", "hand"), DVec3::Y) < 1.0);
    }
}

#[test]
fn a_file_that_rests_in_a_sideways_frame_keeps_its_forward() {
    let source = plain(LANKY);
    for (turn, arm) in [(49.0, 0.0), (49.0, 40.0), (90.0, 40.0)] {
        let stance = source.posed(&[("LeftUpperArm", DVec3::X, -arm), ("Hips", DVec3::Y, turn)]);
        let clip = source.clone().resting_in(&stance).gltf(&[(0.0, stance), (1.0, source.rest())]);
        let baked = told_nothing(&plain(STOCKY).gltf(&[]), &clip);
        for (time, wanted) in [(0.0, turn), (1.0, 0.0)] {
            let ahead = Frame::new(&baked, at(time)).turned("hips", DVec3::Z);
            assert!(
                (ahead.x.atan2(ahead.z).to_degrees() - wanted).abs() < 1.0,
                "{turn} at {time}: {ahead}"
            );
        }
    }
}

#[test]
fn a_clip_that_would_move_nothing_is_refused_with_lines_to_write() {
    let tail = DAffine3::from_translation(DVec3::NEG_Z * 0.2);
    let source = plain(LANKY).with_joint("Tail", "Hips", tail);
    let wag =
        source.gltf(&[(0.0, source.rest()), (1.0, source.posed(&[("Tail", DVec3::Y, 40.0)]))]);
    let model = plain(STOCKY).with_joint("Rudder", "Hips", tail).gltf(&[]);
    let error = with_lines(&model, &wag, "").unwrap_err();
    assert_says(&error, &["clip.glb", "`Tail`", "[rigs.\"clip.glb\".pairs]"]);
    let baked = with_lines(&model, &wag, "[rigs.'clip.glb'.pairs]\nRudder = 'Tail'").unwrap();
    let rudder = joint_names(&baked).iter().position(|name| name == "Rudder").unwrap();
    assert!(
        (degrees(Frame::new(&baked, at(1.0)).joints[rudder].matrix3.z_axis, DVec3::Z) - 40.0).abs()
            < 1.0
    );
}

#[test]
fn an_outfit_from_another_skeleton_is_fitted_joint_by_joint() {
    let in_centimetres = |person: Person| {
        let locals: Locals = person
            .rest()
            .iter()
            .map(|local| DAffine3 { translation: local.translation * 100.0, ..*local })
            .collect();
        person.resting_in(&locals).under(DAffine3::from_scale(DVec3::splat(0.01)))
    };
    let (body, build) = (plain(ORDINARY), Build { arm: 0.6, arm_drop: 45.0, ..ORDINARY });
    let ball = |_: &str| [DVec3::ZERO, DVec3::splat(0.01)];
    for outfit in [in_centimetres(Person::new(UNITY, build)), Person::new(schemes::VRM, build)] {
        let folder = Folder::new();
        let config = Config::new(folder.write("body.glb", body.gltf(&[]).glb()));
        let baked =
            try_bake(&config.outfits(folder.write("suit.glb", outfit.skinned(&[], ball).glb())))
                .unwrap();
        let (corners, rest) = (corners(&baked, REST), Frame::new(&baked, None));
        for role in ["head", "left_hand", "right_lower_arm", "left_foot"] {
            assert!(
                corners
                    .iter()
                    .filter(|corner| corner.position.distance(rest.at(role)) < 0.02)
                    .count()
                    >= 12,
                "{role}"
            );
        }
        assert!(corners.iter().all(|corner| corner.position.length() < 2.0));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(20), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_rig_changed_at_random_plays_a_clip_with_no_options(
        scheme in 0..schemes::ALL.len(),
        [thigh, shin, trunk, arm] in [0.3..0.6, 0.3..0.6, 0.4..0.75, 0.45..0.75],
        arm_drop in 0.0..80.0,
        (yaw, size, seed) in (0..4_u8, 0.3..3.0_f64, any::<u64>()),
    ) {
        let (build, mut random) = (Build { thigh, shin, trunk, arm, arm_drop, ..ORDINARY }, fastrand::Rng::with_seed(seed));
        let axes = || DQuat::from_array([(); 4].map(|()| random.f64() - 0.5)).normalize();
        let placement = DAffine3::from_rotation_y(f64::from(yaw) * std::f64::consts::FRAC_PI_2) * DAffine3::from_scale(DVec3::splat(size));
        let person = Person::with_axes(schemes::ALL[scheme], build, axes).under(placement);
        let folder = Folder::new();
        let config = Config::new(folder.write("model.dae", person.text())).clips_from(sample("run.dae"));
        let (baked, source) = (config.deny_warnings(true).bake().unwrap(), ranger("run"));
        let rest = Frame::new(&baked, None).seen_through(placement);
        for time in [0.0, 0.2, 0.45] {
            let got = Frame::new(&baked, at(time)).seen_through(placement);
            assert_limbs_match(&got, &Frame::new(&source, at(time)), 2.0, schemes::ALL[scheme].name);
            prop_assert!((got.leg() / rest.leg() - 1.0).abs() < 0.005);
        }
    }
}

#[test]
fn a_far_camera_in_a_clip_file_changes_nothing() {
    let (source, person) = (Person::new(schemes::MIXAMO, ORDINARY), Person::new(UNITY, STOCKY));
    let mut file = source.dae(&recording(&source, &playing(&source, "walk")));
    let alone = playing_file(&person, "walk.dae", &file.text());
    file.scene += &node("Camera", "<translate>0 0 900</translate>");
    let filmed = playing_file(&person, "walk.dae", &file.text());
    for (got, wanted) in frames(&filmed, 10.0).iter().zip(frames(&alone, 10.0)) {
        assert!(got.gap(&wanted) < 1e-4, "{}", got.gap(&wanted));
    }
}
