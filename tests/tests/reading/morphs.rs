//! Morph targets and their weights.

use glam::{DAffine3, DVec3};
use headerify::Config;

use crate::support::*;

const HOLDER: &str = r##"<instance_controller url="#morph"/>"##;

/// The triangle, which `raise` moves 2 along Z and `slide` moves 4 along X.
fn morphed(method: &str, [raise, slide]: [f64; 2]) -> Dae {
    let base = if method == "RELATIVE" { [[0.0; 3]; 3] } else { TRIANGLE };
    let mut dae = Dae::triangle("");
    dae.geometries += &geometry("raise", &base.map(|[x, y, z]| [x, y, z + 2.0]), "");
    dae.geometries += &geometry("slide", &base.map(|[x, y, z]| [x + 4.0, y, z]), "");
    let controllers = morph(method, &[("raise", raise), ("slide", slide)]);
    Dae { controllers, scene: node("face", HOLDER), ..dae }
}

#[test]
fn default_weights_shape_the_rest_pose() {
    for method in ["NORMALIZED", "RELATIVE"] {
        let baked = bake(morphed(method, [0.5, -0.25]).text());
        assert_shifted(&baked, REST, [-1.0, 0.0, 1.0]);
        baked.with_model(|model| {
            assert!(model.skeleton().morphs().map(|(_, name)| name).eq(["raise", "slide"]));
        });
    }
}

#[test]
fn one_weight_is_animated_and_the_other_keeps_its_default() {
    for target in ["morph-weights(1)", "morph-weights-array(1)"] {
        let animations = ramp("keys", target, &[(0.0, 0.0), (2.0, 1.5)]);
        let baked = bake(Dae { animations, ..morphed("NORMALIZED", [0.5, 0.0]) }.text());
        assert_shifted(&baked, at(1.0), [3.0, 0.0, 1.0]);
    }
}

#[test]
fn one_channel_animates_all_weights() {
    let keys = Channel::new("keys", "morph-weights", &[(0.0, [0.0, 1.0]), (1.0, [1.0, 0.0])]);
    let baked = bake(Dae { animations: keys.text(), ..morphed("RELATIVE", [0.0; 2]) }.text());
    assert_shifted(&baked, at(0.25), [3.0, 0.0, 0.5]);
}

#[test]
fn a_morph_comes_before_the_skin_whether_that_refers_to_it_or_not() {
    for base in ["morph", "shape"] {
        let mut dae = morphed("NORMALIZED", [0.0, 0.5]);
        let (bind_shape, joints) =
            (DAffine3::from_scale(DVec3::splat(2.0)), [("a", DAffine3::IDENTITY)]);
        dae.controllers += &skin(["skin", base], bind_shape, &joints, &vec![vec![(0, 1.0)]; 3]);
        dae.scene = dae.scene.edit("#morph", "#skin") + &joint("a", "<rotate>0 0 1 90</rotate>");
        assert_triangle(&bake(dae.text()), REST, |[x, y, z]| [-2.0 * y, 2.0 * (x + 2.0), z]);
    }
}

#[test]
fn deltas_are_in_the_output_space() {
    let asset = r#"<unit meter="0.5"/><up_axis>Z_UP</up_axis>"#.to_owned();
    let baked = bake(Dae { asset, ..morphed("NORMALIZED", [1.0, 0.0]) }.text());
    assert_triangle(&baked, REST, |[x, y, _]| [x / 2.0, 1.0, -y / 2.0]);
}

#[test]
fn normals_turn_with_the_shape() {
    let text =
        morphed("NORMALIZED", [1.0, 0.0]).text().edit(">1 0 2 3 0 2 1 3 2<", ">1 0 0 3 0 2 1 3 0<");
    assert_near(corners(&bake(text), REST)[0].normal, DVec3::new(-1.0, 0.0, 1.0).normalize());
}

#[test]
fn only_the_vertices_that_move_are_stored() {
    let strip: Vec<_> = (0..1000).map(|at| [f64::from(at / 2), f64::from(at % 2), 0.0]).collect();
    let plain = Dae::mesh(&strip, &faces("tristrips", &element("p", words(0..1000))));
    let mut dae = Dae { scene: node("face", HOLDER), ..plain.clone() };
    let mut target = strip;
    target[0][0] -= 1.0;
    dae.geometries += &geometry("tug", &target, "");
    dae.controllers = morph("NORMALIZED", &[("tug", 0.0); 10]);
    let size = |dae: Dae| bake(dae.text()).mesh_reports().next().unwrap().bytes;
    // Dense deltas would take 240,000 bytes.
    assert!(size(dae) - size(plain) < 5000);
}

#[test]
fn a_clip_file_drives_morphs_by_name() {
    let folder = Folder::new();
    let model = folder.write("model.dae", morphed("NORMALIZED", [0.0; 2]).text());
    let animations = ramp("keys", "morph-weights(0)", &[(0.0, 0.0), (1.0, 1.0)]);
    let talk = Dae { animations, ..morphed("NORMALIZED", [0.0; 2]) }.text();
    let talk = folder.write("talk.dae", talk.edit(">raise slide<", ">slide raise<"));
    let baked = try_bake(&Config::new(model).clips_from(talk).deny_warnings(true)).unwrap();
    assert_shifted(&baked, at(0.5), [2.0, 0.0, 0.0]);
}

#[test]
fn a_target_with_too_few_positions_is_refused() {
    let text = morphed("NORMALIZED", [0.0; 2]).text().edit(" 3 0 2 1 3 2<", "<");
    refused(text, &["`raise`", "has 1 position", "has 3"]);
}

#[test]
fn a_morph_may_have_a_morph_for_its_base() {
    // The outer morph blends from what the inner one gives to a triangle that is 8 higher.
    for (method, x) in [("NORMALIZED", 1.5), ("RELATIVE", 2.0)] {
        let mut dae = morphed("RELATIVE", [0.0, 0.5]);
        let base = if method == "RELATIVE" { [[0.0; 3]; 3] } else { TRIANGLE };
        dae.geometries += &geometry("lift", &base.map(|[x, y, z]| [x, y + 8.0, z]), "");
        let outer = morph(method, &[("lift", 0.25)])
            .edit("morph-", "outer-")
            .edit("id=\"morph", "id=\"outer");
        dae.controllers += &outer.edit("#shape", "#morph");
        dae.scene = dae.scene.edit("#morph", "#outer");
        let keys = [(0.0, 0.0), (1.0, 1.0)];
        dae.animations =
            ramp("a", "outer-weights(0)", &keys) + &ramp("b", "morph-weights(1)", &keys);
        let baked = bake(dae.text());
        assert_shifted(&baked, REST, [x, 2.0, 0.0]);
        assert_shifted(&baked, at(0.25), [x / 2.0, 2.0, 0.0]);
    }
}
