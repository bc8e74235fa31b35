//! One frame's passes: their targets, and full-screen effects.

use std::collections::HashMap;

use glam::UVec2;
use wgpu::{BlendComponent, BlendFactor, BlendState, Color, TextureFormat, TextureView};

use crate::gpu::Resource;
pub use crate::pipeline::Effect;
use crate::pipeline::PipelineKey;
use crate::{Gpu, table, texture};

const fn blend(source: BlendFactor, target: BlendFactor) -> BlendState {
    let both = BlendComponent {
        src_factor: source,
        dst_factor: target,
        operation: wgpu::BlendOperation::Add,
    };
    BlendState { color: both, alpha: both }
}

pub const ADD: BlendState = blend(BlendFactor::One, BlendFactor::One);
pub const MULTIPLY: BlendState = blend(BlendFactor::Zero, BlendFactor::Src);
/// For colours that are already multiplied by their alpha.
pub const OVER: BlendState = BlendState::PREMULTIPLIED_ALPHA_BLENDING;

/// Targets that last from frame to frame, by name.
pub type Targets = HashMap<(&'static str, u32), TextureView>;

impl Effect {
    /// An effect that runs at every pixel of its target.
    pub const fn new(
        wgsl: &'static str,
        fragment: &'static str,
        blend: Option<BlendState>,
    ) -> Self {
        Self { wgsl, vertex: "cover", fragment, blend }
    }

    pub fn pipeline(
        &self,
        gpu: &Gpu,
        target: &TextureView,
        depth_stencil: Option<wgpu::DepthStencilState>,
    ) -> wgpu::RenderPipeline {
        let (format, samples) = (target.texture().format(), target.texture().sample_count());
        let key =
            PipelineKey::Effect { effect: *self, format, samples, depth: depth_stencil.clone() };
        gpu.pipeline(key, || {
            let module =
                &gpu.shader(self.fragment, &[table::WGSL, include_str!("pass.wgsl"), self.wgsl]);
            let shaders = Shaders { module, vertex: self.vertex, fragment: Some(self.fragment) };
            let outputs = [Some(output(format, self.blend))];
            gpu.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                depth_stencil,
                ..shaders.describe(&[], &outputs, samples)
            })
        })
    }
}

pub struct Shaders<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub vertex: &'a str,
    pub fragment: Option<&'a str>,
}

impl<'a> Shaders<'a> {
    /// A pipeline with no depth test or culling, whose layout follows from the shaders.
    pub fn describe(
        &self,
        buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
        targets: &'a [Option<wgpu::ColorTargetState>],
        samples: u32,
    ) -> wgpu::RenderPipelineDescriptor<'a> {
        let module = self.module;
        wgpu::RenderPipelineDescriptor {
            label: self.fragment,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(self.vertex),
                compilation_options: Default::default(),
                buffers,
            },
            primitive: Default::default(),
            depth_stencil: None,
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            fragment: self.fragment.map(|name| wgpu::FragmentState {
                module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                targets,
            }),
            multiview_mask: None,
            cache: None,
        }
    }
}

pub const fn output(format: TextureFormat, blend: Option<BlendState>) -> wgpu::ColorTargetState {
    wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL }
}

/// Draws to `view`, after clearing it if a colour is given.
pub fn attach(view: &TextureView, clear: Option<Color>) -> wgpu::RenderPassColorAttachment<'_> {
    let load = clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear);
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

/// Tests against `view`, after clearing it to the far plane if asked.
pub fn attach_depth(view: &TextureView, clear: bool) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let load = if clear { wgpu::LoadOp::Clear(0.0) } else { wgpu::LoadOp::Load };
    let depth_ops = Some(wgpu::Operations { load, store: wgpu::StoreOp::Store });
    // Each pass starts with a clear stencil.
    let stencil_ops = view.texture().format().has_stencil_aspect().then(Default::default);
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops }
}

/// A multisampled target, and the plain one that it resolves to.
pub struct Multisampled {
    pub samples: TextureView,
    pub resolved: TextureView,
}

impl Multisampled {
    pub fn cleared(&self, color: Color) -> wgpu::RenderPassColorAttachment<'_> {
        let mut attachment = attach(&self.samples, Some(color));
        attachment.resolve_target = Some(&self.resolved);
        attachment.ops.store = wgpu::StoreOp::Discard;
        attachment
    }
}

/// Records passes.
pub struct Passes<'a> {
    pub gpu: &'a Gpu,
    /// The canvas's size.
    pub size: UVec2,
    /// Filters linearly, and clamps.
    pub sampler: wgpu::Sampler,
    pub encoder: wgpu::CommandEncoder,
    targets: &'a mut Targets,
}

impl<'a> Passes<'a> {
    pub fn new(gpu: &'a Gpu, size: UVec2, targets: &'a mut Targets) -> Self {
        let encoder = gpu.device().create_command_encoder(&Default::default());
        Self { gpu, size, sampler: gpu.sampler(wgpu::AddressMode::ClampToEdge), encoder, targets }
    }

    /// The canvas's size divided by `divisor`, rounded up.
    pub fn smaller(&self, divisor: u32) -> UVec2 {
        self.size.map(|side| side.div_ceil(divisor))
    }

    pub fn target(
        &mut self,
        name: &'static str,
        size: UVec2,
        format: TextureFormat,
    ) -> TextureView {
        self.target_with_samples(name, size, format, 1)
    }

    pub fn multisampled(
        &mut self,
        name: &'static str,
        size: UVec2,
        format: TextureFormat,
    ) -> Multisampled {
        let samples = self.target_with_samples(name, size, format, texture::SAMPLES);
        Multisampled { samples, resolved: self.target(name, size, format) }
    }

    pub fn target_with_samples(
        &mut self,
        name: &'static str,
        size: UVec2,
        format: TextureFormat,
        samples: u32,
    ) -> TextureView {
        let make = || self.gpu.target(size, format, samples);
        let target = self.targets.entry((name, samples)).or_insert_with(make);
        if texture::size_of(target) != size {
            *target = make();
        }
        target.clone()
    }

    pub fn begin(
        &mut self,
        colors: &[Option<wgpu::RenderPassColorAttachment<'_>>],
        depth: Option<wgpu::RenderPassDepthStencilAttachment<'_>>,
    ) -> wgpu::RenderPass<'_> {
        self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: colors,
            depth_stencil_attachment: depth,
            ..Default::default()
        })
    }

    /// Runs `effect` at every pixel of `target`.
    pub fn fullscreen(
        &mut self,
        effect: Effect,
        target: &TextureView,
        resources: &[(u32, &dyn Resource)],
    ) {
        self.draw(effect, attach(target, None), resources, 3);
    }

    pub fn draw(
        &mut self,
        effect: Effect,
        target: wgpu::RenderPassColorAttachment<'_>,
        resources: &[(u32, &dyn Resource)],
        vertices: u32,
    ) {
        let pipeline = effect.pipeline(self.gpu, target.view, None);
        let group = self.gpu.bind(&pipeline.get_bind_group_layout(0), resources);
        let mut pass = self.begin(&[Some(target)], None);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..vertices, 0..1);
    }

    pub fn submit(self) {
        self.gpu.queue().submit([self.encoder.finish()]);
    }
}
