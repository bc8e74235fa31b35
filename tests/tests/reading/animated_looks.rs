//! Visibility, material values and a game's own curves, from glTF, Collada and the manifest.

use headerify::{Baked, Config};
use serde_json::json;
use skin_runtime::material::{AlphaMode, MapKind};
use skin_runtime::{Mask, Material, Pose};

use crate::support::*;

/// Whether each mesh shows at a time in the first clip.
pub fn shown(baked: &Baked, time: f32) -> Vec<bool> {
    baked.with_model(|model| {
        let mut pose = Pose::new(model.skeleton());
        pose.sample(model.clips()[0], time);
        model.meshes().iter().map(|mesh| pose.shows(mesh)).collect()
    })
}

/// Lends the first material, as the first clip has it at a time.
pub fn material_at<R>(baked: &Baked, time: f32, look: impl FnOnce(&Material) -> R) -> R {
    baked.with_model(|model| {
        let mut pose = Pose::new(model.skeleton());
        pose.sample(model.clips()[0], time);
        look(&pose.material(model.meshes()[0].submeshes()[0].material()))
    })
}

/// A game's curve at a time in the first clip.
pub fn curve_at(baked: &Baked, name: &str, time: f32) -> f32 {
    baked.with_model(|model| {
        let mut pose = Pose::new(model.skeleton());
        pose.sample(model.clips()[0], time);
        pose.curve(model.skeleton().curve(name).unwrap())
    })
}

#[track_caller]
pub fn assert_close<const N: usize>(got: [f32; N], wanted: [f32; N]) {
    assert!(
        got.iter().zip(wanted).all(|(got, wanted)| (got - wanted).abs() < 4e-3),
        "{got:?} is not {wanted:?}"
    );
}

fn point<const N: usize>(
    gltf: &mut Gltf,
    pointer: &str,
    interpolation: &str,
    times: &[f64],
    values: &[[f64; N]],
) {
    gltf.animate((0, ""), interpolation, times, values);
    let channels = gltf.json["animations"][0]["channels"].as_array_mut().unwrap();
    channels.last_mut().unwrap()["target"] = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
}

/// `thing` shows until 0.4 s, and `other`, which is hidden at rest, from then on.
fn taking_turns() -> Gltf {
    let mut gltf = Gltf::triangle();
    gltf.push("nodes", json!({ "name": "other", "mesh": 0 }));
    gltf.push(
        "nodes",
        json!({ "children": [1], "extensions": { "KHR_node_visibility": { "visible": false } } }),
    );
    for (node, keys) in [(0, [[1.0], [0.0], [0.0]]), (2, [[0.0], [1.0], [1.0]])] {
        point(
            &mut gltf,
            &format!("/nodes/{node}/extensions/KHR_node_visibility/visible"),
            "STEP",
            &[0.0, 0.4, 1.0],
            &keys,
        );
    }
    gltf
}

#[test]
fn visibility_steps_and_reaches_the_meshes_below_its_node() {
    let baked = bake(taking_turns().glb());
    assert_eq!(
        [0.0, 0.399, 0.401, 1.0].map(|time| shown(&baked, time)),
        [[true, false], [true, false], [false, true], [false, true]]
    );
    assert!(baked.with_model(|model| !model.clips()[0].is_looping()));
}

#[test]
fn visibility_changes_once_in_a_fade_and_leaves_no_gap() {
    bake(taking_turns().glb()).with_model(|model| {
        let mut pose = Pose::new(model.skeleton());
        let mut states: Vec<_> = (0..=200_u8)
            .map(|step| {
                pose.sample(model.clips()[0], 0.1);
                pose.layer(model.clips()[0], 0.9, &Mask::ALL, f32::from(step) / 200.0);
                [0, 1].map(|mesh| pose.shows(model.meshes()[mesh]))
            })
            .collect();
        states.dedup();
        states.retain(|state| *state != [true; 2]);
        assert_eq!(states, [[true, false], [false, true]]);
    });
}

