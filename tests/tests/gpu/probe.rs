//! Reads what a vertex shader computes, through a real draw.

use std::ops::Range;

use bytemuck::Pod;
use glam::Vec4;
use skin_runtime::wgpu_31::{Culling, SkinnedVertices, Skinning};
use wgpu::util::DeviceExt;

use crate::device::Gpu;

/// As in `probe.wgsl`.
const WIDTH: u32 = 1024;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

#[derive(Clone, Copy, Debug)]
pub enum Field {
    Position,
    Normal,
    Uvs,
    Tangent,
    Color,
    /// From the model-space position and the placement.
    PlacedPosition,
    /// Each bone plus its weight.
    ExtraInfluences,
}

impl Field {
    pub const ALL: [Self; 7] = [
        Self::Position,
        Self::Normal,
        Self::Uvs,
        Self::Tangent,
        Self::Color,
        Self::PlacedPosition,
        Self::ExtraInfluences,
    ];
}

/// One pipeline serves every mesh and skeleton in these tests.
pub struct Probe {
    pub skinned: wgpu::RenderPipeline,
    pub culled: wgpu::RenderPipeline,
    pub plain: wgpu::RenderPipeline,
    request: wgpu::BindGroupLayout,
}

impl Probe {
    pub fn new(device: &wgpu::Device, skinning: &Skinning, culling: &Culling, group: u32) -> Self {
        let ty = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let visibility = wgpu::ShaderStages::VERTEX;
        let request = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[wgpu::BindGroupLayoutEntry { binding: 0, visibility, ty, count: None }],
        });
        let source = include_str!("probe.wgsl");
        let (direct, listed) = (&skinning.shader(source), &culling.shader(source));
        let pipeline = |module, entry_point, bind_group_layouts: &[_], buffers: &[_]| {
            let layout =
                wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: Some(&device.create_pipeline_layout(&layout)),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(entry_point),
                    compilation_options: Default::default(),
                    buffers,
                },
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::PointList,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &[Some(FORMAT.into())],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let mut groups = vec![Some(&request)];
        groups.resize(group as usize, None);
        let with = |layout| [&groups[..], &[Some(layout)]].concat();
        let buffers = [Some(Skinning::VERTEX_LAYOUT)];
        Self {
            skinned: pipeline(direct, "skinned", &with(skinning.bind_group_layout()), &buffers),
            culled: pipeline(listed, "skinned", &with(culling.bind_group_layout()), &buffers),
            plain: pipeline(direct, "plain", &groups[..1], &SkinnedVertices::VERTEX_LAYOUTS),
            request,
        }
    }
}

impl Gpu {
    /// `field` of each vertex of each of `characters`; zero where `draw` drew nothing. The skinned
    /// pipeline is set.
    pub fn capture(
        &self,
        field: Field,
        vertex_count: usize,
        characters: Range<usize>,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) -> Vec<Vec4> {
        let count = vertex_count * characters.len();
        let rows = (count as u32).div_ceil(WIDTH);
        let request = [field as u32, characters.start as u32, vertex_count as u32, rows];
        let request = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::bytes_of(&request),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let request = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.probe.request,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: request.as_entire_binding() }],
        });
        let pixels: Vec<[f32; 4]> = self.render([WIDTH, rows], FORMAT, |pass| {
            pass.set_pipeline(&self.probe.skinned);
            pass.set_bind_group(0, &request, &[]);
            draw(pass);
        });
        pixels.into_iter().take(count).map(Vec4::from).collect()
    }

    /// The pixels of a target that starts as zeros. A row must be a multiple of 256 bytes.
    pub fn render<Pixel: Pod>(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) -> Vec<Pixel> {
        let row_bytes = width * size_of::<Pixel>() as u32;
        let target = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row_bytes * height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        self.submit(|encoder| {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &target.create_view(&Default::default()),
                    depth_slice: None,
                    resolve_target: None,
                    ops: wgpu::Operations::default(),
                })],
                ..Default::default()
            });
            draw(&mut pass);
            drop(pass);
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(row_bytes),
                ..Default::default()
            };
            let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            encoder.copy_texture_to_buffer(target.as_image_copy(), to, target.size());
        });
        self.read(buffer.slice(..))
    }
}
