//! A material's map: an uploaded image, and how to sample it.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use skin_runtime::internal::Encoding;
use skin_runtime::material::{self, Filter, MapKind, Wrap};

use super::Alpha;
use crate::{Gpu, Image};

#[derive(Clone, Debug)]
pub struct Texture {
    pub view: wgpu::TextureView,
    /// `None` if every alpha is 0.
    pub alpha: Option<Alpha>,
}

impl Texture {
    pub fn new(gpu: &Gpu, image: &Image, encoding: Encoding) -> Self {
        let alphas = image.pixels().iter().map(|pixel| f32::from(pixel[3]) / 255.0);
        Self { view: gpu.mipmapped(image, encoding), alpha: Alpha::of_each(alphas) }
    }
}

/// `Map` in `material.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct MapUniform {
    u: Vec4,
    v: Vec4,
    channel: Vec4,
}

impl MapUniform {
    pub fn new(map: &material::Map<'_>) -> Self {
        let [u, v] = map.uv_transform().map(Vec3::from);
        Self {
            u: u.extend(map.uv_set() as f32),
            v: v.extend(map.is_inverted().into()),
            channel: map.channel().weights().into(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Map {
    pub kind: MapKind,
    pub texture: Texture,
    pub sampler: wgpu::Sampler,
    pub uniform: MapUniform,
}

impl Map {
    /// A map that repeats on the first UV set.
    pub fn plain(gpu: &Gpu, kind: MapKind, texture: Texture) -> Self {
        let uniform = MapUniform { u: Vec4::X, v: Vec4::Y, channel: Vec4::ZERO };
        Self { kind, texture, sampler: gpu.sampler(wgpu::AddressMode::Repeat), uniform }
    }

    pub fn new(gpu: &Gpu, map: &material::Map<'_>, texture: Texture) -> Self {
        Self {
            kind: map.kind(),
            texture,
            sampler: sampler(gpu, map),
            uniform: MapUniform::new(map),
        }
    }
}

fn sampler(gpu: &Gpu, map: &material::Map<'_>) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = map.wrap().map(|wrap| match wrap {
        Wrap::MirroredRepeat => wgpu::AddressMode::MirrorRepeat,
        Wrap::ClampToEdge => wgpu::AddressMode::ClampToEdge,
        _ => wgpu::AddressMode::Repeat,
    });
    let [mag_filter, min_filter] =
        [map.mag_filter(), map.min_filter()].map(|filter| match filter {
            Filter::Nearest => wgpu::FilterMode::Nearest,
            _ => wgpu::FilterMode::Linear,
        });
    let (mipmap_filter, lod_max_clamp) = match map.mipmap_filter() {
        // A mip LOD above 0 still chooses the minifying filter, and one below a half rounds to 0.
        None => (wgpu::MipmapFilterMode::Nearest, 0.25),
        Some(Filter::Nearest) => (wgpu::MipmapFilterMode::Nearest, 32.0),
        Some(_) => (wgpu::MipmapFilterMode::Linear, 32.0),
    };
    gpu.device().create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        min_filter,
        mipmap_filter,
        lod_max_clamp,
        ..Default::default()
    })
}
