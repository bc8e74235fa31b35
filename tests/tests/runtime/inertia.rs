//! Cuts that are smoothed after sampling.

use glam::Vec3;
use hero::{clips, joints};
use proptest::prelude::*;
use skin_runtime::{Animator, Inertializer, Mask};

use crate::support::*;
use crate::worm;

struct Character {
    animator: Animator<'static, 2>,
    inertializer: Inertializer<hero::Pose>,
}

impl Character {
    fn new() -> Self {
        let mut animator = Animator::new([Mask::ALL, hero::masks::UPPER_BODY]);
        (0..2).for_each(|layer| animator[layer].set_inertial(true));
        animator[0].play(&clips::RUN, 0.0);
        Self { animator, inertializer: Inertializer::new(&hero::rest_pose()) }
    }

    fn frame(&mut self, dt: f32) -> hero::Pose {
        let mut pose = hero::rest_pose();
        self.inertializer.begin(self.animator.update(dt).inertial_fade());
        self.animator.apply(&mut pose);
        self.inertializer.apply(&mut pose, dt);
        pose
    }
}

#[test]
fn an_inertial_layer_samples_only_the_new_clip_and_ends_on_it() {
    let (mut character, mut sampled) = (Character::new(), hero::rest_pose());
    character.frame(0.125);
    character.animator[0].play(&clips::RELOAD, 0.5);
    for frame in 1..=4 {
        let (shown, alone) =
            (character.frame(0.125), hero_at(&clips::RELOAD, frame as f32 * 0.125));
        character.animator.apply(&mut sampled);
        assert_eq!(bones(&sampled), bones(&alone));
        assert_eq!(gap(&shown, &alone) == 0.0, frame == 4);
        assert_eq!(character.inertializer.is_active(), frame < 4);
    }
}

#[test]
fn position_and_velocity_carry_on_through_a_cut_and_through_its_interruption() {
    const DT: f32 = 0.000_25;
    let mut character = Character::new();
    // Both clips are between keys for the few milliseconds around each cut.
    character.frame(0.31);
    for next in [&clips::WALK, &clips::RUN, &clips::AIM] {
        let mut frames = vec![character.frame(DT), character.frame(DT)];
        character.animator[0].play(next, 0.4);
        frames.extend((0..4).map(|_| character.frame(DT)));
        let mut fastest = 0.0_f32;
        for joint in hero::SKELETON.joints() {
            let path: Vec<Vec3> = frames.iter().map(|pose| position(pose, joint)).collect();
            let velocities: Vec<Vec3> = path.windows(2).map(|p| (p[1] - p[0]) / DT).collect();
            velocities.windows(2).for_each(|pair| assert_near(pair[1], pair[0], 0.03));
            fastest = fastest.max(velocities[0].length());
        }
        assert!(fastest > 1.0, "{fastest}");
        (0..11).for_each(|_| _ = character.frame(0.01));
    }
}

#[test]
fn a_cut_in_every_frame_still_follows_the_animation() {
    let mut character = Character::new();
    (0..10).for_each(|_| _ = character.frame(0.02));
    for _ in 0..100 {
        character.animator[0].restart(&clips::AIM, 0.2);
        character.frame(0.02);
    }
    character.animator[0].restart(&clips::AIM, 0.2);
    assert!(gap(&character.frame(0.02), &hero_at(&clips::AIM, 0.02)) < 0.001);
}

#[test]
fn a_paused_frame_shows_the_last_pose_again() {
    let mut character = Character::new();
    let before = [0.1, 0.02].map(|dt| character.frame(dt));
    character.animator[0].play(&clips::AIM, 0.3);
    assert!(gap(&character.frame(0.0), &before[1]) < 1e-5);
    let moving = character.frame(0.02);
    assert!(gap(&character.frame(f32::NAN), &moving) < 1e-5);
}

#[test]
fn root_motion_still_fades() {
    let mut character = Character::new();
    character.frame(0.1);
    character.animator[0].play(&clips::IDLE, 0.5);
    assert_about(character.animator.update(1.0).root_motion().translation()[2], 1.0, 0.01);
    assert!(position(&character.frame(0.1), joints::HEAD).is_finite());
}

