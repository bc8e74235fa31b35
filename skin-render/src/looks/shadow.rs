//! A shadow map from the first light.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec3, Vec4};
use wgpu::TextureView;

use super::stage::depth_test;
use super::view::View;
use crate::drawable::Alpha;
use crate::pass::{self, Passes};
use crate::pipeline::Stage;
use crate::scene::{Scene, Surface, look_along};
use crate::texture::DEPTH_ONLY;
use crate::{Gpu, Look};

const SIDE: u32 = 2048;

/// `Shadow` in `shadow.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Uniform {
    clip_from_world: Mat4,
    /// Points at the light, with a texel's side in metres.
    towards: Vec4,
}

fn casts(surface: Surface) -> bool {
    surface.looks.has(Look::Shadow)
}

impl Uniform {
    /// Covers the camera's target, as far around as the camera is from it.
    pub fn new(scene: &Scene<'_>) -> Self {
        let camera = &scene.frame.camera;
        let towards = Vec3::from(scene.frame.lights[0].towards).normalize_or(Vec3::Y);
        let view = look_along(Vec3::ZERO, -towards);
        // The map grows in steps and moves by whole texels, so that edges do not crawl.
        let radius = 1.25_f32.powf((camera.distance().max(2.0) * 1.1).log(1.25).ceil());
        let texel = 2.0 * radius / SIDE as f32;
        let centre = (view.transform_point3(camera.target.into()) / texel).round() * texel;
        let (low, high) = (centre - radius, centre + radius);
        // The frustum's depth spans every caster. A receiver beyond it is clamped to the far plane.
        let [farthest, nearest] = scene.span(towards, casts).unwrap_or([0.0; 2]);
        let (nearest, farthest) = (nearest + radius, farthest - radius);
        let projection = glam::camera::rh::proj::directx::orthographic(
            low.x, high.x, low.y, high.y, -farthest, -nearest,
        );
        Self { clip_from_world: projection * view, towards: towards.extend(texel) }
    }
}

pub fn sampler(gpu: &Gpu) -> wgpu::Sampler {
    gpu.device().create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        compare: Some(wgpu::CompareFunction::GreaterEqual),
        ..Default::default()
    })
}

/// For a target of [`DEPTH_ONLY`], and surfaces with this alpha.
pub fn depth_only(alpha: Alpha) -> Stage {
    let fragment = (alpha != Alpha::Solid).then_some("mostly_solid");
    Stage { fragment, outputs: &[], depth: Some(depth_test(DEPTH_ONLY, true)), samples: 1 }
}

pub fn draw(passes: &mut Passes<'_>, scene: &Scene<'_>) -> Option<TextureView> {
    if !scene.any(casts) {
        return None;
    }
    let map = passes.target("shadow", UVec2::splat(SIDE), DEPTH_ONLY);
    let view = View::new(scene, Uniform::new(scene).clip_from_world);
    let mut pass = passes.begin(&[], Some(pass::attach_depth(&map, true)));
    view.draw(&mut pass, &depth_only(Alpha::Solid), |surface| {
        casts(surface) && surface.alpha == Alpha::Solid
    });
    let mixed = depth_only(Alpha::Mixed);
    view.draw(&mut pass, &mixed, |surface| casts(surface) && surface.alpha != Alpha::Solid);
    drop(pass);
    Some(map)
}
