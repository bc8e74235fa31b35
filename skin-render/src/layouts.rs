//! The four bind groups of `scene.wgsl`.

use skin_runtime::material::MapKind;
use skin_runtime::wgpu_31::Skinning;
use wgpu::{BindingType, BufferBindingType, SamplerBindingType, TextureSampleType};

/// The kinds of map that `material.wgsl` reads, in the order of its bindings.
pub const MAP_KINDS: [MapKind; 8] = [
    MapKind::Diffuse,
    MapKind::Specular,
    MapKind::Emission,
    MapKind::Normal,
    MapKind::Metallic,
    MapKind::Roughness,
    MapKind::Occlusion,
    MapKind::Opacity,
];

#[derive(Clone, Debug)]
pub struct Layouts {
    pub scene: wgpu::BindGroupLayout,
    pub drawable: wgpu::BindGroupLayout,
    pub material: wgpu::BindGroupLayout,
    pub skinning: Skinning,
}

impl Layouts {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let uniform = buffer(BufferBindingType::Uniform);
        let table = texture(TextureSampleType::Uint);
        let sampler = BindingType::Sampler(SamplerBindingType::Filtering);
        let image = texture(TextureSampleType::Float { filterable: true });
        let layout = |types: &[BindingType]| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            })
        };
        Self {
            scene: layout(&[
                uniform,
                sampler,
                image,
                BindingType::Sampler(SamplerBindingType::Comparison),
                texture(TextureSampleType::Depth),
                texture(TextureSampleType::Float { filterable: false }),
            ]),
            drawable: layout(&[table, table]),
            material: layout(
                &[&[uniform], [[image, sampler]; MAP_KINDS.len()].as_flattened()].concat(),
            ),
            skinning: Skinning::new(device, queue, 3),
        }
    }
}
