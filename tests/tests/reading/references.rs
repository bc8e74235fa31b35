//! How one part of a Collada document, or of an archive, names another.

use glam::DVec3;
use headerify::{Config, WarningKind};

use crate::support::*;

#[test]
fn an_id_may_be_escaped_in_only_some_of_its_places() {
    let text = Rig::arm().text().edit("bone1", "bone^1");
    for (from, to) in [(r#""bone^1"#, r#""bone_x005E_1"#), (" bone^1 ", " bone_x005E_1 ")] {
        let text = text.edit(from, to).replace(r#"target="bone_x005E_1"#, r#"target="bone^1"#);
        Rig::arm().assert_played_by(&bake(text));
    }
}

#[test]
fn a_sid_is_searched_for_breadth_first() {
    let hand = |name| {
        format!(
            r#"<node name="{name}" sid="hand" type="JOINT"><translate sid="move">0 0 0</translate></node>"#
        )
    };
    let scene = node(
        "top",
        &(node("arm", &node("wrist", &hand("deep"))) + &node("pole", &hand("shallow"))),
    );
    let animations = ramp("keys", "top/hand/move.X", &[(0.0, 0.0), (1.0, 2.0)]);
    let baked = bake(Dae { scene, animations, ..Dae::default() }.text());
    assert_near(origin(&baked, "shallow", at(1.0)), DVec3::X * 2.0);
    assert_near(origin(&baked, "deep", at(1.0)), DVec3::ZERO);
}

#[test]
fn a_sidref_starts_from_its_id() {
    let mut dae = Rig::arm().dae(Spelling::Matrices);
    let decoy = r#"<node sid="bone0" type="JOINT"><node sid="bone1" type="JOINT"/><node sid="bone2" type="JOINT"/></node>"#;
    let body = dae.scene.split_off(dae.scene.find(r#"<node id="body""#).unwrap());
    dae.scene = node("other", decoy)
        + &node("ours", &dae.scene)
        + &body.edit("<skeleton>#bone0-id</skeleton>", "");
    dae.controllers = (dae.controllers.edit("Name_array", "SIDREF_array"))
        .edit(">bone0 bone1 bone2<", ">ours/bone0 ours/bone0/bone1 ours/bone2<");
    Rig::arm().assert_played_by(&bake(dae.text()));
}

#[test]
fn a_repeated_id_means_the_node_that_a_skin_uses_though_none_is_a_joint() {
    let mut dae = Rig::arm().dae(Spelling::Matrices);
    let twin =
        node("bone1-id", r#"<matrix sid="transform">1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix>@"#);
    dae.scene = twin.edit("@", &dae.scene.edit(r#" type="JOINT""#, ""));
    Rig::arm().assert_played_by(&bake(dae.text()));
}

#[test]
fn xml_base_says_where_textures_are() {
    let folder = Folder::new();
    folder.write("art/paint/skin.png", PICTURE);
    let text = textured("skin.png").text().edit("<COLLADA ", r#"<COLLADA xml:base="art/" "#);
    let model = folder.write("model.dae", text.edit("<image ", r#"<image xml:base="paint/" "#));
    assert_eq!(diffuse_map(&try_bake(&Config::new(model)).unwrap()).1.as_deref(), Some(PICTURE));
}

#[test]
fn a_material_or_an_effect_in_another_file_is_grey() {
    for id in ["#paint", "#look"] {
        let text = painted(&shader("phong", "<diffuse><color>1 0 0 1</color></diffuse>")).text();
        let baked =
            bake_warned(text.edit(id, &format!("shared.dae{id}")), WarningKind::MissingMaterial);
        assert_eq!(with_material(&baked, |m| m.diffuse()), [0.8; 3]);
    }
}

#[test]
fn the_documents_of_an_archive_refer_to_one_another() {
    let archive = |parts: Dae| {
        // The first document has a `shape` of its own, which must not be taken for the other's.
        let scene = node(
            "stand",
            r#"<translate>0 0 5</translate><instance_node url="parts/props.dae#thing"/>"#,
        );
        let main = Dae { scene, ..Dae::mesh(&[[9.0; 3]; 3], "") }.text();
        let paints = textured("skin.png").text();
        zip(&[
            ("manifest.xml", b"<dae_root>main.dae</dae_root>"),
            ("main.dae", main.as_bytes()),
            (
                "parts/props.dae",
                parts.text().edit("\"#paint", "\"../looks/paints.dae#paint").as_bytes(),
            ),
            ("looks/paints.dae", paints.as_bytes()),
            ("looks/skin.png", PICTURE),
            ("a/skin.png", b"GIF89a"),
        ])
    };
    let parts = Dae { asset: r#"<unit meter="2"/>"#.to_owned(), ..painted("") };
    let baked = bake(archive(parts.clone()));
    assert_triangle(&baked, REST, |[x, y, _]| [2.0 * x, 2.0 * y, 5.0]);
    assert_eq!(diffuse_map(&baked).1.as_deref(), Some(PICTURE));

    let broken = Dae { geometries: parts.geometries.edit("<p>0", "<p>x"), ..parts };
    let error = convert(archive(broken.clone()), |config| config).unwrap_err();
    assert!(error.file().ends_with("parts/props.dae"), "{error}");
    assert_eq!(error.line(), broken.text().line_of("<p>x"));
}

#[test]
fn a_manifests_fragment_chooses_the_scene() {
    let second = format!(
        r#"<visual_scene id="encore">{}</visual_scene></library_visual_scenes>"#,
        node("star", INSTANCE)
    );
    let text = Dae::triangle("").text().edit("</library_visual_scenes>", &second);
    let baked = bake(zip(&[
        ("manifest.xml", b"<dae_root>a.dae#encore</dae_root>"),
        ("a.dae", text.as_bytes()),
    ]));
    assert_eq!(joint_names(&baked), ["star"]);
}
