//! Characters and props in GPU memory.

mod alpha;
mod character;
mod map;
mod material;
mod prop;

use std::sync::{Mutex, OnceLock};

use skin_runtime::Bounds;
use skin_runtime::internal::DetachedMaterial;
use skin_runtime::wgpu_31::{Characters, GpuMesh};

pub use alpha::Alpha;
pub use character::Character;
pub use material::Material;
pub use prop::{Paint, Prop, Vertex};

use crate::looks::uv;

/// What characters and props have in common.
#[derive(Debug)]
pub struct Shape {
    pub parts: Vec<Part>,
    /// A prop's. A character's come from its pose.
    pub bounds: Bounds,
    /// A character's bones, in room that grows to the largest frame so far.
    pub characters: Mutex<Option<Characters>>,
    /// Whether each of a character's bones moves any vertex.
    pub weighted: Vec<bool>,
    pub uvs: uv::Layout,
    pub uv_table: OnceLock<wgpu::TextureView>,
}

impl Shape {
    fn new(parts: Vec<Part>, bounds: Bounds, weighted: Vec<bool>, uvs: uv::Layout) -> Self {
        Self {
            parts,
            bounds,
            characters: Mutex::default(),
            weighted,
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
    /// What makes the material anew for each pose, if clips change it.
    pub animation: Option<(material::Recipe, DetachedMaterial)>,
}

#[derive(Debug)]
pub enum Triangles {
    Skinned { mesh: GpuMesh, submesh: usize },
    Rigid { vertices: wgpu::Buffer, count: u32 },
}
