//! The error budget holds, or a warning gives the true error: for rigs that make it hard to hold.

use glam::{DAffine3, DVec3};
use headerify::{Baked, Warning, WarningKind};
use proptest::prelude::*;

use crate::properties::{rig, seeded, spelling};
use crate::support::*;

/// The reported error covers the true one at each of `times`, and is inside the budget unless a
/// warning says otherwise. Returns the worst true error. `rig_at` gives the rig's shape at a time.
#[track_caller]
fn assert_honest(
    baked: &Baked,
    times: impl Iterator<Item = f32>,
    rig_at: impl Fn(f64) -> Rig,
) -> f64 {
    let error = |time: f32| rig_at(time.into()).error(baked, at(time.into()), |point| point);
    let worst = times.map(error).fold(0.0, f64::max);
    let (reported, budget) = (baked.clip_reports().next().unwrap().max_error, baked.error_budget());
    let is_over = |warning: &&Warning| warning.kind() == WarningKind::OverBudget;
    match baked.warnings().iter().find(is_over).map(Warning::to_string) {
        Some(warning) => {
            let said = warning.split_once("up to ").and_then(|(_, rest)| rest.split_once(','));
            // It has four digits.
            assert!(said.unwrap().0.parse::<f32>().unwrap() * 1.001 >= reported, "{warning}");
            assert!(reported > budget || warning.contains("the rest pose"), "{warning}");
        }
        None => assert!(reported <= budget),
    }
    assert!(
        worst <= reported.max(budget).into(),
        "off by {worst}, reported as {reported}, with a budget of {budget}"
    );
    worst
}

fn all_through(seconds: f32) -> impl Iterator<Item = f32> {
    (0..=97).map(move |step| seconds * step as f32 / 97.0)
}

fn baked(dae: Dae) -> Baked {
    convert(dae.text(), |config| config).unwrap()
}

/// A morph that moves every vertex by this, with a weight that is keyed 30 times a second.
const BULGE: DVec3 = DVec3::new(0.3, -0.2, 0.4);

fn weight_keys() -> Vec<(f64, f64)> {
    let key = |frame: u32| (f64::from(frame) / 30.0, 0.5 + 0.3 * (f64::from(frame) / 19.0).sin());
    (0..=60).map(key).collect()
}

