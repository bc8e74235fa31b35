//! Image formats, the size cap and BC7.

use headerify::{Baked, Config};
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::json;
use skin_runtime::internal::Pixels;
use skin_runtime::material::MapKind;

use crate::support::*;

fn wearing(file: &[u8], options: impl FnOnce(Config) -> Config) -> Baked {
    let mut gltf = Gltf::triangle();
    let texture = gltf.texture("skin", file);
    gltf.paint(
        json!({ "pbrMetallicRoughness": { "baseColorTexture": texture }, "alphaMode": "MASK" }),
    );
    bake_with(gltf.glb(), options)
}

fn embedded(file: &[u8], options: impl FnOnce(Config) -> Config) -> Vec<u8> {
    diffuse_map(&wearing(file, options)).1.unwrap()
}

fn words(len: usize, values: &[(usize, u32)]) -> Vec<u8> {
    let mut words = vec![0_u32; len];
    values.iter().for_each(|&(at, value)| words[at] = value);
    bytemuck::cast_slice(&words).to_vec()
}

fn dds(size: u32, format: &[(usize, u32)], data: &[u8]) -> Vec<u8> {
    [
        &words(
            32,
            &[&[(0, 0x2053_4444), (1, 124), (3, size), (4, size), (19, 32)], format].concat(),
        ),
        data,
    ]
    .concat()
}

fn ktx2(size: u32, format: u32, supercompression: u32, data: &[u8]) -> Vec<u8> {
    let header = [
        (0, 0x5854_4bab),
        (1, 0xbb30_3220),
        (2, 0x0a1a_0a0d),
        (3, format),
        (5, size),
        (6, size),
        (11, supercompression),
        (20, 104),
    ];
    [&words(26, &header), data].concat()
}

#[test]
fn every_format_becomes_a_png_of_the_same_texels() {
    let image = RgbaImage::from_fn(4, 4, |x, y| {
        Rgba([x as u8 * 60, y as u8 * 60, 200, if x == y { 0 } else { 255 }])
    });
    let bgra: Vec<_> = image.pixels().flat_map(|&Rgba([r, g, b, a])| [b, g, r, a]).collect();
    let from_the_bottom = bgra.chunks(16).rev().flatten().copied();
    let mut files = [ImageFormat::WebP, ImageFormat::Bmp, ImageFormat::Tga, ImageFormat::Tiff]
        .map(|format| encoded(image.clone(), format))
        .to_vec();
    files.extend([
        [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 4, 0, 32, 8]
            .into_iter()
            .chain(from_the_bottom)
            .collect(),
        dds(
            4,
            &[(20, 0x41), (22, 32), (23, 0xff_0000), (24, 0xff00), (25, 0xff), (26, 0xff00_0000)],
            &bgra,
        ),
        ktx2(4, 43, 0, &image),
        ktx2(4, 50, 3, &miniz_oxide::deflate::compress_to_vec_zlib(&bgra, 6)),
    ]);
    for (index, file) in files.iter().enumerate() {
        let png = embedded(file, |config| config);
        assert!(png.starts_with(b"\x89PNG") && decoded(&png) == image, "file {index}");
    }
    let jpeg = encoded(image::DynamicImage::from(image).into_rgb8(), ImageFormat::Jpeg);
    assert_eq!(embedded(&jpeg, |config| config), jpeg);
}

#[test]
fn blocks_are_decoded_in_their_places() {
    // In BC1, each is one colour in 5, 6 and 5 bits.
    let blocks = [0xf800_u32, 0x07e0, 0x001f, 0xffff].map(|color| [color, 0]);
    let wanted = RgbaImage::from_fn(8, 8, |x, y| {
        Rgba(
            [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]]
                [(x / 4 + y / 4 * 2) as usize],
        )
    });
    let data = bytemuck::cast_slice(&blocks);
    for file in
        [dds(8, &[(20, 4), (21, u32::from_le_bytes(*b"DXT1"))], data), ktx2(8, 132, 0, data)]
    {
        assert!(decoded(&embedded(&file, |config| config)) == wanted);
    }
}

