//! The blocks of materials and textures.

use skin_runtime::Texture;
use skin_runtime::internal::{Animated, Factors, MaterialInfo, Section, Writer};
use skin_runtime::material::{self, Shading};

use super::curves::CurveTable;
use crate::scene::{AlphaMode, Image, MapKind, Material, Property, Scene, Target};

pub fn block(scene: &Scene, index: usize, curves: &CurveTable) -> Vec<u32> {
    let material = &scene.materials[index];
    let [first, last] =
        [0, u16::MAX].map(|end| Target::Material(index, Property { map: end, index: end }));
    let animated =
        curves.of_targets.range(first..=last).filter_map(|(target, &row)| match *target {
            Target::Material(_, property) => {
                Some(Animated { property, curve: curves.track_of(row) })
            }
            _ => None,
        });
    let opacity = Property { map: 0, index: (std::mem::offset_of!(Factors, opacity) / 4) as u16 };
    let fades = curves.of_targets.contains_key(&Target::Material(index, opacity));
    let shading = match material {
        Material { unlit: true, .. } => Shading::Unlit,
        Material { is_phong: true, .. } => Shading::Phong,
        _ => Shading::MetallicRoughness,
    };
    let texture = |kind| material.maps[kind].map(|map| &scene.images[map.image]);
    let has_alpha =
        |image: &Image| Texture::has_alpha(&skin_runtime::v1::texture("", Some(&image.bytes)));
    let alpha_mode = match material.alpha_mode {
        AlphaMode::Opaque => material::AlphaMode::Opaque,
        AlphaMode::Mask => material::AlphaMode::Mask,
        AlphaMode::Blend => material::AlphaMode::Blend,
        AlphaMode::Unstated
            if material.opacity < 1.0 || fades || texture(MapKind::Opacity).is_some() =>
        {
            material::AlphaMode::Blend
        }
        AlphaMode::Unstated if texture(MapKind::Diffuse).is_some_and(has_alpha) => {
            material::AlphaMode::Mask
        }
        AlphaMode::Unstated => material::AlphaMode::Opaque,
    };
    let info = MaterialInfo {
        shading: shading as u8,
        alpha_mode: alpha_mode as u8,
        states_alpha_mode: (material.alpha_mode != AlphaMode::Unstated).into(),
        double_sided: material.double_sided.into(),
    };
    Writer::named(&material.name)
        .with_rows(Section::Info, [info])
        .with_rows(Section::Factors, [material.factors])
        .with_rows(Section::Maps, material.maps.iter().map(|(kind, map)| map.row(kind)))
        .with_rows(Section::Links, material.maps.iter().map(|(_, map)| map.image as u32))
        .with_rows(Section::Animated, animated)
        .finish()
}

pub fn texture_block(image: Image) -> Vec<u32> {
    Writer::named(&image.name).with(Section::Image, &image.bytes).finish()
}
