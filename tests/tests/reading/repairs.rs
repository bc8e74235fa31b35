//! Faults that get a guess, and a warning that says so.

use glam::DVec3;
use headerify::WarningKind;

use crate::support::*;

#[test]
fn a_hidden_node_has_its_constant_and_is_left_out_of_the_model() {
    let mut dae = Dae::triangle("");
    let hidden = element("extra", element("technique", "<visibility>0.000000</visibility>"));
    dae.scene += &node(
        "helpers",
        &(node("collider", &format!("<translate>0 0 1</translate>{INSTANCE}")) + &hidden),
    );
    let baked = bake(dae.text());
    assert_shifted(&baked, REST, [0.0; 3]);
    let source = baked.to_source();
    assert!(source.contains("pub static COLLIDER: ") && !source.contains("&meshes::COLLIDER"));
}

#[test]
fn a_doubled_triangle_is_a_warning_and_a_back_face_is_none() {
    let mesh = |list| Dae::mesh(&TRIANGLE, &faces("triangles", list)).text();
    let gltf = Gltf::mesh(&[TRIANGLE, TRIANGLE].concat());
    for file in [mesh("<p>0 1 2 1 2 0</p>").into(), gltf.glb()] {
        assert_eq!(facings(&bake_warned(file, WarningKind::DoubledTriangles)).len(), 2);
    }
    assert_eq!(facings(&bake(mesh("<p>0 1 2 2 1 0</p>"))).len(), 2);
}

#[test]
fn a_flat_mesh_is_wound_as_its_normals_say_unless_its_format_fixes_the_winding() {
    let normals = [[0.0, 0.0, -1.0]; 3];
    let content = shared_input("NORMAL", "normals", 0) + "<p>0 1 2</p>";
    let mut gltf = Gltf::triangle();
    gltf.attribute("NORMAL", &normals);
    let dae = Dae::mesh(&TRIANGLE, &(source("normals", &normals) + &faces("triangles", &content)));
    assert_eq!(facings(&bake_warned(dae.text(), WarningKind::InsideOut)), [DVec3::Z * -3.0]);
    assert_eq!(facings(&bake(gltf.glb())), [DVec3::Z * 3.0]);
}

#[test]
fn assimps_milliseconds_become_seconds() {
    let text = |tool, end| {
        let keys = ramp("keys", "thing/move.X", &[(0.0, 0.0), (end, 4.0)]);
        Dae { asset: authored_by(tool), ..Dae::animated(keys) }.text()
    };
    let baked = bake_warned(text("Assimp Exporter", 2000.0), WarningKind::BadKeys);
    assert_says(&baked.warnings()[0], &["milliseconds"]);
    assert_shifted(&baked, at(0.5), [1.0, 0.0, 0.0]);
    assert_eq!(clip_list(&bake(text("Assimp Exporter", 20.0))), ["model 20"]);
    assert_eq!(clip_list(&bake(text("Other", 2000.0))), ["model 2000"]);
}

#[test]
fn indices_past_what_a_vcount_calls_for_are_left_out() {
    Rig::arm().assert_played_by(&bake_warned(
        Rig::arm().text().edit("</v>", " 2 0</v>"),
        WarningKind::BadValue,
    ));
    let dae = Dae::mesh(&TRIANGLE, &faces("polylist", "<vcount>3</vcount><p>0 1 2 1</p>"));
    assert_shifted(&bake_warned(dae.text(), WarningKind::BadValue), REST, [0.0; 3]);
}

#[test]
fn bytes_that_do_not_decode_are_a_warning_and_an_error_if_names_collide() {
    let damage = |file: &[u8], names: &[&str]| {
        let mut bytes = file.to_vec();
        for (name, byte) in names.iter().zip(0xf8..) {
            while let Some(at) = bytes.windows(5).position(|window| window == name.as_bytes()) {
                bytes[at + 4] = byte;
            }
        }
        bytes
    };
    for file in [Rig::arm().text().into(), Rig::arm().gltf().glb()] {
        Rig::arm().assert_played_by(&bake_warned(damage(&file, &["bone1"]), WarningKind::BadText));
        refused(damage(&file, &["bone1", "bone2"]), &["two joints", "UTF-8"]);
    }
}

#[test]
fn a_bad_up_axis_matters_only_where_it_is_used() {
    let asset = "<asset><up_axis>SIDEWAYS</up_axis></asset>";
    let camera = element("library_cameras", element("camera", asset)) + "<library_geometries>";
    let text = Dae::triangle("").text();
    assert_shifted(&bake(text.edit("<library_geometries>", &camera)), REST, [0.0; 3]);
    bake_warned(text.edit("<mesh>", &format!("{asset}<mesh>")), WarningKind::BadValue);
}
