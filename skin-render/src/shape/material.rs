//! A material's numbers and maps, bound.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3, Vec4};
use skin_runtime::material::{AlphaMode, MapKind, Shading};

use super::Alpha;
use super::map::{Map, MapUniform};
use crate::Gpu;
use crate::gpu::Resource;
use crate::layouts::MAP_KINDS;

/// A material before it is bound.
pub struct Recipe {
    pub shading: Shading,
    pub ambient: [f32; 3],
    /// The diffuse colour, or the base colour.
    pub color: [f32; 3],
    pub specular: [f32; 3],
    pub shininess: f32,
    pub metallic: f32,
    pub roughness: f32,
    pub emission: [f32; 3],
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub opacity: f32,
    /// `None` leaves it to the opacity, the maps' pixels and the vertices.
    pub alpha_mode: Option<AlphaMode>,
    pub alpha_cutoff: f32,
    pub double_sided: bool,
    /// At most one of a kind.
    pub maps: Vec<Map>,
    /// `None` if the vertices have no alphas, or all are 0.
    pub vertex_alpha: Option<Alpha>,
}

/// `Material` in `material.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniform {
    ambient: Vec4,
    color: Vec4,
    specular: Vec4,
    emission: Vec4,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    shading: u32,
    has_map: u32,
    uses_map_alpha: u32,
    uses_vertex_alpha: u32,
    maps: [MapUniform; MAP_KINDS.len()],
}

#[derive(Debug)]
pub struct Material {
    pub group: wgpu::BindGroup,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub emits: bool,
}

impl Recipe {
    pub fn bind(mut self, gpu: &Gpu) -> Material {
        if self.alpha_mode == Some(AlphaMode::Opaque) {
            self.opacity = 1.0;
            self.maps.retain(|map| map.kind != MapKind::Opacity);
        }
        let uniform = gpu.uniform(self.uniform());
        let blank = gpu.texture(UVec2::ONE, wgpu::TextureFormat::Rgba8Unorm, 1, &[255; 4]);
        let any_sampler = gpu.sampler(wgpu::AddressMode::Repeat);
        let maps = MAP_KINDS.into_iter().flat_map(|kind| -> [&dyn Resource; 2] {
            match self.map(kind) {
                Some(map) => [&map.texture.view, &map.sampler],
                None => [&blank, &any_sampler],
            }
        });
        let resources: Vec<_> =
            (0..).zip([&uniform as &dyn Resource].into_iter().chain(maps)).collect();
        Material {
            group: gpu.bind(&gpu.layouts.material, &resources),
            alpha: self.alpha(),
            double_sided: self.double_sided,
            emits: self.emission != [0.0; 3],
        }
    }

    fn map(&self, kind: MapKind) -> Option<&Map> {
        self.maps.iter().find(|map| map.kind == kind)
    }

    /// What the opacity map does, or else the diffuse map's alpha.
    fn map_alpha(&self) -> Option<Alpha> {
        match self.map(MapKind::Opacity) {
            Some(_) => Some(Alpha::Mixed),
            None => self.map(MapKind::Diffuse)?.texture.alpha,
        }
    }

    fn alpha(&self) -> Alpha {
        match self.alpha_mode {
            Some(AlphaMode::Opaque) => Alpha::Solid,
            Some(AlphaMode::Mask) => Alpha::Mixed,
            Some(_) => Alpha::of(self.opacity).max(Alpha::Mixed),
            None => [self.map_alpha(), self.vertex_alpha]
                .into_iter()
                .flatten()
                .fold(Alpha::of(self.opacity), Alpha::max),
        }
    }

    fn uniform(&self) -> Uniform {
        // Many exporters leave the ambient colour black, which would blacken every shaded side.
        let own_ambient = self.shading == Shading::Phong && self.ambient != [0.0; 3];
        let uses = |alpha: Option<Alpha>| {
            self.alpha_mode.map_or(alpha.is_some(), |mode| mode != AlphaMode::Opaque).into()
        };
        let is_mask = self.alpha_mode == Some(AlphaMode::Mask);
        let maps = MAP_KINDS.map(|kind| self.map(kind));
        Uniform {
            ambient: Vec3::from(if own_ambient { self.ambient } else { self.color }).extend(0.0),
            color: Vec3::from(self.color).extend(self.opacity),
            specular: Vec3::from(self.specular).extend(self.shininess),
            emission: Vec3::from(self.emission).extend(if is_mask {
                self.alpha_cutoff.max(0.0)
            } else {
                -1.0
            }),
            metallic: self.metallic,
            roughness: self.roughness,
            normal_scale: self.normal_scale,
            occlusion_strength: self.occlusion_strength,
            shading: match self.shading {
                Shading::Phong => 0,
                Shading::Unlit => 2,
                _ => 1,
            },
            has_map: (0..).zip(maps).map(|(bit, map)| u32::from(map.is_some()) << bit).sum(),
            uses_map_alpha: match self.map(MapKind::Opacity) {
                Some(_) => 0,
                None => uses(self.map_alpha()),
            },
            uses_vertex_alpha: uses(self.vertex_alpha),
            maps: maps.map(|map| map.map_or_else(Zeroable::zeroed, |map| map.uniform)),
        }
    }
}
