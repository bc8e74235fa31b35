//! What the runtime tells from an image's header, and from a format 1 material.

use image::{GrayAlphaImage, ImageFormat as Encoder, RgbImage, RgbaImage};
use skin_runtime::material::{AlphaMode, Filter, ImageFormat, Map, MapKind, Shading, Wrap};
use skin_runtime::v1;

use crate::support::encoded;

const OLD: v1::Material<'static> = v1::Material {
    name: "old",
    ambient: [0.0; 3],
    diffuse: [0.2, 0.4, 0.6],
    specular: [0.5; 3],
    emission: [0.0; 3],
    shininess: 30.0,
    opacity: 1.0,
    double_sided: false,
    diffuse_map: None,
    specular_map: None,
    emission_map: None,
    normal_map: None,
};

/// An RGB PNG with a chunk that makes black transparent. Nothing here checks its CRC.
fn colour_keyed() -> Vec<u8> {
    let mut file = encoded(RgbImage::new(2, 2), Encoder::Png);
    file.splice(33..33, *b"\0\0\0\x06tRNS\0\0\0\0\0\0CRC!");
    file
}

#[test]
fn the_format_and_the_alpha_channel_are_told_from_the_bytes_even_if_they_are_cut_short() {
    let (rgb, rgba) = (|| RgbImage::new(2, 2), || RgbaImage::new(2, 2));
    let files = [
        (encoded(rgb(), Encoder::Png), ImageFormat::Png, false),
        (encoded(rgba(), Encoder::Png), ImageFormat::Png, true),
        (encoded(GrayAlphaImage::new(2, 2), Encoder::Png), ImageFormat::Png, true),
        (colour_keyed(), ImageFormat::Png, true),
        (encoded(rgb(), Encoder::Jpeg), ImageFormat::Jpeg, false),
        (encoded(rgb(), Encoder::Tga), ImageFormat::Tga, false),
        (encoded(rgba(), Encoder::Tga), ImageFormat::Tga, true),
        (b"\xabKTX 20\xbb\r\n\x1a\n".to_vec(), ImageFormat::Ktx2, false),
    ];
    for (file, format, has_alpha) in files {
        let texture = v1::texture("misnamed.bmp", Some(&file));
        assert_eq!((texture.format(), texture.has_alpha()), (Some(format), has_alpha));
        for len in 0..file.len() {
            let cut = v1::texture("cut", Some(&file[..len]));
            assert!(cut.format().is_none_or(|found| found == format));
            assert!(has_alpha || !cut.has_alpha());
        }
    }
    assert_eq!(v1::texture("text.png", Some(b"no picture, only some words")).format(), None);
    assert_eq!(v1::texture("missing.png", None).format(), None);
}

#[test]
fn a_format_1_material_is_a_dielectric_with_a_highlight_of_the_same_width() {
    // 2 / (30 + 2) is a half to the fourth.
    const BUILT: skin_runtime::Material<'static> = OLD.build();
    assert_eq!(
        (BUILT.shading(), BUILT.base_color(), BUILT.metallic()),
        (Shading::Phong, OLD.diffuse, 0.0)
    );
    assert!((BUILT.roughness() - 0.5).abs() < 1e-6);
    assert_eq!(v1::Material { specular: [0.0; 3], ..OLD }.build().roughness(), 1.0);
    for shininess in [-5.0, 0.0, 1e30, f32::INFINITY, f32::NAN] {
        assert!((0.0..=1.0).contains(&v1::Material { shininess, ..OLD }.build().roughness()));
    }
}

#[test]
fn a_format_1_material_infers_its_alpha_mode_and_repeats_its_maps() {
    let files = [encoded(RgbImage::new(2, 2), Encoder::Png), colour_keyed()];
    let [solid, holed] = files.each_ref().map(|file| v1::texture("skin.png", Some(file)));
    let with = |map, opacity| v1::Material { diffuse_map: Some(map), opacity, ..OLD }.build();
    assert_eq!(with(&solid, 1.0).alpha_mode(), AlphaMode::Opaque);
    assert_eq!(with(&holed, 1.0).alpha_mode(), AlphaMode::Mask);
    assert_eq!(with(&solid, 0.5).alpha_mode(), AlphaMode::Blend);
    assert!(!with(&solid, 1.0).states_alpha_mode());

    let maps: Vec<_> = with(&solid, 1.0).maps().collect();
    let [map] = maps[..] else { panic!("{maps:?}") };
    assert_eq!(
        (map.kind(), map.uv_set(), map.uv_transform()),
        (MapKind::Diffuse, 0, Map::IDENTITY)
    );
    assert_eq!((map.wrap(), map.mipmap_filter()), ([Wrap::Repeat; 2], Some(Filter::Linear)));
}
