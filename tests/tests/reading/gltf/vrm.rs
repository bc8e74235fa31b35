//! VRM's expressions, spring bones and toon materials, in both editions.

use glam::Vec3;
use headerify::{Config, WarningKind};
use serde_json::{Value, json};
use skin_runtime::material::{MapKind, Shading};
use skin_runtime::{Model, Pose, Springs, Transform};

use crate::support::*;

/// A face with two morphs and a texture, and a strand of three joints that sticks out along X from `head`.
fn avatar(extensions: Value) -> Gltf {
    let mut gltf = Gltf::triangle();
    let (shift, texture) = (gltf.floats(&[[0.0, 0.0, 1.0]; 3]), gltf.texture("face", PICTURE));
    gltf.primitive()["targets"] = json!([{ "POSITION": shift }, { "POSITION": shift }]);
    gltf.attribute("COLOR_0", &[[0.0; 3]; 3]);
    gltf.paint(json!({ "name": "skin", "pbrMetallicRoughness": { "baseColorTexture": texture } }));
    gltf.push("nodes", json!({ "name": "head", "children": [2], "translation": [0, 2, 0] }));
    gltf.push("nodes", json!({ "name": "hair", "children": [3] }));
    gltf.push("nodes", json!({ "name": "tip", "translation": [0.5, 0, 0] }));
    gltf.json["extensions"] = extensions;
    gltf
}

fn second_edition() -> Gltf {
    let mut gltf = avatar(json!({
        "VRMC_vrm": { "expressions": { "preset": {
            "happy": {
                "morphTargetBinds": [{ "node": 0, "index": 0, "weight": 0.8 }], "overrideBlink": "blend",
                "materialColorBinds": [{ "material": 0, "type": "color", "targetValue": [1, 0, 0, 1] }],
                "textureTransformBinds": [{ "material": 0, "offset": [0.5, 0.25] }],
            },
            "blink": { "morphTargetBinds": [{ "node": 0, "index": 1, "weight": 1 }] },
        } } },
        "VRMC_springBone": {
            "colliders": [{ "node": 1, "shape": { "sphere": { "offset": [0, -0.6, 0.01], "radius": 0.3 } } }],
            "colliderGroups": [{ "colliders": [0] }],
            "springs": [{ "joints": [{ "node": 2, "stiffness": 0, "gravityPower": 1 }, { "node": 3 }], "colliderGroups": [0] }],
        },
    }));
    gltf.json["materials"][0]["extensions"] = json!({ "KHR_materials_unlit": {}, "VRMC_materials_mtoon": { "shadeColorFactor": [0.214, 0, 0] } });
    gltf
}

fn first_edition() -> Gltf {
    avatar(json!({ "VRM": {
        "blendShapeMaster": { "blendShapeGroups": [
            { "name": "Joy", "presetName": "joy", "binds": [{ "mesh": 0, "index": 0, "weight": 80 }], "materialValues": [
                { "materialName": "skin", "propertyName": "_Color", "targetValue": [1, 0, 0, 1] },
                { "materialName": "skin", "propertyName": "_MainTex_ST", "targetValue": [1, 1, 0.5, -0.25] },
            ] },
        ] },
        "secondaryAnimation": {
            "boneGroups": [{ "stiffiness": 0, "gravityPower": 1, "gravityDir": { "x": 0, "y": -1, "z": 0 }, "center": -1, "bones": [2], "colliderGroups": [0] }],
            "colliderGroups": [{ "node": 1, "colliders": [{ "offset": { "x": 0, "y": -0.6, "z": -0.01 }, "radius": 0.3 }] }],
        },
        "materialProperties": [{ "shader": "VRM/MToon", "vectorProperties": { "_ShadeColor": [0.5, 0, 0, 1] } }],
    } }))
}

fn both() -> [Model<'static>; 2] {
    [first_edition(), second_edition()].map(|gltf| bake(gltf.glb()).leak())
}

