//! Takes, curves and layers.

use headerify::WarningKind;

use super::*;
use crate::support::{assert_shifted, assert_triangle, at, clip_list, turned};

/// The triangle, moved along X by one curve for four seconds. `is_layered` adds a layer that adds
/// nothing, so that the motion is evaluated and fitted instead of being taken as it stands.
fn sliding(keys: &[(f64, f64)], segment: Segment, more: Vec<Record>, is_layered: bool) -> Fbx {
    let Prop { mut fbx, node, .. } = prop(Vec::new());
    let (take, layer) = fbx.take("slide", 0.0, 4.0);
    let curve = fbx.curve(keys, segment);
    fbx.add(curve, more);
    fbx.drive(layer, node, TRANSLATION, &[curve]);
    if is_layered {
        let above = fbx.layer(take, Vec::new());
        fbx.animate(above, node, TRANSLATION, &[(0.0, [0.0; 3])]);
    }
    fbx
}

/// The curve goes through these times and values.
#[track_caller]
fn assert_curve(keys: &[(f64, f64)], segment: Segment, more: &[Record], wanted: &[(f64, f64)]) {
    for is_layered in [false, true] {
        let baked = sliding(keys, segment, more.to_vec(), is_layered).baked();
        wanted.iter().for_each(|&(time, x)| assert_shifted(&baked, at(time), [x, 0.0, 0.0]));
    }
}

#[test]
fn steps_hold_until_the_very_key() {
    let keys = [(0.0, 0.0), (1.0, 2.0), (4.0, 3.0)];
    assert_curve(&keys, Segment::Hold, &[], &[(0.999, 0.0), (1.0, 2.0), (3.999, 2.0)]);
    assert_curve(
        &keys,
        Segment::HoldNext,
        &[],
        &[(0.0, 0.0), (0.001, 2.0), (1.0, 2.0), (1.001, 3.0)],
    );
}

#[test]
fn a_cubic_follows_its_slopes_and_weights_between_keys() {
    for weights in [None, Some([0.8, 0.1])] {
        let [out, into] = weights.unwrap_or([1.0 / 3.0; 2]);
        let bezier = |[a, b, c, d]: [f64; 4], s: f64| {
            let r = 1.0 - s;
            a * r.powi(3) + 3.0 * b * r * r * s + 3.0 * c * r * s * s + d * s.powi(3)
        };
        let times = [0.0, 4.0 * out, 4.0 - 4.0 * into, 4.0];
        let values = [0.0, 3.0 * 4.0 * out, 1.0 + 2.0 * 4.0 * into, 1.0];
        let along = (0..=23).map(|step| f64::from(step) / 23.0);
        let wanted: Vec<_> = along.map(|s| (bezier(times, s), bezier(values, s))).collect();
        let segment = Segment::Cubic { slopes: [3.0, -2.0], weights };
        assert_curve(&[(0.0, 0.0), (4.0, 1.0)], segment, &[], &wanted);
    }
}

#[test]
fn outside_its_keys_a_curve_holds_repeats_mirrors_or_goes_on() {
    let times = [0.25, 2.25, 3.25];
    for (kind, repetitions, values) in [
        (b'C', -1, [0.0, 2.0, 2.0]),
        (b'R', -1, [0.5, 0.5, 0.5]),
        (b'R', 1, [0.5, 0.5, 2.0]),
        (b'M', -1, [1.5, 1.5, 0.5]),
        (b'A', -1, [-1.5, 2.5, 4.5]),
        (b'A', 1, [-1.5, 2.5, 4.0]),
        (b'K', -1, [-1.5, 2.5, 4.5]),
    ] {
        let number = |name, value| leaf(name, [Value::Integer(value)]);
        let content = [number("Type", kind.into()), number("Repetition", repetitions)];
        let more =
            ["Pre-Extrapolation", "Post-Extrapolation"].map(|side| block(side, content.clone()));
        let wanted: Vec<_> = times.into_iter().zip(values).collect();
        assert_curve(&[(1.0, 0.0), (2.0, 2.0)], Segment::Straight, &more, &wanted);
    }
}

#[test]
fn keys_out_of_order_are_sorted() {
    let fbx = sliding(&[(0.0, 0.0), (4.0, 0.0), (2.0, 1.0)], Segment::Straight, Vec::new(), false);
    let words = ["Lcl Translation of Model \"prop\" in AnimationStack \"slide\""];
    assert_shifted(&fbx.warned(WarningKind::BadKeys, &words), at(3.0), [0.5, 0.0, 0.0]);
}

#[test]
fn takes_are_clips_in_order_and_start_at_their_own_start() {
    let Prop { mut fbx, node, .. } = prop(vec![property(TRANSLATION, [0.0, 0.0, 9.0])]);
    for (name, start, end) in
        [("walk", 2.0, 3.0), ("Armature|Run", -1.0, 0.5), ("no span", 0.0, 0.0)]
    {
        let (_, layer) = fbx.take(name, start, end);
        fbx.animate(layer, node, ROTATION, &[(-1.0, [0.0, 0.0, -10.0]), (4.0, [0.0, 0.0, 40.0])]);
    }
    let baked = fbx.baked();
    assert_eq!(clip_list(&baked), ["walk 1", "Armature|Run 1.5", "no span 5"]);
    for (clip, degrees) in [25.0, -5.0, -5.0].into_iter().enumerate() {
        assert_triangle(&baked, Some((clip, 0.5)), |[x, y, _]| turned(degrees)([x, y, 9.0]));
    }
}

