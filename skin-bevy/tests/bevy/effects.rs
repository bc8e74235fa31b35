//! Feet, springs and expressions.

use bevy::prelude::*;
use hero::{clips, joints};
use serde_json::json;
use skin_bevy::prelude::*;

use crate::animating::playing;
use crate::flag::Flag;
use crate::headless::{client, joint_at, run};

#[test]
fn feet_stand_on_a_sloping_mesh_or_on_the_ground_that_a_closure_gives() {
    let normal = Vec3::new(-0.3, 1.0, 0.0).normalize();
    let slope = move |point: Vec3| Some((point.with_y(0.3 * point.x), normal));
    for (feet, has_mesh) in [(PlaceFeet::default(), true), (PlaceFeet::on(slope), false)] {
        let mut app = client();
        if has_mesh {
            let mesh = app
                .world_mut()
                .resource_mut::<Assets<Mesh>>()
                .add(Plane3d::new(normal, Vec2::splat(4.0)));
            let bounds =
                bevy::camera::primitives::Aabb::from_min_max(Vec3::splat(-4.0), Vec3::splat(4.0));
            app.world_mut().spawn((
                Mesh3d(mesh),
                bounds,
                InheritedVisibility::VISIBLE,
                ViewVisibility::default(),
            ));
        }
        let hero = app.world_mut().spawn((playing(&clips::IDLE), feet)).id();
        run(&mut app, 30);
        let pose = app.world().get::<CharacterPose>(hero).unwrap();
        let apart = pose.joint_transform(joints::LEFT_FOOT).translation
            - pose.joint_transform(joints::RIGHT_FOOT).translation;
        assert!(apart.x.abs() > 0.1 && (apart.y - 0.3 * apart.x).abs() < 0.005, "{apart}");
    }
}

#[test]
fn an_avatars_hair_swings_unasked_and_one_component_sets_its_face() {
    let edit = |file: &mut serde_json::Value| {
        let nodes = [
            json!({ "name": "hair", "children": [2] }),
            json!({ "name": "end", "translation": [0.5, 0, 0] }),
        ];
        file["nodes"].as_array_mut().unwrap().extend(nodes);
        file["scenes"][0]["nodes"] = json!([0, 1]);
        file["extensions"] = json!({
            "VRMC_vrm": { "expressions": { "preset": { "happy": { "morphTargetBinds": [{ "node": 0, "index": 0, "weight": 0.8 }] } } } },
            "VRMC_springBone": { "springs": [{ "joints": [{ "node": 1, "stiffness": 0, "gravityPower": 1 }, { "node": 2 }] }] },
        });
    };
    let (mut app, mut face) = (client(), Expressions::default());
    face.set("happy", 0.5);
    let avatar =
        app.world_mut().spawn((Character::new(&Flag { edit, ..Flag::PLAIN }.bake()), face)).id();
    run(&mut app, 100);
    assert!(joint_at(app.world(), avatar, "end").distance(Vec3::NEG_Y * 0.5) < 0.02);
    let weights = app
        .world_mut()
        .query::<&bevy::mesh::morph::MeshMorphWeights>()
        .single(app.world())
        .unwrap();
    assert!(
        matches!(weights, bevy::mesh::morph::MeshMorphWeights::Value { weights } if *weights == [0.4, 0.0])
    );
}