#[test]
fn an_expression_sets_its_morphs_and_material_values() {
    for model in both() {
        let (mut pose, happy) =
            (Pose::new(model.skeleton()), model.skeleton().expression("happy").unwrap());
        pose.set_expression(happy, 1.0);
        pose.set_expression(happy, 0.5);
        let material = pose.material(model.meshes()[0].submeshes()[0].material());
        assert!((pose.morph_weights()[0] - 0.4).abs() < 1e-6);
        assert_eq!(material.base_color(), [1.0, 0.5, 0.5]);
        assert_eq!(material.map(MapKind::Diffuse).unwrap().transform_uv([0.0; 2]), [0.25, 0.125]);
    }
}

#[test]
fn an_animation_file_plays_expressions_which_override_one_another() {
    let mut clip = Gltf::new();
    clip.json["nodes"] = json!([{ "name": "a" }, { "name": "b" }]);
    clip.json["extensions"] = json!({ "VRMC_vrm_animation": { "expressions": { "preset": { "happy": { "node": 0 }, "blink": { "node": 1 } } } } });
    clip.animate((0, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0; 3], [1.0, 0.0, 0.0]]);
    clip.animate((1, "translation"), "LINEAR", &[0.0, 1.0], &[[1.0, 0.0, 0.0]; 2]);
    let folder = Folder::new();
    let config = Config::new(folder.write("a.vrm", second_edition().glb()))
        .clips_from(folder.write("smile.vrma", clip.glb()));
    let baked = try_bake(&config.deny_warnings(true)).unwrap();
    assert!(
        baked.to_source().contains("pub const HAPPY: ::skin_runtime::Expression")
            && baked.to_source().contains("pub const fn springs()")
    );
    baked.with_model(|model| {
        let mut pose = Pose::new(model.skeleton());
        pose.sample(model.clips()[0], 0.25);
        assert!(
            glam::Vec2::from_slice(pose.morph_weights()).abs_diff_eq([0.2, 0.75].into(), 2e-3),
            "{:?}",
            pose.morph_weights()
        );
    });
}

#[test]
fn hair_falls_onto_its_collider_at_any_frame_rate() {
    for (model, rate) in both().into_iter().flat_map(|model| [30, 144].map(|rate| (model, rate))) {
        let (mut pose, mut springs) = (Pose::new(model.skeleton()), Springs::new(model.skeleton()));
        for _ in 0..rate {
            pose.reset();
            springs.update(&mut pose, Transform::from_translation([5.0; 3]), 1.0 / rate as f32);
        }
        let [head, tip] =
            ["head", "tip"].map(|name| pose.model_matrix(model.skeleton().joint(name).unwrap()));
        let tip = Vec3::from((head.inverse().unwrap() * tip).translation());
        assert!(
            (tip.distance(Vec3::new(0.0, -0.6, 0.01)) - 0.3).abs() < 0.02 && tip.z < 0.0,
            "{tip}"
        );
    }
}

#[test]
fn mtoon_is_toon_shading_without_vertex_colours() {
    for model in both() {
        let (mesh, material) = (model.meshes()[0], model.meshes()[0].submeshes()[0].material());
        assert_eq!(
            (material.shading(), material.metallic(), mesh.colors()),
            (Shading::Toon, 0.0, None)
        );
        assert!((material.shade_color()[0] - 0.214).abs() < 1e-3);
    }
}

#[test]
fn a_constraint_is_a_warning() {
    let mut gltf = second_edition();
    gltf.json["nodes"][3]["extensions"] = json!({ "VRMC_node_constraint": { "constraint": {} } });
    bake_warned(gltf.glb(), WarningKind::SkippedConstraint);
}

#[test]
fn a_blink_does_not_override_itself() {
    let mut gltf = second_edition();
    gltf.json["extensions"]["VRMC_vrm"]["expressions"]["preset"]["blink"]["overrideBlink"] =
        "block".into();
    bake(gltf.glb()).with_model(|model| {
        let mut pose = Pose::new(model.skeleton());
        pose.set_expression(model.skeleton().expression("blink").unwrap(), 1.0);
        assert_eq!(pose.morph_weights()[1], 1.0);
    });
}

#[test]
fn too_many_colliders_are_refused() {
    let mut gltf = second_edition();
    let colliders = &mut gltf.json["extensions"]["VRMC_springBone"]["colliders"];
    *colliders = vec![colliders[0].clone(); 1025].into();
    refused(gltf.glb(), &["1024 colliders"]);
}
