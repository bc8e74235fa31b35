//! Fades, one-shots and speeds.

use hero::{clips, joints};
use proptest::prelude::*;
use skin_runtime::{Animator, Mask, Playhead};

use crate::support::*;

fn shown<const LAYERS: usize>(animator: &Animator<LAYERS>) -> hero::Pose {
    // Whatever the pose held must not show through.
    let mut pose = hero_at(&clips::RELOAD, 0.7);
    animator.apply(&mut pose);
    pose
}

#[test]
fn nothing_playing_is_the_rest_pose() {
    assert_eq!(gap(&shown(&Animator::new([Mask::ALL])), &hero::rest_pose()), 0.0);
}

#[test]
fn playing_the_same_clip_each_frame_does_not_restart_it() {
    let mut animator = Animator::new([Mask::ALL]);
    for _ in 0..5 {
        animator[0].play(&clips::WALK, 0.2);
        animator.update(0.25);
    }
    assert_eq!(gap(&shown(&animator), &hero_at(&clips::WALK, 0.25)), 0.0);
    assert!(animator[0].is_playing(&clips::WALK));
    assert_eq!(animator[0].current().unwrap().phase(), 0.25);
}

#[test]
fn a_cross_fade_is_even_at_its_middle_and_whole_at_its_end() {
    let mut animator = Animator::new([Mask::ALL]);
    animator[0].play(&clips::IDLE, 0.0);
    animator.update(0.5);
    animator[0].play(&clips::WALK, 0.5);
    animator.update(0.25);
    let mut even = hero_at(&clips::IDLE, 0.75);
    even.layer(&clips::WALK, 0.25, &Mask::ALL, 0.5);
    assert!(gap(&shown(&animator), &even) < 1e-5);
    animator.update(0.25);
    assert_eq!(gap(&shown(&animator), &hero_at(&clips::WALK, 0.5)), 0.0);
}

#[test]
fn a_clip_that_does_not_loop_holds_its_end() {
    let mut animator = Animator::new([Mask::ALL]);
    animator[0].play(Playhead::new(&clips::WALK).with_looping(false), 0.0);
    animator.update(1.3);
    assert_eq!(gap(&shown(&animator), &hero_at(&clips::WALK, 1.0)), 0.0);
    assert!(!animator[0].is_playing(&clips::WALK));
}

#[test]
fn a_negative_speed_plays_from_the_end() {
    let mut animator = Animator::new([Mask::ALL]);
    animator[0].play(Playhead::new(&clips::RELOAD).with_speed(-2.0), 0.0);
    animator.update(0.25);
    assert!(gap(&shown(&animator), &hero_at(&clips::RELOAD, 1.0)) < 1e-5);
}

#[test]
fn a_one_shot_shows_whole_and_fades_itself_out() {
    let upper_body = Mask::subtree(joints::SPINE1);
    let mut animator = Animator::new([Mask::ALL, upper_body]);
    animator[0].play(&clips::WALK, 0.0);
    animator[1].play_once(&clips::SHOOT, 0.1, 0.1);
    assert_eq!(gap(&shown(&animator), &hero_at(&clips::WALK, 0.0)), 0.0);

    animator.update(0.25);
    let mut shooting = hero_at(&clips::WALK, 0.25);
    shooting.layer(&clips::SHOOT, 0.25, &upper_body, 1.0);
    assert!(gap(&shown(&animator), &shooting) < 1e-5);

    animator.update(0.5);
    assert_eq!(gap(&shown(&animator), &hero_at(&clips::WALK, 0.75)), 0.0);
    assert!(animator[1].current().is_none());
}

#[test]
fn stopping_a_layer_shows_the_one_below() {
    let mut animator = Animator::new([Mask::ALL; 2]);
    animator[0].play(&clips::WALK, 0.0);
    animator[1].play(&clips::AIM, 0.0);
    animator.update(0.25);
    assert!(gap(&shown(&animator), &hero_at(&clips::AIM, 0.25)) < 1e-5);
    animator[1].stop(0.2);
    animator.update(0.25);
    assert_eq!(gap(&shown(&animator), &hero_at(&clips::WALK, 0.5)), 0.0);
}

#[test]
fn a_restart_fades_a_clip_in_over_itself() {
    let mut animator = Animator::new([Mask::ALL]);
    animator[0].play(&clips::WALK, 0.0);
    animator.update(0.25);
    animator[0].restart(&clips::WALK, 0.5);
    animator.update(0.25);
    let mut even = hero_at(&clips::WALK, 0.5);
    even.layer(&clips::WALK, 0.25, &Mask::ALL, 0.5);
    assert!(gap(&shown(&animator), &even) < 1e-5);
}

