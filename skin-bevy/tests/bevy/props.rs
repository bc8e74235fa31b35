//! Rigid parts, in Bevy's renderer.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use serde_json::json;
use skin_bevy::prelude::*;
use skin_runtime::Model;

use crate::flag::Flag;
use crate::studio::Studio;

/// The colours at some points of the picture, with the camera at `eye` and a light from above it.
fn colors<const N: usize>(
    model: &Model<'static>,
    eye: Vec3,
    points: [[usize; 2]; N],
) -> [[u8; 3]; N] {
    let mut studio = Studio::new(move |app: &mut App| {
        let from = |eye| Transform::from_translation(eye).looking_at(Vec3::ZERO, Vec3::Y);
        app.world_mut().spawn((Camera3d::default(), Tonemapping::None, from(eye)));
        app.world_mut().spawn((
            DirectionalLight { illuminance: 2000.0, ..default() },
            from(eye + Vec3::Y * eye.length()),
        ));
    });
    studio.app.world_mut().spawn(Character::new(model));
    while !studio.app.world().resource::<CompiledModels>().is_ready(model) {
        studio.run(1);
    }
    let picture = studio.picture("props");
    points.map(|[x, y]| picture.as_chunks().0[y * 640 + x])
}

#[test]
fn the_nearer_of_two_blended_props_is_drawn_last_from_either_side() {
    let edit = |file: &mut serde_json::Value| {
        let pane = |color: [f32; 4]| json!({ "alphaMode": "BLEND", "doubleSided": true, "extensions": { "KHR_materials_unlit": {} }, "pbrMetallicRoughness": { "baseColorFactor": color } });
        file["materials"] = json!([pane([1.0, 0.0, 0.0, 0.9]), pane([0.0, 0.0, 1.0, 0.9])]);
        file["meshes"] = json!([file["meshes"][0], file["meshes"][0]]);
        file["meshes"][1]["primitives"][0]["material"] = 1.into();
        file["nodes"] = json!([{ "mesh": 0, "translation": [-0.5, -0.5, 0.5] }, { "mesh": 1, "translation": [-0.5, -0.5, -0.5] }]);
        file["scenes"][0]["nodes"] = json!([0, 1]);
    };
    let model = Flag { edit, ..Flag::PLAIN }.bake();
    let [[front], [back]] = [4.0, -4.0].map(|z| colors(&model, Vec3::Z * z, [[320, 200]]));
    assert!(
        front[0] > 230 && front[2] < 110 && back[2] > 230 && back[0] < 110,
        "{front:?} and {back:?}"
    );
}

#[test]
fn a_mirrored_prop_is_lit_by_its_normal_map_as_its_twin_is() {
    let edit = |file: &mut serde_json::Value| {
        file["nodes"] = json!([{ "mesh": 0 }, { "mesh": 0, "scale": [-1, 1, 1] }]);
        file["scenes"][0]["nodes"] = json!([0, 1]);
    };
    let material =
        r#"{"normalTexture": {"index": 0}, "pbrMetallicRoughness": {"metallicFactor": 0}}"#;
    let [[tilted, mirrored], [flat, _]] = [[128, 218, 218], [128, 128, 255]].map(|normal| {
        let folder = tempfile::tempdir().unwrap();
        image::RgbImage::from_pixel(2, 2, image::Rgb(normal))
            .save(folder.path().join("a.png"))
            .unwrap();
        let model = Flag { edit, material, ..Flag::PLAIN }.bake_in(folder.path());
        colors(&model, Vec3::Z * 4.0, [[380, 140], [260, 140]]).map(|[red, ..]| red)
    });
    assert!(
        tilted.abs_diff(mirrored) <= 2 && tilted.abs_diff(flat) > 20,
        "{tilted}, {mirrored} and {flat}"
    );
}

#[test]
fn a_face_shows_through_a_visor() {
    let edit = |file: &mut serde_json::Value| {
        file["materials"] = json!([
            { "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0 } },
            { "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0 },
              "extensions": { "KHR_materials_transmission": { "transmissionFactor": 1 } } },
        ]);
        file["meshes"] = json!([file["meshes"][0], file["meshes"][0]]);
        file["meshes"][1]["primitives"][0]["material"] = 1.into();
        file["nodes"] = json!([{ "mesh": 0, "translation": [-0.5, -0.5, -0.5] }, { "mesh": 1, "translation": [-0.5, -0.5, 0.5] }]);
        file["scenes"][0]["nodes"] = json!([0, 1]);
    };
    let [seen @ [red, green, _]] =
        colors(&Flag { edit, ..Flag::PLAIN }.bake(), Vec3::Z * 4.0, [[320, 200]]);
    assert!(red > 120 && green < 60, "{seen:?}");
}
