//! A UV layout, flat, with its overlaps marked.

use glam::{Mat4, UVec2, Vec3, Vec4};
use wgpu::TextureView;

use crate::Look;
use crate::pass::{self, Effect, Passes};
use crate::scene::Scene;

const WGSL: &str = include_str!("uv.wgsl");
const COUNT: Effect = Effect { vertex: "uv_corner", ..Effect::new(WGSL, "count", Some(pass::ADD)) };
const SHOW: Effect = Effect { vertex: "uv_panel", ..Effect::new(WGSL, "show_layout", None) };

/// The side of the panel, which is at the right.
fn side(canvas: UVec2) -> u32 {
    canvas.y.min(canvas.x * 3 / 5).max(1)
}

/// Centres the picture in the area beside the panel, if there is a panel.
pub fn make_room(scene: &mut Scene<'_>, canvas: UVec2) {
    if scene.members_with(Look::Uv).next().is_some() {
        let offset = Vec3::NEG_X * side(canvas) as f32 / canvas.x as f32;
        scene.clip_from_world = Mat4::from_translation(offset) * scene.clip_from_world;
    }
}

pub fn draw(passes: &mut Passes<'_>, scene: &Scene<'_>, color: &TextureView) {
    let Some(drawable) = scene.members_with(Look::Uv).next().map(|member| member.object.drawable)
    else {
        return;
    };
    let (gpu, layout) = (passes.gpu, &drawable.uvs);
    let triangles = drawable.uv_table.get_or_init(|| gpu.table(&layout.triangles));
    let size = UVec2::splat(side(passes.size));
    let across = (layout.sheets as f32).sqrt().ceil().max(1.0);
    let panel =
        gpu.uniform(Vec4::from((size.as_vec2() / passes.size.as_vec2(), across, size.x as f32)));
    let counts = passes.target("uv", size, wgpu::TextureFormat::Rg16Float);
    let cleared = pass::attach(&counts, Some(wgpu::Color::TRANSPARENT));
    passes.draw(COUNT, cleared, &[(0, &panel), (1, triangles)], layout.triangles.len() as u32 * 3);
    passes.draw(SHOW, pass::attach(color, None), &[(0, &panel), (2, &counts)], 6);
}
