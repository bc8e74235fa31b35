//! What a clip and a character get with no manifest: loops, root motion, footsteps and a grip.

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DQuat, DVec3, Vec3};
use headerify::{Baked, Config, Direction, RootMotionKind, WarningKind};
use skin_runtime::{Clip, Locomotion, Pose};

use super::person::{Build, ORDINARY, Person};
use super::playing::*;
use super::puppet::*;
use super::schemes::{MIXAMO, UNITY};
use crate::support::*;

fn person() -> Person {
    Person::with_axes(UNITY, ORDINARY, || DQuat::IDENTITY)
}

/// `pose` at each frame up to `last`, of 30 in a second.
fn keyed(last: u8, pose: impl Fn(f64) -> Locals) -> Gltf {
    let times = (0..=last).map(|frame| f64::from(frame) / 30.0);
    person().skinned(&times.map(|time| (time, pose(time))).collect::<Vec<_>>(), slim)
}

/// A hand-keyed walk of a second. Each foot eases through a stance of 0.6 m, the left one from time 0.
fn walking(time: f64, speed: f64) -> Locals {
    let mut locals = person().rest();
    locals[0].translation.z += speed * time;
    for (side, phase) in [("Left", time % 1.0), ("Right", (time + 0.5) % 1.0)] {
        let lift = 0.15 * (-(TAU * phase).sin()).max(0.0);
        locals[person().index(&format!("{side}UpperLeg"))].translation +=
            DVec3::new(0.0, lift, 0.3 * (TAU * phase).cos());
    }
    locals
}

fn with_clip<R>(baked: &Baked, look: impl FnOnce(&Clip) -> R) -> R {
    baked.with_model(|model| look(model.clips()[0]))
}

fn travel(baked: &Baked) -> Vec3 {
    with_clip(baked, |clip| clip.root_motion().translation().into())
}

fn by_manifest(model: &Gltf, lines: &str) -> Baked {
    let folder = Folder::new();
    folder.write("model.glb", model.glb());
    folder.write(
        "sword.glb",
        Gltf::mesh(&[[0.0, -0.1, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 0.05]]).glb(),
    );
    try_bake(&Config::new(
        folder.write("m.toml", format!("model = 'model.glb'\ndeny_warnings = true\n{lines}")),
    ))
    .unwrap()
}

#[test]
fn a_clip_loops_if_its_end_meets_its_start_or_is_a_frame_short() {
    let waving =
        |time: f64| person().posed(&[("LeftUpperArm", DVec3::Z, 60.0 * (TAU * time).sin())]);
    for (last, loops) in [(30, true), (29, true), (26, false), (7, false)] {
        assert_eq!(
            with_clip(&bake(keyed(last, waving).glb()), |clip| clip.is_looping()),
            loops,
            "{last} frames"
        );
    }
    assert!(with_clip(
        &by_manifest(&keyed(7, waving), "allow = 'open-loop'\nclips.move.loop = true"),
        |clip| clip.is_looping()
    ));
}

#[test]
fn a_cycle_hands_over_its_travel_and_a_one_shot_or_a_door_keeps_it() {
    let walk = keyed(30, |time| walking(time, 1.2));
    let baked = bake(walk.glb());
    assert!(
        with_clip(&baked, |clip| clip.is_looping())
            && travel(&baked).distance(Vec3::Z * 1.2) < 2e-3
    );
    assert!(origin(&baked, "Hips", at(0.9)).z.abs() < 2e-3);

    let kept = bake_with(walk.glb(), |config| config.root_motion(RootMotionKind::Keep));
    let overruled = by_manifest(&walk, "root_motion = 'travel'\nclips.move.root_motion = 'keep'");
    for baked in [kept, overruled, bake(keyed(20, |time| walking(time, 1.2)).glb())] {
        assert_eq!(travel(&baked), Vec3::ZERO);
        assert!((origin(&baked, "Hips", at(0.5)).z - 0.6).abs() < 2e-3);
    }
    let door = bake(Dae::animated(ramp("slide", "thing/move.X", &[(0.0, 0.0), (1.0, 2.0)])).text());
    assert!(!with_clip(&door, |clip| clip.is_looping()));
    assert_shifted(&door, at(1.0), [2.0, 0.0, 0.0]);
}

