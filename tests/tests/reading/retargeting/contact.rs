//! What touches in the source touches in the model: the floor, and one hand the other.

use glam::{DAffine3, DQuat, DVec3};
use headerify::Baked;

use super::person::{Build, ORDINARY, Person, STOCKY};
use super::playing::*;
use super::puppet::*;
use super::schemes::UNITY;
use crate::support::*;

fn plain(build: Build) -> Person {
    Person::with_axes(UNITY, build, || DQuat::IDENTITY)
}

/// It topples over its heels, and lies on its back with its hips at this height.
fn falling(person: &Person, height: f64) -> Vec<(f64, Locals)> {
    let frame = |step: u8| {
        let fraction = f64::from(step.min(12)) / 12.0;
        let (mut locals, (sin, cos)) = (
            person.posed(&[("Hips", DVec3::X, -90.0 * fraction)]),
            (90.0 * fraction).to_radians().sin_cos(),
        );
        let hips = locals[0].translation.y;
        locals[0].translation = DVec3::new(0.0, hips * cos + height * sin, -hips * sin);
        (f64::from(step) / 20.0, locals)
    };
    (0..=12).chain([60]).map(frame).collect()
}

fn lowest(baked: &Baked, time: f64) -> f64 {
    corners(baked, at(time)).iter().map(|corner| corner.position.y).fold(f64::INFINITY, f64::min)
}

/// With a barrel of a body, and a head to match.
fn stout(joint: &str) -> [DVec3; 2] {
    match joint {
        "Hips" | "Spine" | "Chest" => [DVec3::ZERO, DVec3::splat(0.3)],
        "Head" => [DVec3::Y * 0.4, DVec3::splat(0.5)],
        _ => slim(joint),
    }
}

#[test]
fn a_fall_starts_on_the_ground_and_ends_on_it_whatever_the_build() {
    let person = plain(ORDINARY);
    let (thin, thick) = (
        person.skinned(&falling(&person, 0.1), slim),
        person.skinned(&falling(&person, 0.5), stout),
    );
    let cases = [
        (stout as fn(&str) -> _, &thin),
        (stout, &person.gltf(&falling(&person, 0.1))),
        (slim, &thick),
    ];
    for (shape, clip) in cases {
        let baked = told_nothing(&Person::new(UNITY, STOCKY).skinned(&[], shape), clip);
        assert!(lowest(&baked, 0.0).abs() < 0.005, "it starts at {}", lowest(&baked, 0.0));
        assert!((0..30).all(|frame| lowest(&baked, f64::from(frame) / 30.0) > -0.02));
        let trunk = corners(&baked, at(2.0))
            .into_iter()
            .zip(corners(&baked, REST))
            .filter(|(_, rest)| rest.position.x.abs() < 0.55 && rest.position.y > 0.5);
        let trunk = trunk.map(|(posed, _)| posed.position.y).fold(f64::INFINITY, f64::min);
        assert!(trunk.abs() < 0.03, "it lies at {trunk}");
    }
}

#[test]
fn a_swimmer_under_its_rigs_ground_is_not_lifted_out() {
    let person = plain(ORDINARY);
    let mut prone = person.posed(&[("Hips", DVec3::X, 90.0)]);
    prone[0].translation = DVec3::NEG_Y * 0.5;
    let baked = told_nothing(
        &plain(Build { arm: 0.6, ..ORDINARY }).skinned(&[], slim),
        &person.gltf(&[(0.0, prone.clone()), (1.0, prone)]),
    );
    assert!((Frame::new(&baked, at(0.5)).at("hips").y + 0.5).abs() < 0.01);
}

#[test]
fn hands_on_a_rifle_keep_their_distance_on_other_shoulders() {
    let source = plain(ORDINARY);
    let aiming = |turn: f64| {
        let left = [("LeftUpperArm", DVec3::Y, -75.0), ("LeftLowerArm", DVec3::Y, -50.0)];
        let right = [("RightUpperArm", DVec3::Y, 40.0), ("RightLowerArm", DVec3::Y, 110.0)];
        source.posed(&[&left[..], &right, &[("Chest", DVec3::Y, turn)]].concat())
    };
    let model = plain(Build { arm: 0.62, ..ORDINARY });
    let mut wide = model.rest();
    for (joint, outward) in [("LeftUpperArm", 0.07), ("RightUpperArm", -0.07)] {
        wide[model.index(joint)] =
            DAffine3::from_translation(DVec3::X * outward) * wide[model.index(joint)];
    }
    let keys = [(0.0, aiming(0.0)), (1.0, aiming(30.0))];
    let baked = told_nothing(&model.resting_in(&wide).gltf(&[]), &source.gltf(&keys));
    for (time, locals) in keys {
        let (got, wanted) = (Frame::new(&baked, at(time)), source.in_model_space(&locals));
        let wanted = wanted[source.index("LeftHand")].translation
            - wanted[source.index("RightHand")].translation;
        assert!((got.at("left_hand") - got.at("right_hand")).distance(wanted) < 0.005, "{wanted}");
    }
}
