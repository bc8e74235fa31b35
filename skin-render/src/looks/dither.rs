//! The last pass: from linear light to 8-bit sRGB, with or without noise.

use wgpu::TextureView;

use crate::pass::{Effect, Passes};
use crate::{Frame, Look};

pub fn draw(passes: &mut Passes<'_>, frame: &Frame<'_>, color: &TextureView, canvas: &TextureView) {
    let fragment = if frame.has(Look::Dither) { "dithered" } else { "plain" };
    passes.fullscreen(
        Effect::new(include_str!("dither.wgsl"), fragment, None),
        canvas,
        &[(0, color)],
    );
}
