//! The pipelines that draw a scene's triangles.

use skin_runtime::wgpu_31::Skinning;

use crate::frame::Looks;
use crate::pass::Shaders;
use crate::pipeline::{Faces, PipelineKey, Source, Stage};
use crate::{Gpu, Look, Vertex, table};

/// Depth is reversed, for its precision: 1 is nearest, and 0 infinitely far.
pub fn depth_test(format: wgpu::TextureFormat, write: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(write),
        depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

impl Stage {
    pub fn pipeline(&self, gpu: &Gpu, source: Source, faces: Faces) -> wgpu::RenderPipeline {
        gpu.pipeline(PipelineKey::Triangles { stage: self.clone(), source, faces }, || {
            let layouts = &gpu.layouts;
            let groups = [
                &layouts.scene,
                &layouts.drawable,
                &layouts.material,
                layouts.skinning.bind_group_layout(),
            ];
            let (vertex, buffer, used) = match source {
                Source::Character => ("character", Some(Skinning::VERTEX_LAYOUT), 4),
                Source::Prop => ("prop", Some(Vertex::LAYOUT), 3),
                Source::Shader(vertex) => (vertex, None, 1),
            };
            let layout = gpu.device().create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &groups.map(Some)[..used],
                ..Default::default()
            });
            let module = gpu.scene_shader.get_or_init(|| {
                gpu.shader("scene", &[table::WGSL, &scene_wgsl(), &layouts.skinning.wgsl()])
            });
            let shaders = Shaders { module, vertex, fragment: self.fragment };
            let front_face =
                if faces.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw };
            let cull_mode = (!faces.double_sided).then_some(wgpu::Face::Back);
            gpu.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                layout: Some(&layout),
                primitive: wgpu::PrimitiveState { front_face, cull_mode, ..Default::default() },
                depth_stencil: self.depth.clone(),
                ..shaders.describe(&[buffer], self.outputs, self.samples)
            })
        })
    }
}

/// The shaders that draw triangles, less the skinning.
fn scene_wgsl() -> String {
    let bit = |&look: &Look| {
        format!("const {} = {}u;\n", look.name().to_uppercase(), Looks::of(&[look]).0)
    };
    let files = [
        include_str!("../scene/scene.wgsl"),
        include_str!("../scene/material.wgsl"),
        include_str!("../scene/studio.wgsl"),
        include_str!("ghost.wgsl"),
        include_str!("glow.wgsl"),
        include_str!("hue.wgsl"),
        include_str!("lightmap.wgsl"),
        include_str!("phong.wgsl"),
        include_str!("shadow.wgsl"),
        include_str!("sky.wgsl"),
        include_str!("toon.wgsl"),
        include_str!("weights.wgsl"),
        include_str!("wobble.wgsl"),
    ];
    files.concat() + &Look::ALL.iter().map(bit).collect::<String>()
}
