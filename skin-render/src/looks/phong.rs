//! The solid surfaces, lit in linear light and multisampled.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use wgpu::{TextureFormat, TextureView};

use super::shadow;
use super::stage::depth_test;
use super::view::View;
use crate::Frame;
use crate::drawable::Alpha;
use crate::pass::{self, Effect, Passes};
use crate::pipeline::Stage;
use crate::scene::Scene;
use crate::texture::{DEPTH_ONLY, HDR, SAMPLES};

pub const DEPTH: TextureFormat = TextureFormat::Depth24PlusStencil8;

/// `Lights` in `phong.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Lights {
    towards: [Vec4; 3],
    colors: [Vec4; 3],
    ambient: Vec4,
}

impl Lights {
    pub fn new(frame: &Frame<'_>) -> Self {
        Self {
            towards: frame
                .lights
                .map(|light| Vec3::from(light.towards).normalize_or(Vec3::Y).extend(0.0)),
            colors: frame.lights.map(|light| Vec3::from(light.color).extend(0.0)),
            ambient: Vec3::from(frame.ambient).extend(0.0),
        }
    }
}

/// The solid pass's targets, which later passes use.
pub struct Solid {
    pub color: TextureView,
    /// Multisampled, with a stencil.
    pub depth: TextureView,
}

pub fn draw(passes: &mut Passes<'_>, scene: &Scene<'_>) -> Solid {
    const OUTPUTS: &[Option<wgpu::ColorTargetState>] = &[Some(pass::output(HDR, None))];
    let stage = |name| Stage {
        fragment: Some(name),
        outputs: OUTPUTS,
        depth: Some(depth_test(DEPTH, true)),
        samples: SAMPLES,
    };
    let color = passes.multisampled("color", passes.size, HDR);
    let depth = passes.target_with_samples("depth", passes.size, DEPTH, SAMPLES);
    let view = View::from_camera(scene);
    let mut pass = passes
        .begin(&[Some(color.cleared(wgpu::Color::BLACK))], Some(pass::attach_depth(&depth, true)));
    // Nearest first, so that the depth test skips the most shading.
    view.draw(&mut pass, &stage("solid"), |surface| surface.alpha == Alpha::Solid);
    view.draw(&mut pass, &stage("solid_in_places"), |surface| surface.alpha == Alpha::Mixed);
    if scene.frame.ground.is_some() {
        view.draw_procedural(&mut pass, &stage("ground"), "ground_corner", 3);
    }
    view.draw_procedural(&mut pass, &stage("backdrop"), "backdrop_corner", 3);
    drop(pass);
    Solid { color: color.resolved, depth }
}

impl Solid {
    /// Each pixel's farthest sample, for shaders to read.
    pub fn resolve_depth(&self, passes: &mut Passes<'_>, scene: &Scene<'_>) -> TextureView {
        if !passes.gpu.can_read_multisampled() {
            return draw_depth(passes, scene);
        }
        let aspect = wgpu::TextureAspect::DepthOnly;
        let samples = self
            .depth
            .texture()
            .create_view(&wgpu::TextureViewDescriptor { aspect, ..Default::default() });
        let resolved = passes.target("depth", passes.size, TextureFormat::R32Float);
        passes.fullscreen(
            Effect::new(include_str!("../scene/depth.wgsl"), "farthest", None),
            &resolved,
            &[(0, &samples)],
        );
        resolved
    }
}

/// Draws the depth again, at one sample a pixel.
fn draw_depth(passes: &mut Passes<'_>, scene: &Scene<'_>) -> TextureView {
    let [solid, mixed] = [Alpha::Solid, Alpha::Mixed].map(shadow::depth_only);
    let depth = passes.target("depth", passes.size, DEPTH_ONLY);
    let view = View::from_camera(scene);
    let mut pass = passes.begin(&[], Some(pass::attach_depth(&depth, true)));
    view.draw(&mut pass, &solid, |surface| surface.alpha == Alpha::Solid);
    view.draw(&mut pass, &mixed, |surface| surface.alpha == Alpha::Mixed);
    if scene.frame.ground.is_some() {
        view.draw_procedural(&mut pass, &solid, "ground_corner", 3);
    }
    drop(pass);
    depth
}
