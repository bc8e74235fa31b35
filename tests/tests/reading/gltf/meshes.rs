//! Nodes, primitives, accessors, skins and morphs.

use glam::{DAffine3, DVec3};
use headerify::{Axis, WarningKind};
use serde_json::json;

use crate::support::*;

const SQUARE: [[f64; 3]; 4] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 2.0, 0.0], [0.0, 2.0, 0.0]];

#[test]
fn a_skinned_rig_plays_as_its_numbers_say_in_any_output_space() {
    let (rig, file) = (Rig::arm(), Rig::arm().gltf().glb());
    rig.assert_played_by(&bake(&file));
    let baked = bake_with(&file, |config| config.up(Axis::Z).scale(100.0));
    rig.assert_played_in(&baked, |p| DVec3::new(p.x, -p.z, p.y) * 100.0);
}

#[test]
fn every_joint_set_counts() {
    let mut rig = Rig::arm();
    for index in 3..7 {
        rig.bones.push(Bone { parent: Some(index - 3), ..rig.bones[index % 3].clone() });
    }
    rig.weights.fill((0..7).map(|bone| (bone, f64::from(bone + 1))).collect());
    rig.assert_played_by(&bake(rig.gltf().glb()));
}

#[test]
fn a_skinned_meshs_own_node_does_not_move_it() {
    let mut gltf = Rig::arm().gltf();
    gltf.json["nodes"][3]["translation"] = json!([5, 6, 7]);
    Rig::arm().assert_played_by(&bake(gltf.glb()));
}

#[test]
fn a_prop_and_an_empty_on_a_bone_follow_it() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"][0]["matrix"] = json!(columns(DAffine3::from_translation(DVec3::Z)));
    gltf.push("nodes", json!({ "name": "hand", "translation": [0, 4, 0], "children": [0, 2, 3] }));
    gltf.push("nodes", json!({ "name": "muzzle", "translation": [1, 0, 0] }));
    gltf.push("nodes", json!({ "name": "lens", "camera": 0 }));
    gltf.push("skins", json!({ "joints": [1] }));
    let baked = bake(gltf.glb());
    assert_shifted(&baked, REST, [0.0, 4.0, 1.0]);
    assert_eq!(joint_names(&baked), ["hand", "muzzle", "thing"]);
}

#[test]
fn only_the_chosen_scene_is_read() {
    let mut gltf = Gltf::triangle();
    gltf.push("nodes", json!({ "mesh": 0, "translation": [0, 0, 3] }));
    gltf.json["scenes"] = json!([{ "nodes": [0] }, { "nodes": [1] }]);
    assert_shifted(&bake(gltf.glb()), REST, [0.0; 3]);
    gltf.json["scene"] = 1.into();
    assert_shifted(&bake(gltf.glb()), REST, [0.0, 0.0, 3.0]);
}

#[test]
fn lists_strips_and_fans_face_the_same_way() {
    for (mode, indices) in [(4, &[0_u8, 1, 2, 0, 2, 3][..]), (5, &[0, 1, 3, 2]), (6, &[0, 1, 2, 3])]
    {
        let mut gltf = Gltf::mesh(&SQUARE);
        gltf.primitive()["indices"] = gltf.accessor(5121, indices.as_chunks::<1>().0).into();
        gltf.primitive()["mode"] = mode.into();
        assert_eq!(facings(&bake(gltf.glb())), [DVec3::Z * 2.0; 2], "{mode}");
    }
}

#[test]
fn faces_without_normals_are_flat_and_zero_normals_are_computed() {
    let mut gltf = Gltf::mesh(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.2]]);
    gltf.primitive()["mode"] = 5.into();
    let baked = bake(gltf.glb());
    for (triangle, facing) in corners(&baked, REST).chunks(3).zip(facings(&baked)) {
        triangle.iter().for_each(|corner| assert_near(corner.normal, facing.normalize()));
    }
    let mut gltf = Gltf::triangle();
    gltf.attribute("NORMAL", &[[0.0; 3], [0.0, 0.0, 9.0], [f64::NAN; 3]]);
    let baked = bake_warned(gltf.glb(), WarningKind::BadNormals);
    corners(&baked, REST).iter().for_each(|corner| assert_near(corner.normal, DVec3::Z));
}

