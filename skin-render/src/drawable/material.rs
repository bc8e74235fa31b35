//! A material's factors and maps, and their bind group.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3, Vec4};
use skin_runtime::internal::{Factors, factors};
use skin_runtime::material::{self, AlphaMode, MapKind, Shading};

use super::Alpha;
use super::map::{Map, MapUniform};
use crate::Gpu;
use crate::gpu::Resource;
use crate::layouts::MAP_KINDS;

/// A material before it is bound.
#[derive(Clone, Debug)]
pub struct MaterialDescriptor {
    pub shading: Shading,
    pub factors: Factors,
    /// `None` for a prop or a material of format 1 or 2. The opacity, the maps and the vertices then
    /// decide.
    pub alpha_mode: Option<AlphaMode>,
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
    shade: Vec4,
    /// The shade's sharpness, and the transmission.
    extras: Vec4,
    maps: [MapUniform; MAP_KINDS.len()],
}

#[derive(Clone, Debug)]
pub struct Material {
    pub group: wgpu::BindGroup,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub emits: bool,
}

impl MaterialDescriptor {
    /// Copies `material`'s current factors and map settings.
    pub fn with_values(mut self, material: &material::Material<'_>) -> Self {
        self.factors = factors(material);
        for map in &mut self.maps {
            material.map(map.kind).inspect(|source| map.uniform = MapUniform::new(source));
        }
        for lost in material.maps().filter(|map| self.maps.iter().all(|own| own.kind != map.kind()))
        {
            self.factors.lose(lost.kind());
        }
        self
    }

    /// A cache key: equal for two descriptors of one material that draw the same.
    pub fn bytes(&self) -> Vec<u8> {
        bytemuck::bytes_of(&self.uniform()).to_vec()
    }

    pub fn bind(mut self, gpu: &Gpu) -> Material {
        if self.alpha_mode == Some(AlphaMode::Opaque) {
            self.factors.opacity = 1.0;
            self.maps.retain(|map| map.kind != MapKind::Opacity);
        }
        let uniform = gpu.uniform(self.uniform());
        let blank = gpu.texture(UVec2::ONE, wgpu::TextureFormat::Rgba8Unorm, 1, &[255; 4]);
        let any_sampler = gpu.sampler(wgpu::AddressMode::Repeat);
        let maps = MAP_KINDS.into_iter().flat_map(|kind| -> [&dyn Resource; 2] {
            match self.in_slot(kind) {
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
            emits: self.factors.emission != [0.0; 3],
        }
    }

    fn map(&self, kind: MapKind) -> Option<&Map> {
        self.maps.iter().find(|map| map.kind == kind)
    }

    /// WebGL2 has few texture slots, so two kinds borrow those that their materials do not need.
    fn in_slot(&self, slot: MapKind) -> Option<&Map> {
        match slot {
            MapKind::Specular if self.shading == Shading::Toon => self.map(MapKind::Shade),
            MapKind::Opacity if self.factors.transmission > 0.0 => self.map(MapKind::Transmission),
            _ => self.map(slot),
        }
    }

    /// The opacity map's alpha, or else the diffuse map's.
    fn map_alpha(&self) -> Option<Alpha> {
        match self.map(MapKind::Opacity) {
            Some(_) => Some(Alpha::Mixed),
            None => self.map(MapKind::Diffuse)?.texture.alpha,
        }
    }

    fn alpha(&self) -> Alpha {
        match self.alpha_mode {
            _ if self.factors.transmission > 0.0 => Alpha::Mixed,
            Some(AlphaMode::Opaque) => Alpha::Solid,
            Some(AlphaMode::Mask) => Alpha::Mixed,
            Some(_) => Alpha::of(self.factors.opacity).max(Alpha::Mixed),
            None => [self.map_alpha(), self.vertex_alpha]
                .into_iter()
                .flatten()
                .fold(Alpha::of(self.factors.opacity), Alpha::max),
        }
    }

    fn uniform(&self) -> Uniform {
        let is_phong = self.shading == Shading::Phong;
        let color = if is_phong { self.factors.diffuse } else { self.factors.base_color };
        // Many exporters leave the ambient colour black, which would blacken every shaded side.
        let own_ambient = is_phong && self.factors.ambient != [0.0; 3];
        let uses = |alpha: Option<Alpha>| {
            self.alpha_mode.map_or(alpha.is_some(), |mode| mode != AlphaMode::Opaque).into()
        };
        let is_mask = self.alpha_mode == Some(AlphaMode::Mask);
        let maps = MAP_KINDS.map(|kind| self.in_slot(kind));
        Uniform {
            ambient: Vec3::from(if own_ambient { self.factors.ambient } else { color }).extend(0.0),
            color: Vec3::from(color).extend(self.factors.opacity),
            specular: Vec3::from(self.factors.specular).extend(self.factors.shininess),
            emission: Vec3::from(self.factors.emission).extend(if is_mask {
                self.factors.alpha_cutoff.max(0.0)
            } else {
                -1.0
            }),
            metallic: self.factors.metallic,
            roughness: self.factors.roughness,
            normal_scale: self.factors.normal_scale,
            occlusion_strength: self.factors.occlusion_strength,
            shading: match self.shading {
                Shading::Phong => 0,
                Shading::Unlit => 2,
                Shading::Toon => 3,
                _ => 1,
            },
            has_map: (0..).zip(maps).map(|(bit, map)| u32::from(map.is_some()) << bit).sum(),
            uses_map_alpha: match self.map(MapKind::Opacity) {
                Some(_) => 0,
                None => uses(self.map_alpha()),
            },
            uses_vertex_alpha: uses(self.vertex_alpha),
            shade: Vec3::from(self.factors.shade_color).extend(self.factors.shade_shift),
            extras: Vec4::new(self.factors.shade_sharpness, self.factors.transmission, 0.0, 0.0),
            maps: maps.map(|map| map.map_or_else(Zeroable::zeroed, |map| map.uniform)),
        }
    }
}
