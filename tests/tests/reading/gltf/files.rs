//! Containers, buffers, and what is said about a file that cannot be read.

use headerify::Config;
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_buffer_may_be_in_a_data_uri_or_in_a_file_that_is_watched() {
    let gltf = Rig::arm().gltf();
    let escaped: String = gltf.binary.iter().map(|byte| format!("%{byte:02x}")).collect();
    Rig::arm()
        .assert_played_by(&bake(format!("\u{feff}{}", gltf.text(&format!("data:,{escaped}")))));

    let folder = Folder::new();
    let buffer = folder.write("data/l'été.bin", &gltf.binary);
    let model = folder.write("arm.gltf", gltf.text("data/l'%C3%A9t%C3%A9.bin"));
    let baked = try_bake(&Config::new(&model)).unwrap();
    Rig::arm().assert_played_by(&baked);
    assert_eq!(baked.inputs(), [model, buffer]);
}

#[test]
fn a_buffer_is_not_read_from_an_absolute_path() {
    let (gltf, elsewhere) = (Gltf::triangle(), Folder::new());
    let path = elsewhere.write("private.bin", &gltf.binary);
    refused(
        gltf.text(path.to_str().unwrap()),
        &["buffers[0]", "private.bin", "outside the folders"],
    );
}

#[test]
fn a_fault_names_its_place() {
    let cases: [(&str, Value, &[&str]); 11] = [
        (
            "/animations/0/channels/2/target/node",
            json!(44),
            &["animations[0].channels[2]", "nodes[44]"],
        ),
        (
            "/animations/0/channels/1/sampler",
            json!(44),
            &["animations[0].channels[1]", "samplers[44]"],
        ),
        ("/animations/0/samplers/2/output", json!(1), &["accessors[1]", "channels[2] needs 4"]),
        ("/accessors/1/count", json!(4_000_000_000_u32), &["accessors[1]", "4000000000"]),
        ("/accessors/1/count", json!(2), &["accessors[1]", "needs 3"]),
        ("/accessors/1/count", json!("many"), &["accessors[1].count", "\"many\""]),
        ("/bufferViews/0/byteLength", json!(1 << 20), &["bufferViews[0]", "buffers[0]"]),
        ("/skins/0/joints", json!([0, 1]), &["names joint 2", "has 2"]),
        ("/nodes/1/children", json!([2, 0]), &["nodes[0]", "themselves"]),
        ("/nodes/0/children", json!([1, 2]), &["nodes[2]", "both"]),
        ("/nodes/0/translation", json!([1e30, 0, 0]), &["nodes[0]", "limit"]),
    ];
    for (pointer, value, words) in cases {
        let mut gltf = Rig::arm().gltf();
        *gltf.json.pointer_mut(pointer).unwrap() = value;
        refused(gltf.glb(), words);
    }
    refused(
        Gltf::mesh(&[[0.0; 3], [f64::NAN; 3], [1.0; 3]]).glb(),
        &["element 1 of accessors[0]", "NaN"],
    );
    let mut gltf = Gltf::triangle();
    gltf.primitive()["indices"] = gltf.accessor(5121, &[[0_u8], [1], [77]]).into();
    refused(gltf.glb(), &["meshes[0].primitives[0]", "77", "3 vertices"]);
}

#[test]
fn broken_json_is_located() {
    let text = Gltf::triangle().text("a.bin");
    assert_eq!(
        refused(text.edit("\"thing\"", "thing"), &["JSON is broken"]).line(),
        text.line_of("thing")
    );
    refused(&text[..text.len() / 2], &["cut short"]);
    refused(r#"{"name": "package"}"#, &["not glTF"]);
}

#[test]
fn other_editions_and_unknown_required_extensions_are_refused_by_name() {
    refused(r#"{"asset": {"version": "1.0"}, "nodes": {}}"#, &["glTF 1.0"]);
    let mut gltf = Gltf::triangle();
    gltf.json["extensionsUsed"] = json!(["OUR_folding"]);
    assert_shifted(&bake(gltf.glb()), REST, [0.0; 3]);
    gltf.json["extensionsRequired"] = json!(["KHR_materials_unlit", "OUR_folding"]);
    refused(gltf.glb(), &["`OUR_folding`"]);
}

#[test]
fn a_binary_file_that_is_cut_anywhere_is_refused() {
    let file = Rig::arm().gltf().glb();
    for end in (4..file.len()).step_by(37) {
        refused(&file[..end], &["cut short"]);
    }
}

#[test]
fn the_limits_hold_for_data_that_is_only_claimed() {
    let mut gltf = Gltf::triangle();
    gltf.json["accessors"][0] =
        json!({ "componentType": 5126, "count": 9_000_000, "type": "VEC3" });
    refused(gltf.glb(), &["limit of 8000000 vertices"]);
    let mut gltf = Gltf::triangle();
    gltf.animate((0, "translation"), "LINEAR", &[0.0, 3601.0], &[[0.0; 3], [1.0; 3]]);
    refused(gltf.glb(), &["`move`", "limit of 3600 s"]);
}