#[test]
fn quantised_and_interleaved_attributes_are_unpacked() {
    let mut gltf = Gltf::triangle();
    let rows =
        TRIANGLE.map(|[x, y, _]| [x as i16 * 100, y as i16 * -100, 0, 0, i16::MIN, i16::MAX]);
    let view = gltf.view(bytemuck::cast_slice(&rows));
    gltf.json["bufferViews"][view]["byteStride"] = 12.into();
    gltf.json["accessors"] = json!([
        { "bufferView": view, "componentType": 5122, "count": 3, "type": "VEC3" },
        { "bufferView": view, "byteOffset": 8, "componentType": 5122, "count": 3, "type": "VEC2", "normalized": true },
    ]);
    gltf.primitive()["attributes"]["TEXCOORD_0"] = 1.into();
    gltf.json["nodes"][0]["scale"] = json!([0.01, -0.01, 0.01]);
    gltf.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    let baked = bake(gltf.glb());
    assert_shifted(&baked, REST, [0.0; 3]);
    assert_eq!(corners(&baked, REST)[0].uv, [-1.0, 1.0]);
}

#[test]
fn morphs_have_names_and_weights_and_may_be_sparse() {
    let mut gltf = Gltf::triangle();
    let dense = gltf.floats(&[[0.0, 0.0, 2.0]; 3]);
    let (indices, values) =
        (gltf.view(&[2]), gltf.view(bytemuck::cast_slice(&[0.0_f32, 4.0, 0.0])));
    let sparse = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    let sparse = gltf.push(
        "accessors",
        json!({ "componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse }),
    );
    gltf.primitive()["targets"] = json!([{ "POSITION": dense }, { "POSITION": sparse }]);
    gltf.json["meshes"][0]["extras"] = json!({ "targetNames": ["raise"] });
    gltf.json["meshes"][0]["weights"] = json!([0.5, 0.25]);
    let baked = bake(gltf.glb());
    assert_points(&baked, REST, &[[1.0, 0.0, 1.0], [3.0, 0.0, 1.0], [1.0, 4.0, 1.0]]);
    baked.with_model(|model| {
        assert!(model.skeleton().morphs().map(|(_, name)| name).eq(["raise", "thing_1"]))
    });
    gltf.json["nodes"][0]["weights"] = json!([-1, 0]);
    assert_shifted(&bake(gltf.glb()), REST, [0.0, 0.0, -2.0]);
}

#[test]
fn primitives_that_share_vertices_each_take_their_own() {
    let mut gltf = Gltf::mesh(&SQUARE);
    gltf.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 4]);
    gltf.primitive()["targets"] =
        json!([{ "POSITION": gltf.floats(&[[0.0; 3], [0.0; 3], [0.0; 3], [0.0, 0.0, 1.0]]) }]);
    gltf.json["meshes"][0]["weights"] = json!([1]);
    let mut second = gltf.primitive().clone();
    gltf.primitive()["indices"] = gltf.accessor(5121, &[[0_u8], [1], [2]]).into();
    second["indices"] = gltf.accessor(5123, &[[0_u16], [2], [3]]).into();
    second["material"] = gltf.push("materials", json!({})).into();
    append(&mut gltf.json["meshes"][0]["primitives"], second);
    assert_points(&bake(gltf.glb()), REST, &[SQUARE[0], SQUARE[1], SQUARE[2], [0.0, 2.0, 1.0]]);
}

