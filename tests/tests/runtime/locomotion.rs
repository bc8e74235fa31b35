//! Gaits blended by speed.

use glam::Vec3;
use hero::{clips, events, joints};
use skin_runtime::{Animator, Clip, Locomotion, Mask, Transform};

use crate::support::*;

static GAITS: [(f32, &Clip); 3] = [(0.0, &clips::IDLE), (1.4, &clips::WALK), (4.0, &clips::RUN)];

#[test]
fn a_blend_has_both_gaits_at_one_phase() {
    let mut gaits = Locomotion::new(&GAITS).with_parameter(2.7);
    // A quarter of the mean of the strides, 1.4 m and 2.67 m.
    gaits.update((1.4 + 4.0 / 1.5) / 2.0 / 4.0 / 2.7);
    assert_about(gaits.phase(), 0.25, 1e-4);
    let (mut pose, mut wanted) = (hero::rest_pose(), hero_at(&clips::WALK, 0.25));
    gaits.apply(&mut pose);
    wanted.layer(&clips::RUN, 1.0 / 6.0, &Mask::ALL, 0.5);
    assert!(gap(&pose, &wanted) < 1e-3);
}

#[test]
fn the_character_moves_at_the_parameter() {
    for speed in [0.0, 0.3, 0.7, 1.4, 2.0, 2.7, 4.0] {
        let motion = Locomotion::new(&GAITS).with_parameter(speed).update(10.0).root_motion();
        assert_about(motion.translation()[2], speed * 10.0, 0.01);
    }
}

#[test]
fn a_standing_gait_keeps_its_own_pace() {
    let (mut gaits, mut pose) = (Locomotion::new(&GAITS).with_parameter(0.7), hero::rest_pose());
    gaits.update(1.25);
    gaits.apply(&mut pose);
    let mut wanted = hero_at(&clips::IDLE, 1.25);
    wanted.layer(&clips::WALK, 0.25, &Mask::ALL, 0.5);
    assert!(gap(&pose, &wanted) < 1e-4);
}

#[test]
fn clips_that_stay_in_place_share_a_mean_pace() {
    // They last 1 s and 2.4 s.
    let gaits = [(0.0, &clips::AIM), (1.0, &clips::IDLE)];
    let mut gaits = Locomotion::new(&gaits).with_parameter(0.5).with_phase(-0.75);
    gaits.update(0.48);
    assert_about(gaits.phase(), 0.25 + (0.48 + 0.2) / 2.0, 1e-5);
}

#[test]
#[should_panic(expected = "the gaits' parameters must be finite, and ascend")]
fn gaits_out_of_order_are_refused() {
    let _ = Locomotion::new(&[(4.0, &clips::RUN), (1.4, &clips::WALK)]);
}

#[test]
fn footsteps_fire_once_backwards_and_over_many_cycles() {
    use events::{LEFT_FOOT, RIGHT_FOOT};
    let gaits = Locomotion::new(&GAITS).in_step_on(RIGHT_FOOT).with_parameter(1.4).with_phase(0.25);
    let fired = |mut gaits: Locomotion<'static>, dt| gaits.update(dt).events().collect::<Vec<_>>();
    assert_eq!(fired(gaits, 2.0), [LEFT_FOOT, RIGHT_FOOT].repeat(2));
    assert_eq!(fired(gaits, -2.0), [RIGHT_FOOT, LEFT_FOOT].repeat(2));
}

#[test]
fn a_parameter_past_the_ends_plays_the_end_gait() {
    for (parameter, clip) in [(-1.0, &clips::IDLE), (f32::NAN, &clips::IDLE), (9.0, &clips::RUN)] {
        let (mut gaits, mut pose) = (Locomotion::new(&GAITS), hero::rest_pose());
        gaits.set_parameter(parameter);
        gaits.update(0.1);
        gaits.apply(&mut pose);
        assert!(gap(&pose, &hero_at(clip, 0.1)) < 1e-4);
    }
}

#[test]
fn footsteps_alternate_while_the_speed_changes() {
    let mut gaits = Locomotion::new(&GAITS);
    let steps: Vec<_> = (0..2000)
        .flat_map(|frame| {
            gaits.set_parameter(2.7 + 1.3 * (frame as f32 * 0.37).sin());
            gaits.update(0.01).events()
        })
        .collect();
    // Twenty seconds at between 1 and 1.5 cycles a second.
    assert!((40..60).contains(&steps.len()), "{}", steps.len());
    for (index, step) in steps.into_iter().enumerate() {
        assert_eq!(step, [events::LEFT_FOOT, events::RIGHT_FOOT][index % 2]);
    }
}

