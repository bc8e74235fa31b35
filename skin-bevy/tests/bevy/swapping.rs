//! Changing a character's model, and things of the wrong skeleton.

use bevy::prelude::*;
use hero::{MODEL, clips, joints};
use serde_json::json;
use skin_bevy::prelude::*;

use crate::animating::playing;
use crate::flag::Flag;
use crate::headless::{client, errors_with, joint_at, parts, run};

/// Another rig, in centimetres, with a joint that is named as the hero's left hand.
fn hook() -> skin_runtime::Model<'static> {
    let edit = |file: &mut serde_json::Value| {
        file["nodes"][0]["name"] = MODEL.skeleton().joint_name(joints::LEFT_HAND).into();
        file["nodes"].as_array_mut().unwrap().push(json!({ "name": "pole", "children": [0], "translation": [0, 7, 0], "scale": [100, 100, 100] }));
        file["scenes"][0]["nodes"] = json!([1]);
    };
    Flag { edit, ..Flag::PLAIN }.bake()
}

#[test]
fn a_sword_stays_in_the_hand_of_a_swapped_model_at_its_true_size() {
    let mut app = client();
    let hero = app.world_mut().spawn(playing(&clips::IDLE)).id();
    let on_hand = OnJoint::new(joints::LEFT_HAND).with_offset(Transform::from_xyz(0.5, 0.0, 0.0));
    let sword = app.world_mut().spawn((on_hand, ChildOf(hero))).id();
    run(&mut app, 2);
    app.world_mut().entity_mut(hero).insert(Character::new(&hook()));
    run(&mut app, 1);
    let placed = |app: &App| *app.world().get::<Transform>(sword).unwrap();
    assert_eq!((placed(&app), parts(&app, hero).len()), (Transform::from_xyz(0.5, 7.0, 0.0), 1));

    app.world_mut().get_mut::<OnJoint>(sword).unwrap().inherits_scale = true;
    run(&mut app, 1);
    assert_eq!(placed(&app), Transform::from_xyz(50.0, 7.0, 0.0).with_scale(Vec3::splat(100.0)));
}

#[test]
fn an_observer_may_swap_the_model_and_the_games_ik_finds_the_new_one() {
    let (mut app, flag) = (client(), Flag::PLAIN.bake());
    let tip = flag.skeleton().joint("tip").unwrap();
    #[derive(Component)]
    struct Swapped;
    let lift = move |mut pose: Single<&mut CharacterPose, With<Swapped>>| {
        pose.translate_in_model_space(tip, [0.0, 2.0, 0.0])
    };
    app.add_systems(PostUpdate, lift.in_set(SkinSystems::Adjust));
    let swap = move |passed: On<ClipEvent>, mut commands: Commands| {
        commands.entity(passed.entity).insert((
            Character::new(&flag),
            Animator::default(),
            Swapped,
        ));
    };
    let hero = app.world_mut().spawn(playing(&clips::SHOOT)).observe(swap).id();
    run(&mut app, 10);
    assert_eq!(joint_at(app.world(), hero, "tip"), Vec3::Y * 2.0);
}

#[test]
fn what_is_of_another_skeleton_is_left_out_and_logged_once_by_name() {
    let (mut app, flag) = (client(), Flag::PLAIN.bake());
    let mut masked = Animator::playing(flag.clips()[0]);
    let layer = masked.add_layer(Mask::subtree(joints::SPINE1));
    masked[layer].play(flag.clips()[0], 0.0);
    let world = app.world_mut();
    let wrong_clip = world
        .spawn((Name::new("Clipper"), Character::new(&flag), Animator::playing(&clips::RUN)))
        .id();
    let wrong_mask = world.spawn((Name::new("Masker"), Character::new(&flag), masked)).id();
    world.spawn((Name::new("Jointer"), OnJoint::new(joints::HEAD), ChildOf(wrong_clip)));
    world.spawn((Name::new("Namer"), OnJoint::named("tail"), ChildOf(wrong_mask)));
    run(&mut app, 50);
    assert_eq!(joint_at(app.world(), wrong_clip, "tip"), Vec3::ZERO);
    assert!(joint_at(app.world(), wrong_mask, "tip").distance(Vec3::X) < 0.01);
    for text in [
        "Clipper: clip `run`",
        "Masker: the mask of layer 1",
        "Jointer: its joint",
        "Namer: its character, Masker, has no joint `tail`",
    ] {
        assert_eq!(errors_with(text).len(), 1, "{text}");
    }
}

#[test]
fn the_games_ik_on_another_skeletons_joints_is_logged_once_and_has_no_effect() {
    let (mut app, flag) = (client(), Flag::PLAIN.bake());
    let adjust = |mut pose: Single<&mut CharacterPose>| {
        assert!(!pose.aim(&[joints::NECK], joints::HEAD, [0.0, 0.0, 1.0], [1.0; 3], 1.0));
        pose.translate_in_model_space(joints::HIPS, [1.0; 3]);
        pose.layer(&clips::RUN, 0.0, &Mask::ALL, 1.0);
        assert_eq!(pose.joint_transform(joints::HEAD), Transform::IDENTITY);
    };
    app.add_systems(PostUpdate, adjust.in_set(SkinSystems::Adjust));
    let aimer = app.world_mut().spawn((Name::new("Aimer"), Character::new(&flag))).id();
    run(&mut app, 3);
    assert_eq!(joint_at(app.world(), aimer, "tip"), Vec3::ZERO);
    assert_eq!(errors_with("Aimer: its pose was given a joint").len(), 1);
}
