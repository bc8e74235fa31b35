//! What the converter finds from a clip's feet, and vertical root motion.

use glam::Vec3;
use headerify::Config;
use hero::moves;
use skin_runtime::{Clip, Locomotion, Model, Playhead, Pose, Transform};

use crate::stick::{joints, stick};
use crate::support::*;

/// The sample character with some of its clips, each with these lines in the manifest.
fn ranger(options: &str, clips: &[(&str, &str)]) -> Model<'static> {
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/assets");
    let entries = clips
        .iter()
        .map(|(name, lines)| format!("[clips.{name}]\nfile = '{assets}/{name}.dae'\n{lines}\n"));
    let folder = tempfile::tempdir().unwrap();
    let text = format!(
        "model = '{assets}/hero.dae'\nmeshes = false\n{options}\n{}",
        entries.collect::<String>()
    );
    std::fs::write(folder.path().join("hero.toml"), text).unwrap();
    Config::new(folder.path().join("hero.toml")).bake().unwrap().leak()
}

fn velocity(clip: &Clip) -> Vec3 {
    Vec3::from(clip.root_motion().translation()) / clip.duration()
}

/// The feet were animated to land at these phases. A frame and a half of 30 a second is allowed.
#[track_caller]
fn assert_steps(clip: &Clip, [left, right]: [f32; 2]) {
    let events: Vec<_> = clip.events().collect();
    assert_eq!(events.len(), 2, "{events:?}");
    for (name, phase) in [("left_foot", left), ("right_foot", right)] {
        let (time, _) = events.iter().find(|(_, event)| event.name() == name).unwrap();
        let late = (time / clip.duration() - phase + 0.5).rem_euclid(1.0) - 0.5;
        assert_about(late * clip.duration(), 0.0, 0.05);
    }
}

#[test]
fn footsteps_are_found_whatever_becomes_of_the_travel_and_at_any_scale() {
    for (options, motion) in [
        ("", ""),
        ("up = 'z'", "root_motion = 'travel'"),
        ("scale = 100", "root_motion = 'in-place'"),
    ] {
        let clips = [("walk", motion), ("run", motion), ("idle", ""), ("reload", "")];
        let model = ranger(&format!("feet = true\n{options}"), &clips);
        model.clips()[..2].iter().for_each(|gait| assert_steps(gait, [0.0, 0.5]));
        for standing in &model.clips()[2..] {
            assert_eq!((standing.events().count(), velocity(standing)), (0, Vec3::ZERO));
        }
    }
    assert_steps(&moves::clips::BACK, [0.0, 0.5]);
    assert_steps(&moves::clips::RIGHT, [0.5, 0.0]);
    assert_steps(&moves::clips::JUMP, [26.0 / 39.0; 2]);
    assert_eq!(moves::clips::SMASH.events().count(), 0);
}

#[test]
fn a_clip_in_place_gets_the_speed_of_its_feet() {
    let in_place = "root_motion = 'in-place'";
    let model = ranger("feet = true", &[("walk", in_place), ("run", in_place)]);
    for (clip, wanted) in [
        (model.clips()[0], Vec3::Z * 1.4),
        (model.clips()[1], Vec3::Z * 4.0),
        (&moves::clips::BACK, Vec3::NEG_Z * 0.9),
        (&moves::clips::LEFT, Vec3::X * 0.9),
        (&moves::clips::RIGHT, Vec3::NEG_X * 0.9),
    ] {
        assert_near(velocity(clip), wanted, wanted.length() * 0.03);
    }
}

#[test]
fn the_manifest_overrules_the_feet() {
    let model = ranger(
        "feet = { thud = 'LeftFoot', clank = 'RightToeBase' }",
        &[
            ("walk", "root_motion = 'in-place'\nground_speed = 2\nevents = { thud = 0.25 }"),
            ("run", "root_motion = 'in-place'\nfeet = false"),
            ("idle", "ground_speed = [0.5, 0, -1]"),
            ("aim", "ground_speed = 3"),
        ],
    );
    let [walk, run, idle, aim] = model.clips() else { panic!() };
    let events: Vec<_> = walk.events().map(|(time, event)| (event.name(), time == 0.25)).collect();
    assert_eq!(events, [("thud", true), ("clank", false)]);
    assert_eq!((run.events().count(), velocity(run)), (0, Vec3::ZERO));
    assert_near(velocity(walk), [0.0, 0.0, 2.0], 0.02);
    assert_near(velocity(idle), [0.5, 0.0, -1.0], 1e-4);
    assert_near(velocity(aim), [0.0, 0.0, 3.0], 1e-4);
}

#[test]
fn a_blend_of_clips_in_place_keeps_its_foot_still() {
    let model = ranger("feet = true", &[("idle", ""), ("walk", "root_motion = 'in-place'")]);
    let gaits = [(0.0, model.clips()[0]), (1.4, model.clips()[1])];
    let (mut gaits, mut pose) = (Locomotion::new(&gaits).with_parameter(0.7), hero::rest_pose());
    // The game moves the character itself, at the parameter.
    let toes = [0.15, 0.3].map(|dt| {
        gaits.update(dt);
        gaits.apply(&mut pose);
        position(&pose, hero::joints::LEFT_TOE_BASE).z
    });
    assert_about(toes[1] + 0.3 * 0.7, toes[0], 0.015);
}

#[test]
fn vertical_motion_gives_a_climb_to_the_game_and_leaves_a_crouch_in_the_clip() {
    let heights = [(0.0, 0.0), (0.25, -0.2), (0.5, 0.0), (1.0, 1.5)];
    let channels = [("j0/t.Y", &heights[..]), ("j0/t.Z", &[(0.0, 0.0), (1.0, 0.4)])];
    let model = stick(
        &[("climb", &channels)],
        "clips.climb = { root_motion = 'travel', vertical_motion = true, loop = false }",
    );
    let (mut playhead, mut place) = (Playhead::new(model.clips()[0]), Transform::IDENTITY);
    let mut pose = Pose::new(model.skeleton());
    for (given, kept) in [(0.0, -0.2), (0.0, 0.0), (0.75, 0.0), (1.5, 0.0)] {
        place.advance(playhead.update(0.25).root_motion());
        pose.sample(playhead.clip(), playhead.time());
        assert_near(place.translation, [0.0, given, playhead.time() * 0.4], 1e-3);
        assert_near(position(&pose, joints(&model)[0]), [0.0, kept, 0.0], 1e-3);
    }
}