#[test]
fn a_walk_in_place_has_its_footsteps_and_hands_over_its_speed_only_if_asked() {
    let walk = keyed(30, |time| walking(time, 0.0));
    let steps = |baked: &Baked| {
        with_clip(baked, |clip| {
            clip.events()
                .map(|(time, event)| format!("{} {time:.2}", event.name()))
                .collect::<Vec<_>>()
        })
    };
    for (lines, speed) in
        [("", 0.0), ("feet = true", 1.2), ("feet = true\nroot_motion = 'travel'", 1.2)]
    {
        let baked = by_manifest(&walk, lines);
        assert_eq!(steps(&baked), ["left_foot 0.00", "right_foot 0.50"]);
        assert!(travel(&baked).distance(Vec3::Z * speed) < 0.03, "{}", travel(&baked));
    }
    assert!(steps(&by_manifest(&walk, "feet = false")).is_empty());

    let tipped = |time: f64, radians: f64| {
        let mut locals = walking(time, 0.0);
        locals[0] = DAffine3::from_rotation_x(radians) * locals[0];
        locals
    };
    let (swim, death) = (
        keyed(30, |time| tipped(time, PI / 2.0)),
        keyed(45, |time| tipped(time, (1.0 - time).min(0.0) * PI)),
    );
    assert!([swim, death].iter().all(|clip| steps(&by_manifest(clip, "feet = true")).is_empty()));
}

#[test]
fn forward_turns_the_model_with_its_clips_and_heading_turns_one_clip() {
    let walk = keyed(30, |time| walking(time, 1.2));
    let baked = bake_with(walk.glb(), |config| config.forward(Direction::NegX));
    assert_near(
        Frame::new(&baked, None).bone("left", "upper_arm", "hand"),
        DVec3::Z * ORDINARY.arm,
    );
    assert!(travel(&baked).distance(Vec3::NEG_X * 1.2) < 2e-3);
    assert_says(
        &convert(walk.glb(), |config| config.forward(Direction::Y)).unwrap_err(),
        &["`forward`", "up axis"],
    );

    let baked = by_manifest(&walk, "clips.move.heading = 90");
    assert_near(
        Frame::new(&baked, None).bone("left", "upper_arm", "hand"),
        DVec3::X * ORDINARY.arm,
    );
    assert!(travel(&baked).distance(Vec3::X * 1.2) < 2e-3);
}

#[test]
fn a_clip_under_a_name_that_is_taken_gets_a_number_and_a_warning() {
    let (folder, walk) = (Folder::new(), keyed(30, |time| walking(time, 0.0)).glb());
    let baked = Config::new(folder.write("model.glb", &walk))
        .clips_from(folder.write("move.glb", &walk))
        .bake()
        .unwrap();
    assert_eq!(clip_list(&baked), ["move 1", "move_2 1"]);
    assert_eq!(warning_kinds(&baked), [WarningKind::DuplicateName]);
}

#[test]
fn a_prop_sits_in_the_palm_at_its_true_size_with_its_blade_past_the_thumb() {
    let in_centimetres: Locals = Person::new(UNITY, ORDINARY)
        .rest()
        .iter()
        .map(|local| DAffine3 { translation: local.translation * 100.0, ..*local })
        .collect();
    let model = Person::new(UNITY, ORDINARY)
        .resting_in(&in_centimetres)
        .under(DAffine3::from_scale(DVec3::splat(0.01)))
        .skinned(&[], slim);
    let blade = |lines: &str| {
        let baked = by_manifest(&model, &format!("keep_meshes = 'thing'\n{lines}"));
        let hand = Frame::new(&baked, None).at("right_hand");
        let [pommel, tip, _] = corners(&baked, REST)[..] else { panic!("it is one triangle") };
        [pommel, tip].map(|corner| corner.position - hand)
    };
    // The knuckles are 10 cm from the wrist, and the handle lies just short of them and under them.
    let palm = DVec3::new(-0.09, -0.028, 0.0);
    for joint in ["RightHand", "right_hand"] {
        let [pommel, tip] = blade(&format!("props.{joint} = 'sword.glb'"));
        assert_near(pommel, palm - DVec3::Z * 0.1);
        assert_near(tip, palm + DVec3::Z);
    }
    let [_, tip] = blade(
        "props.RightHand = { file = 'sword.glb', offset = [0, 0.2, 0], rotation = [90, 0, 0], scale = 0.5 }",
    );
    assert_near(tip, palm + DVec3::new(-0.5, 0.0, 0.2));
    let [pommel, tip] = blade("props.RightHand = { file = 'sword.glb', palm = false }");
    assert_near(pommel * 10.0, -tip);
}

