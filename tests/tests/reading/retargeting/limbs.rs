//! Where the retargeted limbs point.

use glam::{DAffine3, DQuat, DVec3};
use headerify::{Config, RootMotionKind};

use super::person::{Build, LANKY, ORDINARY, Person, STOCKY};
use super::playing::*;
use super::schemes::{self, DAZ, MIXAMO, UNITY, UNREAL};
use crate::support::*;

#[test]
fn every_scheme_plays_the_clip_and_keeps_its_bones() {
    let source = ranger("run");
    for (scheme, build) in
        schemes::ALL.into_iter().zip([ORDINARY, STOCKY, LANKY].into_iter().cycle())
    {
        let person = Person::new(scheme, build);
        let baked = playing(&person, "run");
        let rest = Frame::new(&baked, None);
        for (got, wanted) in frames(&baked, 15.0).iter().zip(frames(&source, 15.0)) {
            assert_limbs_match(got, &wanted, 1.0, scheme.name);
            assert!(degrees(got.turned("head", DVec3::Z), wanted.turned("head", DVec3::Z)) < 1.0);
            for (from, to) in [
                ("shoulder", "upper_arm"),
                ("upper_arm", "lower_arm"),
                ("lower_arm", "hand"),
                ("upper_leg", "lower_leg"),
                ("lower_leg", "foot"),
            ] {
                let stretch =
                    got.bone("left", from, to).length() - rest.bone("left", from, to).length();
                assert!(stretch.abs() < 1e-3, "{}: the {from} stretches by {stretch}", scheme.name);
            }
            let hip = |frame: &Frame| frame.at("hips").distance(frame.at("left_upper_leg"));
            assert!((hip(got) - hip(&rest)).abs() < 0.01, "{}", scheme.name);
        }
    }
}

#[test]
fn every_scheme_serves_as_a_source() {
    let (wanted, target) = (ranger("run"), Person::new(UNITY, ORDINARY));
    for scheme in schemes::ALL {
        let person = Person::new(scheme, Build { arm_drop: 45.0, ..ORDINARY });
        let file = person.dae(&recording(&person, &playing(&person, "run"))).text();
        for (got, wanted) in
            frames(&playing_file(&target, "run.dae", &file), 15.0).iter().zip(frames(&wanted, 15.0))
        {
            assert_limbs_match(got, &wanted, 1.0, scheme.name);
        }
    }
}

#[test]
fn palms_and_fingers_face_as_the_sources_do() {
    let source = ranger("reload");
    let baked = playing(&Person::new(UNREAL, LANKY), "reload");
    for (got, wanted) in frames(&baked, 6.0).iter().zip(frames(&source, 6.0)) {
        for side in SIDES {
            let knuckles = |frame: &Frame| frame.bone(side, "little", "index");
            assert!(degrees(knuckles(got), knuckles(&wanted)) < 6.0);
            let finger = |baked: &headerify::Baked, frame: &Frame| {
                let (_, joints) = baked
                    .humanoid_roles()
                    .find(|(role, _)| *role == format!("{side}_index"))
                    .unwrap();
                frame.joints[joints[1]].translation - frame.joints[joints[0]].translation
            };
            assert!(degrees(finger(&baked, got), finger(&source, &wanted)) < 3.0);
        }
    }
}

#[test]
fn a_rig_under_a_turned_scaled_or_mirrored_node_moves_alike() {
    let plain = playing(&Person::new(MIXAMO, STOCKY), "run");
    let turned = DQuat::from_rotation_y(2.2);
    for scale in [DVec3::splat(0.01), DVec3::new(-1.0, 1.0, 1.0), DVec3::new(3.0, 3.0, -3.0)] {
        let node = DAffine3::from_scale_rotation_translation(
            scale,
            turned,
            DVec3::new(2.0, 0.5, 1.0) * scale.y,
        );
        let baked = playing(&Person::new(MIXAMO, STOCKY).under(node), "run");
        for (got, wanted) in frames(&baked, 15.0).into_iter().zip(frames(&plain, 15.0)) {
            let mut got = got.seen_through(node);
            got.joints.remove(0);
            assert!(got.gap(&wanted) < 4e-3, "{scale}: {}", got.gap(&wanted));
        }
    }
}

/// A T-posed rig whose clip turns one joint about X by some degrees.
fn turning(scheme: schemes::Scheme, joint: &str, angle: f64) -> String {
    let person = Person::with_axes(scheme, ORDINARY, || DQuat::IDENTITY);
    let pose = |angle: f64| {
        let turn = |name: &str| {
            DAffine3::from_rotation_x(if name == joint { angle.to_radians() } else { 0.0 })
        };
        person.joints.iter().map(|own| own.rest * turn(&own.name)).collect()
    };
    person.dae(&[(0.0, pose(0.0)), (1.0, pose(angle))]).text()
}

#[test]
fn twist_joints_share_the_roll_of_the_wrist() {
    let roll = |frame: &Frame, role: &str| degrees(frame.turned(role, DVec3::Z), DVec3::Z);
    for scheme in [UNREAL, DAZ] {
        let baked = playing_file(
            &Person::new(scheme, ORDINARY),
            "roll.dae",
            &turning(UNITY, "LeftHand", 80.0),
        );
        let end = Frame::new(&baked, at(1.0));
        for (role, wanted) in
            [("left_lower_arm", 0.0), ("left_forearm_twist", 40.0), ("left_hand", 80.0)]
        {
            assert!(
                (roll(&end, role) - wanted).abs() < 1.0,
                "{role} rolls by {}",
                roll(&end, role)
            );
        }
    }
    let baked =
        playing_file(&Person::new(UNITY, ORDINARY), "roll.dae", &turning(DAZ, "lShldrTwist", 60.0));
    assert!((roll(&Frame::new(&baked, at(1.0)), "left_upper_arm") - 60.0).abs() < 1.0);
}

