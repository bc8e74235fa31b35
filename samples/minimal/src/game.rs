//! Plays the character, and draws it with a pipeline of our own.

use std::time::Instant;

use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use glam::{Mat4, Vec3, vec3};
use skin_runtime::wgpu_31::{Characters, GpuMesh, Skinning};
use skin_runtime::{Animator, BoneMatrix, Bounds, Mask, Playhead, Transform};
use wgpu::util::DeviceExt;

use crate::character::{BONE_COUNT, MODEL, rest_pose};
use crate::material;

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub struct Game {
    animator: Animator<'static, 1>,
    clip: usize,
    /// What the camera frames.
    bounds: Bounds,
    last_update: Instant,
    characters: Characters,
    /// Each with a bind group for each of its submeshes.
    meshes: Vec<(GpuMesh, Vec<wgpu::BindGroup>)>,
    pipeline: wgpu::RenderPipeline,
    camera: wgpu::Buffer,
    depth: Option<wgpu::Texture>,
}

impl Game {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        // Bind group 0 is ours, and skinning takes group 1.
        let (layout, skinning) = (material::layout(device), Skinning::new(device, queue, 1));
        let camera = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::bytes_of(&Mat4::IDENTITY),
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
        });
        let mut images = material::Images::new();
        let meshes = MODEL.meshes().iter().map(|mesh| {
            let materials = mesh.submeshes().iter().map(|submesh| submesh.material());
            let bind =
                |material| material::bind(device, queue, &layout, &camera, &mut images, material);
            (GpuMesh::new(&skinning, mesh), materials.map(bind).collect())
        });
        let meshes = meshes.collect();

        let module = &skinning.shader(include_str!("shader.wgsl"));
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout), Some(skinning.bind_group_layout())],
            ..Default::default()
        });
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(Skinning::VERTEX_LAYOUT)],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });

        let mut game = Self {
            animator: Animator::new([Mask::ALL]),
            clip: MODEL.clips().len().saturating_sub(1),
            bounds: rest_bounds(),
            last_update: Instant::now(),
            characters: Characters::new(&skinning, MODEL.skeleton()),
            meshes,
            pipeline,
            camera,
            depth: None,
        };
        game.next_clip();
        game
    }

    pub fn next_clip(&mut self) {
        // A game would name its clips, as in `clips::RUN`.
        if let Some(clip) = MODEL.clips().get(self.clip) {
            self.animator[0].play(Playhead::new(clip).with_looping(true), 0.2);
            self.bounds = rest_bounds().union(clip.bounds());
            self.clip = (self.clip + 1) % MODEL.clips().len();
        }
    }

    pub fn update(&mut self) {
        let now = Instant::now();
        self.animator.update((now - self.last_update).as_secs_f32());
        self.last_update = now;

        let mut pose = rest_pose();
        self.animator.apply(&mut pose);
        self.characters.push(&pose, Transform::IDENTITY);
        self.characters.upload();
    }

    pub fn draw(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, target: &wgpu::Texture) {
        let camera = view_projection(self.bounds, target.width() as f32 / target.height() as f32);
        queue.write_buffer(&self.camera, 0, bytemuck::bytes_of(&camera));

        self.depth.take_if(|depth| depth.size() != target.size());
        let depth = self.depth.get_or_insert_with(|| {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
            device.create_texture(&material::texture(target.width(), target.height(), DEPTH, usage))
        });
        let sky = wgpu::Color { r: 0.03, g: 0.04, b: 0.07, a: 1.0 };
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(sky), ..Default::default() },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth.create_view(&Default::default()),
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    ..Default::default()
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        for (mesh, materials) in &self.meshes {
            for (submesh, material) in materials.iter().enumerate() {
                pass.set_bind_group(0, material, &[]);
                self.characters.draw_submesh(&mut pass, mesh, submesh, ..);
            }
        }
        drop(pass);
        queue.submit([encoder.finish()]);
    }
}

fn rest_bounds() -> Bounds {
    let mut bones = [BoneMatrix::IDENTITY; BONE_COUNT];
    rest_pose().bone_matrices(&mut bones);
    MODEL.skeleton().bounds(&bones)
}

/// A camera that frames a box of any size.
fn view_projection(bounds: Bounds, aspect: f32) -> Mat4 {
    let (min, max) = (Vec3::from(bounds.min), Vec3::from(bounds.max));
    let (centre, size) = (min.midpoint(max), min.distance(max));
    let eye = centre + vec3(-1.1, 0.25, 1.3) * size;
    perspective(0.6, aspect, 0.05 * size, 50.0 * size) * look_at_mat4(eye, centre, Vec3::Y)
}
