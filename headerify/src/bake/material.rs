//! The blocks of materials and textures.

use skin_runtime::internal::{Animated, MaterialInfo, Section, Writer};
use skin_runtime::material::{self, Shading};

use super::curves::CurveTable;
use crate::scene::{AlphaMode, Image, Material, Property, Scene, Target};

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
    let shading = match material {
        Material { is_toon: true, .. } => Shading::Toon,
        Material { unlit: true, .. } => Shading::Unlit,
        Material { is_phong: true, .. } => Shading::Phong,
        _ => Shading::MetallicRoughness,
    };
    let alpha_mode = match material.alpha_mode {
        AlphaMode::Opaque => material::AlphaMode::Opaque,
        AlphaMode::Mask => material::AlphaMode::Mask,
        AlphaMode::Blend => material::AlphaMode::Blend,
    };
    let info = MaterialInfo {
        shading: shading as u8,
        alpha_mode: alpha_mode as u8,
        states_alpha_mode: material.states_alpha_mode.into(),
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
