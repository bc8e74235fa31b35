//! Morphs, culling and adjusted poses, in Bevy's renderer.

use bevy::camera::primitives::Aabb;
use bevy::prelude::*;
use skin_bevy::{Animator, Character, CharacterPose, SkinSystems};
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

#[derive(Resource)]
struct Lift(f32);

fn lift(lift: Res<Lift>, mut pose: Single<&mut CharacterPose>) {
    if lift.0 != 0.0 {
        let root = pose.skeleton().joints().next().unwrap();
        let mut transform = pose.local_transform(root);
        transform.translation[1] += lift.0;
        pose.set_local_transform(root, transform);
    }
}

#[test]
fn bones_follow_an_adjustment_in_the_very_frames_that_it_starts_and_stops() {
    let folder = tempfile::tempdir().unwrap();
    let model = Flag { speed: 20.0, ..Flag::PLAIN }.bake(folder.path());
    let mut studio = Studio::new(|app: &mut App| {
        app.insert_resource(Lift(0.0)).add_systems(PostUpdate, lift.in_set(SkinSystems::Adjust));
    });
    let flag = studio.app.world_mut().spawn(Character::new(&model)).id();
    let centre = |studio: &Studio| {
        let part = studio.app.world().get::<Children>(flag).unwrap()[0];
        Vec3::from(studio.app.world().get::<Aabb>(part).unwrap().center)
    };
    studio.run(2);
    let at_rest = centre(&studio);
    for (frame, height) in [1.0, 2.0, 0.0, 0.0, 3.0, 0.0].into_iter().enumerate() {
        let time = frame as f32 / 10.0;
        let held = Playhead::new(model.clips()[0]).with_time(time).with_speed(0.0);
        studio.app.world_mut().get_mut::<Animator>(flag).unwrap()[0].restart(held, 0.0);
        studio.app.insert_resource(Lift(height));
        studio.run(1);
        let wanted = at_rest + Vec3::new(20.0 * time, height, 0.0);
        assert!(centre(&studio).distance(wanted) < 0.01, "{} in frame {frame}", centre(&studio));
    }
}