#[test]
fn a_cap_halves_a_texture_until_it_fits() {
    let file = encoded(RgbaImage::from_pixel(200, 40, Rgba([9, 99, 199, 255])), ImageFormat::Png);
    assert!(
        decoded(&embedded(&file, |config| config.max_texture_size(64)))
            == RgbaImage::from_pixel(50, 10, Rgba([9, 99, 199, 255]))
    );
    assert_eq!(embedded(&file, |config| config.max_texture_size(200)), file);
}

fn compressed(image: &RgbaImage) -> Vec<Pixels> {
    let baked =
        wearing(&encoded(image.clone(), ImageFormat::Png), |config| config.compress_textures(true));
    with_material(&baked, |material| {
        let blocks = material.diffuse_map().unwrap().bc7().unwrap();
        Pixels::of_blocks(blocks, |block, texels| bcdec_rs::bc7(block, texels, 16)).collect()
    })
}

#[test]
fn bc7_keeps_a_painted_map_within_45_decibels() {
    let image = decoded(include_bytes!("../../../samples/assets/hero.png"));
    let levels = compressed(&image);
    let errors = image
        .pixels()
        .zip(&levels[0].texels)
        .flat_map(|(a, b)| (0..3).map(|part| f64::from(a[part].abs_diff(b[part])).powi(2)));
    let decibels = 10.0
        * (255.0_f64.powi(2) * 3.0 * levels[0].texels.len() as f64 / errors.sum::<f64>()).log10();
    assert!(decibels >= 45.0 && levels.last().unwrap().size == [1, 1], "{decibels}");
}

#[test]
fn a_cut_out_covers_as_much_in_its_small_mipmaps() {
    let mut random = fastrand::Rng::with_seed(1);
    let levels = compressed(&RgbaImage::from_fn(254, 254, |_, _| {
        Rgba([40, 160, 40, if random.u8(..5) == 0 { 255 } else { 0 }])
    }));
    let cover = |level: &Pixels| {
        level.texels.iter().filter(|texel| texel[3] >= 128).count() as f32
            / level.texels.len() as f32
    };
    assert_eq!(levels[0].size, [256; 2]);
    levels[1..6].iter().for_each(|level| {
        assert!(
            (cover(level) - cover(&levels[0])).abs() < 0.05,
            "{:?}: {}",
            level.size,
            cover(level)
        )
    });
}

#[test]
fn a_glossiness_factor_multiplies_its_map() {
    let mut gltf = Gltf::triangle();
    let map = gltf.texture("gloss", &row_of(&[[9, 9, 9, 200]]));
    gltf.paint(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": { "glossinessFactor": 0.25, "specularGlossinessTexture": map } } }));
    with_material(&bake(gltf.glb()), |material| {
        let map = material.map(MapKind::Roughness).unwrap();
        assert!(map.is_inverted() && material.roughness() == 1.0);
        assert_eq!(decoded(map.texture().bytes().unwrap()).into_raw(), [9, 9, 9, 50]);
    });
}

#[test]
fn a_missing_map_leaves_nothing_aglow_or_of_metal() {
    let mut gltf = Gltf::triangle();
    let map = gltf.texture("gone", PICTURE);
    gltf.json["images"][0] = json!({ "uri": "gone.png" });
    gltf.paint(json!({ "pbrMetallicRoughness": { "metallicRoughnessTexture": map }, "emissiveTexture": map, "emissiveFactor": [1, 1, 1] }));
    with_material(&bake_warned(gltf.glb(), headerify::WarningKind::MissingTexture), |m| {
        assert_eq!((m.metallic(), m.emission()), (0.0, [0.0; 3]))
    });
}

#[test]
fn a_grey_dds_is_grey() {
    let png = embedded(&dds(2, &[(20, 0x2_0000), (22, 8), (23, 0xff)], &[90; 4]), |config| config);
    assert!(decoded(&png) == RgbaImage::from_pixel(2, 2, Rgba([90, 90, 90, 255])));
}

#[test]
fn an_image_past_the_limit_is_named_and_not_decoded() {
    let mut gltf = Gltf::triangle();
    let texture = gltf.texture("skin", &ktx2(20_000, 43, 0, &[]));
    gltf.paint(json!({ "pbrMetallicRoughness": { "baseColorTexture": texture } }));
    let error = convert(gltf.glb(), |config| config.deny_warnings(true)).unwrap_err();
    assert_says(&error, &["20000 by 20000", "limit"]);
}
