//! A UV layout, flat, with its overlaps marked.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};
use skin_runtime::{Mesh, Texture};
use wgpu::TextureView;

use crate::Look;
use crate::pass::{self, Effect, Passes};
use crate::scene::Scene;

const WGSL: &str = include_str!("uv.wgsl");
const COUNT: Effect = Effect { vertex: "uv_corner", ..Effect::new(WGSL, "count", Some(pass::ADD)) };
const SHOW: Effect = Effect { vertex: "uv_panel", ..Effect::new(WGSL, "show_layout", None) };

/// An item of `triangles` in `uv.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Triangle {
    corners: [Vec2; 3],
    sheet: [u32; 2],
}

/// Triangles on sheets, one for each diffuse texture, since only those that share one can overlap.
#[derive(Default)]
pub struct Layout {
    triangles: Vec<Triangle>,
    sheets: u32,
}

impl Layout {
    pub fn of_triangles(triangles: impl Iterator<Item = [[f32; 2]; 3]>) -> Self {
        let mut layout = Self::default();
        triangles.for_each(|corners| layout.add(corners, 0));
        layout
    }

    pub fn of_meshes(meshes: &[&Mesh<'_>]) -> Self {
        let (mut layout, mut sheets) = (Self::default(), Vec::new());
        for mesh in meshes {
            let uvs: Vec<_> =
                mesh.indices().iter().map(|index| mesh.vertices()[index as usize].uv()).collect();
            for faces in mesh.submeshes() {
                let (material, range) = (faces.material(), faces.indices());
                let name = material.diffuse_map().map_or(material.name(), Texture::name);
                let uvs = &uvs[range.start as usize..range.end as usize];
                if uvs.iter().all(|&uv| uv == [0.0; 2]) {
                    continue;
                }
                if !sheets.contains(&name) {
                    sheets.push(name);
                }
                let sheet = sheets.iter().take_while(|&&other| other != name).count() as u32;
                uvs.as_chunks().0.iter().for_each(|&corners| layout.add(corners, sheet));
            }
        }
        layout
    }

    fn add(&mut self, corners: [[f32; 2]; 3], sheet: u32) {
        // Textures repeat, so a triangle outside the square shows where it lands.
        let corners = corners.map(Vec2::from);
        let repeats = (corners.iter().sum::<Vec2>() / 3.0).floor();
        self.triangles
            .push(Triangle { corners: corners.map(|corner| corner - repeats), sheet: [sheet, 0] });
        self.sheets = self.sheets.max(sheet + 1);
    }
}

impl std::fmt::Debug for Layout {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Layout").field("sheets", &self.sheets).finish_non_exhaustive()
    }
}

/// The side of the panel, which is at the right.
fn side(canvas: UVec2) -> u32 {
    canvas.y.min(canvas.x * 3 / 5).max(1)
}

/// Moves the picture to the middle of what the panel leaves.
pub fn make_room(canvas: UVec2) -> Mat4 {
    Mat4::from_translation(Vec3::NEG_X * side(canvas) as f32 / canvas.x as f32)
}

pub fn draw(passes: &mut Passes<'_>, scene: &Scene<'_>, color: &TextureView) {
    let Some(shape) = scene.members_with(Look::Uv).next().map(|member| member.object.shape) else {
        return;
    };
    let (gpu, layout) = (passes.gpu, &shape.uvs);
    let triangles = shape.uv_table.get_or_init(|| gpu.table(&layout.triangles));
    let size = UVec2::splat(side(passes.size));
    let across = (layout.sheets as f32).sqrt().ceil().max(1.0);
    let panel =
        gpu.uniform(Vec4::from((size.as_vec2() / passes.size.as_vec2(), across, size.x as f32)));
    let counts = passes.target("uv", size, wgpu::TextureFormat::Rg16Float);
    let cleared = pass::attach(&counts, Some(wgpu::Color::TRANSPARENT));
    passes.draw(COUNT, cleared, &[(0, &panel), (1, triangles)], layout.triangles.len() as u32 * 3);
    passes.draw(SHOW, pass::attach(color, None), &[(0, &panel), (2, &counts)], 6);
}