#[test]
fn gltf_colours_emission_opacity_and_scrolling_play() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("TEXCOORD_0", &[[0.0; 2]; 3]);
    let texture = gltf.texture("picture", PICTURE);
    gltf.paint(json!({
        "alphaMode": "BLEND",
        "pbrMetallicRoughness": { "baseColorTexture": texture },
        "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 4 } },
    }));
    let mut ramp = |path: &str, [from, to]: [&[f64]; 2]| {
        let (pointer, times) = (format!("/materials/0/{path}"), [0.0, 2.0]);
        match from.len() {
            2 => {
                point::<2>(&mut gltf, &pointer, "LINEAR", &times, [from, to].concat().as_chunks().0)
            }
            3 => {
                point::<3>(&mut gltf, &pointer, "LINEAR", &times, [from, to].concat().as_chunks().0)
            }
            _ => {
                point::<4>(&mut gltf, &pointer, "LINEAR", &times, [from, to].concat().as_chunks().0)
            }
        }
    };
    ramp("pbrMetallicRoughness/baseColorFactor", [&[1.0; 4], &[0.0, 1.0, 0.6, 0.2]]);
    ramp("emissiveFactor", [&[0.0; 3], &[1.0, 0.0, 0.5]]);
    ramp(
        "pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset",
        [&[0.0; 2], &[4.0, -1.0]],
    );
    material_at(&bake(gltf.glb()), 0.5, |material| {
        assert_close(material.base_color(), [0.75, 1.0, 0.9]);
        assert_close([material.opacity()], [0.8]);
        assert_close(material.emission(), [1.0, 0.0, 0.5]);
        assert_close(material.map(MapKind::Diffuse).unwrap().transform_uv([0.5, 0.5]), [1.5, 0.25]);
    });
}

#[test]
fn collada_visibility_colour_and_transparency_play() {
    let slots = r#"<diffuse><color sid="diffuse">1 1 1 1</color></diffuse><transparent opaque="A_ONE"><color>0 0 0 1</color></transparent>
        <transparency><float sid="alpha">1</float></transparency>"#;
    let mut dae = painted(&shader("lambert", slots));
    let flag =
        element("extra", element("technique", r#"<visibility sid="visibility">1</visibility>"#));
    dae.scene = dae.scene.edit("</node>", &format!("{flag}</node>"));
    let effect = dae.effects.split('"').nth(1).unwrap();
    dae.animations =
        Channel::new("hide", "thing/visibility", &[(0.0, [1.0]), (1.5, [0.0]), (2.0, [0.0])])
            .interpolated(&["STEP"; 3])
            .text()
            + &ramp("redden", &format!("{effect}/diffuse.G"), &[(0.0, 1.0), (2.0, 0.0)])
            + &ramp("fade", &format!("{effect}/alpha"), &[(0.0, 1.0), (2.0, 0.2)]);
    let baked = bake(dae.text());
    assert_eq!([1.49, 1.51].map(|time| shown(&baked, time)), [[true], [false]]);
    material_at(&baked, 0.5, |material| {
        assert_close(material.diffuse(), [1.0, 0.75, 1.0]);
        assert_close([material.opacity()], [0.8]);
        assert_eq!(material.alpha_mode(), AlphaMode::Blend);
    });
}

#[test]
fn a_manifests_curves_play_fade_and_get_constants() {
    let folder = Folder::new();
    folder.write("model.dae", Rig::arm().text());
    let manifest = "model = 'model.dae'\n[clips.model]\ncurves = { grip = [[0.5, 0], [1.5, 1]], noise = 30 }\n[clips.plain]\nsource = 'model'";
    let baked = try_bake(&Config::new(folder.write("model.toml", manifest))).unwrap();
    assert_close([0.0, 0.75, 2.0].map(|time| curve_at(&baked, "grip", time)), [0.0, 0.25, 1.0]);
    assert!(baked.to_source().contains("pub const GRIP: ::skin_runtime::Curve"));
    baked.with_model(|model| {
        let (skeleton, mut pose) = (model.skeleton(), Pose::new(model.skeleton()));
        let arm = Mask::subtree(skeleton.joints().nth(1).unwrap());
        let noise = [Mask::ALL, arm].map(|mask| {
            pose.sample(model.clip("model").unwrap(), 1.0);
            pose.layer(model.clip("plain").unwrap(), 1.0, &mask, 0.25);
            pose.curve(skeleton.curve("noise").unwrap())
        });
        assert_close(noise, [22.5, 30.0]);
    });
}

#[test]
fn keys_that_change_nothing_cost_nothing() {
    let plain = bake(Rig::arm().gltf().glb());
    let mut gltf = Rig::arm().gltf();
    point(
        &mut gltf,
        "/nodes/0/extensions/KHR_node_visibility/visible",
        "STEP",
        &[0.0, 2.0],
        &[[1.0]; 2],
    );
    assert!(bake(gltf.glb()).as_bytes() == plain.as_bytes());
}
