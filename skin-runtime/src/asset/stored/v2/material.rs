//! A material and its maps.

use crate::Texture;
use crate::asset::block::Block;
use crate::material::factors::Factors;
pub use crate::material::{AlphaMode, Channel, Filter, MapKind, Shading, Wrap};

#[derive(Clone, Copy, Debug)]
pub struct Map<'a> {
    pub kind: MapKind,
    pub texture: &'a Texture<'a>,
    pub channel: Channel,
    pub inverted: bool,
    /// 0 or 1.
    pub uv_set: u8,
    pub uv_transform: [[f32; 3]; 2],
    pub wrap: [Wrap; 2],
    pub mag_filter: Filter,
    pub min_filter: Filter,
    pub mipmap_filter: Option<Filter>,
}

impl<'a> Map<'a> {
    /// The colour of `texture` on the first UV set, repeated and filtered linearly.
    pub const fn plain(kind: MapKind, texture: &'a Texture<'a>) -> Self {
        Self {
            kind,
            texture,
            channel: Channel::Rgb,
            inverted: false,
            uv_set: 0,
            uv_transform: crate::material::Map::IDENTITY,
            wrap: [Wrap::Repeat; 2],
            mag_filter: Filter::Linear,
            min_filter: Filter::Linear,
            mipmap_filter: Some(Filter::Linear),
        }
    }

    const fn build(self) -> crate::material::Map<'a> {
        crate::material::Map {
            kind: self.kind,
            texture: self.texture,
            channel: self.channel,
            is_inverted: self.inverted,
            uv_set: self.uv_set,
            uv_transform: self.uv_transform,
            wrap: self.wrap,
            mag_filter: self.mag_filter,
            min_filter: self.min_filter,
            mipmap_filter: self.mipmap_filter,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Material<'a, 'maps> {
    pub name: &'a str,
    pub shading: Shading,
    pub ambient: [f32; 3],
    pub diffuse: [f32; 3],
    pub specular: [f32; 3],
    pub shininess: f32,
    pub base_color: [f32; 3],
    pub metallic: f32,
    pub roughness: f32,
    pub emission: [f32; 3],
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub opacity: f32,
    /// `None` if the file does not state one.
    pub alpha_mode: Option<AlphaMode>,
    pub alpha_cutoff: f32,
    pub double_sided: bool,
    /// At most one of a kind.
    pub maps: &'maps [Map<'a>],
}

impl<'a> Material<'a, '_> {
    pub const fn build(self) -> crate::Material<'a> {
        let (mut maps, mut rest) = ([None; MapKind::ALL.len()], self.maps);
        while let [map, others @ ..] = rest {
            maps[map.kind as usize] = Some(map.build());
            rest = others;
        }
        let has_alpha =
            matches!(maps[MapKind::Diffuse as usize], Some(map) if map.texture.has_alpha());
        crate::Material {
            name: self.name,
            shading: self.shading,
            factors: Factors {
                ambient: self.ambient,
                diffuse: self.diffuse,
                specular: self.specular,
                shininess: self.shininess,
                base_color: self.base_color,
                metallic: self.metallic,
                roughness: self.roughness,
                emission: self.emission,
                normal_scale: self.normal_scale,
                occlusion_strength: self.occlusion_strength,
                opacity: self.opacity,
                alpha_cutoff: self.alpha_cutoff,
                ..Factors::PLAIN
            },
            alpha_mode: match self.alpha_mode {
                Some(stated) => stated,
                None if self.opacity < 1.0 || maps[MapKind::Opacity as usize].is_some() => {
                    AlphaMode::Blend
                }
                None if has_alpha => AlphaMode::Mask,
                None => AlphaMode::Opaque,
            },
            states_alpha_mode: self.alpha_mode.is_some(),
            double_sided: self.double_sided,
            maps,
            block: Block::EMPTY,
        }
    }
}
