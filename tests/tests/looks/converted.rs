//! What the converter decides, as it is drawn.

use headerify::Config;
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};
use skin_render::{Character, Frame};
use skin_runtime::Pose;

use crate::support::*;

/// Draws a square that fills the stage with each material, the later ones in front. They may use a texture.
fn draw_cards(materials: &[Value], options: fn(Config) -> Config, frame: Frame) -> Picture {
    let folder = tempfile::tempdir().unwrap();
    let corners =
        [[-1.0_f32, -1.0, 0.0, 0.0, 1.0], [3.0, -1.0, 0.0, 2.0, 1.0], [-1.0, 3.0, 0.0, 0.0, -1.0]];
    let halves =
        RgbImage::from_fn(64, 64, |x, _| Rgb(if x < 32 { [255, 0, 0] } else { [0, 0, 255] }));
    let each = |entry: fn(usize) -> Value| (0..materials.len()).map(entry).collect::<Value>();
    let gltf = json!({
        "asset": { "version": "2.0" },
        "nodes": each(|at| json!({ "mesh": at, "translation": [0, 0, at as f32 * 0.01] })),
        "meshes": each(|at| json!({ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": at }] })),
        "materials": materials, "textures": [{ "source": 0 }], "images": [{ "uri": "halves.png" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 3, "type": "VEC2" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 60, "byteStride": 20 }], "buffers": [{ "uri": "card.bin" }],
    });
    let files = [
        ("card.gltf", gltf.to_string().into()),
        ("card.bin", bytemuck::cast_slice(&corners).to_vec()),
        ("halves.png", encoded(halves, ImageFormat::Png)),
    ];
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let model = options(Config::new(folder.path().join("card.gltf"))).bake().unwrap().leak();
    let (character, pose) = (Character::new(&GPU, model.meshes()), Pose::new(model.skeleton()));
    let mut frame = frame;
    frame.character(&character, &pose, HERE);
    draw(&frame)
}

fn halves() -> Value {
    json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } }, "extensions": { "KHR_materials_unlit": {} } })
}

#[test]
fn bc7_shows_as_its_image_does() {
    let picture = draw_cards(&[halves()], |config| config.compress_textures(true), stage(&[]));
    assert_shows(picture.at(-0.5, 0.0), [1.0, 0.0, 0.0]);
    assert_shows(picture.at(0.5, 0.0), [0.0, 0.0, 1.0]);
}

#[test]
fn a_visor_with_transmission_is_clear() {
    let visor = json!({ "pbrMetallicRoughness": { "metallicFactor": 0 }, "extensions": { "KHR_materials_transmission": { "transmissionFactor": 1 } } });
    let picture = draw_cards(&[halves(), visor], |config| config, lit_from([0.0, 0.0, -1.0], &[]));
    assert_shows(picture.at(-0.5, 0.0), [0.93, 0.0, 0.0]);
}

#[test]
fn a_toon_surface_has_its_shade_colour_out_of_the_light() {
    let toon = json!({ "pbrMetallicRoughness": { "baseColorFactor": [1, 0.5, 0, 1] }, "extensions": { "VRMC_materials_mtoon": { "shadeColorFactor": [0, 0, 0.5] } } });
    for (towards, color) in
        [([1.0, 0.0, 0.3], [1.0, 0.5, 0.0]), ([1.0, 0.0, -0.3], [0.0, 0.0, 0.5])]
    {
        assert_shows(
            draw_cards(std::slice::from_ref(&toon), |config| config, lit_from(towards, &[]))
                .at(0.0, 0.0),
            color,
        );
    }
}
