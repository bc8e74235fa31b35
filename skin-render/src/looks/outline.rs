//! A border around silhouettes. The stencil marks them, and the border grows from that mark on the
//! screen, so it is even, and has no gaps at hard edges.

use glam::Vec4;
use wgpu::{CompareFunction, StencilOperation, TextureFormat, TextureView};

use super::phong::{DEPTH, Solid};
use super::stage::depth_test;
use super::view::View;
use super::wibbly;
use crate::Look;
use crate::drawable::Alpha;
use crate::pass::{self, Effect, Passes};
use crate::pipeline::Stage;
use crate::scene::{Scene, Surface};
use crate::texture::SAMPLES;

const WGSL: &str = include_str!("outline.wgsl");
const MASK: TextureFormat = TextureFormat::R8Unorm;
/// The border's width, as a fraction of the picture's shorter side.
const WIDTH: f32 = 0.006;
const INK: Vec4 = Vec4::new(1.0, 0.62, 0.12, 1.0);

/// How much of each pixel the border covers.
pub struct Border {
    coverage: TextureView,
    ink: Vec4,
}

impl Border {
    pub fn paint(&self, passes: &mut Passes<'_>, target: &TextureView) {
        let ink = passes.gpu.uniform(self.ink);
        let paint = Effect::new(WGSL, "paint_border", Some(pass::OVER));
        passes.fullscreen(
            paint,
            target,
            &[(0, &ink), (1, &passes.sampler.clone()), (2, &self.coverage)],
        );
    }
}

fn is_outlined(surface: Surface) -> bool {
    surface.looks.has(Look::Outline) && !is_wibbly(surface)
}

fn is_wibbly(surface: Surface) -> bool {
    surface.looks.has(Look::Wibbly)
}

fn with_stencil(compare: CompareFunction, pass_op: StencilOperation) -> wgpu::DepthStencilState {
    let face = wgpu::StencilFaceState { compare, pass_op, ..Default::default() };
    let stencil = wgpu::StencilState { front: face, back: face, read_mask: 1, write_mask: 1 };
    wgpu::DepthStencilState { stencil, ..depth_test(DEPTH, false) }
}

/// The visible parts of the wanted surfaces.
fn silhouette(
    passes: &mut Passes<'_>,
    scene: &Scene<'_>,
    depth: &TextureView,
    wanted: fn(Surface) -> bool,
) -> TextureView {
    const UNTOUCHED: &[Option<wgpu::ColorTargetState>] = &[Some(wgpu::ColorTargetState {
        write_mask: wgpu::ColorWrites::empty(),
        ..pass::output(MASK, None)
    })];
    let marking = Some(with_stencil(CompareFunction::Always, StencilOperation::Replace));
    let mark = |name| Stage {
        fragment: Some(name),
        outputs: UNTOUCHED,
        depth: marking.clone(),
        samples: SAMPLES,
    };
    let mask = passes.multisampled("silhouette", passes.size, MASK);
    let mut marked = with_stencil(CompareFunction::Equal, StencilOperation::Keep);
    marked.depth_compare = Some(CompareFunction::Always);
    let fill = Effect::new(WGSL, "fill", None).pipeline(passes.gpu, &mask.samples, Some(marked));

    let view = View::from_camera(scene);
    let mut pass = passes
        .begin(&[Some(mask.cleared(wgpu::Color::BLACK))], Some(pass::attach_depth(depth, false)));
    pass.set_stencil_reference(1);
    view.draw(&mut pass, &mark("mark"), |surface| wanted(surface) && surface.alpha != Alpha::Mixed);
    view.draw(&mut pass, &mark("mostly_solid"), |surface| {
        wanted(surface) && surface.alpha == Alpha::Mixed
    });
    pass.set_pipeline(&fill);
    pass.draw(0..3, 0..1);
    drop(pass);
    mask.resolved
}

/// The border of the wanted surfaces, if there are any. The next call draws over it.
fn coverage(
    passes: &mut Passes<'_>,
    scene: &Scene<'_>,
    solid: &Solid,
    wanted: fn(Surface) -> bool,
) -> Option<TextureView> {
    if !scene.any(wanted) {
        return None;
    }
    let silhouette = silhouette(passes, scene, &solid.depth, wanted);
    let pixels = (passes.size.min_element() as f32 * WIDTH).max(1.5);
    let width = passes.gpu.uniform((pixels / passes.size.as_vec2()).extend(0.0).extend(0.0));
    let coverage = passes.target("border", passes.size, MASK);
    passes.fullscreen(
        Effect::new(WGSL, "grow", None),
        &coverage,
        &[(0, &width), (1, &passes.sampler.clone()), (2, &silhouette)],
    );
    Some(coverage)
}

/// Returns the wibbly border, which can glow.
pub fn draw(passes: &mut Passes<'_>, scene: &Scene<'_>, solid: &Solid) -> Option<Border> {
    if let Some(coverage) = coverage(passes, scene, solid, is_outlined) {
        Border { coverage, ink: INK }.paint(passes, &solid.color);
    }
    let even = coverage(passes, scene, solid, is_wibbly)?;
    let lightning =
        Border { coverage: wibbly::crackle(passes, scene.frame, &even), ink: wibbly::INK };
    lightning.paint(passes, &solid.color);
    Some(lightning)
}
