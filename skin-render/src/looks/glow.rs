//! Light that spills from emissive parts, and from bright ones.

use glam::{Vec2, Vec4};
use wgpu::{BlendComponent, BlendFactor, BlendState, TextureView};

use super::outline::Border;
use super::view::View;
use crate::Look;
use crate::pass::{self, Effect, Passes};
use crate::pipeline::Stage;
use crate::scene::{Scene, Surface};
use crate::texture::{HDR, SAMPLES};

const WGSL: &str = include_str!("glow_blur.wgsl");
/// The blur's standard deviation, as a fraction of the picture's shorter side.
const SPREAD: f32 = 0.014;
/// The smaller target's shorter side stays under twice this, so that the blur's cost is bounded.
const SIDE: u32 = 200;

/// With no depth buffer of its own, the brightest of overlapping parts wins.
const BRIGHTEST: BlendComponent = BlendComponent {
    src_factor: BlendFactor::One,
    dst_factor: BlendFactor::One,
    operation: wgpu::BlendOperation::Max,
};
const EMIT: Stage = Stage {
    fragment: Some("emit"),
    outputs: &[Some(pass::output(HDR, Some(BlendState { color: BRIGHTEST, alpha: BRIGHTEST })))],
    depth: None,
    samples: SAMPLES,
};

fn glows(surface: Surface) -> bool {
    surface.emits && surface.looks.has(Look::Glow)
}

pub fn is_on(scene: &Scene<'_>) -> bool {
    scene.frame.has(Look::Glow) || scene.any(glows)
}

pub fn draw(
    passes: &mut Passes<'_>,
    scene: &Scene<'_>,
    color: &TextureView,
    lightning: Option<&Border>,
) {
    if !is_on(scene) {
        return;
    }
    let size = passes.smaller((passes.size.min_element() / SIDE).max(2));
    let (light, across) =
        (passes.multisampled("glow", size, HDR), passes.target("glow across", size, HDR));
    let targets = [Some(light.cleared(wgpu::Color::TRANSPARENT))];
    View::from_camera(scene).draw(&mut passes.begin(&targets, None), &EMIT, glows);

    let (gpu, sampler, light) = (passes.gpu, passes.sampler.clone(), light.resolved);
    if let Some(lightning) = lightning {
        lightning.paint(passes, &light);
    }
    let mut filter = |name, blend, from: &TextureView, to, setting: Vec4| {
        passes.fullscreen(
            Effect::new(WGSL, name, blend),
            to,
            &[(0, &sampler), (1, from), (2, &gpu.uniform(setting))],
        );
    };
    let texel = size.as_vec2().recip();
    if let Some(threshold) = scene.frame.style.bloom {
        filter("bright", Some(pass::ADD), color, &light, texel.extend(threshold).extend(0.0));
    }
    let deviation = (size.min_element() as f32 * SPREAD).max(1.0);
    filter("blur", None, &light, &across, (texel * Vec2::X).extend(deviation).extend(0.0));
    filter("blur", None, &across, &light, (texel * Vec2::Y).extend(deviation).extend(0.0));
    filter("add_glow", Some(pass::ADD), &light, color, Vec4::X);
}
