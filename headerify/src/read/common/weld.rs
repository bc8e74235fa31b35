//! Turns corners, each with attributes of its own, into shared vertices.

use glam::Vec3;

use super::Result;
use crate::scene::Mesh;

/// How many of a position's latest vertices a corner is compared with. Missing a match costs only a
/// spare vertex, and the centre of a fan would otherwise take quadratic time.
const RECENT: usize = 16;
const NO_VERTEX: u32 = u32::MAX;

/// The attributes that distinguish two vertices at one position.
pub struct CornerAttributes {
    pub normal: Vec3,
    pub uvs: [[f32; 2]; 2],
    pub color: [f32; 4],
    /// In a mesh with morphs, normals that are equal now may differ once morphed.
    pub normal_index: u32,
}

/// Which of the optional attributes a mesh has.
#[derive(Clone, Copy)]
pub struct Streams {
    pub uv_sets: usize,
    pub colors: bool,
    pub morphs: bool,
}

pub struct Welder {
    pub mesh: Mesh,
    /// For each vertex, the index of its position in the file.
    pub origins: Vec<u32>,
    streams: Streams,
    normal_indices: Vec<u32>,
    /// The vertices of a position are a chain, from its latest one back through `earlier`.
    latest: Vec<u32>,
    earlier: Vec<u32>,
}

impl Welder {
    pub fn new(positions: usize, streams: Streams) -> Self {
        Self {
            mesh: Mesh::default(),
            origins: Vec::new(),
            streams,
            normal_indices: Vec::new(),
            latest: vec![NO_VERTEX; positions],
            earlier: Vec::new(),
        }
    }

    /// The vertex for a corner at the position `origin`. `position` runs only if it is a new one.
    pub fn vertex(
        &mut self,
        origin: u32,
        wanted: &CornerAttributes,
        position: impl FnOnce() -> Result<[f32; 3]>,
    ) -> Result<u32> {
        let linked = |vertex: u32| (vertex != NO_VERTEX).then_some(vertex as usize);
        let first = linked(self.latest[origin as usize]);
        let chain = std::iter::successors(first, |&vertex| linked(self.earlier[vertex]));
        if let Some(same) = chain.take(RECENT).find(|&vertex| self.has(vertex, wanted)) {
            return Ok(same as u32);
        }
        let (mesh, streams, vertex) = (&mut self.mesh, self.streams, self.origins.len() as u32);
        mesh.positions.push(position()?);
        mesh.normals.push(wanted.normal.into());
        mesh.uvs.extend((streams.uv_sets > 0).then_some(wanted.uvs[0]));
        mesh.second_uvs.extend((streams.uv_sets > 1).then_some(wanted.uvs[1]));
        mesh.colors.extend(streams.colors.then_some(wanted.color));
        self.normal_indices.extend(streams.morphs.then_some(wanted.normal_index));
        self.earlier.push(std::mem::replace(&mut self.latest[origin as usize], vertex));
        self.origins.push(origin);
        Ok(vertex)
    }

    /// Whether a vertex has these attributes, as far as they are stored.
    fn has(&self, vertex: usize, wanted: &CornerAttributes) -> bool {
        let mesh = &self.mesh;
        mesh.normals[vertex] == wanted.normal.to_array()
            && mesh.uvs.get(vertex).is_none_or(|&uv| uv == wanted.uvs[0])
            && mesh.second_uvs.get(vertex).is_none_or(|&uv| uv == wanted.uvs[1])
            && mesh.colors.get(vertex).is_none_or(|&color| color == wanted.color)
            && self.normal_indices.get(vertex).is_none_or(|&index| index == wanted.normal_index)
    }
}
