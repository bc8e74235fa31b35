//! The order of a frame's passes.

use wgpu::TextureView;

use crate::looks::{ao, bones, dither, ghost, glow, outline, phong, shadow, uv, weights};
use crate::pass::Passes;
use crate::scene::Scene;
use crate::{Frame, Look};

pub fn draw<'a>(passes: &mut Passes<'a>, frame: &'a Frame<'a>, canvas: &TextureView) {
    let mut scene =
        Scene::upload(passes, frame, |skeleton| weights::of_bones(skeleton, &frame.mask));
    uv::make_room(&mut scene, passes.size);
    if let Some(map) = shadow::draw(passes, &scene) {
        scene.shadow_map = map;
    }
    let solid = phong::draw(passes, &scene);
    if frame.has(Look::Ao) || scene.any(ghost::is_transparent) || glow::is_on(&scene) {
        scene.depth = solid.resolve_depth(passes, &scene);
    }
    let color = &solid.color;
    ao::draw(passes, &scene, color);
    ghost::draw(passes, &scene, color);
    let lightning = outline::draw(passes, &scene, &solid);
    glow::draw(passes, &scene, color, lightning.as_ref());
    bones::draw(passes, &scene, color);
    uv::draw(passes, &scene, color);
    dither::draw(passes, frame, color, canvas);
}
