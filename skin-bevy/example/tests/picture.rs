//! The example, drawn by Bevy.

#[path = "../src/main.rs"]
#[expect(dead_code, reason = "its `main` opens a window")]
mod example;
#[path = "../../tests/bevy/studio.rs"]
mod studio;

use avian3d::prelude::LinearVelocity;
use bevy::prelude::*;
use example::hero::{MODEL, clips, joints};
use example::ragdoll::{Fall, Ragdoll};
use skin_bevy::prelude::*;
use studio::Studio;

#[test]
fn the_example_looks_as_the_cpu_skins_it() {
    let mut studio = Studio::new(example::game);
    studio.run(20);
    let world = studio.app.world_mut();
    let hero = world.query_filtered::<Entity, With<Character>>().single(world).unwrap();
    world.get_mut::<Animator>(hero).unwrap()[1].play_once(&clips::SHOOT, 0.1, 0.2);
    studio.run(5);
    studio.assert_drawn_as_on_the_cpu("example", hero, &MODEL);
}

/// The example and its hero, with the camera off once it has started.
fn undrawn_example() -> (Studio, Entity) {
    let mut studio = Studio::new(example::game);
    studio.run(5);
    let world = studio.app.world_mut();
    let hero = world.query_filtered::<Entity, With<Character>>().single(world).unwrap();
    world.query::<&mut Camera>().single_mut(world).unwrap().is_active = false;
    (studio, hero)
}

#[test]
fn the_ragdoll_falls_in_one_piece_and_gets_up() {
    let (mut studio, hero) = undrawn_example();
    let at = |studio: &Studio, joint| {
        studio.app.world().get::<CharacterPose>(hero).unwrap().joint_transform(joint).translation
    };
    let leg = |studio: &Studio| at(studio, joints::LEFT_FOOT).distance(at(studio, joints::HIPS));
    let length = leg(&studio).max(1.0);
    studio.app.world_mut().trigger(Fall { entity: hero, velocity: Vec3::NEG_Z * 3.0 });
    studio.run(80);
    for joint in [joints::HEAD, joints::HIPS, joints::LEFT_FOOT, joints::RIGHT_HAND] {
        assert!((0.0..0.45).contains(&at(&studio, joint).y), "{}", at(&studio, joint));
    }
    assert!(leg(&studio) < length);

    studio.run(130);
    assert!(at(&studio, joints::HEAD).y > 1.3 && studio.app.world().get::<Ragdoll>(hero).is_none());
    assert!(studio.app.world().get::<Animator>(hero).unwrap()[0].is_playing(&clips::RUN));
}

#[test]
fn a_ragdoll_that_starts_past_its_limits_flings_no_limb() {
    let (mut studio, hero) = undrawn_example();
    let world = studio.app.world_mut();
    let mut pose = world.get_mut::<CharacterPose>(hero).unwrap();
    pose.rotate_in_model_space(joints::LEFT_UP_LEG, Quat::from_rotation_z(1.5).into());
    world.trigger(Fall { entity: hero, velocity: Vec3::ZERO });
    for _ in 0..30 {
        studio.run(1);
        let world = studio.app.world_mut();
        let mut bodies = world.query::<&LinearVelocity>();
        let fastest = bodies.iter(world).map(|velocity| velocity.length()).fold(0.0, f32::max);
        assert!(fastest < 15.0, "{fastest}");
    }
}
