//! Lighting models and alpha modes.

use skin_render::{Frame, Look};
use skin_runtime::material::{AlphaMode, Channel, MapKind, Shading};
use skin_runtime::{Texture, v1, v2};

use crate::card::*;
use crate::support::*;

const GOLD: [f32; 3] = [0.9, 0.6, 0.2];
const AT_THE_CAMERA: [f32; 3] = [0.0, 0.0, 1.0];

fn channel<'a>(kind: MapKind, texture: &'a Texture<'a>, channel: Channel) -> v2::Map<'a> {
    v2::Map { channel, ..v2::Map::plain(kind, texture) }
}

/// Seen and lit head on, GGX reflects `reflectance / (4 roughness^4)`.
fn head_on(color: [f32; 3], metallic: f32, roughness: f32) -> [f32; 3] {
    color.map(|color| {
        let reflectance = 0.04 + (color - 0.04) * metallic;
        color * (1.0 - metallic) + reflectance / (4.0 * roughness.powi(4))
    })
}

#[test]
fn a_metal_tints_its_highlight_and_a_dielectric_does_not() {
    for (metallic, roughness) in [(1.0, 1.0), (1.0, 0.8), (0.0, 0.6), (0.5, 0.9)] {
        let material = v2::Material { base_color: GOLD, metallic, roughness, ..PLAIN };
        let picture = draw_card(material, lit_from(AT_THE_CAMERA, &[]));
        assert_shows(picture.at(0.0, 0.0), head_on(GOLD, metallic, roughness));
    }
}

#[test]
fn packed_and_separate_maps_give_the_same_metalness_and_roughness() {
    let files =
        [[0, 204, 255, 255], [255, 0, 0, 255], [0, 0, 0, 51]].map(|texel| stripes(&[texel], 2));
    let [packed, metal, gloss] = files.each_ref().map(|file| v1::texture("map.png", Some(file)));
    let as_gltf = [
        channel(MapKind::Metallic, &packed, Channel::Blue),
        channel(MapKind::Roughness, &packed, Channel::Green),
    ];
    let as_fbx = [
        channel(MapKind::Metallic, &metal, Channel::Red),
        v2::Map { inverted: true, ..channel(MapKind::Roughness, &gloss, Channel::Alpha) },
    ];
    for maps in [&as_gltf, &as_fbx] {
        let material = v2::Material { base_color: GOLD, metallic: 0.5, maps, ..PLAIN };
        let picture = draw_card(material, lit_from(AT_THE_CAMERA, &[]));
        assert_shows(picture.at(0.0, 0.0), head_on(GOLD, 0.5, 0.8));
    }
}

#[test]
fn occlusion_dims_ambient_light_by_its_strength_and_spares_direct_light() {
    let file = stripes(&[[51, 255, 255, 255]], 2);
    let texture = v1::texture("map.png", Some(&file));
    let maps = &[channel(MapKind::Occlusion, &texture, Channel::Red)];
    let material = v2::Material { base_color: GOLD, occlusion_strength: 0.5, maps, ..PLAIN };
    assert_shows(draw_card(material, stage(&[])).at(0.0, 0.0), GOLD.map(|part| part * 0.6));
    let lit = draw_card(material, lit_from(AT_THE_CAMERA, &[]));
    assert_shows(lit.at(0.0, 0.0), head_on(GOLD, 0.0, 1.0));
}

#[test]
fn the_normal_scale_multiplies_the_lean() {
    // The normal (2, 3, 6) / 7.
    let file = stripes(&[[164, 182, 237, 255]], 2);
    let texture = v1::texture("map.png", Some(&file));
    let maps = &[v2::Map::plain(MapKind::Normal, &texture)];
    let material = v2::Material { shading: Shading::Phong, normal_scale: 2.0, maps, ..PLAIN };
    let picture = draw_card(material, lit_from([0.0, 1.0, 0.0], &[]));
    assert_shows(picture.at(0.0, 0.0), [6.0 / 88.0_f32.sqrt(); 3]);
}

