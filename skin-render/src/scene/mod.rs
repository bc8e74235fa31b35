//! A frame's objects on the GPU, ready for any pass to draw.

mod batch;
mod stage;
mod uniform;

use glam::{Mat4, UVec2, Vec3};
use skin_runtime::Bounds;
use wgpu::{TextureFormat, TextureView};

pub use batch::{Member, Surface};
pub use stage::depth_test;
use uniform::Uniform;

use crate::looks::{Looks, shadow, uv};
use crate::pass::Passes;
pub use crate::pipeline::{Faces, Source, Stage};
use crate::shape::Shape;
use crate::{Camera, Frame, Gpu, Look};
use batch::Batch;

/// The near plane's distance, as a part of the target's.
pub const NEAR: f32 = 0.02;

pub struct Scene<'a> {
    gpu: &'a Gpu,
    pub frame: &'a Frame<'a>,
    pub clip_from_world: Mat4,
    /// A placeholder until the shadow pass has run.
    pub shadow_map: TextureView,
    /// The solid surfaces' depth, at one sample a pixel. A placeholder until they are drawn.
    pub depth: TextureView,
    batches: Vec<Batch<'a>>,
    lightmap: TextureView,
}

/// A scene, seen from the camera or from the light.
pub struct View<'s, 'a> {
    scene: &'s Scene<'a>,
    group: wgpu::BindGroup,
}

impl<'a> Scene<'a> {
    pub fn upload(passes: &mut Passes<'a>, frame: &'a Frame<'a>) -> Self {
        let (gpu, looks) = (passes.gpu, Looks::of(&frame.looks));
        let mut groups: Vec<(&Shape, Vec<Member<'_>>)> = Vec::new();
        for object in &frame.objects {
            let member = Member::new(object, looks);
            match groups.iter_mut().rfind(|(shape, _)| std::ptr::eq(*shape, object.shape)) {
                Some((_, members)) => members.push(member),
                None => groups.push((object.shape, vec![member])),
            }
        }
        let batches = groups
            .into_iter()
            .map(|(shape, members)| Batch::upload(gpu, shape, members, &frame.mask));
        let blank = passes.target("blank", UVec2::ONE, TextureFormat::R8Unorm);
        let mut scene = Self {
            gpu,
            frame,
            clip_from_world: clip_from_world(&frame.camera, passes.size),
            shadow_map: passes.target("no shadow", UVec2::ONE, shadow::FORMAT),
            depth: blank.clone(),
            batches: batches.collect(),
            lightmap: frame.lightmap.map_or(blank, |lightmap| lightmap.view.clone()),
        };
        if scene.members_with(Look::Uv).next().is_some() {
            scene.clip_from_world = uv::make_room(passes.size) * scene.clip_from_world;
        }
        scene
    }

    pub fn members_with(&self, look: Look) -> impl Iterator<Item = &Member<'a>> {
        self.batches
            .iter()
            .flat_map(|batch| &batch.members)
            .filter(move |member| member.looks.has(look))
    }

    /// The members that have a wanted surface.
    fn members(
        &self,
        wanted: impl Fn(Surface) -> bool + Copy,
    ) -> impl Iterator<Item = &Member<'a>> {
        self.batches.iter().flat_map(move |batch| {
            batch.members.iter().filter(move |member| batch.surfaces(member).any(wanted))
        })
    }

    pub fn any(&self, wanted: impl Fn(Surface) -> bool + Copy) -> bool {
        self.members(wanted).next().is_some()
    }

    /// The least and greatest of `axis · point` over the members that have a wanted surface.
    pub fn span(&self, axis: Vec3, wanted: impl Fn(Surface) -> bool + Copy) -> Option<[f32; 2]> {
        let along = |Bounds { min, max }| {
            let (a, b) = (Vec3::from(min) * axis, Vec3::from(max) * axis);
            [a.min(b).element_sum(), a.max(b).element_sum()]
        };
        let spans = self.members(wanted).map(|member| along(member.bounds));
        spans
            .filter(|[low, high]| (high - low).is_finite())
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    pub fn camera_view(&self) -> View<'_, 'a> {
        self.view(self.clip_from_world)
    }

    pub fn view(&self, clip_from_world: Mat4) -> View<'_, 'a> {
        let gpu = self.gpu;
        let uniform = gpu.uniform(Uniform::new(self, clip_from_world));
        let (sampler, compare) =
            (gpu.sampler(wgpu::AddressMode::ClampToEdge), shadow::sampler(gpu));
        let group = gpu.bind(
            &gpu.layouts.scene,
            &[
                (0, &uniform),
                (1, &sampler),
                (2, &self.lightmap),
                (3, &compare),
                (4, &self.shadow_map),
                (5, &self.depth),
            ],
        );
        View { scene: self, group }
    }
}

impl View<'_, '_> {
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        stage: &Stage,
        wanted: impl Fn(Surface) -> bool,
    ) {
        pass.set_bind_group(0, &self.group, &[]);
        for batch in &self.scene.batches {
            batch.draw(self.scene.gpu, pass, stage, &wanted);
        }
    }

    /// Draws `count` vertices that the shader `vertex` makes.
    pub fn draw_made(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        stage: &Stage,
        vertex: &'static str,
        count: u32,
    ) {
        pass.set_pipeline(&stage.pipeline(
            self.scene.gpu,
            Source::Shader(vertex),
            Faces::default(),
        ));
        pass.set_bind_group(0, &self.group, &[]);
        pass.draw(0..count, 0..1);
    }
}

/// A view matrix that survives looking straight up or down.
pub fn look_along(eye: Vec3, forward: Vec3) -> Mat4 {
    let up = if forward.y.abs() > 0.9999 { Vec3::NEG_Z } else { Vec3::Y };
    glam::camera::rh::view::look_to_mat4(eye, forward, up)
}

fn clip_from_world(camera: &Camera, size: UVec2) -> Mat4 {
    let aspect = size.x as f32 / size.y as f32;
    let vertical = 2.0 * ((camera.field_of_view / 2.0).tan() / aspect.min(1.0)).atan();
    let near = camera.distance() * NEAR;
    glam::camera::rh::proj::directx::perspective_infinite_reverse(vertical, aspect, near)
        * look_along(camera.eye.into(), camera.forward())
}
