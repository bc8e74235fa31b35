//! Cheap occlusion: how far each pixel lies behind a blurred, smaller copy of the depth.

use glam::Vec2;
use wgpu::{TextureFormat, TextureView};

use crate::Look;
use crate::pass::{self, Effect, Passes};
use crate::scene::{NEAR, Scene};

const WGSL: &str = include_str!("ao.wgsl");
/// The blur's radius at the camera's target, in metres.
const RADIUS: f32 = 0.11;

pub fn draw(passes: &mut Passes<'_>, scene: &Scene<'_>, color: &TextureView) {
    if !scene.frame.has(Look::Ao) {
        return;
    }
    let camera = &scene.frame.camera;
    let frustum_extent = 2.0 * camera.distance() * (camera.field_of_view / 2.0).tan();
    let radius = (RADIUS / frustum_extent).min(0.08) * passes.size.min_element() as f32
        / passes.size.as_vec2();
    let along = |axis: Vec2| {
        passes.gpu.uniform((radius * axis).extend(camera.distance() * NEAR).extend(RADIUS))
    };
    let (across, down) = (along(Vec2::X), along(Vec2::Y));

    let size = passes.smaller(2);
    let blurred = passes.target("ao depth", size, TextureFormat::R32Float);
    let light = passes.target("ao", size, TextureFormat::R8Unorm);
    let depth = &scene.depth;
    passes.fullscreen(
        Effect::new(WGSL, "blur_depth", None),
        &blurred,
        &[(0, &across), (1, depth), (2, depth)],
    );
    passes.fullscreen(
        Effect::new(WGSL, "occlusion", None),
        &light,
        &[(0, &down), (1, depth), (2, &blurred)],
    );
    let darken = Effect::new(WGSL, "darken", Some(pass::MULTIPLY));
    passes.fullscreen(darken, color, &[(0, &down), (1, depth), (2, &light)]);
}
