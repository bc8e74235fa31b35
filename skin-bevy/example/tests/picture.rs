//! The example, drawn by Bevy, against the same pose skinned on the CPU.

#[path = "../src/main.rs"]
#[expect(dead_code, reason = "its `main` opens a window")]
mod example;
#[path = "../../tests/bevy/studio.rs"]
mod studio;

use bevy::prelude::*;
use example::hero::{MODEL, clips};
use skin_bevy::{Animator, Character};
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
