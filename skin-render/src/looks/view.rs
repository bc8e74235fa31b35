//! A scene's uniform and bindings for one viewpoint, and the draw calls that use them.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};

use super::{ghost, hue, phong, shadow, sky, toon, wobble};
use crate::frame::Looks;
use crate::pipeline::{Faces, Source, Stage};
use crate::scene::{Scene, Surface};

/// A scene, seen from the camera or from the light.
pub struct View<'s, 'a> {
    scene: &'s Scene<'a>,
    group: wgpu::BindGroup,
}

impl<'s, 'a> View<'s, 'a> {
    pub fn from_camera(scene: &'s Scene<'a>) -> Self {
        Self::new(scene, scene.clip_from_world)
    }

    pub fn new(scene: &'s Scene<'a>, clip_from_world: Mat4) -> Self {
        let gpu = scene.gpu;
        let uniform = gpu.uniform(Uniform::new(scene, clip_from_world));
        let (sampler, compare) =
            (gpu.sampler(wgpu::AddressMode::ClampToEdge), shadow::sampler(gpu));
        let group = gpu.bind(
            &gpu.layouts.scene,
            &[
                (0, &uniform),
                (1, &sampler),
                (2, &scene.lightmap),
                (3, &compare),
                (4, &scene.shadow_map),
                (5, &scene.depth),
            ],
        );
        Self { scene, group }
    }

    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        stage: &Stage,
        wanted: impl Fn(Surface) -> bool,
    ) {
        pass.set_bind_group(0, &self.group, &[]);
        for batch in &self.scene.batches {
            batch.draw(
                pass,
                |source, faces| stage.pipeline(self.scene.gpu, source, faces),
                &wanted,
            );
        }
    }

    /// Draws `count` vertices that the shader `vertex` generates, with no vertex buffer.
    pub fn draw_procedural(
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

/// `Scene` in `scene.wgsl`, which says what each `w` component holds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniform {
    clip_from_world: Mat4,
    eye: Vec4,
    focus: Vec4,
    backdrop: [Vec4; 2],
    ground_origin: Vec4,
    ground_color: Vec4,
    fog: [f32; 2],
    looks: u32,
    has_lightmap: u32,
    lights: phong::Lights,
    shadow: shadow::Uniform,
    sky: [Vec4; 9],
    hue: [Vec4; 3],
    toon: Vec4,
    wobble: Vec4,
    ghost: Vec4,
}

impl Uniform {
    fn new(scene: &Scene<'_>, clip_from_world: Mat4) -> Self {
        let frame = scene.frame;
        let with = |xyz: [f32; 3], w| Vec3::from(xyz).extend(w);
        let ground = frame.ground.unwrap_or_default();
        let cycles = frame.time / frame.style.period;
        let phase = if cycles.is_finite() { cycles.fract() * TAU } else { 0.0 };
        Self {
            clip_from_world,
            eye: with(frame.camera.eye, 0.0),
            focus: with(frame.camera.target, ground.radius),
            backdrop: frame.backdrop.map(|color| with(color, 0.0)),
            ground_origin: with(ground.origin, ground.yaw),
            ground_color: with(ground.color, ground.tile),
            fog: frame
                .fog
                .as_ref()
                .map_or([0.0; 2], |fog| [fog.start, (fog.end - fog.start).max(1e-6).recip()]),
            looks: Looks::of(&frame.looks).0,
            has_lightmap: frame.lightmap.is_some().into(),
            lights: phong::Lights::new(frame),
            shadow: shadow::Uniform::new(scene),
            sky: sky::uniform(&frame.sky),
            hue: hue::uniform(phase),
            toon: toon::uniform(&frame.style),
            wobble: wobble::uniform(&frame.style, phase),
            ghost: ghost::uniform(scene),
        }
    }
}
