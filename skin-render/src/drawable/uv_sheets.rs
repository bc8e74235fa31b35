//! Triangles in UV space, which the `uv` look draws.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use skin_runtime::{Mesh, Texture};

/// An item of `triangles` in `looks/uv.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Triangle {
    corners: [Vec2; 3],
    sheet: [u32; 2],
}

/// Triangles on sheets, one for each diffuse texture, since only those that share one can overlap.
#[derive(Default)]
pub struct UvSheets {
    pub triangles: Vec<Triangle>,
    pub sheets: u32,
}

impl UvSheets {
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

impl std::fmt::Debug for UvSheets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("UvSheets").field("sheets", &self.sheets).finish_non_exhaustive()
    }
}