#[test]
fn lines_are_left_out_with_a_warning_and_a_hidden_mesh_without() {
    let mut gltf = Gltf::triangle();
    append(
        &mut gltf.json["meshes"][0]["primitives"],
        json!({ "attributes": { "POSITION": 0 }, "mode": 1 }),
    );
    let baked = bake_warned(gltf.glb(), WarningKind::SkippedGeometry);
    assert_says(&baked.warnings()[0], &["meshes[0].primitives[1]"]);
    let mut gltf = Gltf::triangle();
    gltf.push(
        "nodes",
        json!({ "children": [0], "extensions": { "KHR_node_visibility": { "visible": false } } }),
    );
    let baked = bake(gltf.glb());
    assert_eq!((facings(&baked).len(), baked.hidden_meshes().len()), (0, 1));
}

#[test]
fn zero_inverse_binds_give_way_to_the_rest_pose() {
    let mut rig = Rig::arm();
    rig.bones.iter_mut().for_each(|bone| bone.inverse_bind = DAffine3::ZERO);
    for file in [rig.gltf().glb(), rig.text().into()] {
        let baked = bake_warned(file, WarningKind::BadValue);
        assert_says(&baked.warnings()[0], &["inverse bind", "`bone0`"]);
        Rig::arm().assert_played_by(&baked);
    }
}

#[test]
fn every_instance_of_a_mesh_appears() {
    let mut gltf = Gltf::triangle();
    let (shifts, scales) =
        (gltf.floats(&[[0.0, 0.0, 5.0], [0.0; 3]]), gltf.floats(&[[1.0; 3], [-1.0, 1.0, 1.0]]));
    gltf.json["nodes"][0]["translation"] = json!([0, 1, 0]);
    gltf.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": shifts, "SCALE": scales } } });
    let baked = bake(gltf.glb());
    assert_points(
        &baked,
        REST,
        &[TRIANGLE.map(|[x, y, _]| [x, y + 1.0, 5.0]), TRIANGLE.map(|[x, y, z]| [-x, y + 1.0, z])]
            .concat(),
    );
    assert!(facings(&baked).iter().all(|facing| facing.z > 0.0));
}

#[test]
fn the_files_own_tangents_and_winding_are_kept() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("NORMAL", &[[0.0, 0.0, -1.0]; 3]);
    gltf.attribute("TEXCOORD_0", &TRIANGLE.map(|[x, y, _]| [x, y]));
    gltf.attribute("TANGENT", &[[0.0, 2.0, 0.0, -1.0]; 3]);
    let baked = bake_with(gltf.glb(), |config| config.tangents(true));
    baked.with_model(|model| {
        assert_eq!(model.meshes()[0].tangents(), Some(&[[0.0, 1.0, 0.0, -1.0]; 3][..]))
    });
    assert!(facings(&baked)[0].z > 0.0);
    with_material(&baked, |material| assert_eq!(material.base_color(), [1.0; 3]));
}

#[test]
fn a_later_key_counts_and_an_integer_may_have_a_point() {
    let (folder, gltf) = (Folder::new(), Gltf::triangle());
    folder.write("data.bin", &gltf.binary);
    let text = gltf
        .text("data.bin")
        .edit(r#""name": "thing""#, r#""name": "first", "children": null, "name": "last""#)
        .edit(r#""count": 3"#, r#""count": 3.0"#);
    assert_eq!(
        joint_names(&try_bake(&headerify::Config::new(folder.write("m.gltf", text))).unwrap()),
        ["last"]
    );
}

#[test]
fn morphs_take_names_from_their_accessors_and_have_a_limit() {
    let mut gltf = Gltf::triangle();
    let shift = gltf.floats(&[[0.0, 0.0, 1.0]; 3]);
    gltf.json["accessors"][shift]["name"] = "Smile".into();
    gltf.primitive()["targets"] = json!([{ "POSITION": shift }]);
    bake(gltf.glb()).with_model(|model| assert!(model.skeleton().morph("Smile").is_some()));
    gltf.primitive()["targets"] = vec![json!({ "POSITION": shift }); 20_000].into();
    refused(gltf.glb(), &["limit of 16384 morph targets"]);
}
