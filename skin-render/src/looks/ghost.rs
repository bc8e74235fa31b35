//! Weighted blended order-independent transparency, after McGuire and Bavoil.

use glam::{Vec3, Vec4};
use wgpu::{BlendComponent, BlendFactor, BlendState, Color, TextureFormat, TextureView};

use super::view::View;
use crate::drawable::Alpha;
use crate::pass::{self, Effect, Passes};
use crate::pipeline::Stage;
use crate::scene::{Scene, Surface};
use crate::texture::{HDR, SAMPLES};

const WEIGHTS: TextureFormat = TextureFormat::R16Float;
/// Adds colours, and multiplies what shows through in the alpha. WebGL2 blends all targets alike.
const BLEND: BlendState = BlendState {
    color: pass::ADD.color,
    alpha: BlendComponent { src_factor: BlendFactor::Zero, ..BlendComponent::OVER },
};
const ACCUMULATE: Stage = Stage {
    fragment: Some("accumulate"),
    outputs: &[Some(pass::output(HDR, Some(BLEND))), Some(pass::output(WEIGHTS, Some(BLEND)))],
    depth: None,
    samples: SAMPLES,
};

pub fn is_transparent(surface: Surface) -> bool {
    surface.alpha != Alpha::Solid
}

/// The plane from which the weight falls, scaled so that it gives a point's depth in standard
/// deviations. It is fitted to the transparent objects, whatever their size and distance.
pub fn uniform(scene: &Scene<'_>) -> Vec4 {
    let camera = &scene.frame.camera;
    let forward = camera.forward();
    let [nearest, farthest] = scene.span(forward, is_transparent).unwrap_or([0.0; 2]);
    let nearest = nearest.max(forward.dot(Vec3::from(camera.eye)));
    let deviation = ((farthest - nearest) / 2.0).max(camera.distance() * 1e-3);
    forward.extend(-nearest) / deviation
}

pub fn draw(passes: &mut Passes<'_>, scene: &Scene<'_>, color: &TextureView) {
    if !scene.any(is_transparent) {
        return;
    }
    let size = passes.smaller(if scene.frame.style.half_size_ghost { 2 } else { 1 });
    let (sum, weights) = (
        passes.multisampled("accumulation", size, HDR),
        passes.multisampled("weights", size, WEIGHTS),
    );
    let targets = [Some(sum.cleared(Color::BLACK)), Some(weights.cleared(Color::TRANSPARENT))];
    View::from_camera(scene).draw(&mut passes.begin(&targets, None), &ACCUMULATE, is_transparent);

    let composite =
        Effect::new(include_str!("ghost_composite.wgsl"), "composite", Some(pass::OVER));
    passes.fullscreen(
        composite,
        color,
        &[(0, &passes.sampler.clone()), (1, &sum.resolved), (2, &weights.resolved)],
    );
}
