//! Materials and their images.

use std::path::Path;

use bevy::image::{
    CompressedImageFormatSupport, CompressedImageFormats, ImageAddressMode, ImageSampler,
};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use skin_bevy::prelude::*;
use skin_runtime::Model;

use crate::flag::Flag;
use crate::headless::{client, run_until};

/// The app, and the material of the model's first part.
fn first_material(model: &Model<'static>) -> (App, StandardMaterial) {
    first_material_in(client(), model)
}

fn first_material_in(mut app: App, model: &Model<'static>) -> (App, StandardMaterial) {
    let character = app.world_mut().spawn(Character::new(model)).id();
    run_until(&mut app, |world| world.resource::<CompiledModels>().is_ready(model));
    let world = app.world();
    let part = world.get::<Children>(character).unwrap()[0];
    let handle = world.get::<MeshMaterial3d<StandardMaterial>>(part).unwrap();
    let material = world.resource::<Assets<StandardMaterial>>().get(handle).unwrap().clone();
    (app, material)
}

fn image<'a>(app: &'a App, handle: &Option<Handle<Image>>) -> &'a Image {
    app.world().resource::<Assets<Image>>().get(handle.as_ref().unwrap()).unwrap()
}

fn save_pixel(folder: &Path, name: &str, pixel: [u8; 4]) {
    image::RgbaImage::from_pixel(1, 1, image::Rgba(pixel)).save(folder.join(name)).unwrap();
}

#[test]
fn a_materials_values_and_sampler_reach_bevy() {
    let model = headerify::Config::new("../tests/fixtures/materials.gltf").bake().unwrap().leak();
    let (app, brass) = first_material(&model);
    assert_eq!(brass.base_color, Color::linear_rgba(0.5, 0.25, 0.125, 0.75));
    assert_eq!((brass.metallic, brass.perceptual_roughness), (0.875, 0.375));
    assert_eq!((brass.alpha_mode, brass.cull_mode), (AlphaMode::Mask(0.25), None));
    let colors = image(&app, &brass.base_color_texture);
    assert!(colors.texture_descriptor.format.is_srgb());
    let ImageSampler::Descriptor(sampler) = &colors.sampler else { panic!("it has no sampler") };
    assert_eq!(sampler.address_mode_u, ImageAddressMode::MirrorRepeat);
    assert_eq!(sampler.address_mode_v, ImageAddressMode::ClampToEdge);
}

#[test]
fn factors_that_bevy_lacks_go_into_the_images() {
    let folder = tempfile::tempdir().unwrap();
    save_pixel(folder.path(), "a.png", [55, 10, 20, 255]);
    save_pixel(folder.path(), "b.png", [255, 0, 200, 255]);
    let material = r#"{"occlusionTexture": {"index": 0, "strength": 0.5}, "normalTexture": {"index": 1, "scale": 0.5},
        "pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}}}"#;
    let model = Flag { material, ..Flag::PLAIN }.bake_in(folder.path());
    let (app, found) = first_material(&model);
    let pixel = |handle| &image(&app, handle).data.as_ref().unwrap()[..3];
    // Halfway from 55 to 255, and halfway from 255 and 0 to the middle.
    assert_eq!(pixel(&found.occlusion_texture)[0], 155);
    assert_eq!(pixel(&found.normal_map_texture), [191, 64, 200]);
    assert_eq!(pixel(&found.metallic_roughness_texture)[1..], [10, 20]);
    assert!(!image(&app, &found.normal_map_texture).texture_descriptor.format.is_srgb());
}

#[test]
fn a_lost_map_makes_nothing_glow_or_turn_metal() {
    let folder = tempfile::tempdir().unwrap();
    let material = r#"{"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0},
        "pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 1}}}"#;
    let model = Flag { material, ..Flag::PLAIN }.bake_in(folder.path());
    let (_, found) = first_material(&model);
    assert_eq!((found.emissive, found.metallic), (LinearRgba::BLACK, 0.0));
}

#[test]
fn a_texture_gets_mipmaps_and_a_visor_is_clear() {
    let folder = tempfile::tempdir().unwrap();
    image::RgbaImage::from_fn(4, 4, |x, _| image::Rgba([255 * (x % 2) as u8, 0, 0, 255]))
        .save(folder.path().join("a.png"))
        .unwrap();
    let material = r#"{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
        "extensions": {"KHR_materials_transmission": {"transmissionFactor": 0.9}}}"#;
    let (app, found) = first_material(&Flag { material, ..Flag::PLAIN }.bake_in(folder.path()));
    let colors = image(&app, &found.base_color_texture);
    // Half of the light is 188 in sRGB.
    assert_eq!(
        (colors.texture_descriptor.mip_level_count, &colors.data.as_ref().unwrap()[4 * 20..]),
        (3, &[188, 0, 0, 255][..])
    );
    assert_eq!(found.specular_transmission, 0.9);
}

#[test]
fn bc7_stays_compressed_where_the_device_takes_it_and_is_decoded_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    image::RgbImage::from_pixel(64, 64, image::Rgb([200, 100, 50]))
        .save(folder.path().join("a.png"))
        .unwrap();
    let material = r#"{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}"#;
    Flag { material, ..Flag::PLAIN }.write(folder.path());
    let model = headerify::Config::new(folder.path().join("flag.gltf"))
        .compress_textures(true)
        .bake()
        .unwrap()
        .leak();

    let (app, found) = first_material(&model);
    let decoded = image(&app, &found.base_color_texture);
    assert_eq!(
        (decoded.texture_descriptor.format, decoded.texture_descriptor.mip_level_count),
        (TextureFormat::Rgba8UnormSrgb, 7)
    );
    assert!(
        decoded
            .data
            .as_ref()
            .unwrap()
            .iter()
            .zip([200, 100, 50, 255])
            .all(|(found, wanted)| found.abs_diff(wanted) <= 2)
    );

    let mut app = client();
    app.insert_resource(CompressedImageFormatSupport(CompressedImageFormats::BC));
    app.world_mut().insert_resource(CompiledModels::default());
    let (app, found) = first_material_in(app, &model);
    let kept = image(&app, &found.base_color_texture);
    // The last three levels take a block each.
    assert_eq!(
        (kept.texture_descriptor.format, kept.data.as_ref().unwrap().len()),
        (TextureFormat::Bc7RgbaUnormSrgb, (256 + 64 + 16 + 4 + 3) * 16)
    );
}
