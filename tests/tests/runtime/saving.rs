//! Saved animators, and what is the same on every machine.

use hero::{clips, masks};
use skin_runtime::{
    Animator, AnimatorState, BlendSpace, Catalog, Clip, Locomotion, Mask, Playhead, Pose,
    RestoreError, Source, Transform, internal,
};

use crate::stick::stick;
use crate::support::*;
use crate::worm::{self, clips::*};

const GAITS: &[(f32, &Clip)] = &[(0.0, &BEND), (1.0, &ARC), (2.0, &MARCH)];
const PLANE: &[([f32; 2], &Clip)] =
    &[([0.0, 0.0], &BEND), ([2.0, 1.0], &ARC), ([0.0, 3.0], &MARCH)];
const BLENDS: &[Source] =
    &[Source::Locomotion(Locomotion::new(GAITS)), Source::BlendSpace(BlendSpace::new(PLANE))];
const MASKS: &[Mask] = &[worm::masks::TOP, worm::masks::FEATHERED];

fn catalog() -> Catalog<'static, 'static> {
    Catalog::new(worm::MODEL.clips()).with_blends(BLENDS).with_masks(MASKS)
}

/// A frame's commands and step, which its number alone decides. Returns all that a game would see.
fn frame(animator: &mut Animator<'static, 2>, place: &mut Transform, number: u32) -> Vec<u8> {
    let mut bits = number.wrapping_mul(0x9e37_79b9) | 1;
    let mut random = |below: u32| {
        bits ^= bits << 13;
        bits ^= bits >> 17;
        bits ^= bits << 5;
        bits % below
    };
    let (layer, clip) =
        (&mut animator[random(2) as usize], worm::MODEL.clips()[random(9) as usize]);
    let [a, b] = [random(20), random(20)].map(|tenths| tenths as f32 / 10.0);
    match random(24) {
        0 => layer.stop(a),
        1 => layer.set_mask(MASKS[random(2) as usize]),
        2 => layer.set_speed(a - 0.3),
        3 => layer.set_weight(a),
        4 => layer.set_inertial(a < b),
        5 | 6 => layer.set_mask(Mask::ALL),
        7..10 => layer.play_once(clip, a, b),
        10..14 => layer.restart(Playhead::new(clip).with_time(b), a),
        14..17 => {
            layer.play(Locomotion::new(GAITS).in_step_on(worm::events::TICK).with_parameter(b), a)
        }
        17..20 => layer.play(BlendSpace::new(PLANE).with_parameter([a, b]), a),
        _ => {}
    }
    let step = animator.update(random(50) as f32 / 1000.0);
    place.advance(step.root_motion());
    let numbers = place.translation.into_iter().chain(place.rotation).chain([step.inertial_fade()]);
    let events =
        step.fired().flat_map(|fired| fired.event.name().bytes().chain(fired.weight.to_le_bytes()));
    numbers.flat_map(f32::to_le_bytes).chain(events).collect()
}

#[test]
fn the_same_calls_after_a_restore_give_the_same_bits() {
    let (mut animator, mut pose) = (Animator::new([Mask::ALL; 2]), worm::rest_pose());
    let mut replay = |animator: &mut Animator<'static, 2>, from: u32| -> Vec<_> {
        let mut place = Transform::IDENTITY;
        let frames = (from..from + 20).map(|number| {
            let seen = frame(animator, &mut place, number);
            animator.apply(&mut pose);
            (seen, bones(&pose), animator.save())
        });
        frames.collect()
    };
    for from in (0..2000).step_by(20) {
        let json = serde_json::to_string(&animator.save()).unwrap();
        let mut restored = Animator::new([Mask::ALL; 2]);
        restored.restore(&serde_json::from_str(&json).unwrap(), &catalog()).unwrap();
        assert_eq!(replay(&mut restored, from), replay(&mut animator, from));
    }
}

