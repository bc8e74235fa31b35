//! Render pipelines, and the targets that they draw to.

use skin_render::{Canvas, Gpu};

use crate::paint::describe;

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;

/// Colour and depth.
pub fn targets(gpu: &Gpu, size: [u32; 2]) -> [wgpu::TextureView; 2] {
    [Canvas::FORMAT, DEPTH].map(|format| {
        gpu.device()
            .create_texture(&describe(size, format, SAMPLES))
            .create_view(&Default::default())
    })
}

/// What is blended lies flat under the characters, and leaves depth alone.
pub fn pipeline(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    [vertex, fragment]: [&str; 2],
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
    buffers: &[Option<wgpu::VertexBufferLayout<'_>>],
    blend: Option<wgpu::BlendState>,
) -> wgpu::RenderPipeline {
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
    let compilation_options = wgpu::PipelineCompilationOptions::default();
    gpu.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(vertex),
        layout: Some(&gpu.device().create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            buffers,
            compilation_options: compilation_options.clone(),
        },
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            depth_write_enabled: Some(blend.is_none()),
            bias: Default::default(),
            stencil: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            targets: &[Some(wgpu::ColorTargetState { blend, ..Canvas::FORMAT.into() })],
            compilation_options,
        }),
        cache: None,
        multiview_mask: None,
    })
}