#[test]
fn a_cycle_can_start_on_an_event() {
    let mut pose = hero::rest_pose();
    Locomotion::new(&GAITS).in_step_on(events::RIGHT_FOOT).with_parameter(1.4).apply(&mut pose);
    assert!(gap(&pose, &hero_at(&clips::WALK, 0.5)) < 1e-4);
}

#[test]
fn a_planted_foot_does_not_slide() {
    // In these parts of a cycle the ball of the left foot is on the ground.
    for (speed, stance) in [(1.4, 0.15..0.45), (4.0, 0.1..0.2)] {
        let (mut animator, mut pose) = (Animator::new([Mask::ALL]), hero::rest_pose());
        let (mut place, mut track) = (Transform::IDENTITY, Vec::new());
        let cycle = GAITS.iter().find(|gait| gait.0 == speed).unwrap().1.duration();
        for frame in 1..100 {
            animator[0].play(Locomotion::new(&GAITS).with_parameter(speed), 0.2);
            place.advance(animator.update(cycle / 100.0).root_motion());
            animator.apply(&mut pose);
            if stance.contains(&(frame as f32 / 100.0)) {
                let toe = place.to_matrix() * pose.model_matrix(joints::LEFT_TOE_BASE);
                track.push(Vec3::from(toe.translation()));
            }
        }
        for toe in &track {
            assert_near(*toe, track[0], 0.01);
        }
    }
}

#[test]
fn footsteps_fire_at_any_speed_that_moves_the_feet() {
    for speed in [0.05, 0.6, 0.7, 1.0] {
        let mut gaits = Locomotion::new(&GAITS).with_parameter(speed);
        let steps: Vec<_> = (0..95).flat_map(|_| gaits.update(0.02).events()).collect();
        assert_eq!(steps, [events::LEFT_FOOT, events::RIGHT_FOOT].repeat(2), "{speed}");
    }
    assert_eq!(Locomotion::new(&GAITS).update(5.0).events().count(), 0);
}

#[test]
fn a_standing_gait_fires_its_own_events_while_it_is_the_heaviest() {
    let gaits = [(0.0, &clips::SHOOT), (1.4, &clips::WALK)];
    let fired = |speed| {
        Locomotion::new(&gaits).with_parameter(speed).update(0.2).events().collect::<Vec<_>>()
    };
    assert_eq!(fired(0.6), [events::LEFT_FOOT, events::FIRE]);
    assert_eq!(fired(0.8), [events::LEFT_FOOT]);
}

#[test]
fn additive_gaits_are_each_added_by_their_weights() {
    let gaits = [(0.0, &clips::BREATHE), (1.0, &clips::RECOIL)];
    let (mut pose, mut wanted) = (hero_at(&clips::RUN, 0.1), hero::rest_pose());
    Locomotion::new(&gaits).with_parameter(0.75).with_phase(0.4).apply(&mut pose);
    wanted.layer(&clips::BREATHE, 1.2, &Mask::ALL, 0.25);
    wanted.layer(&clips::RECOIL, 0.12, &Mask::ALL, 0.75);
    assert!(gap(&pose, &wanted) < 1e-5);
}

#[test]
fn a_mix_of_additive_and_plain_gaits_hides_only_the_plain_part_of_the_layer_below() {
    for (gaits, parameter) in [
        ([(0.0, &clips::BREATHE), (1.0, &clips::IDLE)], 0.25),
        ([(0.0, &clips::IDLE), (1.0, &clips::BREATHE)], 0.75),
    ] {
        let (mut animator, mut pose) = (Animator::new([Mask::ALL; 2]), hero::rest_pose());
        animator[0].play(&clips::RUN, 0.0);
        animator[1].play(Locomotion::new(&gaits).with_parameter(parameter).with_phase(0.5), 0.0);
        animator.apply(&mut pose);
        let mut wanted = hero_at(&clips::RUN, 0.0);
        wanted.layer(&clips::IDLE, 1.2, &Mask::ALL, 0.25);
        wanted.layer(&clips::BREATHE, 1.5, &Mask::ALL, 0.75);
        assert!(gap(&pose, &wanted) < 1e-5);
        assert_about(animator.update(1.0).root_motion().translation()[2], 3.0, 0.01);
    }
}
