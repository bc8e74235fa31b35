//! Colliders, lower levels of detail, and scenery.

use headerify::Config;
use serde_json::json;

use crate::support::*;

fn shown(names: &[&str], options: impl FnOnce(Config) -> Config) -> Vec<String> {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"] = names.iter().map(|name| json!({ "name": name, "mesh": 0 })).collect();
    let baked = bake_with(gltf.glb(), options);
    baked.with_model(|model| model.meshes().iter().map(|mesh| mesh.name().to_owned()).collect())
}

#[test]
fn colliders_and_coarser_levels_are_left_out_of_the_model() {
    let names = [
        "Hero_LOD1",
        "Hero_LOD0",
        "hero_lod2",
        "Hat_LOD2",
        "UCX_Hero_01",
        "Hero-colonly",
        "Melody1",
        "Cupboard_col",
    ];
    assert_eq!(
        shown(&names, |config| config),
        ["Hero_LOD0", "Hat_LOD2", "Melody1", "Cupboard_col"]
    );
    assert_eq!(
        shown(&names, |config| config.keep_meshes("Hero_LOD1").keep_meshes("UCX_Hero_01")),
        ["Hero_LOD1", "UCX_Hero_01"]
    );
    assert_eq!(shown(&["UCX_Wall"], |config| config), ["UCX_Wall"]);
}

#[test]
fn scenery_does_not_loosen_the_error_budget() {
    let mut gltf = Gltf::triangle();
    gltf.animate((0, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0; 3], [0.0, 1.0, 0.0]]);
    let alone = bake(gltf.glb()).error_budget();
    gltf.push("nodes", json!({ "name": "ground", "mesh": 0, "scale": [100, 100, 100] }));
    assert_eq!(bake(gltf.glb()).error_budget(), alone);
    assert!((alone - 0.0005 * 13.0_f32.sqrt()).abs() < 1e-6);
}
