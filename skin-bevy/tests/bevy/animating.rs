//! Root motion, events, IK and attachments.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use hero::{MODEL, clips, events, joints};
use skin_bevy::prelude::*;
use skin_runtime::Clip;

use crate::headless::{STEP, run, server};

pub fn playing(clip: &'static Clip<'static>) -> (Character, Animator) {
    (Character::new(&MODEL), Animator::playing(clip))
}

#[test]
fn root_motion_moves_only_a_character_that_asks_for_it() {
    let mut app = server();
    let facing_x = Transform::from_rotation(Quat::from_rotation_y(FRAC_PI_2));
    let moving = app.world_mut().spawn((playing(&clips::RUN), ApplyRootMotion, facing_x)).id();
    let still = app.world_mut().spawn((playing(&clips::RUN), facing_x)).id();
    run(&mut app, 100);

    // The run covers 4 metres a second.
    let place = |entity| app.world().get::<GlobalTransform>(entity).unwrap().translation();
    assert!(place(moving).distance(Vec3::X * 8.0) < 0.02, "{}", place(moving));
    assert_eq!(place(still), Vec3::ZERO);
    let step = app.world().get::<Animator>(still).unwrap().root_motion().translation();
    assert!((step[2] - 4.0 * STEP).abs() < 0.01, "{step:?}");
}

#[test]
fn an_event_comes_once_as_a_message_and_once_to_an_observer() {
    #[derive(Resource, Default)]
    struct Heard {
        read: Vec<(Entity, usize)>,
        observed: Vec<Entity>,
    }
    let mut app = server();
    app.init_resource::<Heard>().add_systems(
        Last,
        |mut passed: MessageReader<ClipEvent>, mut heard: ResMut<Heard>| {
            let shots = passed.read().filter(|passed| passed.event == events::FIRE);
            heard.read.extend(shots.map(|shot| (shot.entity, shot.layer)));
        },
    );
    let mut animator = Animator::new([Mask::ALL, Mask::subtree(joints::SPINE1)]);
    animator[1].play_once(&clips::SHOOT, 0.0, 0.0);
    let observer = |passed: On<ClipEvent>, mut heard: ResMut<Heard>| {
        heard.observed.push(passed.entity);
    };
    app.world_mut().spawn(Character::new(&MODEL)).observe(observer);
    let shooter = app.world_mut().spawn((Character::new(&MODEL), animator)).observe(observer).id();

    // The shot is at 0.1 s.
    run(&mut app, 4);
    assert!(app.world().resource::<Heard>().read.is_empty());
    run(&mut app, 50);
    let heard = app.world().resource::<Heard>();
    assert_eq!((&heard.read[..], &heard.observed[..]), (&[(shooter, 1)][..], &[shooter][..]));
}

#[test]
fn an_entity_on_a_joint_follows_the_adjusted_pose_in_the_same_frame() {
    let mut app = server();
    let lift = |mut pose: Single<&mut CharacterPose>| {
        pose.translate_in_model_space(joints::LEFT_HAND, [0.0, 1.0, 0.0]);
    };
    app.add_systems(PostUpdate, lift.in_set(SkinSystems::Adjust));
    let at = Vec3::new(5.0, 0.0, 0.0);
    let hero = app.world_mut().spawn((playing(&clips::WALK), Transform::from_translation(at))).id();
    let on_hand = OnJoint::new(joints::LEFT_HAND).with_offset(Transform::from_xyz(0.0, 0.3, 0.0));
    let torch = app.world_mut().spawn((on_hand, ChildOf(hero))).id();
    run(&mut app, 10);

    let mut pose = hero::rest_pose();
    pose.sample(&clips::WALK, 10.0 * STEP);
    let held = Vec3::from(pose.model_matrix(joints::LEFT_HAND).transform_point([0.0, 0.3, 0.0]));
    let found = app.world().get::<GlobalTransform>(torch).unwrap().translation();
    assert!(found.distance(at + held + Vec3::Y) < 1e-4, "{found}");
}

#[test]
fn inertialize_smooths_a_cut() {
    let jump = |smooth: bool| {
        let mut app = server();
        let mut hero = app.world_mut().spawn(playing(&clips::IDLE));
        if smooth {
            hero.insert(Inertialize);
        }
        let hero = hero.id();
        let hand = |app: &App| {
            let pose = app.world().get::<CharacterPose>(hero).unwrap();
            Vec3::from(pose.model_matrix(joints::MUZZLE).translation())
        };
        run(&mut app, 5);
        let before = hand(&app);
        app.world_mut().get_mut::<Animator>(hero).unwrap()[0]
            .play(&clips::AIM, if smooth { 0.5 } else { 0.0 });

        run(&mut app, 1);
        hand(&app).distance(before)
    };
    assert!(jump(false) > 0.3 && jump(true) < 0.02, "{} and {}", jump(false), jump(true));
}

#[test]
fn root_motion_in_fixed_steps_is_even_and_whole_at_any_frame_rate() {
    #[derive(Resource, Default)]
    struct Read {
        fixed: Vec<f32>,
        frames: f32,
    }
    let ahead = |animator: &Animator| animator.root_motion().translation()[2];
    for rate in [20, 30, 60, 144] {
        let mut app = server();
        app.init_resource::<Read>()
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / rate))
            .add_systems(FixedUpdate, move |animator: Single<&Animator>, mut read: ResMut<Read>| {
                read.fixed.push(ahead(&animator))
            })
            .add_systems(Update, move |animator: Single<&Animator>, mut read: ResMut<Read>| {
                read.frames += ahead(&animator)
            });
        let hero = app.world_mut().spawn(playing(&clips::RUN)).id();
        run(&mut app, 4 * rate as usize);
        let steps = &app.world().resource::<Read>().fixed[64..];
        assert!(steps.iter().all(|step| (step * 64.0 - 4.0).abs() < 0.4), "{rate}: {steps:?}");

        app.world_mut().get_mut::<Animator>(hero).unwrap().set_speed(0.0);
        run(&mut app, rate as usize);
        let Read { fixed, frames } = app.world().resource();
        for distance in [fixed.iter().sum(), *frames] {
            assert!((distance - 16.0_f32).abs() < 0.02, "{distance} at {rate}");
        }
    }
}

#[test]
fn a_one_shot_says_when_it_has_finished() {
    #[derive(Resource, Default)]
    struct Finished(Vec<(SharedClip, usize)>);
    let mut app = server();
    let mut animator = Animator::playing(&clips::RUN);
    let arms = animator.add_layer(Mask::subtree(joints::SPINE1));
    animator[arms].play_once(&clips::SHOOT, 0.1, 0.1);
    app.init_resource::<Finished>().world_mut().spawn((Character::new(&MODEL), animator)).observe(
        |end: On<ClipFinished>, mut all: ResMut<Finished>| {
            all.0.push((end.clip.clone(), end.layer))
        },
    );
    run(&mut app, 100);
    assert_eq!(app.world().resource::<Finished>().0, [((&clips::SHOOT).into(), 1)]);
}
