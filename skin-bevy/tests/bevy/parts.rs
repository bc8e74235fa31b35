//! The entities and assets that draw a character.

use bevy::ecs::component::ComponentId;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use hero::{MODEL, clips, joints};
use serde_json::json;
use skin_bevy::prelude::*;

use crate::animating::playing;
use crate::flag::Flag;
use crate::headless::{client, parts, run, run_until};

#[test]
fn characters_share_their_assets_and_have_no_entities_for_joints() {
    let mut app = client();
    let [first, second] = [(); 2].map(|()| app.world_mut().spawn(Character::new(&MODEL)).id());
    run(&mut app, 1);
    let submeshes: usize = MODEL.meshes().iter().map(|mesh| mesh.submeshes().len()).sum();
    let placed = |app: &mut App| app.world_mut().query::<&Transform>().iter(app.world()).count();
    assert_eq!(placed(&mut app), 2 * (1 + submeshes));
    assert_eq!(app.world().resource::<Assets<Mesh>>().len(), submeshes);
    let (part, mesh) = (app.world().get::<Part>(parts(&app, first)[0]).unwrap(), MODEL.meshes()[0]);
    assert_eq!([&part.mesh, &part.material], [mesh.name(), mesh.submeshes()[0].material().name()]);

    app.world_mut().entity_mut(first).insert(Character::new(&MODEL));
    app.world_mut().entity_mut(second).remove::<Character>();
    run(&mut app, 1);
    assert_eq!(placed(&mut app), 2 + submeshes);
    assert!(app.world().get::<CharacterPose>(second).is_none());
    app.world_mut().despawn(first);
    run(&mut app, 1);
    assert_eq!(placed(&mut app), 1);
}

#[test]
fn a_compiled_model_is_made_ready_ahead_and_let_go() {
    let mut app = client();
    let images = |world: &World| world.resource::<Assets<Image>>().len();
    app.world_mut().resource_mut::<CompiledModels>().prepare(&MODEL);
    run_until(&mut app, |world| world.resource::<CompiledModels>().is_ready(&MODEL));
    assert!(images(app.world()) > 0);

    let hero = app.world_mut().spawn(Character::new(&MODEL)).id();
    run(&mut app, 1);
    app.world_mut().resource_mut::<CompiledModels>().release(&MODEL);
    run(&mut app, 5);
    assert!(images(app.world()) > 0);
    app.world_mut().despawn(hero);
    run_until(&mut app, |world| images(world) == 0 && world.resource::<Assets<Mesh>>().is_empty());
}

#[test]
fn a_rigid_part_is_an_ordinary_mesh_on_its_joint_even_if_that_is_sheared() {
    let edit = |file: &mut serde_json::Value| {
        file["nodes"][0]["rotation"] = json!([0.0, 0.0, 0.382_683, 0.923_88]);
        file["nodes"]
            .as_array_mut()
            .unwrap()
            .push(json!({ "name": "pole", "children": [0], "scale": [2, 1, 1] }));
        file["scenes"][0]["nodes"] = json!([1]);
    };
    let (mut app, model) = (client(), Flag { edit, ..Flag::PLAIN }.bake());
    let flag = (
        Character::new(&model),
        Animator::playing(model.clips()[0]),
        Transform::from_xyz(0.0, 0.0, 3.0),
    );
    let flag = app.world_mut().spawn(flag).id();
    run(&mut app, 50);
    let part = app.world().entity(parts(&app, flag)[0]);
    let corner = part.get::<GlobalTransform>().unwrap().transform_point(Vec3::X);
    let half = std::f32::consts::FRAC_1_SQRT_2;
    assert!(corner.distance(Vec3::new(2.0 * (1.0 + half), half, 3.0)) < 0.01, "{corner}");
    assert!(!part.contains::<SkinnedMesh>());
}

#[test]
fn a_paused_character_marks_nothing_as_changed() {
    let mut app = client();
    let flag = Flag::PLAIN.bake();
    let world = app.world_mut();
    world
        .spawn((playing(&clips::RUN), ApplyRootMotion, Inertialize, PlaceFeet::default()))
        .with_child(OnJoint::new(joints::HEAD));
    world.spawn((Character::new(&flag), Animator::playing(flag.clips()[0])));
    let changed = |app: &mut App| {
        let since = app.world_mut().increment_change_tick();
        run(app, 1);
        let (world, now) = (app.world(), app.world().read_change_tick());
        let placed = world.iter_entities().filter(EntityRef::contains::<Transform>);
        let is_changed = |entity: EntityRef, id: ComponentId| {
            entity.get_change_ticks_by_id(id).unwrap().is_changed(since, now)
        };
        placed
            .map(|entity| {
                entity.archetype().iter_components().filter(|&id| is_changed(entity, id)).count()
            })
            .sum::<usize>()
    };
    run(&mut app, 10);
    assert!(changed(&mut app) > 10);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    run(&mut app, 2);
    assert_eq!(changed(&mut app), 0);
}

#[test]
fn a_clip_hides_a_part_and_fades_its_material_for_that_character_alone() {
    let edit = |file: &mut serde_json::Value| {
        // Two of the positions' numbers are 1 and 0.
        let accessors = file["accessors"].as_array_mut().unwrap();
        let mut falling = accessors[0].clone();
        falling.as_object_mut().unwrap().extend([
            ("byteOffset".into(), 12.into()),
            ("count".into(), 2.into()),
            ("type".into(), "SCALAR".into()),
        ]);
        accessors.push(falling);
        let target = |pointer| json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
        file["animations"][0]["samplers"] = json!([{ "input": 4, "output": 7 }, { "input": 4, "output": 7, "interpolation": "STEP" }]);
        file["animations"][0]["channels"] = json!([
            { "sampler": 0, "target": target("/materials/0/pbrMetallicRoughness/roughnessFactor") },
            { "sampler": 1, "target": target("/nodes/0/extensions/KHR_node_visibility/visible") },
        ]);
    };
    let (mut app, model) = (client(), Flag { edit, ..Flag::PLAIN }.bake());
    let flags = [0.5, 2.0].map(|time| {
        let held =
            Playhead::new(model.clips()[0]).with_looping(false).with_time(time).with_speed(0.0);
        app.world_mut().spawn((Character::new(&model), Animator::playing(held))).id()
    });
    run(&mut app, 2);
    let looks = flags.map(|flag| {
        let part = app.world().entity(parts(&app, flag)[0]);
        let material = app
            .world()
            .resource::<Assets<StandardMaterial>>()
            .get(part.get::<MeshMaterial3d<StandardMaterial>>().unwrap());
        (
            (material.unwrap().perceptual_roughness * 100.0).round(),
            *part.get::<Visibility>().unwrap(),
        )
    });
    assert_eq!(looks, [(75.0, Visibility::Inherited), (0.0, Visibility::Hidden)]);
}
