//! A square that wears any material.

use image::{ImageFormat, Rgba, RgbaImage};
use skin_render::{Character, Frame};
use skin_runtime::material::Shading;
use skin_runtime::{Indices, v1, v2};

use crate::support::*;

/// White, rough, opaque, and without maps.
pub const PLAIN: v2::Material<'static, 'static> = v2::Material {
    name: "card",
    shading: Shading::MetallicRoughness,
    ambient: [0.0; 3],
    diffuse: WHITE,
    specular: [0.0; 3],
    shininess: 1.0,
    base_color: WHITE,
    metallic: 0.0,
    roughness: 1.0,
    emission: [0.0; 3],
    normal_scale: 1.0,
    occlusion_strength: 1.0,
    opacity: 1.0,
    alpha_mode: None,
    alpha_cutoff: 0.5,
    double_sided: false,
    maps: &[],
};

/// The middles of the card's four quarters, along X.
pub const QUARTERS: [f32; 4] = [-0.75, -0.25, 0.25, 0.75];

/// A PNG file of upright stripes in these colours, each `width` texels wide.
pub fn stripes(colours: &[[u8; 4]], width: u32) -> Vec<u8> {
    let pixel = |x: u32, _| Rgba(colours[(x / width) as usize]);
    encoded(RgbaImage::from_fn(colours.len() as u32 * width, 1, pixel), ImageFormat::Png)
}

/// Draws a square that fills the stage, and gives the renderer's warnings too. Its first UVs span
/// it once, and its second ones do too, but from right to left.
pub fn draw_card_and_warn(material: v2::Material<'_, '_>, frame: Frame) -> (Picture, Vec<String>) {
    let uvs = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
    let vertices = uvs.map(|[u, v]| {
        let position = [u * 2.0 - 1.0, 1.0 - v * 2.0, 0.0];
        v1::vertex(position, [0.0, 0.0, 1.0], [u, v], [0; 4], [1.0, 0.0, 0.0, 0.0])
    });
    let (material, second_uvs) = (material.build(), uvs.map(|[u, v]| [1.0 - u, v]));
    let submeshes = [v1::submesh(0, 6, &material)];
    let mesh = v1::Mesh {
        name: "card",
        bone_count: hero::SKELETON.bone_count() as u32,
        morph_count: 0,
        vertices: v1::flatten(&vertices),
        indices: Indices::U16(&[0, 1, 2, 0, 2, 3]),
        submeshes: &submeshes,
        extra_influences: &[],
        colors: &[],
        second_uvs: v1::flatten(&second_uvs),
        tangents: &[],
        morph_starts: &[],
        morph_deltas: &[],
    };
    let (character, pose) = (Character::new(&GPU, &[&mesh.build()]), hero::rest_pose());
    let mut frame = frame;
    frame.character(&character, &pose, HERE);
    (draw(&frame), character.warnings().iter().map(ToString::to_string).collect())
}

#[track_caller]
pub fn draw_card(material: v2::Material<'_, '_>, frame: Frame) -> Picture {
    let (picture, warnings) = draw_card_and_warn(material, frame);
    assert_eq!(warnings, [""; 0]);
    picture
}
