//! The camera, the ground, and the pipelines that draw characters on it.

use std::ops::Range;

use glam::camera::rh::{proj::directx::perspective_infinite_reverse, view::look_at_mat4};
use glam::{Quat, Vec2, Vec3};
use skin_render::{Canvas, Gpu, Input};
use skin_runtime::wgpu_31::{
    Characters, CulledCrowd, Culling, GpuMesh, SkinnedVertices, Skinning, View,
};
use skin_runtime::{Mesh, SkinnedVertex};

use crate::actor::{Actor, field_radius};
use crate::hero::meshes;
use crate::paint::Paint;
use crate::pipeline::{pipeline, targets};

pub const MESHES: [&Mesh; 2] = [&meshes::BODY, &meshes::BLASTER];
/// As in `stage.wgsl`.
const HAZE: wgpu::Color = wgpu::Color { r: 0.32, g: 0.39, b: 0.5, a: 1.0 };

pub struct Stage {
    gpu: Gpu,
    /// The camera's turn about the field's centre, and how far from it the camera is.
    yaw: f32,
    distance: f32,
    camera: wgpu::Buffer,
    /// Where each character's shadow is.
    places: wgpu::Buffer,
    /// Each mesh, with a bind group for each submesh.
    meshes: [(GpuMesh, Vec<wgpu::BindGroup>); MESHES.len()],
    skinned: wgpu::RenderPipeline,
    culled: wgpu::RenderPipeline,
    plain: wgpu::RenderPipeline,
    ground: wgpu::RenderPipeline,
    shadows: wgpu::RenderPipeline,
    /// Colour and depth.
    targets: [wgpu::TextureView; 2],
}

