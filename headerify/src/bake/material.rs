//! The runtime's view of a material.

use skin_runtime::{Texture, v2};

use crate::scene::{AlphaMode, Channel, Map, MapKind, Material};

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
    let is_color = kind.is_srgb() || kind == MapKind::Normal;
    let columns = map.transform.to_cols_array_2d();
    v2::Map {
        kind,
        texture,
        channel: if is_color { Channel::Rgb } else { map.channel },
        inverted: map.inverted && !is_color,
        uv_set: map.uv_set,
        uv_transform: [0, 1].map(|row| columns.map(|column| column[row])),
        wrap: map.wrap,
        mag_filter: map.mag_filter,
        min_filter: map.min_filter,
        mipmap_filter: map.mipmap_filter,
    }
}