#[test]
fn a_bend_of_one_spine_joint_is_spread_over_several() {
    let baked =
        playing_file(&Person::new(UNREAL, ORDINARY), "bow.dae", &turning(UNITY, "Chest", 50.0));
    let (rest, end) = (Frame::new(&baked, None), Frame::new(&baked, at(1.0)));
    let (_, spine) = baked.humanoid_roles().find(|(role, _)| *role == "spine").unwrap();
    for (&joint, wanted) in spine.iter().zip([0.0, 0.0, 10.0, 30.0, 50.0]) {
        let up = end.joints[joint].matrix3 * rest.joints[joint].matrix3.inverse() * DVec3::Y;
        assert!((degrees(up, DVec3::Y) - wanted).abs() < 1.0);
    }
}

#[test]
fn collarbones_keep_their_own_slope() {
    // This scheme's rise from the middle of the chest.
    let baked =
        playing_file(&Person::new(UNITY, STOCKY), "nod.dae", &turning(schemes::CMU, "Head", 20.0));
    let collarbone = |when| Frame::new(&baked, when).bone("left", "shoulder", "upper_arm");
    assert!(degrees(collarbone(at(1.0)), collarbone(None)) < 0.5);
}

#[test]
fn a_rig_whose_nodes_hold_a_frame_of_its_clip_is_straightened() {
    let mut person =
        Person::with_axes(MIXAMO, ORDINARY, || DQuat::from_rotation_z(std::f64::consts::FRAC_PI_2));
    let own = playing(&person, "walk");
    let keys = recording(&person, &own);
    person.joints.iter_mut().zip(&keys[3].1).for_each(|(joint, posed)| joint.rest = *posed);
    let baked = playing_file(&Person::new(UNITY, LANKY), "walk.dae", &person.dae(&keys).text());
    for (got, wanted) in frames(&baked, 10.0).iter().zip(frames(&own, 10.0)) {
        assert_limbs_match(got, &wanted, 1.0, "posed");
        for (role, most) in [("head", 2.0), ("hips", 2.0), ("left_foot", 12.0)] {
            let angle = degrees(got.turned(role, DVec3::Z), wanted.turned(role, DVec3::Z));
            assert!(angle < most, "the {role} is {angle} degrees off");
        }
    }
}

#[test]
fn a_rig_retargeted_to_itself_is_unchanged() {
    let config = || Config::new(sample("hero.dae")).meshes(false).clips_from(sample("reload.dae"));
    let (plain, same) =
        (config().bake().unwrap(), config().retarget_from(sample("hero.dae")).bake().unwrap());
    assert_eq!(plain.to_source(), same.to_source());
}

#[test]
fn a_twin_with_other_names_and_axes_moves_the_same() {
    let person = Person::new(UNITY, ORDINARY);
    let twin =
        Person::with_axes(schemes::Scheme { sides: ["L_", "R_"], ..UNITY }, ORDINARY, || {
            DQuat::IDENTITY
        });
    for clip in ["walk", "reload"] {
        // Compression makes a planted foot slide a little, and the twin's would then be locked.
        let own = playing_with(&person, clip, |config| config.max_error(1e-5));
        let baked = playing_file(&twin, "clip.dae", &person.dae(&recording(&person, &own)).text());
        for (got, wanted) in frames(&baked, 30.0).iter().zip(frames(&own, 30.0)) {
            assert!(
                got.gap(&wanted) <= f64::from(baked.error_budget()),
                "{clip}: {}",
                got.gap(&wanted)
            );
        }
    }
}

#[test]
fn there_and_back_is_unchanged_within_the_budget() {
    let home = Person::new(MIXAMO, ORDINARY);
    let build = Build {
        thigh: 0.31,
        shin: 0.33,
        foot: 0.11,
        half_hips: 0.09,
        trunk: 0.7,
        arm: 0.65,
        arm_drop: 50.0,
    };
    let away = Person::new(schemes::VRM, build);
    // Each conversion is held to a tenth of the budget, so that what is measured is retargeting.
    let convert = |target: &Person, source: &Person, baked: &headerify::Baked| {
        let folder = Folder::new();
        let file = folder.write("clip.dae", source.dae(&recording(source, baked)).text());
        Config::new(folder.write("m.dae", target.text()))
            .retarget_from(file)
            .root_motion(RootMotionKind::Keep)
            .max_error(1e-4)
            .bake()
            .unwrap()
    };
    for clip in ["walk", "run", "idle"] {
        let first = playing(&home, clip);
        let back = convert(&home, &away, &convert(&away, &home, &first));
        let gaps =
            frames(&back, 30.0).into_iter().zip(frames(&first, 30.0)).map(|(got, wanted)| {
                let roles =
                    first.humanoid_roles().map(|(role, _)| got.at(role).distance(wanted.at(role)));
                roles.fold(0.0, f64::max)
            });
        let gap = gaps.fold(0.0, f64::max);
        assert!(gap <= f64::from(first.error_budget()), "{clip} is off by {gap}");
    }
}
