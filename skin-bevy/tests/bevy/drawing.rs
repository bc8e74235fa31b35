//! Morphs and culling, in Bevy's renderer.

use bevy::prelude::*;
use skin_bevy::{Animator, Character};
use skin_runtime::Playhead;

use crate::flag::Flag;
use crate::studio::Studio;

#[test]
fn a_morphed_mesh_shows_only_while_its_pose_is_in_view() {
    let folder = tempfile::tempdir().unwrap();
    let model = Flag { speed: 20.0, ..Flag::PLAIN }.bake(folder.path());
    let mut studio = Studio::new(|app: &mut App| {
        app.world_mut().spawn((Camera3d::default(), Transform::from_xyz(30.5, 1.0, 4.0)));
        app.world_mut().spawn(DirectionalLight::default());
    });
    let flag = studio.app.world_mut().spawn(Character::new(&model)).id();
    let is_seen = |studio: &Studio| {
        let part = studio.app.world().get::<Children>(flag).unwrap()[0];
        studio.app.world().get::<ViewVisibility>(part).unwrap().get()
    };
    studio.run(3);
    assert!(!is_seen(&studio));

    let held = Playhead::new(model.clips()[0]).with_time(1.5).with_speed(0.0);
    studio.app.world_mut().get_mut::<Animator>(flag).unwrap()[0].play(held, 0.0);
    studio.run(1);
    assert!(is_seen(&studio));
    studio.assert_drawn_as_on_the_cpu("flag", flag, &model);
}
