//! Characters and props in GPU memory.

mod alpha;
mod character;
mod map;
mod material;
mod prop;
mod uv_sheets;

use std::sync::{Mutex, OnceLock};

use skin_runtime::Bounds;
use skin_runtime::internal::DetachedMaterial;
use skin_runtime::wgpu_31::{Characters, GpuMesh};

pub use alpha::Alpha;
pub use character::Character;
pub use material::Material;
pub use prop::{Paint, Prop, Vertex};
pub use uv_sheets::UvSheets;

/// The GPU data of a character or a prop.
#[derive(Debug)]
pub struct Drawable {
    pub parts: Vec<Part>,
    /// A prop's bounds. A character's come from its pose.
    pub bounds: Bounds,
    /// A character's bone matrices. The capacity grows to fit the frame with the most instances.
    pub characters: Mutex<Option<Characters>>,
    /// Whether each of a character's bones moves any vertex.
    pub weighted_bones: Vec<bool>,
    pub uvs: UvSheets,
    pub uv_table: OnceLock<wgpu::TextureView>,
}

impl Drawable {
    fn new(parts: Vec<Part>, bounds: Bounds, weighted_bones: Vec<bool>, uvs: UvSheets) -> Self {
        Self {
            parts,
            bounds,
            characters: Mutex::default(),
            weighted_bones,
            uvs,
            uv_table: OnceLock::new(),
        }
    }
}

/// Triangles of one material.
#[derive(Debug)]
pub struct Part {
    pub triangles: Triangles,
    pub material: Material,
    /// The data to rebuild the material for each pose, if clips animate it.
    pub animation: Option<(material::MaterialDescriptor, DetachedMaterial)>,
}

#[derive(Debug)]
pub enum Triangles {
    Skinned { mesh: GpuMesh, submesh: usize },
    Rigid { vertices: wgpu::Buffer, count: u32 },
}
