//! Scenes and clones.

use bevy::prelude::*;
use bevy::world_serialization::serde::WorldDeserializer;
use hero::{MODEL, clips, joints};
use serde::de::DeserializeSeed;
use skin_bevy::prelude::*;

use crate::animating::playing;
use crate::flag::Flag;
use crate::headless::{client, errors_with, joint_at, load, parts, run, run_until, watching};

pub mod robot {
    include!("../../../tests/fixtures/format-3/robot.rs");
}

fn save(app: &mut App) -> String {
    let placed: Vec<_> =
        app.world_mut().query_filtered::<Entity, With<Transform>>().iter(app.world()).collect();
    let types = app.world().resource::<AppTypeRegistry>().read();
    DynamicWorldBuilder::from_world(app.world(), &types)
        .extract_entities(placed.into_iter())
        .build()
        .serialize(&types)
        .unwrap()
}

/// Returns the one character. Time stands still.
fn restore(app: &mut App, text: &str) -> Entity {
    let (types, mut assets) = (
        app.world().resource::<AppTypeRegistry>().clone(),
        app.world().resource::<AssetServer>().clone(),
    );
    let reader = WorldDeserializer { type_registry: &types.read(), load_from_path: &mut assets };
    let saved = reader.deserialize(&mut ron::Deserializer::from_str(text).unwrap()).unwrap();
    saved.write_to_world(app.world_mut(), &mut default()).unwrap();
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    app.world_mut().query_filtered::<Entity, With<Character>>().single(app.world()).unwrap()
}

fn resume(apps: [&mut App; 2]) {
    for app in apps {
        app.world_mut().resource_mut::<Time<Virtual>>().unpause();
        run(app, 7);
    }
}

#[test]
fn a_saved_world_goes_on_in_another_run_as_it_would_have() {
    const GAITS: &[(f32, &skin_runtime::Clip)] =
        &[(0.0, &clips::IDLE), (1.4, &clips::WALK), (4.0, &clips::RUN)];
    let (mut app, mut animator) = (
        client(),
        Animator::new([Mask::ALL, Mask::subtree(joints::SPINE1).except(&[joints::HEAD])]),
    );
    animator[0].play(Locomotion::new(GAITS).with_parameter(2.0), 0.0);
    animator[1].play_once(&clips::RELOAD, 0.2, 0.2);
    let hero = app
        .world_mut()
        .spawn((Character::new(&MODEL), animator, ApplyRootMotion))
        .with_child(OnJoint::new(joints::MUZZLE))
        .id();
    run(&mut app, 6);
    let text = save(&mut app);

    let mut later = client();
    let restored = restore(&mut later, &text);
    run(&mut later, 1);
    assert_eq!(errors_with(&format!("{restored}: its saved model is unknown")).len(), 1);

    let mut later = client();
    later.world_mut().resource_mut::<CompiledModels>().register(&MODEL);
    let restored = restore(&mut later, &text);
    run(&mut later, 1);
    resume([&mut app, &mut later]);
    let muzzle = |app: &mut App| {
        *app.world_mut()
            .query_filtered::<&GlobalTransform, With<OnJoint>>()
            .single(app.world())
            .unwrap()
    };
    assert_eq!(muzzle(&mut later), muzzle(&mut app));
    assert_eq!(parts(&later, restored).len(), parts(&app, hero).len());
    assert!(parts(&later, restored).iter().all(|&part| {
        later
            .world()
            .resource::<Assets<Mesh>>()
            .contains(later.world().get::<Mesh3d>(part).unwrap())
    }));
}

#[test]
fn a_saved_character_loads_its_model_and_another_files_clips_again() {
    let folder = tempfile::tempdir().unwrap();
    Flag::PLAIN.write(folder.path());
    Flag { speed: 5.0, ..Flag::PLAIN }.write(&folder.path().join("fast"));
    let mut app = watching(folder.path());
    let ((handle, own), (_, fast)) =
        (load(&mut app, "flag.gltf"), load(&mut app, "fast/flag.gltf"));
    let mut animator = Animator::playing(own.clip("slide").unwrap());
    let layer = animator.add_layer(Mask::ALL);
    animator[layer].play(SharedLocomotion::of([(0.0, fast.clip("slide").unwrap())]), 0.0);
    animator[layer].set_weight(0.5);
    let flag = app.world_mut().spawn((Character::from(handle), animator)).id();
    run(&mut app, 25);

    let mut later = watching(folder.path());
    let restored = restore(&mut later, &save(&mut app));
    run_until(&mut later, |world| {
        world.get::<CharacterPose>(restored).is_some()
            && world.get::<Animator>(restored).unwrap()[1].current().is_some()
    });
    resume([&mut app, &mut later]);
    // For 0.64 seconds, at the mean of the two speeds.
    for at in [joint_at(app.world(), flag, "tip"), joint_at(later.world(), restored, "tip")] {
        assert!((at.x - 0.64 * 3.0).abs() < 0.01, "{at}");
    }
}

#[test]
fn a_clone_has_its_parts_once_and_plays_on() {
    let mut app = client();
    let hero = app.world_mut().spawn(playing(&clips::RUN)).id();
    run(&mut app, 5);
    let clones = [false, true].map(|linked| {
        app.world_mut().entity_mut(hero).clone_and_spawn_with_opt_out(move |builder| {
            builder.linked_cloning(linked);
        })
    });
    run(&mut app, 5);
    let foot = |character| {
        app.world().get::<CharacterPose>(character).unwrap().joint_transform(joints::LEFT_FOOT)
    };
    let submeshes: usize = MODEL.meshes().iter().map(|mesh| mesh.submeshes().len()).sum();
    for character in [hero, clones[0], clones[1]] {
        assert_eq!((foot(character), parts(&app, character).len()), (foot(hero), submeshes));
    }
}

/// It was saved at half speed, 0.41 s into the wave, under two blends whose weights are 0.
#[test]
fn a_world_that_format_3_saved_plays_on() {
    let mut app = client();
    app.world_mut().resource_mut::<CompiledModels>().register(&robot::MODEL);
    let robot = restore(&mut app, include_str!("../../../tests/fixtures/format-3/world.ron"));
    let poses = include_str!("../../../tests/fixtures/format-2/poses.json");
    let poses: Vec<serde_json::Value> = serde_json::from_str(poses).unwrap();
    let waves: Vec<_> = poses.iter().filter(|known| known["clip"] == "wave").collect();
    // From 0.41 s to 1.5 s.
    for (known, frames) in [(waves[0], 1), (waves[1], 109)] {
        run(&mut app, frames);
        let wanted: Vec3 = serde_json::from_value(known["joints"]["LeftHand"].clone()).unwrap();
        let mut sockets = app.world_mut().query_filtered::<&GlobalTransform, With<OnJoint>>();
        let got = sockets.single(app.world()).unwrap().translation();
        assert!(got.distance(wanted) < 0.002, "{got} is not {wanted}");
        app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    }
    let animator = app.world().get::<Animator>(robot).unwrap();
    assert_eq!(animator[1].mask().weight(robot::joints::CHEST), 0.5);
    assert!(matches!(animator[1].current(), Some(skin_runtime::Source::Locomotion(_))));
    assert!(matches!(animator[2].current(), Some(skin_runtime::Source::BlendSpace(_))));
}
