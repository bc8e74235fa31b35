//! A material and its textures.

use crate::material::{MapKind, Shading};
use crate::v2;

pub const fn texture<'a>(name: &'a str, bytes: Option<&'a [u8]>) -> crate::Texture<'a> {
    crate::Texture { name, bytes, block: crate::asset::block::Block::EMPTY }
}

#[derive(Clone, Copy, Debug)]
pub struct Material<'a> {
    pub name: &'a str,
    pub ambient: [f32; 3],
    pub diffuse: [f32; 3],
    pub specular: [f32; 3],
    pub emission: [f32; 3],
    pub shininess: f32,
    pub opacity: f32,
    pub double_sided: bool,
    pub diffuse_map: Option<&'a crate::Texture<'a>>,
    pub specular_map: Option<&'a crate::Texture<'a>>,
    pub emission_map: Option<&'a crate::Texture<'a>>,
    pub normal_map: Option<&'a crate::Texture<'a>>,
}

impl<'a> Material<'a> {
    pub const fn build(self) -> crate::Material<'a> {
        const NONE: &crate::Texture<'_> = &texture("", None);
        let textures = [self.diffuse_map, self.specular_map, self.emission_map, self.normal_map];
        let (mut maps, mut count, mut kind) = ([v2::Map::plain(MapKind::Diffuse, NONE); 4], 0, 0);
        while kind < textures.len() {
            if let Some(texture) = textures[kind] {
                maps[count] = v2::Map::plain(MapKind::ALL[kind], texture);
                count += 1;
            }
            kind += 1;
        }
        let material = v2::Material {
            name: self.name,
            shading: Shading::Phong,
            ambient: self.ambient,
            diffuse: self.diffuse,
            specular: self.specular,
            shininess: self.shininess,
            base_color: self.diffuse,
            metallic: 0.0,
            roughness: self.roughness(),
            emission: self.emission,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            opacity: self.opacity,
            alpha_mode: None,
            alpha_cutoff: 0.5,
            double_sided: self.double_sided,
            maps: maps.split_at(count).0,
        };
        material.build()
    }

    /// The perceptual roughness whose highlight is as wide as the Blinn-Phong one, which is the
    /// fourth root of `2 / (shininess + 2)`. A material without highlights is fully rough.
    const fn roughness(&self) -> f32 {
        let [red, green, blue] = self.specular;
        if red + green + blue <= 0.0 {
            return 1.0;
        }
        let power = 2.0 / (self.shininess.max(0.0) + 2.0);
        // Newton's method, since `sqrt` is not `const`. It starts above the root, and stops when it
        // no longer decreases.
        let mut root = 1.0_f32;
        loop {
            let next = (3.0 * root + power / (root * root * root)) / 4.0;
            if next < root { root = next } else { return root }
        }
    }
}
