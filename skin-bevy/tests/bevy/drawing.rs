//! Morphs, culling and adjusted poses, in Bevy's renderer.

use std::collections::HashSet;

use bevy::camera::primitives::Aabb;
use bevy::mesh::VertexAttributeValues::{Float32x3, Float32x4, Uint16x4};
use bevy::mesh::skinning::SkinnedMesh;
use bevy::pbr::SkinUniforms;
use bevy::prelude::*;
use bevy::render::RenderApp;
use serde_json::json;
use skin_bevy::prelude::*;

use crate::flag::Flag;
use crate::studio::Studio;

#[test]
fn a_morphed_mesh_shows_only_while_its_pose_is_in_view() {
    let model = Flag { speed: 20.0, ..Flag::PLAIN }.bake();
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
    let model = Flag { speed: 20.0, ..Flag::PLAIN }.bake();
    let mut studio = Studio::new(|app: &mut App| {
        app.world_mut().spawn((Camera3d::default(), Transform::from_xyz(0.0, 0.0, 50.0)));
        app.insert_resource(Lift(0.0)).add_systems(PostUpdate, lift.in_set(SkinSystems::Adjust));
    });
    let flag = studio.app.world_mut().spawn(Character::new(&model)).id();
    let centre = |studio: &Studio| {
        let part = studio.app.world().get::<Children>(flag).unwrap()[0];
        let part = studio.app.world().entity(part);
        part.get::<GlobalTransform>()
            .unwrap()
            .transform_point(part.get::<Aabb>().unwrap().center.into())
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

fn camera_at(position: Vec3) -> impl Plugin {
    move |app: &mut App| {
        app.world_mut().spawn((Camera3d::default(), Transform::from_translation(position)));
        app.world_mut().spawn(DirectionalLight::default());
    }
}

fn move_camera(studio: &mut Studio, position: Vec3) {
    let world = studio.app.world_mut();
    world.query_filtered::<&mut Transform, With<Camera>>().single_mut(world).unwrap().translation =
        position;
}

#[test]
fn a_character_that_no_view_sees_is_not_posed_and_is_never_stale() {
    let model = Flag::PLAIN.bake();
    let mut studio = Studio::new(camera_at(Vec3::NEG_Z * 50.0));
    let flag = studio
        .app
        .world_mut()
        .spawn((Character::new(&model), Animator::playing(model.clips()[0])))
        .id();
    studio.run(31);
    let part = studio.app.world().get::<Children>(flag).unwrap()[0];
    let part_x =
        |studio: &Studio| studio.app.world().get::<GlobalTransform>(part).unwrap().translation().x;
    assert!(part_x(&studio) < 0.5, "{}", part_x(&studio));

    move_camera(&mut studio, Vec3::new(1.5, 0.5, 3.0));
    studio.run(1);
    assert!((part_x(&studio) - 31.0 / 30.0).abs() < 0.01, "{}", part_x(&studio));
    assert!(studio.app.world().get::<ViewVisibility>(part).unwrap().get());

    move_camera(&mut studio, Vec3::NEG_Z * 50.0);
    studio.run(20);
    assert!(part_x(&studio) < 1.5, "{}", part_x(&studio));
    assert!((crate::headless::joint_at(studio.app.world(), flag, "tip").x - 1.7).abs() < 0.01);
}

#[test]
fn a_far_character_is_drawn_with_fewer_triangles() {
    let model = headerify::Config::new("../tests/fixtures/format-1/worm.dae")
        .levels(true)
        .bake()
        .unwrap()
        .leak();
    let mut studio = Studio::new(camera_at(Vec3::Z));
    studio.app.world_mut().spawn(Character::new(&model));
    let mut indices_from = |distance| {
        move_camera(&mut studio, Vec3::Z * distance);
        studio.run(2);
        let world = studio.app.world_mut();
        let handles: Vec<_> = world.query::<&Mesh3d>().iter(world).cloned().collect();
        handles
            .iter()
            .map(|mesh| {
                world.resource::<Assets<Mesh>>().get(mesh).unwrap().indices().unwrap().len()
            })
            .sum::<usize>()
    };
    let whole: usize = model.meshes().iter().map(|mesh| mesh.indices().len()).sum();
    assert_eq!(indices_from(1.0), whole);
    assert!(indices_from(500.0) < whole * 3 / 4);
    assert_eq!(indices_from(1.0), whole);
}

#[test]
fn a_far_character_leaves_out_its_fingers_until_its_pose_is_read() {
    use hero::joints::{RIGHT_HAND, RIGHT_HAND_INDEX2};
    let mut studio = Studio::new(camera_at(Vec3::Z * 3.0));
    let aiming = Animator::playing(Playhead::new(&hero::clips::AIM).with_looping(true));
    let hero = studio.app.world_mut().spawn((Character::new(&hero::MODEL), aiming)).id();
    let mut distinct_bones_from = |(distance, speed)| {
        studio.app.world_mut().get_mut::<Animator>(hero).unwrap().set_speed(speed);
        move_camera(&mut studio, Vec3::Z * distance);
        studio.run(4);
        let world = studio.app.world();
        let joints =
            |&part: &Entity| world.get::<SkinnedMesh>(part).map_or(0, |skin| skin.joints.len());
        let body =
            crate::headless::parts(&studio.app, hero).into_iter().max_by_key(joints).unwrap();
        let skins = studio.app.sub_app(RenderApp).world().resource::<SkinUniforms>();
        let bones = &skins.current_staging_buffer
            [skins.skin_index(body.into()).unwrap() as usize..][..joints(&body)];
        bones
            .iter()
            .map(|bone| bone.to_cols_array().map(f32::to_bits))
            .collect::<HashSet<_>>()
            .len()
    };
    // It gets them back even while it is paused.
    let [near, far, near_again, _] =
        [(3.0, 1.0), (300.0, 1.0), (3.0, 0.0), (300.0, 1.0)].map(&mut distinct_bones_from);
    assert!(far + 10 <= near && near_again == near, "{near}, {far} and {near_again}");

    let (mut whole, pose) =
        (hero::rest_pose(), studio.app.world().get::<CharacterPose>(hero).unwrap());
    let playing = studio.app.world().get::<Animator>(hero).unwrap()[0].current().unwrap();
    whole.sample(&hero::clips::AIM, playing.clips().next().unwrap().time);
    for joint in [RIGHT_HAND, RIGHT_HAND_INDEX2] {
        assert_eq!(pose.model_matrix(joint), whole.model_matrix(joint));
    }
}

/// A square of 1,600 vertices, each with its own weights on eight bones, which the clip pulls far apart.
fn sheet() -> skin_runtime::Model<'static> {
    const SIDE: u32 = 40;
    let (mut bytes, mut accessors) = (Vec::<u8>::new(), Vec::new());
    let mut add = |data: Vec<u8>, component, kind, count: u32| {
        accessors.push(json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": component, "type": kind, "count": count }));
        bytes.extend(data);
        accessors.len() - 1
    };
    let floats = |numbers: Vec<f32>| numbers.into_iter().flat_map(f32::to_le_bytes).collect();
    let points = || {
        (0..SIDE * SIDE).map(|at| Vec2::new((at % SIDE) as f32, (at / SIDE) as f32) / SIDE as f32)
    };
    let weights = |point: Vec2| {
        let weights: [f32; 8] = std::array::from_fn(|bone| {
            1.5 + (point.dot(Vec2::from_angle(bone as f32)) * 6.0).sin()
        });
        weights.map(|weight| weight / weights.iter().sum::<f32>())
    };
    let mut attributes = json!({ "POSITION": add(floats(points().flat_map(|point| [point.x, point.y, 0.0]).collect()), 5126, "VEC3", SIDE * SIDE) });
    for set in 0..2_u8 {
        let own = points()
            .flat_map(|point| weights(point).as_chunks::<4>().0[usize::from(set)])
            .collect();
        attributes[format!("WEIGHTS_{set}")] = add(floats(own), 5126, "VEC4", SIDE * SIDE).into();
        attributes[format!("JOINTS_{set}")] =
            add(points().flat_map(|_| 4 * set..4 * set + 4).collect(), 5121, "VEC4", SIDE * SIDE)
                .into();
    }
    let corners = (0..SIDE * (SIDE - 1))
        .filter(|at| at % SIDE < SIDE - 1)
        .flat_map(|at| [at, at + 1, at + SIDE, at + 1, at + SIDE + 1, at + SIDE]);
    let indices = add(
        corners.flat_map(u32::to_le_bytes).collect(),
        5125,
        "SCALAR",
        6 * (SIDE - 1) * (SIDE - 1),
    );
    let times = add(floats(vec![0.0, 1.0]), 5126, "SCALAR", 2);
    let pull = |bone: u8| (Vec2::from_angle(f32::from(bone) * 2.0) * 0.6).to_array();
    let samplers: Vec<_> = (0..8).map(pull).map(|[x, y]| json!({ "input": times, "output": add(floats(vec![0.0, 0.0, 0.0, x, y, 0.0]), 5126, "VEC3", 2) })).collect();
    let file = json!({
        "asset": { "version": "2.0" },
        "nodes": (0..8).map(|_| json!({})).chain([json!({ "mesh": 0, "skin": 0 })]).collect::<Vec<_>>(),
        "skins": [{ "joints": (0..8).collect::<Vec<_>>() }],
        "meshes": [{ "primitives": [{ "attributes": attributes, "indices": indices }] }],
        "animations": [{ "samplers": samplers, "channels": (0..8).map(|bone| json!({ "sampler": bone, "target": { "node": bone, "path": "translation" } })).collect::<Vec<_>>() }],
        "accessors": accessors, "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }], "buffers": [{ "uri": "sheet.bin" }],
    });
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("sheet.bin"), bytes).unwrap();
    std::fs::write(folder.path().join("sheet.gltf"), file.to_string()).unwrap();
    headerify::Config::new(folder.path().join("sheet.gltf")).max_error(0.001).bake().unwrap().leak()
}

#[test]
fn eight_weights_keep_the_error_budget_in_parts_of_256_bones() {
    let model = sheet();
    let mut studio = Studio::new(camera_at(Vec3::new(0.5, 0.5, 2.0)));
    let pulled =
        Animator::playing(Playhead::new(model.clips()[0]).with_looping(false).with_time(1.0));
    let sheet = studio.app.world_mut().spawn((Character::new(&model), pulled)).id();
    studio.run(3);

    let (world, source) = (studio.app.world(), model.meshes()[0]);
    let (mut bones, mut wanted) =
        (vec![default(); model.skeleton().bone_count()], vec![default(); source.vertex_count()]);
    world.get::<CharacterPose>(sheet).unwrap().bone_matrices(&mut bones);
    source.skin(&bones, &[], &mut wanted);
    let skins = studio.app.sub_app(RenderApp).world().resource::<SkinUniforms>();
    let parts = crate::headless::parts(&studio.app, sheet);
    assert!(source.extra_influences().is_some() && parts.len() > 1);
    for part in parts {
        let mesh =
            world.resource::<Assets<Mesh>>().get(world.get::<Mesh3d>(part).unwrap()).unwrap();
        let attributes =
            [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_JOINT_INDEX, Mesh::ATTRIBUTE_JOINT_WEIGHT]
                .map(|id| mesh.attribute(id).unwrap());
        let [Float32x3(positions), Uint16x4(joints), Float32x4(weights)] = attributes else {
            panic!("it is not skinned")
        };
        let matrices =
            &skins.current_staging_buffer[skins.skin_index(part.into()).unwrap() as usize..];
        assert!(joints.as_flattened().iter().all(|&joint| joint < 256));
        for ((&position, joints), weights) in positions.iter().zip(joints).zip(weights) {
            let matrix: Mat4 = joints
                .iter()
                .zip(weights)
                .map(|(&joint, &weight)| matrices[usize::from(joint)] * weight)
                .sum();
            let index =
                source.vertices().iter().position(|vertex| vertex.position() == position).unwrap();
            assert!(
                matrix.transform_point3(position.into()).distance(wanted[index].position.into())
                    < 0.0003
            );
        }
    }
}
