//! Converting at run time, and hot reload.

use bevy::asset::AssetLoadFailedEvent;
use bevy::prelude::*;
use skin_bevy::ConverterSettings;
use skin_bevy::prelude::*;

use crate::flag::Flag;
use crate::headless::{joint_at, load, run, run_until, watching};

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
    let mut app = watching(folder.path());
    app.init_resource::<Failures>().add_systems(Update, note);
    let handle = app.world().resource::<AssetServer>().load::<CharacterModel>("flag.gltf");
    let flag = app.world_mut().spawn(Character::from(handle.clone())).id();
    run_until(&mut app, |world| world.get::<CharacterPose>(flag).is_some());

    let model = app.world().resource::<Assets<CharacterModel>>().get(&handle).unwrap();
    let tip = model.skeleton().joint("tip").unwrap();
    let held = model.clip("slide").unwrap().playhead().with_time(1.0).with_speed(0.0);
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

fn at_one_second(clip: SharedClip) -> Animator {
    Animator::playing(clip.playhead().with_time(1.0).with_speed(0.0))
}

fn is_at(world: &World, flag: Entity, x: f32) -> bool {
    world.get::<CharacterPose>(flag).is_some() && (joint_at(world, flag, "tip").x - x).abs() < 0.01
}

#[test]
fn a_reload_replaces_a_files_own_clips_and_their_constants_but_no_others_of_that_name() {
    let folder = tempfile::tempdir().unwrap();
    let constant = Flag::PLAIN.bake_in(folder.path()).clips()[0];
    let other_constant =
        Flag { speed: 5.0, ..Flag::PLAIN }.bake_in(&folder.path().join("fast")).clips()[0];
    let mut app = watching(folder.path());
    let ((handle, own), (_kept, fast)) =
        (load(&mut app, "flag.gltf"), load(&mut app, "fast/flag.gltf"));
    let clips = [
        own.clip("slide").unwrap(),
        constant.into(),
        fast.clip("slide").unwrap(),
        other_constant.into(),
    ];
    let flags = clips.map(|clip| {
        app.world_mut().spawn((Character::from(handle.clone()), at_one_second(clip))).id()
    });
    let are_at = |world: &World, xs: [f32; 4]| {
        flags.into_iter().zip(xs).all(|(flag, x)| is_at(world, flag, x))
    };
    run(&mut app, 1);
    assert!(are_at(app.world(), [1.0, 1.0, 5.0, 5.0]));
    Flag { speed: 2.0, ..Flag::PLAIN }.write(folder.path());
    run_until(&mut app, |world| are_at(world, [2.0, 2.0, 5.0, 5.0]));
}

#[test]
fn a_clip_file_that_is_broken_from_the_start_loads_once_it_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    Flag { edit: |file| drop(file.as_object_mut().unwrap().remove("animations")), ..Flag::PLAIN }
        .write(folder.path());
    std::fs::create_dir(folder.path().join("clips")).unwrap();
    std::fs::write(folder.path().join("clips/flag.gltf"), "{").unwrap();
    let mut app = watching(folder.path());
    app.init_resource::<Failures>().add_systems(Update, note);
    let handle = app
        .world()
        .resource::<AssetServer>()
        .load_builder()
        .with_settings(|settings: &mut ConverterSettings| {
            settings.clips_from = vec!["clips/flag.gltf".to_owned()];
            settings.configure(|config| config.scale(10.0));
        })
        .load::<CharacterModel>("flag.gltf");
    run_until(&mut app, |world| !world.resource::<Failures>().0.is_empty());

    Flag::PLAIN.write(&folder.path().join("clips"));
    run_until(&mut app, |world| world.resource::<Assets<CharacterModel>>().contains(&handle));
    let clip = app
        .world()
        .resource::<Assets<CharacterModel>>()
        .get(&handle)
        .unwrap()
        .clips()
        .next()
        .unwrap();
    let flag = app.world_mut().spawn((Character::from(handle), at_one_second(clip))).id();
    run(&mut app, 1);
    assert!(is_at(app.world(), flag, 10.0));
}

#[test]
fn a_meta_file_gives_options_and_a_manifest_gives_masks() {
    let folder = tempfile::tempdir().unwrap();
    Flag::PLAIN.write(folder.path());
    std::fs::write(
        folder.path().join("flag.toml"),
        "model = 'flag.gltf'\n[masks.all]\nfrom = 'tip'",
    )
    .unwrap();
    let meta = r#"(meta_format_version: "1.0", asset: Load(loader: "skin_bevy::Loader", settings: (options: { "scale": 3, "allow": ["missing-texture"] })))"#;
    std::fs::write(folder.path().join("flag.toml.meta"), meta).unwrap();
    let mut app = watching(folder.path());
    let (handle, model) = load(&mut app, "flag.toml");
    let mut animator = at_one_second(model.clip("slide").unwrap());
    animator[0].set_mask(model.mask("all").unwrap());
    let flag = app.world_mut().spawn((Character::from(handle), animator)).id();
    run(&mut app, 1);
    assert!(is_at(app.world(), flag, 3.0));
}