#[test]
fn scales_and_morphs_are_smoothed_too() {
    let (from, to) = (worm_at(&worm::clips::BEND, 0.5), worm_at(&worm::clips::STEPS, 1.0));
    let (mut inertializer, mut pose) = (Inertializer::new(&from), to.clone());
    inertializer.apply(&mut from.clone(), 0.1);
    inertializer.begin(1.0);
    inertializer.apply(&mut pose, 0.5);
    assert_about(
        pose.morph_weights()[0],
        from.morph_weights()[0].midpoint(to.morph_weights()[0]),
        1e-5,
    );
    assert_near(pose.local_transform(worm::joints::SPINE1).scale, [1.25, 1.0, 1.0], 1e-3);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_command_pops(
        commands in prop::collection::vec((0..2_usize, 0..8_u8, 0..8_usize, 0.2..0.6_f32, 0..120_usize), 1..20),
    ) {
        const DT: f32 = 0.002;
        let mut character = Character::new();
        let mut last = character.frame(DT);
        for (layer, action, clip, fade, frames) in commands {
            let (layer, clip) = (&mut character.animator[layer], hero::MODEL.clips()[clip]);
            match action {
                0 => layer.stop(fade),
                1 => layer.stop_once(fade),
                2 | 3 => layer.play_once(clip, fade, fade),
                4 => layer.restart(clip, fade),
                _ => layer.play(clip, fade),
            }
            for _ in 0..frames {
                let next = character.frame(DT);
                prop_assert!(gap(&last, &next) < 25.0 * DT, "{}", gap(&last, &next));
                last = next;
            }
        }
    }
}

/// The most degrees that any joint's own rotation differs by.
fn swing(a: &hero::Pose, b: &hero::Pose) -> f32 {
    let rotation =
        |pose: &hero::Pose, joint| glam::Quat::from_array(pose.local_transform(joint).rotation);
    hero::SKELETON
        .joints()
        .map(|joint| angle(rotation(a, joint), rotation(b, joint)))
        .fold(0.0, f32::max)
}

#[test]
fn a_cut_near_the_start_of_a_fade_is_no_velocity() {
    for (rate, delay, start) in [60, 144].into_iter().flat_map(|rate| {
        (-3..=3).flat_map(move |delay| [20, 27, 33].map(|start| (rate, delay, start)))
    }) {
        let (mut character, mut sampled, mut offset, mut most) =
            (Character::new(), hero::rest_pose(), 0.0_f32, 0.0_f32);
        let mut shown = hero::rest_pose();
        for frame in 0..start + rate {
            if frame == start {
                character.animator[0].play(&clips::WALK, 0.3);
            }
            if frame == start + delay {
                character.animator[1].play(&clips::AIM, 0.0);
            }
            let before = std::mem::replace(&mut shown, character.frame(1.0 / rate as f32));
            character.animator.apply(&mut sampled);
            if frame == start || frame == start + delay {
                offset = offset.max(swing(&before, &sampled));
            }
            most = most.max(swing(&shown, &sampled));
        }
        assert!(
            most < 1.15 * offset,
            "{most} for {offset} at {rate} a second, {delay} frames after {start}"
        );
    }
}

#[test]
fn a_loop_that_wraps_near_the_start_of_a_fade_is_no_velocity() {
    for delay in -3..=3 {
        let (mut inertializer, mut most) = (Inertializer::new(&hero::rest_pose()), 0.0_f32);
        for frame in 0..80 {
            // A run of 4 m a second with its travel left in, which wraps at frame 40.
            let mut pose = hero_at(&clips::IDLE, 0.0);
            let travel = if frame < 40 + delay { (frame % 40) as f32 * 4.0 / 60.0 } else { 0.0 };
            pose.translate_in_model_space(joints::HIPS, [0.0, 0.0, travel]);
            let sampled = pose.clone();
            inertializer.begin(if frame == 40 + delay { 0.3 } else { 0.0 });
            inertializer.apply(&mut pose, 1.0 / 60.0);
            most = most.max(gap(&pose, &sampled));
        }
        assert!(
            most < if delay > 0 { 0.5 } else { 2.8 },
            "{most} m, {delay} frames after the wrap"
        );
    }
}
