//! A material as Bevy's `StandardMaterial`.

use bevy::math::Affine2;
use bevy::mesh::UvChannel;
use bevy::prelude::*;
use bevy::render::render_resource::Face;
use skin_runtime::internal::{Encoding, factors, is_alpha_settled};
use skin_runtime::material::{self, Map, MapKind, Material, Shading};

use super::images::Recipe;

/// `image` gives the handle of what a recipe makes.
pub fn standard_material<'a>(
    source: &Material<'a>,
    mut image: impl FnMut(Recipe<'a>) -> Handle<Image>,
) -> StandardMaterial {
    let mut image = |recipe: Option<Recipe<'a>>| recipe.map(&mut image);
    let whole = |kind| Recipe::whole(source, kind);
    let uv_set = |kinds: &[MapKind]| match kinds.iter().find_map(|&kind| source.map(kind)) {
        Some(map) if map.uv_set() == 1 => UvChannel::Uv1,
        _ => UvChannel::Uv0,
    };
    let mut material = StandardMaterial {
        base_color_channel: uv_set(&[MapKind::Diffuse, MapKind::Opacity]),
        base_color_texture: image(base_color(source)),
        emissive_channel: uv_set(&[MapKind::Emission]),
        emissive_texture: image(whole(MapKind::Emission)),
        metallic_roughness_channel: uv_set(&[MapKind::Roughness, MapKind::Metallic]),
        metallic_roughness_texture: image(metallic_roughness(source)),
        normal_map_channel: uv_set(&[MapKind::Normal]),
        normal_map_texture: image(normals(source)),
        occlusion_channel: uv_set(&[MapKind::Occlusion]),
        occlusion_texture: image(occlusion(source)),
        #[cfg(feature = "pbr_transmission_textures")]
        specular_transmission_channel: uv_set(&[MapKind::Transmission]),
        #[cfg(feature = "pbr_transmission_textures")]
        specular_transmission_texture: image(
            whole(MapKind::Transmission)
                .map(|recipe| recipe.feeding(0, source, MapKind::Transmission)),
        ),
        double_sided: source.double_sided(),
        cull_mode: (!source.double_sided()).then_some(Face::Back),
        unlit: source.shading() == Shading::Unlit,
        reflectance: if source.shading() == Shading::Toon { 0.0 } else { 0.5 },
        ..default()
    };
    set_factors(&mut material, source);
    material
}

/// All that a clip can animate.
pub fn set_factors(material: &mut StandardMaterial, source: &Material<'_>) {
    let mut factors = factors(source);
    source
        .maps()
        .filter(|map| map.texture().bytes().is_none())
        .for_each(|lost| factors.lose(lost.kind()));
    let [red, green, blue] = factors.base_color;
    material.base_color = Color::linear_rgba(red, green, blue, factors.opacity);
    material.emissive = LinearRgba::from_f32_array_no_alpha(factors.emission);
    material.perceptual_roughness = factors.roughness;
    material.metallic = factors.metallic;
    material.specular_transmission = factors.transmission;
    material.uv_transform = uv_transform(source);
    material.alpha_mode = match source.alpha_mode() {
        material::AlphaMode::Mask => AlphaMode::Mask(factors.alpha_cutoff),
        material::AlphaMode::Blend => AlphaMode::Blend,
        _ => AlphaMode::Opaque,
    };
}

/// Bevy has one for all of a material's maps.
pub fn uv_transform(source: &Material<'_>) -> Affine2 {
    let [u, v] = source.maps().next().map_or(Map::IDENTITY, |map| map.uv_transform());
    Affine2::from_cols_array(&[u[0], v[0], u[1], v[1], u[2], v[2]])
}

/// Bevy has no opacity map, and takes the base colour's alpha.
fn base_color<'a>(source: &Material<'a>) -> Option<Recipe<'a>> {
    let (diffuse, opacity) =
        (Recipe::whole(source, MapKind::Diffuse), Recipe::whole(source, MapKind::Opacity));
    let (encoding, has_opacity) = (Encoding::of(source, MapKind::Diffuse), opacity.is_some());
    let recipe = diffuse.or_else(|| Some(Recipe { feeds: [None; 4], encoding, ..opacity? }))?;
    Some(if has_opacity {
        recipe.feeding(3, source, MapKind::Opacity)
    } else {
        Recipe { alpha_may_be_unused: !is_alpha_settled(source), ..recipe }
    })
}

/// Bevy reads the roughness from green, and the metalness from blue.
fn metallic_roughness<'a>(source: &Material<'a>) -> Option<Recipe<'a>> {
    let recipe = Recipe::whole(source, MapKind::Roughness)
        .or_else(|| Recipe::whole(source, MapKind::Metallic))?;
    Some(recipe.feeding(1, source, MapKind::Roughness).feeding(2, source, MapKind::Metallic))
}

/// Bevy has no factor for this map or the next, so the factor goes into the image.
fn normals<'a>(source: &Material<'a>) -> Option<Recipe<'a>> {
    let mut recipe = Recipe::whole(source, MapKind::Normal)?;
    for feed in recipe.feeds[..2].iter_mut().flatten() {
        *feed = feed.scaled_about(0.5, source.normal_scale());
    }
    Some(recipe)
}

fn occlusion<'a>(source: &Material<'a>) -> Option<Recipe<'a>> {
    let mut recipe =
        Recipe::whole(source, MapKind::Occlusion)?.feeding(0, source, MapKind::Occlusion);
    recipe.feeds[0] =
        recipe.feeds[0].map(|feed| feed.scaled_about(1.0, source.occlusion_strength()));
    Some(recipe)
}