#[test]
fn gaits_that_were_made_in_place_blend_in_step() {
    let [early, late] =
        [0.0, 0.5].map(|shift| bake(keyed(30, |time| walking(time + shift, 0.0)).glb()).leak());
    let gaits = [(0.0, early.clips()[0]), (1.0, late.clips()[0])];
    let (mut blend, mut pose) =
        (Locomotion::new(&gaits).with_parameter(0.5), Pose::new(early.skeleton()));
    let foot = early.skeleton().joint("LeftFoot").unwrap();
    let mut reach = |_| {
        blend.update(0.05);
        blend.apply(&mut pose);
        pose.model_matrix(foot).translation()[2]
    };
    // Half a cycle apart, the two strides would cancel.
    let reaches: Vec<_> = (0..20).map(&mut reach).collect();
    let stride = reaches.iter().copied().fold(f32::MIN, f32::max)
        - reaches.iter().copied().fold(f32::MAX, f32::min);
    assert!((stride - 0.6).abs() < 0.02, "{stride}");
}

#[test]
fn a_clip_loops_across_a_seam_that_is_tiny_beside_its_motion() {
    // It is at rest at both ends, so no missing frame explains the degree between them.
    let waving = |time: f64| {
        person().posed(&[("LeftUpperArm", DVec3::Z, 60.0 * (PI * time).sin().powi(4) + time)])
    };
    assert!(with_clip(&bake(keyed(30, waving).glb()), |clip| clip.is_looping()));
}

#[test]
fn a_leg_that_swings_in_the_air_makes_no_footsteps() {
    let hopping = |time: f64| {
        let mut locals = walking(time, 0.0);
        locals[person().index("RightUpperLeg")].translation.y += 0.4;
        locals
    };
    let baked = by_manifest(&keyed(30, hopping), "feet = true");
    let steps = with_clip(&baked, |clip| {
        clip.events().map(|(_, step)| step.name().to_owned()).collect::<Vec<_>>()
    });
    assert_eq!(steps, ["left_foot"]);
}

#[test]
fn a_clip_file_that_moves_none_of_the_models_joints_is_refused() {
    let folder = Folder::new();
    folder.write("model.glb", person().gltf(&[]).glb());
    folder.write(
        "door.dae",
        Dae::animated(ramp("open", "thing/turn.ANGLE", &[(0.0, 0.0), (1.0, 90.0)])).text(),
    );
    let manifest = "model = 'model.glb'\nclips.open = { file = 'door.dae', retarget = false }";
    let error = try_bake(&Config::new(folder.write("m.toml", manifest))).unwrap_err();
    assert_says(&error, &["door.dae", "nothing in this clip file moves the model"]);
}

#[test]
fn travel_that_retargeting_scales_past_the_limit_is_refused() {
    let folder = Folder::new();
    let giant = Person::new(UNITY, Build { thigh: 40.0, shin: 40.0, ..ORDINARY }).gltf(&[]);
    let source = Person::new(MIXAMO, ORDINARY);
    let mut far = source.rest();
    far[0].translation.z = 1e14;
    let clip = source.gltf(&[(0.0, source.rest()), (1.0, far)]);
    let config = Config::new(folder.write("giant.glb", giant.glb()))
        .clips_from(folder.write("far.glb", clip.glb()));
    assert_says(&try_bake(&config).unwrap_err(), &["far.glb", "retargeting", "past the limit"]);
}