impl Stage {
    pub fn new(gpu: &Gpu, skinning: &Skinning, culling: &Culling, count: usize) -> Self {
        let buffer = |size: usize, usage| {
            let (size, usage) = (size as u64, usage | wgpu::BufferUsages::COPY_DST);
            gpu.device().create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage,
                mapped_at_creation: false,
            })
        };
        let (camera, paint) =
            (buffer(size_of::<[f32; 20]>(), wgpu::BufferUsages::UNIFORM), Paint::new(gpu));
        let meshes = MESHES.map(|mesh| {
            let groups =
                mesh.submeshes().iter().map(|part| paint.bind(gpu, &camera, part.material()));
            (GpuMesh::new(skinning, mesh), groups.collect())
        });

        let module = &skinning.shader(include_str!("stage.wgsl"));
        let groups = [Some(&paint.layout), Some(skinning.bind_group_layout())];
        let place = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vec2>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x2],
        };
        let (own, blend) = (&groups[..1], Some(wgpu::BlendState::ALPHA_BLENDING));
        Self {
            gpu: gpu.clone(),
            yaw: 0.0,
            distance: field_radius(count) + 5.0,
            places: buffer(count * size_of::<Vec2>(), wgpu::BufferUsages::VERTEX),
            skinned: pipeline(
                gpu,
                module,
                ["skinned", "suit"],
                &groups,
                &[Some(Skinning::VERTEX_LAYOUT)],
                None,
            ),
            culled: pipeline(
                gpu,
                &culling.shader(include_str!("stage.wgsl")),
                ["skinned", "suit"],
                &[Some(&paint.layout), Some(culling.bind_group_layout())],
                &[Some(Skinning::VERTEX_LAYOUT)],
                None,
            ),
            plain: pipeline(
                gpu,
                module,
                ["plain", "suit"],
                own,
                &SkinnedVertices::VERTEX_LAYOUTS,
                None,
            ),
            ground: pipeline(gpu, module, ["ground", "tiles"], own, &[], blend),
            shadows: pipeline(gpu, module, ["blob", "shade"], own, &[Some(place)], blend),
            targets: targets(gpu, [1, 1]),
            camera,
            meshes,
        }
    }

    pub fn gpu_meshes(&self) -> [&GpuMesh; MESHES.len()] {
        self.meshes.each_ref().map(|(mesh, _)| mesh)
    }

    /// Moves the camera, and draws all but the characters. Returns what the camera sees.
    pub fn begin(&mut self, input: &Input, canvas: &Canvas, actors: &[Actor]) -> View {
        let (size, drawn) = (canvas.size(), self.targets[0].texture());
        if size != [drawn.width(), drawn.height()] {
            self.targets = targets(&self.gpu, size);
        }
        self.yaw -= input.drag[0] * 2.0;
        self.distance = (self.distance * 0.9_f32.powf(input.scroll)).clamp(3.0, 3000.0);
        let back = Quat::from_rotation_y(self.yaw) * Vec3::Z;
        let eye = back * self.distance + Vec3::Y * (1.5 + self.distance.sqrt() * 0.5);
        let lens = perspective_infinite_reverse(0.6, size[0] as f32 / size[1] as f32, 0.1);
        let view = lens * look_at_mat4(eye, eye - back - Vec3::Y * 0.25, Vec3::Y);
        let haze_distance = self.distance * 2.5 + 20.0;
        let camera =
            [view.x_axis, view.y_axis, view.z_axis, view.w_axis, eye.extend(haze_distance)];
        self.gpu.queue().write_buffer(&self.camera, 0, bytemuck::bytes_of(&camera));
        let places: Vec<_> = actors.iter().map(|actor| actor.place).collect();
        self.gpu.queue().write_buffer(&self.places, 0, bytemuck::cast_slice(&places));

        self.pass(canvas, true, |pass| {
            pass.set_bind_group(0, &self.meshes[0].1[0], &[]);
            pass.set_pipeline(&self.ground);
            pass.draw(0..6, 0..1);
            pass.set_pipeline(&self.shadows);
            pass.set_vertex_buffer(0, self.places.slice(..));
            pass.draw(0..6, 0..actors.len() as u32);
        });
        View::new(view.to_cols_array_2d(), size)
    }

    /// One instanced draw a submesh, which skins in the vertex shader.
    pub fn draw_characters(&self, canvas: &Canvas, characters: &Characters) {
        self.draw_submeshes(canvas, &self.skinned, |pass, mesh, submesh| {
            characters.draw_submesh(pass, mesh, submesh, ..);
        });
    }

    /// One indirect draw for each submesh and level.
    pub fn draw_culled(&self, canvas: &Canvas, crowd: &CulledCrowd) {
        self.draw_submeshes(canvas, &self.culled, |pass, mesh, submesh| {
            crowd.draw_submesh(pass, 0, mesh, submesh);
        });
    }

    fn draw_submeshes(
        &self,
        canvas: &Canvas,
        pipeline: &wgpu::RenderPipeline,
        draw: impl Fn(&mut wgpu::RenderPass<'_>, &GpuMesh, usize),
    ) {
        self.pass(canvas, false, |pass| {
            pass.set_pipeline(pipeline);
            for (mesh, materials) in &self.meshes {
                for (submesh, material) in materials.iter().enumerate() {
                    pass.set_bind_group(0, material, &[]);
                    draw(pass, mesh, submesh);
                }
            }
        });
    }

    /// One draw a submesh and character. Each buffer has a mesh's skinned vertices for `characters`.
    pub fn draw_vertices(
        &self,
        canvas: &Canvas,
        buffers: [&wgpu::Buffer; MESHES.len()],
        characters: Range<u32>,
    ) -> Option<wgpu::SubmissionIndex> {
        self.pass(canvas, false, |pass| {
            pass.set_pipeline(&self.plain);
            for ((mesh, buffer), (uploaded, materials)) in
                MESHES.iter().zip(buffers).zip(&self.meshes)
            {
                // The UVs come from the mesh's own vertices.
                uploaded.set_buffers(pass, 1);
                let starts = (0..).step_by(mesh.vertex_count() * size_of::<SkinnedVertex>());
                for (submesh, material) in mesh.submeshes().iter().zip(materials) {
                    pass.set_bind_group(0, material, &[]);
                    for (character, start) in characters.clone().zip(starts.clone()) {
                        pass.set_vertex_buffer(0, buffer.slice(start..));
                        pass.draw_indexed(submesh.indices(), 0, character..character + 1);
                    }
                }
            }
        })
    }

    fn pass(
        &self,
        canvas: &Canvas,
        clear: bool,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) -> Option<wgpu::SubmissionIndex> {
        fn start<V>(value: Option<V>) -> wgpu::Operations<V> {
            let load = value.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear);
            wgpu::Operations { load, store: wgpu::StoreOp::Store }
        }
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.targets[0],
                resolve_target: Some(canvas.view()),
                ops: start(clear.then_some(HAZE)),
                depth_slice: None,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.targets[1],
                depth_ops: Some(start(clear.then_some(0.0))),
                stencil_ops: None,
            }),
            ..Default::default()
        }));
        self.gpu.queue().submit([encoder.finish()])
    }
}