/// A base layer that holds X at 1 and the turn at 20 degrees, under one that raises them from 0 to
/// 4 and to 720 degrees.
fn layered(properties: Vec<Record>) -> (Fbx, Id) {
    let Prop { mut fbx, node, .. } = prop(Vec::new());
    let (take, base) = fbx.take("mix", 0.0, 1.0);
    fbx.animate(base, node, TRANSLATION, &[(0.0, [1.0, 0.0, 0.0])]);
    fbx.animate(base, node, ROTATION, &[(0.0, [0.0, 0.0, 20.0])]);
    let layer = fbx.layer(take, properties);
    fbx.add(layer, vec![property("RotationAccumulationMode", [1.0])]);
    fbx.animate(layer, node, TRANSLATION, &[(0.0, [0.0; 3]), (1.0, [4.0, 0.0, 0.0])]);
    fbx.animate(layer, node, ROTATION, &[(0.0, [0.0; 3]), (1.0, [0.0, 0.0, 720.0])]);
    (fbx, layer)
}

/// `shares` gives how much of the base and of the layer count at a time.
#[track_caller]
fn assert_mix(fbx: &Fbx, shares: impl Fn(f64) -> [f64; 2]) {
    let baked = fbx.baked();
    for time in [0.0, 0.13, 0.5, 0.77, 1.0] {
        let [base, layer] = shares(time);
        assert_triangle(&baked, at(time), |point| {
            let [x, y, z] = turned(20.0 * base + 720.0 * time * layer)(point);
            [x + base + 4.0 * time * layer, y, z]
        });
    }
}

#[test]
fn a_layer_adds_overrides_blends_or_is_muted() {
    let half = || property("Weight", [50.0]);
    assert_mix(&layered(vec![half()]).0, |_| [1.0, 0.5]);
    assert_mix(&layered(vec![property("BlendMode", [1.0])]).0, |_| [0.0, 1.0]);
    assert_mix(&layered(vec![property("BlendMode", [2.0]), half()]).0, |_| [0.5, 0.5]);
    assert_mix(&layered(vec![property("Mute", [1.0])]).0, |_| [1.0, 0.0]);
}

#[test]
fn a_layers_weight_may_be_animated() {
    let (mut fbx, layer) = layered(vec![property("Weight", [100.0])]);
    fbx.animate(layer, layer, "Weight", &[(0.0, [0.0]), (0.5, [100.0]), (1.0, [0.0])]);
    assert_mix(&fbx, |time| [1.0, 1.0 - (2.0 * time - 1.0).abs()]);
}

#[test]
fn a_pivot_may_be_animated() {
    let Prop { mut fbx, node, .. } = prop(vec![property(ROTATION, [0.0, 0.0, 180.0])]);
    let (_, layer) = fbx.take("drift", 0.0, 1.0);
    fbx.animate(layer, node, "RotationPivot", &[(0.0, [0.0; 3]), (1.0, [5.0, 0.0, 0.0])]);
    assert_triangle(&fbx.baked(), at(0.3), |[x, y, z]| [3.0 - x, -y, z]);
}

#[test]
fn a_property_may_take_its_value_from_another() {
    let Prop { mut fbx, node, .. } = prop(vec![property(TRANSLATION, [0.0; 3])]);
    let handle = fbx.node("handle", ROOT, vec![property(TRANSLATION, [0.0; 3])]);
    fbx.link((handle, TRANSLATION), (node, TRANSLATION));
    let (_, layer) = fbx.take("pull", 0.0, 1.0);
    let keys = [(0.0, [0.0; 3]), (0.25, [0.0, 2.0, 0.0]), (1.0, [0.0; 3])];
    fbx.animate(layer, handle, TRANSLATION, &keys);
    assert_shifted(&fbx.baked(), at(0.25), [0.0, 2.0, 0.0]);
}

#[test]
fn a_baked_take_with_rounding_in_its_scales_is_no_larger_under_scale_compensation() {
    let source = |inherit_type: f64, noise: f64| {
        let mut fbx = Fbx::new();
        let parent = fbx.bone("parent", ROOT, Vec::new());
        let child = fbx.bone("child", parent, vec![property("InheritType", [inherit_type])]);
        fbx.geometry(child, &TRIANGLE, &[[0, 1, 2]]);
        let (_, layer) = fbx.take("wave", 0.0, 1.0);
        let frames = (0..=30).map(f64::from);
        let scales: Vec<_> =
            frames.clone().map(|n| (n / 30.0, [1.0 + noise * (n % 3.0); 3])).collect();
        let turns: Vec<_> =
            frames.map(|n| (n / 30.0, [0.0, 0.0, 40.0 * (n / 5.0).sin()])).collect();
        fbx.animate(layer, parent, SCALING, &scales);
        fbx.animate(layer, child, ROTATION, &turns);
        fbx.baked().to_source()
    };
    assert!(source(2.0, 1.2e-7) == source(1.0, 0.0));
}

#[test]
fn a_take_late_in_a_timeline_keeps_the_span_that_it_states() {
    let Prop { mut fbx, node, .. } = prop(Vec::new());
    let (_, layer) = fbx.take("late", 2001.0, 2003.0);
    fbx.animate(layer, node, TRANSLATION, &[(2000.0, [0.0; 3]), (2004.0, [4.0, 0.0, 0.0])]);
    let baked = fbx.baked();
    assert_eq!(clip_list(&baked), ["late 2"]);
    assert_shifted(&baked, at(0.5), [1.5, 0.0, 0.0]);
}
