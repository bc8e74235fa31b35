//! Packed clips: their size, and their error at every time.

use glam::{DAffine3, DVec3};
use headerify::{Baked, Config};
use proptest::prelude::*;

use crate::properties::{rig, seeded, spelling};
use crate::support::*;

fn bytes(baked: &Baked) -> usize {
    baked.clip_reports().map(|report| report.bytes).sum()
}

/// The arm, with a key for each bone 30 times a second.
fn captured(frames: u32) -> Rig {
    let mut rig = Rig::arm();
    for (bone, speed) in rig.bones.iter_mut().zip([1.3, 2.9, 4.1]) {
        let key = |time: f64| {
            let shift = bone.rest.shift + DVec3::X * (time * speed / 2.0).cos() * 0.1;
            (time, Key { degrees: 50.0 * (time * speed).sin(), shift, ..bone.rest })
        };
        bone.keys = (0..=frames).map(|frame| key(f64::from(frame) / 30.0)).collect();
    }
    rig
}

#[track_caller]
fn assert_inside_at(rig: &Rig, baked: &Baked, times: impl Iterator<Item = f32>) {
    for time in times {
        let error = rig.error(baked, at(time.into()), |point| point);
        assert!(
            error <= baked.error_budget().into(),
            "off by {error} at {time}, with a budget of {}",
            baked.error_budget()
        );
    }
}

#[test]
fn captured_motion_is_small_at_any_budget() {
    let rig = captured(200);
    // As floats, its 603 keys take 16,884 bytes.
    for (budget, most) in [(1e-2, 1800), (1e-3, 2700), (1e-4, 4100)] {
        let new = bake_with(rig.text(), |config| config.max_error(budget));

        assert!(bytes(&new) <= most, "{} bytes at {budget}", bytes(&new));
        assert_inside_at(&rig, &new, (0..2000).map(|step| step as f32 / 299.0));
    }
}

#[test]
fn a_rope_whose_joints_all_bend_a_little_keeps_its_budget_in_a_few_bytes_a_key() {
    const JOINTS: usize = 400;
    let step = DVec3::Y / JOINTS as f64;
    let link = |index: usize| {
        let key = |time: f64| {
            (time, Key::new(step.into(), (time * 3.0 + index as f64 / 70.0).sin() * 0.3))
        };
        Bone {
            parent: index.checked_sub(1),
            axis: DVec3::X,
            skew_degrees: 0.0,
            rest: Key::new(step.into(), 0.0),
            keys: (0..=60).map(|frame| key(f64::from(frame) / 30.0)).collect(),
            inverse_bind: DAffine3::from_translation(step * -((index + 1) as f64)),
        }
    };
    let rig = Rig {
        bones: (0..JOINTS).map(link).collect(),
        bind_shape: DAffine3::IDENTITY,
        positions: (1..=JOINTS)
            .map(|index| [(index % 2) as f64 / 50.0, step.y * index as f64, 0.0])
            .collect(),
        weights: (0..JOINTS as i32).map(|bone| vec![(bone, 1.0)]).collect(),
    };
    let baked = bake(rig.text());
    // Bytewise keys take over 4.
    assert!(bytes(&baked) < 3 * JOINTS * 61, "{}", bytes(&baked));
    assert_inside_at(&rig, &baked, (0..100).map(|step| step as f32 / 49.7));
}

#[test]
fn a_clip_of_several_windows_holds_the_budget_across_their_ends() {
    // A window holds 2,048 frames at most.
    let rig = captured(4500);
    let baked = bake(rig.text());
    assert_eq!(clip_list(&baked), ["model 150"]);
    let ends = [1500.0_f32, 1501.0, 3001.0, 3002.0].map(|frame| frame / 30.0);
    let near_ends = ends
        .into_iter()
        .flat_map(|end| [end - 0.01, end.next_down(), end, end.next_up(), end + 0.01]);
    assert_inside_at(&rig, &baked, near_ends.chain((0..=500).map(|step| step as f32 * 0.3001)));
}

#[test]
fn morphs_and_root_motion_run_on_through_windows() {
    let frames = || (0..=4500).map(|frame| f64::from(frame) / 30.0);
    let mut dae = Dae::triangle("");
    dae.geometries += &geometry("raise", &[[0.0, 0.0, 1.0]; 3], "");
    dae.controllers = morph("RELATIVE", &[("raise", 0.0)]);
    dae.scene = node(
        "thing",
        r##"<translate sid="move">0 0 0</translate><instance_controller url="#morph"/>"##,
    );
    let curve =
        |value: fn(f64) -> f64| frames().map(|time| (time, value(time))).collect::<Vec<_>>();
    dae.animations = ramp("swell", "morph-weights(0)", &curve(f64::sin));
    dae.animations += &ramp("walk", "thing/move.X", &curve(|time| time + time.sin()));
    let folder = Folder::new();
    folder.write("model.dae", dae.text());
    let manifest =
        folder.write("model.toml", "model = 'model.dae'\n[clips.model]\nroot_motion = 'travel'");
    let baked = try_bake(&Config::new(manifest)).unwrap();
    for time in [10.0, 50.0, 75.0, 149.0] {
        assert_shifted(&baked, at(time), [0.0, 0.0, time.sin()]);
    }
    let travel = baked.with_model(|model| model.clips()[0].root_motion().translation());
    assert!((f64::from(travel[0]) - 150.0 - 150.0_f64.sin()).abs() < 1e-3, "{travel:?}");
}

#[test]
fn a_loop_ends_in_the_pose_that_it_starts_in() {
    let mut rig = captured(60);
    rig.bones.iter_mut().for_each(|bone| bone.keys[60].1 = bone.keys[0].1);
    let baked = bake(rig.text());
    for (first, last) in corners(&baked, at(0.0)).iter().zip(corners(&baked, at(2.0))) {
        assert!(first.position.distance(last.position) < 1e-5);
    }
}

#[test]
fn a_clip_at_the_limit_on_baked_keys_may_turn_quickly() {
    // 96 joints and 4 for the sample make 100 keys, and 40,000 frames of three samples the limit.
    // The first frames turn so far that they need many more samples than three.
    let key = |frame: u32| (f64::from(frame) / 30.0, f64::from(frame.min(200) % 2) * 40.0);
    let file = |frames: u32| {
        let mut dae = Dae::animated(ramp(
            "long",
            "thing/turn.ANGLE",
            &(0..frames).map(key).collect::<Vec<_>>(),
        ));
        dae.scene += &r#"<node type="JOINT"/>"#.repeat(95);
        dae.text()
    };
    refused(file(40_001), &["12000000 baked keys"]);
    assert_triangle(&bake(file(40_000)), at(1.025), turned(30.0));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn random_rigs_hold_the_budget_at_every_time(rig in rig(), spelling in spelling()) {
        let text = rig.dae(spelling).text();
        let new = bake_with(&text, keeping_travel);
        assert_inside_at(&rig, &new, (0..600).map(|step| step as f32 / 251.0));
    }
}
