//! A material as Bevy's `StandardMaterial`.

use bevy::math::Affine2;
use bevy::mesh::UvChannel;
use bevy::prelude::*;
use bevy::render::render_resource::Face;
use skin_runtime::material::{self, Map, MapKind, Material, Shading};

use super::images::{Feed, Images, Recipe};
use super::store::Store;

pub fn standard_material<'a>(
    source: &Material<'a>,
    images: &mut Images<'a>,
    store: &mut impl Store,
) -> StandardMaterial {
    let mut image = |recipe: Option<Recipe<'a>>| images.get(recipe?, store);
    let base_color_texture = image(base_color(source));
    let emissive_texture = image(source.map(MapKind::Emission).map(Recipe::whole));
    let metallic_roughness_texture = image(metallic_roughness(source));
    let normal_map_texture = image(normals(source));
    let occlusion_texture = image(occlusion(source));

    // A factor of 1 often stands only for its map, and would make the surface glow or turn metal.
    let unless_lost = |kind, texture: &Option<_>| match (source.map(kind), texture) {
        (Some(_), None) => 0.0,
        _ => 1.0,
    };
    let emission =
        Vec3::from(source.emission()) * unless_lost(MapKind::Emission, &emissive_texture);
    let metallic = source.metallic() * unless_lost(MapKind::Metallic, &metallic_roughness_texture);

    let uv_set = |kinds: &[MapKind]| match kinds.iter().find_map(|&kind| source.map(kind)) {
        Some(map) if map.uv_set() == 1 => UvChannel::Uv1,
        _ => UvChannel::Uv0,
    };
    let [red, green, blue] = source.base_color();
    StandardMaterial {
        base_color: Color::linear_rgba(red, green, blue, source.opacity()),
        base_color_channel: uv_set(&[MapKind::Diffuse, MapKind::Opacity]),
        base_color_texture,
        emissive: LinearRgba::rgb(emission.x, emission.y, emission.z),
        emissive_channel: uv_set(&[MapKind::Emission]),
        emissive_texture,
        perceptual_roughness: source.roughness(),
        metallic,
        metallic_roughness_channel: uv_set(&[MapKind::Roughness, MapKind::Metallic]),
        metallic_roughness_texture,
        normal_map_channel: uv_set(&[MapKind::Normal]),
        normal_map_texture,
        occlusion_channel: uv_set(&[MapKind::Occlusion]),
        occlusion_texture,
        double_sided: source.double_sided(),
        cull_mode: (!source.double_sided()).then_some(Face::Back),
        unlit: source.shading() == Shading::Unlit,
        alpha_mode: match source.alpha_mode() {
            material::AlphaMode::Mask => AlphaMode::Mask(source.alpha_cutoff()),
            material::AlphaMode::Blend => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        // Bevy has one transform for all of a material's maps.
        uv_transform: source.maps().next().map(uv_transform).unwrap_or_default(),
        ..default()
    }
}

fn uv_transform(map: Map) -> Affine2 {
    let [u, v] = map.uv_transform();
    Affine2::from_cols_array(&[u[0], v[0], u[1], v[1], u[2], v[2]])
}

/// Bevy has no opacity map, and takes the base colour's alpha.
fn base_color<'a>(source: &Material<'a>) -> Option<Recipe<'a>> {
    let (diffuse, opacity) = (source.map(MapKind::Diffuse), source.map(MapKind::Opacity));
    let mut feeds = diffuse.map_or([None; 4], |map| Recipe::whole(map).feeds);
    feeds[3] = opacity.map(Feed::number).or(feeds[3]);
    Some(Recipe {
        feeds,
        is_srgb: true,
        alpha_may_be_unused: opacity.is_none() && !source.states_alpha_mode(),
        ..Recipe::whole(diffuse.or(opacity)?)
    })
}

/// Bevy reads the roughness from green, and the metalness from blue.
fn metallic_roughness<'a>(source: &Material<'a>) -> Option<Recipe<'a>> {
    let (roughness, metallic) = (source.map(MapKind::Roughness), source.map(MapKind::Metallic));
    let mut recipe = Recipe::whole(roughness.or(metallic)?);
    recipe.feeds[1] = roughness.map(Feed::number);
    recipe.feeds[2] = metallic.map(Feed::number);
    Some(recipe)
}

/// Bevy has no factor for this map or the next, so the factor goes into the image.
fn normals<'a>(source: &Material<'a>) -> Option<Recipe<'a>> {
    let mut recipe = Recipe::whole(source.map(MapKind::Normal)?);
    for feed in recipe.feeds[..2].iter_mut().flatten() {
        *feed = feed.scaled_about(0.5, source.normal_scale());
    }
    Some(recipe)
}

fn occlusion<'a>(source: &Material<'a>) -> Option<Recipe<'a>> {
    let map = source.map(MapKind::Occlusion)?;
    let mut recipe = Recipe::whole(map);
    recipe.feeds[0] = Some(Feed::number(map).scaled_about(1.0, source.occlusion_strength()));
    Some(recipe)
}