#[test]
fn a_loop_that_is_told_to_hold_ends_its_cycle() {
    let mut animator = Animator::new([Mask::ALL]);
    animator[0].play(Playhead::new(&clips::WALK).with_time(0.5), 0.0);
    animator.update(0.75);
    animator[0].play(Playhead::new(&clips::WALK).with_looping(false), 0.2);
    assert_eq!(gap(&shown(&animator), &hero_at(&clips::WALK, 0.25)), 0.0);
    animator.update(0.9);
    assert_eq!(gap(&shown(&animator), &hero_at(&clips::WALK, 1.0)), 0.0);
}

#[test]
fn on_a_backward_layer_clips_start_at_their_ends() {
    let mut animator = Animator::new([Mask::ALL]);
    animator[0].set_speed(-2.0);
    let mut once = animator.clone();
    animator[0].play(&clips::RELOAD, 0.0);
    once[0].play_once(&clips::RELOAD, 0.1, 0.6);
    for mut animator in [animator, once] {
        animator.update(0.25);
        assert!(gap(&shown(&animator), &hero_at(&clips::RELOAD, 1.0)) < 1e-5);
    }
}

#[test]
fn an_additive_one_shot_adds_to_its_own_layer() {
    let mut animator = Animator::new([Mask::ALL]);
    animator[0].play(&clips::AIM, 0.0);
    animator[0].play_once(&clips::RECOIL, 0.02, 0.1);
    animator.update(0.1);
    let mut kicked = hero_at(&clips::AIM, 0.1);
    kicked.layer(&clips::RECOIL, 0.1, &Mask::ALL, 1.0);
    assert!(gap(&shown(&animator), &kicked) < 1e-5);
}

#[test]
fn later_layers_can_follow_a_change_to_the_pose() {
    let mut animator = Animator::new([Mask::ALL; 2]);
    animator[0].play(&clips::AIM, 0.0);
    animator[1].play(&clips::RECOIL, 0.0);
    animator.update(0.1);
    let (mut pose, mut wanted) = (hero_at(&clips::RUN, 0.2), hero_at(&clips::AIM, 0.1));
    animator.apply_layers(&mut pose, ..1);
    for pose in [&mut pose, &mut wanted] {
        pose.rotate_in_model_space(joints::SPINE1, [0.0, 0.6, 0.0, 0.8]);
    }
    animator.apply_layers(&mut pose, 1..);
    wanted.layer(&clips::RECOIL, 0.1, &Mask::ALL, 1.0);
    assert!(gap(&pose, &wanted) < 1e-5);
}

#[test]
fn a_model_space_layer_holds_its_facing_through_a_cross_fade() {
    let mut animator = Animator::new([Mask::ALL, hero::masks::UPPER_BODY]);
    animator[0].play(&clips::RUN, 0.0);
    animator[1].set_model_space(true);
    animator[1].play(&clips::AIM, 0.0);
    // A shot begins with a tenth of a second of the aim.
    animator[1].play_once(&clips::SHOOT, 0.1, 0.1);
    animator.update(0.05);
    let aim = facing(&hero_at(&clips::AIM, 0.0), joints::MUZZLE);
    assert!(angle(facing(&shown(&animator), joints::MUZZLE), aim) < 0.2);
}

#[test]
fn each_subtree_of_a_model_space_mask_holds_its_own_facing() {
    let arms = Mask::subtrees(&[joints::RIGHT_ARM, joints::LEFT_ARM]);
    let (weights, aim) =
        (arms.to_weights::<{ hero::SKELETON.joint_count() }>(), hero_at(&clips::AIM, 0.0));
    for mask in [arms, Mask::weights(&weights)] {
        let mut pose = hero_at(&clips::RUN, 0.1);
        pose.layer_in_model_space(&clips::AIM, 0.0, &mask, 1.0);
        for hand in [joints::LEFT_HAND, joints::RIGHT_HAND] {
            assert!(angle(facing(&pose, hand), facing(&aim, hand)) < 0.01);
        }
        assert_eq!(facing(&pose, joints::HEAD), facing(&hero_at(&clips::RUN, 0.1), joints::HEAD));
    }
}