/// The hash was recorded on x86-64, from a generated file that never changes.
#[test]
fn playback_gives_the_same_bits_on_every_machine() {
    use crate::frozen::clips::{ARC, BEND, MARCH};
    let plane =
        [([0.0, 0.0], &BEND), ([2.0, 1.0], &ARC), ([0.0, 3.0], &MARCH), ([-1.0, -1.0], &ARC)];
    let (mut animator, mut place, mut hash) =
        (Animator::new([Mask::ALL; 2]), Transform::IDENTITY, 0_u64);
    for frame in 0..3000_u32 {
        let wave = |period: u32| (frame % period) as f32 / period as f32 * 6.0 - 3.0;
        match frame / 40 % 3 {
            0 => animator[0].play(&ARC, 0.9),
            _ => {
                animator[0].play(BlendSpace::new(&plane).with_parameter([wave(71), wave(113)]), 0.3)
            }
        }
        if frame % 97 == 0 {
            animator[1].play_once(&MARCH, 0.2, 0.3);
        }
        let step = animator.update(0.031 + wave(7) / 100.0);
        place.advance(step.root_motion());
        let state = animator.save();
        let numbers =
            place.translation.into_iter().chain(place.rotation).flat_map(f32::to_le_bytes);
        let bytes =
            numbers.chain(state.as_bytes().iter().copied()).chain([step.events().count() as u8]);
        hash = bytes.fold(hash, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    }
    assert_eq!(hash, 6_741_429_768_098_386_584);
}

#[test]
fn a_restored_pose_is_exact_on_each_instruction_set_and_near_on_any_other() {
    let (mut animator, mut place) = (Animator::new([Mask::ALL; 2]), Transform::IDENTITY);
    for number in 0..200 {
        frame(&mut animator, &mut place, number);
        let (mut restored, mut best) = (Animator::new([Mask::ALL; 2]), worm::rest_pose());
        restored.restore(&animator.save(), &catalog()).unwrap();
        animator.apply(&mut best);
        for level in crate::simd::levels() {
            let [first, again] = [&animator, &restored].map(|animator| {
                let mut pose = worm::rest_pose();
                internal::set_level(&mut pose, level);
                animator.apply(&mut pose);
                pose
            });
            assert_eq!(bones(&first), bones(&again));
            assert!(gap(&first, &best) < 1e-5);
        }
    }
}

#[test]
fn a_full_layer_fits_its_state() {
    let mut animator = Animator::new([Mask::ALL]);
    animator.update(0.1);
    for _ in 0..12 {
        animator[0].restart(BlendSpace::new(PLANE), 9.0);
    }
    animator[0].play_once(&BEND, 0.5, 0.5);
    let (state, mut restored) = (animator.save(), Animator::new([Mask::ALL]));
    restored.restore(&state, &catalog()).unwrap();
    assert_eq!(restored.save(), state);
}

#[test]
fn clips_are_found_by_name_whatever_their_order_and_length() {
    let turn = |seconds: f32| [(0.0, 0.0), (seconds, seconds * 10.0)];
    let old = stick(&[("a", &[("j1/rz.ANGLE", &turn(2.0))])], "");
    let new =
        stick(&[("b", &[("j2/rz.ANGLE", &turn(2.0))]), ("a", &[("j1/rz.ANGLE", &turn(1.0))])], "");
    let (mut animator, mut restored) = (Animator::new([Mask::ALL]), Animator::new([Mask::ALL]));
    animator[0].play(old.clips()[0], 0.0);
    animator.update(1.25);
    restored.restore(&animator.save(), &Catalog::new(new.clips())).unwrap();
    restored.update(0.25);
    assert!(restored[0].is_playing(new.clip("a").unwrap()));
    assert_eq!(restored[0].current().unwrap().phase(), 0.5);
}

#[test]
fn a_state_that_does_not_fit_is_refused_and_changes_nothing() {
    let mut saved = Animator::new([Mask::ALL, worm::masks::TOP]);
    saved[0].play(&BEND, 0.0);
    saved[1].play(Locomotion::new(GAITS), 0.0);
    let mut animator = Animator::new([Mask::ALL, masks::UPPER_BODY]);
    animator[0].play(&clips::RUN, 0.0);
    let before = animator.save();
    for (catalog, error) in [
        (Catalog::new(hero::MODEL.clips()), RestoreError::OtherModel),
        (Catalog::new(&[&ARC]), RestoreError::MissingClip),
        (catalog().with_blends(&BLENDS[1..]), RestoreError::MissingBlend),
        (catalog().with_masks(&MASKS[1..]), RestoreError::MissingMask),
    ] {
        assert_eq!(animator.restore(&saved.save(), &catalog), Err(error));
        assert_eq!(animator.save(), before);
    }
}

#[test]
fn damaged_bytes_and_other_versions_are_refused() {
    let mut animator = Animator::new([Mask::ALL; 2]);
    animator[0].play(&BEND, 0.0);
    let bytes = animator.save().as_bytes().to_vec();
    assert_eq!(AnimatorState::from_bytes(&bytes), Ok(animator.save()));
    assert_eq!(AnimatorState::<3>::from_bytes(&bytes), Err(RestoreError::OtherLayerCount));
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 2;
        let error = AnimatorState::<2>::from_bytes(&changed).unwrap_err();
        assert_eq!(error == RestoreError::OtherVersion, (4..6).contains(&at));
        assert_eq!(AnimatorState::<2>::from_bytes(&bytes[..at]), Err(RestoreError::Corrupt));
    }
    let error = serde_json::from_str::<AnimatorState<2>>("[1, 2, 3]").unwrap_err();
    assert!(error.to_string().contains("damaged"), "{error}");
}

#[test]
fn overrides_play_in_place_of_the_clips_with_their_names() {
    let model = stick(
        &[(
            "walk",
            &[("j0/t.Z", &[(0.0, 0.0), (2.0, 1.0)]), ("j1/rz.ANGLE", &[(0.0, 0.0), (2.0, 40.0)])],
        )],
        "clips.walk = { root_motion = 'travel', events = { thud = 1.5 } }",
    );
    let gaits = [(1.4, &clips::WALK)];
    for source in [Source::from(&clips::WALK), Locomotion::new(&gaits).into()] {
        let (mut animator, mut pose) = (Animator::new([Mask::ALL]), Pose::new(model.skeleton()));
        animator[0].play(source, 0.0);
        let step = animator.update_with(model.clips(), 1.75);
        assert_near(step.root_motion().translation(), [0.0, 0.0, 0.875], 1e-3);
        assert_eq!(step.events().map(|event| event.name()).collect::<Vec<_>>(), ["thud"]);
        animator.apply_with(model.clips(), &mut pose, ..);
        let mut wanted = pose.clone();
        wanted.sample(model.clips()[0], 1.75);
        assert_eq!(bones(&pose), bones(&wanted));
    }
}