#[test]
fn an_unlit_material_shows_its_base_colour_under_any_light_and_does_not_glow() {
    let material = v2::Material { shading: Shading::Unlit, base_color: GOLD, ..PLAIN };
    for frame in [lit_from([0.0, 0.0, -1.0], &[]), stage(&[Look::Glow, Look::Toon])] {
        assert_shows(draw_card(material, frame).at(0.3, 0.3), GOLD);
    }
}

fn before_blue<'a>() -> Frame<'a> {
    let mut frame = stage(&[]);
    frame.backdrop = [[0.0, 0.0, 1.0]; 2];
    frame
}

/// Each quarter of a red card covers this much of a blue backdrop.
#[track_caller]
fn assert_covers(material: v2::Material<'_, '_>, cover: [f32; 4]) {
    let picture =
        draw_card(v2::Material { base_color: [1.0, 0.0, 0.0], ..material }, before_blue());
    for (x, cover) in QUARTERS.into_iter().zip(cover) {
        assert_shows(picture.at(x, 0.0), [cover, 0.0, 1.0 - cover]);
    }
}

#[test]
fn alpha_is_ignored_cut_off_or_blended_as_the_mode_says() {
    let file = stripes(&[0, 102, 204, 255].map(|alpha| [255, 255, 255, alpha]), 8);
    let texture = v1::texture("map.png", Some(&file));
    let card = v2::Material { maps: &[v2::Map::plain(MapKind::Diffuse, &texture)], ..PLAIN };
    let with = |mode, opacity, alpha_cutoff| v2::Material {
        alpha_mode: Some(mode),
        opacity,
        alpha_cutoff,
        ..card
    };
    assert_covers(with(AlphaMode::Opaque, 0.5, 0.5), [1.0; 4]);
    assert_covers(with(AlphaMode::Mask, 1.0, 0.5), [0.0, 0.0, 1.0, 1.0]);
    assert_covers(with(AlphaMode::Mask, 0.5, 0.1), [0.0, 1.0, 1.0, 1.0]);
    assert_covers(with(AlphaMode::Mask, 0.5, 0.45), [0.0, 0.0, 0.0, 1.0]);
    assert_covers(with(AlphaMode::Blend, 1.0, 0.5), [0.0, 0.4, 0.8, 1.0]);
    assert_covers(with(AlphaMode::Blend, 0.5, 0.5), [0.0, 0.2, 0.4, 0.5]);
    assert_covers(card, [0.0, 0.4, 0.8, 1.0]);
}

#[test]
fn an_opacity_map_replaces_the_diffuse_maps_alpha_and_may_be_inverted() {
    let files = [
        stripes(&[[255, 255, 255, 128]], 2),
        stripes(&[0, 102, 204, 255].map(|red| [red, 0, 0, 255]), 8),
    ];
    let [diffuse, opacity] = files.each_ref().map(|file| v1::texture("map.png", Some(file)));
    for (inverted, cover) in [(false, [0.0, 0.4, 0.8, 1.0]), (true, [1.0, 0.6, 0.2, 0.0])] {
        let maps = &[
            v2::Map::plain(MapKind::Diffuse, &diffuse),
            v2::Map { inverted, ..channel(MapKind::Opacity, &opacity, Channel::Red) },
        ];
        assert_covers(v2::Material { maps, ..PLAIN }, cover);
    }
}

#[test]
fn only_a_double_sided_material_shows_from_behind() {
    for (double_sided, light) in [(false, 0.0), (true, 1.0)] {
        let mut frame = stage(&[]);
        frame.camera.eye[2] *= -1.0;
        assert_shows(
            draw_card(v2::Material { double_sided, ..PLAIN }, frame).at(0.0, 0.0),
            [light; 3],
        );
    }
}