#[test]
fn numbers_that_are_not_finite_give_a_whole_pose() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX] {
        let mut animator = Animator::new([Mask::ALL; 2]);
        animator[0].play(&clips::IDLE, 0.0);
        animator.update(0.1);
        animator[0].play(Playhead::new(&clips::WALK).with_speed(bad).with_time(bad), bad);
        animator[1].play_once(&clips::RELOAD, bad, bad);
        animator[1].set_speed(bad);
        animator[1].set_weight(bad);
        for dt in [bad, 0.1] {
            let motion = animator.update(dt).root_motion();
            assert!(motion.translation().iter().all(|metres| metres.is_finite()), "{bad}");
            assert!(gap(&shown(&animator), &hero::rest_pose()) < 2.0, "{bad}");
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    /// Commands come faster than fades end, so that tracks pile up past a layer's room.
    #[test]
    fn interrupting_a_fade_never_pops(
        commands in prop::collection::vec((0..2_usize, 0..8_u8, 0..8_usize, 0.2..1.5_f32, 0..25_usize), 1..40),
    ) {
        const DT: f32 = 0.002;
        // No joint of the sample moves as fast as this, in metres a second, even while it fades.
        const FASTEST: f32 = 25.0;
        let mut animator = Animator::new([Mask::ALL, hero::masks::UPPER_BODY]);
        animator[0].play(&clips::IDLE, 0.0);
        animator.update(DT);
        let mut last = shown(&animator);
        for (layer, action, clip, fade, frames) in commands {
            let clip = hero::MODEL.clips()[clip];
            match action {
                0 => animator[layer].stop(fade),
                1 => animator[layer].stop_once(fade),
                2 | 3 => animator[layer].play_once(clip, fade, fade),
                4 => animator[layer].restart(clip, fade),
                _ => animator[layer].play(clip, fade),
            }
            prop_assert!(gap(&last, &shown(&animator)) < 1e-4);
            for _ in 0..frames {
                animator.update(DT);
                let next = shown(&animator);
                prop_assert!(gap(&last, &next) < FASTEST * DT);
                last = next;
            }
        }
    }
}

#[test]
fn a_playheads_builders_work_in_any_order() {
    let (run, end) = (Playhead::new(&hero::clips::RUN), hero::clips::RUN.duration());
    assert_eq!(run.with_time(end).with_looping(false).time(), end);
    assert_eq!(run.with_looping(false).with_time(end).time(), end);
    assert_eq!(run.with_time(end).time(), 0.0);
}

#[test]
fn time_does_not_drift_in_an_hour() {
    let model = crate::stick::stick(&[("hour", &[("j0/t.X", &[(0.0, 0.0), (3600.0, 1.0)])])], "");
    let gaits = [(0.0, model.clips()[0])];
    let (mut playhead, mut blend) =
        (Playhead::new(gaits[0].1), skin_runtime::Locomotion::new(&gaits));
    for _ in 0..3599 * 144 {
        playhead.update(1.0 / 144.0);
        blend.update(1.0 / 144.0);
    }
    assert_about(playhead.time(), 3599.0, 0.001);
    assert_about(blend.phase() * 3600.0, 3599.0, 0.001);
}

#[test]
fn a_clips_end_is_reported_once_unless_it_loops_or_is_cut_short() {
    let mut animator = Animator::new([Mask::ALL, hero::masks::UPPER_BODY]);
    let mut finished = |act: &dyn Fn(&mut Animator<'static, 2>)| {
        act(&mut animator);
        let steps = (0..400).flat_map(|frame| {
            animator.update(0.01).finished().map(move |end| (end.clip.name(), end.layer, frame))
        });
        steps.collect::<Vec<_>>()
    };
    assert_eq!(finished(&|animator| animator[0].play(&hero::clips::RUN, 0.0)), []);
    let [("reload", 1, frame)] =
        finished(&|animator| animator[1].play_once(&hero::clips::RELOAD, 0.1, 0.2))[..]
    else {
        panic!()
    };
    assert_about(frame as f32 * 0.01, hero::clips::RELOAD.duration(), 0.011);
    assert!(matches!(
        finished(&|animator| animator[0].play(&hero::moves::clips::DIE, 0.2))[..],
        [("die", 0, _)]
    ));
    let stopped = |animator: &mut Animator<'static, 2>| {
        animator[1].play_once(&hero::clips::RELOAD, 0.1, 0.2);
        animator.update(0.1);
        animator[1].stop_once(5.0);
    };
    assert_eq!(finished(&stopped), []);
}

#[test]
fn one_speed_slows_every_layer_and_fade_and_is_saved() {
    let played = |speed: f32, dt: f32| {
        let mut animator = Animator::new([Mask::ALL, hero::masks::UPPER_BODY]);
        animator[0].play(&hero::clips::RUN, 0.0);
        animator[1].play_once(&hero::clips::RELOAD, 0.5, 0.2);
        animator.set_speed(speed);
        let mut restored = Animator::new([Mask::ALL, hero::masks::UPPER_BODY]);
        restored
            .restore(&animator.save(), &skin_runtime::Catalog::new(hero::MODEL.clips()))
            .unwrap();
        let (travel, mut pose) =
            (restored.update(dt).root_motion().translation(), hero::rest_pose());
        restored.apply(&mut pose);
        (travel, bones(&pose))
    };
    assert!(played(0.25, 1.0) == played(1.0, 0.25) && played(0.0, 1.0) == played(1.0, 0.0));
}
