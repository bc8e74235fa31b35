//! Converting at run time, and hot reload.

use bevy::asset::{AssetLoadFailedEvent, LoadState};
use bevy::prelude::*;
use skin_bevy::{Animator, Character, CharacterModel, CharacterPose};
use skin_runtime::Playhead;

use crate::flag::Flag;
use crate::headless::{run, run_until, with_assets};

#[derive(Resource, Default)]
struct Failures(Vec<String>);

fn note(
    mut failed: MessageReader<AssetLoadFailedEvent<CharacterModel>>,
    mut all: ResMut<Failures>,
) {
    all.0.extend(failed.read().map(|failed| failed.error.to_string()));
}

#[test]
fn a_saved_file_shows_at_once_and_a_broken_one_keeps_the_old_model() {
    let folder = tempfile::tempdir().unwrap();
    Flag::PLAIN.write(folder.path());
    let mut app = with_assets(folder.path());
    app.init_resource::<Failures>().add_systems(Update, note);
    let handle = app.world().resource::<AssetServer>().load::<CharacterModel>("flag.gltf");
    let flag = app.world_mut().spawn(Character::from(handle.clone())).id();
    run_until(&mut app, |world| world.get::<CharacterPose>(flag).is_some());

    let model = app.world().resource::<Assets<CharacterModel>>().get(&handle).unwrap();
    let tip = model.skeleton().joint("tip").unwrap();
    let held = Playhead::new(model.clip("slide").unwrap()).with_time(1.0).with_speed(0.0);
    app.world_mut().get_mut::<Animator>(flag).unwrap()[0].play(held, 0.0);
    let is_at = |world: &World, x: f32| {
        let pose = world.get::<CharacterPose>(flag).unwrap();
        (pose.model_matrix(tip).translation()[0] - x).abs() < 0.01
    };
    run(&mut app, 1);
    assert!(is_at(app.world(), 1.0));

    // This changes only `flag.bin`, which the game never named.
    Flag { speed: 3.0, ..Flag::PLAIN }.write(folder.path());
    run_until(&mut app, |world| is_at(world, 3.0));
    assert_eq!(app.world().get::<Children>(flag).unwrap().len(), 1);

    let failed_with = |text| {
        move |world: &World| world.resource::<Failures>().0.iter().any(|error| error.contains(text))
    };
    std::fs::write(folder.path().join("flag.gltf"), "{\"asset\":\n\n nonsense").unwrap();
    run_until(&mut app, failed_with("flag.gltf:3"));
    Flag { tip: "end", speed: 3.0, ..Flag::PLAIN }.write(folder.path());
    run_until(&mut app, failed_with("start the game again"));
    assert!(is_at(app.world(), 3.0));

    Flag { speed: 5.0, ..Flag::PLAIN }.write(folder.path());
    run_until(&mut app, |world| is_at(world, 5.0));
}

#[test]
fn a_model_that_is_dropped_frees_its_meshes_and_its_clips_are_reused() {
    let folder = tempfile::tempdir().unwrap();
    Flag::PLAIN.write(folder.path());
    let mut app = with_assets(folder.path());
    let mut load = || {
        let assets = app.world().resource::<AssetServer>().clone();
        let handle = assets.load::<CharacterModel>("flag.gltf");
        run_until(&mut app, |_| matches!(assets.load_state(&handle), LoadState::Loaded));
        assert_eq!(app.world().resource::<Assets<Mesh>>().len(), 1);
        let clips = app.world().resource::<Assets<CharacterModel>>().get(&handle).unwrap().clips();
        drop(handle);
        run_until(&mut app, |world| world.resource::<Assets<Mesh>>().is_empty());
        clips
    };
    assert!(std::ptr::eq(load(), load()));
}
