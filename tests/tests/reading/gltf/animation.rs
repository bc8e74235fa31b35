//! Channels, their interpolations, and the clips that they make.

use headerify::WarningKind;
use serde_json::json;

use crate::support::*;

const MOVE: (usize, &str) = (0, "translation");

fn about_z(degrees: f64) -> [f64; 4] {
    let (sin, cos) = (degrees.to_radians() / 2.0).sin_cos();
    [0.0, 0.0, sin, cos]
}

#[test]
fn a_clip_starts_at_zero_and_steps_hold_until_their_key() {
    let mut gltf = Gltf::triangle();
    gltf.animate(
        MOVE,
        "STEP",
        &[0.5, 1.0, 2.0],
        &[[1.0, 0.0, 0.0], [5.0, 0.0, 0.0], [9.0, 0.0, 0.0]],
    );
    let baked = bake(gltf.glb());
    assert_eq!(clip_list(&baked), ["move 2"]);
    for (time, x) in [(0.0, 1.0), (0.99, 1.0), (1.0, 5.0), (1.99, 5.0), (2.0, 9.0)] {
        assert_shifted(&baked, at(time), [x, 0.0, 0.0]);
    }
}

#[test]
fn a_linear_rotation_turns_steadily_by_the_shorter_way() {
    let mut gltf = Gltf::triangle();
    gltf.animate(
        (0, "rotation"),
        "LINEAR",
        &[0.0, 1.0],
        &[about_z(0.0), about_z(170.0).map(|part| -part)],
    );
    assert_triangle(&bake(gltf.glb()), at(0.25), turned(42.5));
}

#[test]
fn a_cubic_splines_tangents_are_for_a_second() {
    // x = t^3 from 0 to 2 has the slopes 0 and 12.
    let mut gltf = Gltf::triangle();
    gltf.animate(
        MOVE,
        "CUBICSPLINE",
        &[0.0, 2.0],
        &[7.0, 0.0, 0.0, 12.0, 8.0, 7.0].map(|x| [x, 0.0, 0.0]),
    );
    let baked = bake(gltf.glb());
    for time in [0.5, 1.0, 1.7] {
        assert_shifted(&baked, at(time), [time.powi(3), 0.0, 0.0]);
    }
}

#[test]
fn a_cubic_rotation_is_normalised() {
    let (mut gltf, flat) = (Gltf::triangle(), [0.0; 4]);
    gltf.animate(
        (0, "rotation"),
        "CUBICSPLINE",
        &[0.0, 1.0],
        &[flat, about_z(0.0), flat, flat, about_z(120.0), flat],
    );
    // With flat tangents, the second key has 3 s^2 - 2 s^3 of the weight.
    let (share, [.., z, w]) = (0.15625, about_z(120.0));
    let degrees = 2.0 * f64::atan2(z * share, w * share + 1.0 - share).to_degrees();
    assert_triangle(&bake(gltf.glb()), at(0.25), turned(degrees));
}

#[test]
fn weights_follow_each_interpolation() {
    for (interpolation, values, wanted) in [
        ("LINEAR", &[0.0, 1.0, 1.0, 0.0][..], [0.25, 0.75]),
        ("STEP", &[0.0, 1.0, 1.0, 0.0], [0.0, 1.0]),
        (
            "CUBICSPLINE",
            &[9.0, 9.0, 0.0, 1.0, 0.0, -0.5, 0.0, -0.5, 1.0, 0.0, 9.0, 9.0],
            [0.15625, 0.75],
        ),
    ] {
        let mut gltf = Gltf::triangle();
        let [x, y] = [[4.0, 0.0, 0.0], [0.0, 4.0, 0.0]].map(|shift| gltf.floats(&[shift; 3]));
        gltf.primitive()["targets"] = json!([{ "POSITION": x }, { "POSITION": y }]);
        gltf.animate((0, "weights"), interpolation, &[0.0, 2.0], values.as_chunks::<1>().0);
        assert_shifted(&bake(gltf.glb()), at(0.5), [4.0 * wanted[0], 4.0 * wanted[1], 0.0]);
    }
}

#[test]
fn what_a_clip_does_not_drive_keeps_its_value() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"][0]["rotation"] = json!(about_z(90.0));
    gltf.animate(MOVE, "LINEAR", &[0.0, 1.0], &[[0.0; 3], [0.0, 0.0, 2.0]]);
    assert_triangle(&bake(gltf.glb()), at(0.5), |[x, y, _]| [-y, x, 1.0]);
}

#[test]
fn a_pointer_to_a_transform_plays_and_an_unknown_one_is_a_warning() {
    let mut gltf = Gltf::triangle();
    for (index, pointer) in ["/nodes/0/translation", "/nodes/0/extras/glow"].into_iter().enumerate()
    {
        gltf.animate(MOVE, "LINEAR", &[0.0, 1.0], &[[0.0; 3], [2.0; 3]]);
        gltf.json["animations"][0]["channels"][index]["target"] = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
    }
    let baked = bake_warned(gltf.glb(), WarningKind::SkippedAnimation);
    assert_says(&baked.warnings()[0], &["animations[0].channels[1]"]);
    assert_shifted(&baked, at(0.5), [1.0; 3]);
}

#[test]
fn keys_that_are_out_of_order_or_no_numbers_are_mended_with_a_warning() {
    for (times, places) in [
        ([2.0, 1.0, 0.0], [4.0, f64::NAN, 0.0]),
        ([2.0, 1.0, 0.0], [4.0, 2.0, 0.0]),
        ([0.0, 1.0, 2.0], [0.0, f64::NAN, 4.0]),
    ] {
        let mut gltf = Gltf::triangle();
        gltf.animate(MOVE, "LINEAR", &times, &places.map(|place| [place; 3]));
        assert_shifted(&bake_warned(gltf.glb(), WarningKind::BadKeys), at(1.0), [2.0; 3]);
    }
}

#[test]
fn a_clip_with_no_telling_name_takes_the_files() {
    for name in [json!(null), json!("Armature|mixamo.com|Layer0")] {
        let mut gltf = Rig::arm().gltf();
        gltf.json["animations"][0]["name"] = name;
        assert_eq!(clip_list(&bake(gltf.glb())), ["model 2"]);
    }
}

#[test]
fn a_short_clip_that_never_becomes_straight_is_baked_with_a_warning() {
    // A curve this large would need thousands of keys more, and still be off by more than the budget.
    let mut gltf = Gltf::triangle();
    let places = [0.0, 0.0, 3e12, -5e12, 1e12, 0.0].map(|x| [x, x, 0.0]);
    gltf.animate(MOVE, "CUBICSPLINE", &[0.0, 1.0], &places);
    let baked = bake_warned(gltf.glb(), WarningKind::OverBudget);
    let bytes = baked.clip_reports().next().unwrap().bytes;
    assert!(bytes < 100_000, "two keys became {bytes} bytes");
}
