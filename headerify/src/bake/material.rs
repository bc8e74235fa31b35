//! The runtime's view of a material.

use skin_runtime::{Texture, v2};

use crate::scene::{AlphaMode, Channel, Filter, Map, MapKind, Material, Wrap};

/// The cut-off that glTF takes by default, for a material that states none.
const CUTOFF: f32 = 0.5;

/// `textures` has one for each of the scene's images.
pub fn view<'a>(material: &'a Material, textures: &'a [Texture<'a>]) -> skin_runtime::Material<'a> {
    let maps: Vec<_> =
        material.maps.iter().map(|(kind, map)| map_view(kind, map, &textures[map.image])).collect();
    v2::Material { maps: &maps, ..without_maps(material) }.build()
}

/// All but its maps, which borrow textures.
pub fn without_maps(material: &Material) -> v2::Material<'_, '_> {
    let (alpha_mode, alpha_cutoff) = match material.alpha_mode {
        AlphaMode::Unstated => (None, CUTOFF),
        AlphaMode::Opaque => (Some(v2::AlphaMode::Opaque), CUTOFF),
        AlphaMode::Mask { cutoff } => (Some(v2::AlphaMode::Mask), cutoff),
        AlphaMode::Blend => (Some(v2::AlphaMode::Blend), CUTOFF),
    };
    v2::Material {
        name: &material.name,
        shading: match material {
            Material { unlit: true, .. } => v2::Shading::Unlit,
            Material { is_phong: true, .. } => v2::Shading::Phong,
            _ => v2::Shading::MetallicRoughness,
        },
        ambient: material.ambient,
        diffuse: material.diffuse,
        specular: material.specular,
        shininess: material.shininess,
        base_color: material.base_color,
        metallic: material.metallic,
        roughness: material.roughness,
        emission: material.emission,
        normal_scale: material.normal_scale,
        occlusion_strength: material.occlusion_strength,
        opacity: material.opacity,
        alpha_mode,
        alpha_cutoff,
        double_sided: material.double_sided,
        maps: &[],
    }
}

pub fn map_view<'a>(kind: MapKind, map: &Map, texture: &'a Texture<'a>) -> v2::Map<'a> {
    let one_number = match map.channel {
        Channel::Red => v2::Channel::Red,
        Channel::Green => v2::Channel::Green,
        Channel::Blue => v2::Channel::Blue,
        Channel::Alpha => v2::Channel::Alpha,
    };
    let (kind, channel) = match kind {
        MapKind::Diffuse => (v2::MapKind::Diffuse, v2::Channel::Rgb),
        MapKind::Specular => (v2::MapKind::Specular, v2::Channel::Rgb),
        MapKind::Emission => (v2::MapKind::Emission, v2::Channel::Rgb),
        MapKind::Normal => (v2::MapKind::Normal, v2::Channel::Rgb),
        MapKind::Occlusion => (v2::MapKind::Occlusion, one_number),
        MapKind::Metallic => (v2::MapKind::Metallic, one_number),
        MapKind::Roughness => (v2::MapKind::Roughness, one_number),
        MapKind::Opacity => (v2::MapKind::Opacity, one_number),
    };
    let filter = |filter| match filter {
        Filter::Nearest => v2::Filter::Nearest,
        Filter::Linear => v2::Filter::Linear,
    };
    let columns = map.transform.to_cols_array_2d();
    v2::Map {
        kind,
        texture,
        channel,
        inverted: map.inverted && channel != v2::Channel::Rgb,
        uv_set: map.uv_set,
        uv_transform: [0, 1].map(|row| columns.map(|column| column[row])),
        wrap: map.wrap.map(|wrap| match wrap {
            Wrap::Repeat => v2::Wrap::Repeat,
            Wrap::Mirror => v2::Wrap::MirroredRepeat,
            Wrap::Clamp => v2::Wrap::ClampToEdge,
        }),
        mag_filter: filter(map.mag_filter),
        min_filter: filter(map.min_filter),
        mipmap_filter: map.mipmap_filter.map(filter),
    }
}
