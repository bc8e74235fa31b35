//! Root motion, events, IK and attachments.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use hero::{MODEL, clips, events, joints};
use skin_bevy::{
    Animator, ApplyRootMotion, Character, CharacterPose, ClipEvent, Inertialize, OnJoint,
    SkinSystems,
};
use skin_runtime::{Clip, Mask};

use crate::headless::{STEP, run, server, with_assets};

fn playing(clip: &'static Clip<'static>) -> (Character, Animator) {
    let mut animator = Animator::default();
    animator[0].play(clip, 0.0);
    (Character::new(&MODEL), animator)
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
        hero.get_mut::<Animator>().unwrap()[0].set_inertial(true);
        if smooth {
            hero.insert(Inertialize::default());
        }
        let hero = hero.id();
        let hand = |app: &App| {
            let pose = app.world().get::<CharacterPose>(hero).unwrap();
            Vec3::from(pose.model_matrix(joints::MUZZLE).translation())
        };
        run(&mut app, 5);
        let before = hand(&app);
        app.world_mut().get_mut::<Animator>(hero).unwrap()[0].play(&clips::AIM, 0.5);
        run(&mut app, 1);
        hand(&app).distance(before)
    };
    assert!(jump(false) > 0.3 && jump(true) < 0.02, "{} and {}", jump(false), jump(true));
}

#[test]
fn characters_share_their_assets_and_have_no_entities_for_joints() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = with_assets(folder.path());
    let [first, second] = [(); 2].map(|()| app.world_mut().spawn(Character::new(&MODEL)).id());
    run(&mut app, 1);
    let submeshes: usize = MODEL.meshes().iter().map(|mesh| mesh.submeshes().len()).sum();
    let placed = |app: &mut App| app.world_mut().query::<&Transform>().iter(app.world()).count();
    assert_eq!(placed(&mut app), 2 * (1 + submeshes));
    assert_eq!(app.world().resource::<Assets<Mesh>>().len(), submeshes);

    app.world_mut().entity_mut(first).insert(Character::new(&MODEL));
    app.world_mut().entity_mut(second).remove::<Character>();
    run(&mut app, 1);
    assert_eq!(placed(&mut app), 2 + submeshes);
    assert!(app.world().get::<CharacterPose>(second).is_none());
    app.world_mut().despawn(first);
    run(&mut app, 1);
    assert_eq!(placed(&mut app), 1);
}