/// The rig with that morph, under roots that grow `growth` times in its first tenth of a second.
fn assert_morph_holds(mut rig: Rig, spelling: Spelling, growth: f64) {
    for root in rig.bones.iter_mut().filter(|bone| bone.parent.is_none()) {
        root.keys =
            vec![(0.0, root.rest), (0.1, Key { scale: root.rest.scale * growth, ..root.rest })];
    }
    let mut dae = rig.dae(spelling);
    dae.geometries += &geometry("bulge", &vec![BULGE.to_array(); rig.positions.len()], "");
    dae.controllers = dae.controllers.edit(r##"source="#shape""##, r##"source="#morph""##);
    dae.controllers += &morph("RELATIVE", &[("bulge", 0.0)]);
    let keys = weight_keys();
    dae.animations += &ramp("swell", "morph-weights(0)", &keys);

    let baked = baked(dae);
    assert_honest(&baked, all_through(2.0), |time| {
        let key = ((time * 30.0) as usize).min(59);
        let weight = keys[key].1 + (keys[key + 1].1 - keys[key].1) * (time * 30.0 - key as f64);
        let positions =
            rig.positions.iter().map(|&point| (DVec3::from(point) + BULGE * weight).into());
        Rig { positions: positions.collect(), ..rig.clone() }
    });
    assert!(!warning_kinds(&baked).contains(&WarningKind::OverBudget));
}

/// The rig, whose last bone travels `distance` away from the others in a second.
fn with_rope(mut rig: Rig, distance: f64) -> Rig {
    let last = rig.bones.last_mut().unwrap();
    last.keys = vec![
        (0.0, last.rest),
        (1.0, Key { shift: last.rest.shift + DVec3::Z * distance, ..last.rest }),
    ];
    rig
}

/// The rig, whose first bone turns 170 degrees in a millisecond, `late` seconds in.
fn assert_late_turn_holds(mut rig: Rig, spelling: Spelling, late: f64) {
    let rest = rig.bones[0].rest;
    let turned = Key { degrees: rest.degrees + 170.0, ..rest };
    rig.bones[0].keys =
        vec![(0.0, rest), (late, rest), (late + 0.001, turned), (late + 1.0, turned)];
    let baked = baked(rig.dae(spelling));
    // Every time that an `f32` holds, from before the turn until after it.
    let around = std::iter::successors(Some(late as f32 - 0.0002), |time| Some(time.next_up()));
    let around = around.take_while(|&time| time < late as f32 + 0.0012);
    assert_honest(&baked, around.chain(all_through(late as f32)), |_| rig.clone());
    assert!(!warning_kinds(&baked).contains(&WarningKind::OverBudget));
}

/// The rig and all that it does, `distance` from the origin. Its vertices are stored there too if
/// `in_place`, and else near their own origin.
fn far_away(mut rig: Rig, distance: f64, in_place: bool) -> Rig {
    let offset = DVec3::new(0.6, 0.1, -0.8) * distance;
    for bone in &mut rig.bones {
        if bone.parent.is_none() {
            bone.rest.shift += offset;
            bone.keys.iter_mut().for_each(|(_, key)| key.shift += offset);
        }
        if in_place {
            bone.inverse_bind *= DAffine3::from_translation(-offset);
        }
    }
    if in_place {
        rig.bind_shape = DAffine3::from_translation(offset) * rig.bind_shape;
    } else {
        // A vertex that follows no bone would stay behind.
        rig.weights.iter_mut().for_each(|pairs| pairs.push((0, 0.5)));
        rig.weights.iter_mut().flatten().for_each(|pair| pair.0 = pair.0.max(0));
    }
    rig
}

#[test]
fn a_morph_under_a_growing_bone_stays_inside_the_budget() {
    assert_morph_holds(Rig::arm(), Spelling::Stacks, 10.0);
}

#[test]
fn a_turn_between_two_late_keys_stays_inside_the_budget() {
    for late in [100.0, 100.0003, 3000.0] {
        assert_late_turn_holds(Rig::arm(), Spelling::Stacks, late);
    }
}

#[test]
fn weights_too_coarse_for_bones_far_apart_are_reported_with_their_true_error() {
    let rig = with_rope(Rig::arm(), 1000.0);
    let baked = convert(rig.text(), |config| config.max_error(1e-3)).unwrap();
    assert_eq!(warning_kinds(&baked), [WarningKind::OverBudget]);
    assert_says(&baked.warnings()[0], &["16 bits"]);
    // A weight of a half is stored half of a 65,535th off.
    let worst = assert_honest(&baked, all_through(2.0), |_| rig.clone());
    assert!((worst - 1000.0 / 131_070.0).abs() < 1e-3, "{worst}");
    assert!(baked.clip_reports().all(|report| f64::from(report.max_error) < worst + 1e-3));
}

#[test]
fn a_model_far_from_the_origin_is_reported_and_a_nearer_one_is_not() {
    for in_place in [false, true] {
        far_away(Rig::arm(), 100.0, in_place)
            .assert_played_by(&bake(far_away(Rig::arm(), 100.0, in_place).text()));
        let baked = baked(far_away(Rig::arm(), 500_000.0, in_place).dae(Spelling::Stacks));
        assert_says(&baked.warnings()[0], &["far from the origin", "over-budget"]);
        let mut still = far_away(Rig::arm(), 500_000.0, in_place);
        still.bones.iter_mut().for_each(|bone| bone.keys.clear());
        let baked = convert(still.text(), |config| config).unwrap();
        assert_says(&baked.warnings()[0], &["the rest pose", "far from the origin"]);
    }
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn random_rigs_with_a_morph_under_growing_bones(rig in rig(), spelling in spelling(), growth in 2.0..12.0) {
        assert_morph_holds(rig, spelling, growth);
    }

    #[test]
    fn random_rigs_with_a_bone_that_travels_far(rig in rig(), spelling in spelling(), power in 1.0..4.0) {
        let rig = with_rope(rig, 10.0_f64.powf(power));
        assert_honest(&baked(rig.dae(spelling)), all_through(2.0), |_| rig.clone());
    }

    #[test]
    fn random_rigs_with_a_quick_late_turn(rig in rig(), spelling in spelling(), late in 70.0..3000.0) {
        assert_late_turn_holds(rig, spelling, late);
    }

    #[test]
    fn random_rigs_far_from_the_origin(rig in rig(), spelling in spelling(), power in 2.0..6.0, in_place: bool) {
        let rig = far_away(rig, 10.0_f64.powf(power), in_place);
        assert_honest(&baked(rig.dae(spelling)), all_through(2.0), |_| rig.clone());
    }
}
