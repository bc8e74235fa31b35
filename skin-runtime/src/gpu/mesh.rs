//! A mesh in GPU memory.

use core::ops::Range;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use super::Skinning;
use super::table::{ROW, Table, Texel};
use crate::vertex::MorphDelta;
use crate::{Indices, Mesh, Submesh};

/// A mesh, uploaded once. Any [`Characters`](super::Characters) with its skeleton can draw it.
/// Clones share the memory.
#[derive(Clone, Debug)]
pub struct GpuMesh {
    pub(super) parts: Arc<Parts>,
}

#[derive(Debug)]
pub struct Parts {
    pub name: String,
    pub bone_count: usize,
    /// The skeleton's, if any morph moves this mesh.
    pub morph_count: Option<usize>,
    pub vertex_count: usize,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_format: wgpu::IndexFormat,
    pub index_count: u32,
    pub submeshes: Vec<Range<u32>>,
    pub streams: Table,
    pub places: Places,
}

/// The texel where each optional stream starts, or [`ABSENT`]. Shaders fetch these streams by
/// vertex index: as vertex buffers they would need a pipeline for each combination.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Places {
    extra_influences: u32,
    tangents: u32,
    colors: u32,
    second_uvs: u32,
    morph_starts: u32,
    morph_deltas: u32,
}
crate::pod!(Places, 24);

const ABSENT: u32 = u32::MAX;

impl GpuMesh {
    /// Uploads `mesh`, with whichever optional streams it has.
    ///
    /// # Panics
    /// If it is past the device's [limits](super#limits).
    #[must_use]
    #[track_caller]
    pub fn new(skinning: &Skinning, mesh: &Mesh<'_>) -> Self {
        let name = mesh.name();
        let (vertices, indices) = (bytemuck::must_cast_slice(mesh.vertices), mesh.indices());
        let bytes = vertices.len().max(indices.as_bytes().len()) as u64;
        let limit = skinning.device.limits().max_buffer_size;
        assert!(
            bytes <= limit,
            "mesh `{name}` needs a buffer of {bytes} bytes, but this device allows at most {limit}"
        );

        let (mut texels, places) = pack_streams(mesh);
        let count = texels.len();
        skinning.fit(format_args!("the optional streams of mesh `{name}`"), size_of_val(&*texels));
        let streams = skinning.table(name, count);
        texels.resize(count + ROW, [0; 4]);
        streams.write(&skinning.queue, &texels, count);

        let mut usage = wgpu::BufferUsages::VERTEX;
        usage.set(wgpu::BufferUsages::STORAGE, skinning.has_compute());
        let parts = Parts {
            name: name.into(),
            bone_count: mesh.bone_count as usize,
            morph_count: mesh.has_morphs().then_some(mesh.morph_count as usize),
            vertex_count: mesh.vertex_count(),
            vertices: skinning.buffer(name, usage, vertices),
            indices: skinning.buffer(name, wgpu::BufferUsages::INDEX, indices.as_bytes()),
            index_format: match indices {
                Indices::U16(_) => wgpu::IndexFormat::Uint16,
                Indices::U32(_) => wgpu::IndexFormat::Uint32,
            },
            index_count: indices.len() as u32,
            submeshes: mesh.submeshes().iter().map(Submesh::indices).collect(),
            streams,
            places,
        };
        Self { parts: Arc::new(parts) }
    }

    /// Sets the index buffer, and the vertices before skinning at vertex buffer `slot`, for draws
    /// of your own. They are laid out as [`Skinning::VERTEX_LAYOUT`] says.
    pub fn set_buffers(&self, pass: &mut wgpu::RenderPass<'_>, slot: u32) {
        pass.set_vertex_buffer(slot, self.parts.vertices.slice(..));
        pass.set_index_buffer(self.parts.indices.slice(..), self.parts.index_format);
    }

    /// The indices of one submesh.
    #[track_caller]
    pub(super) fn submesh(&self, index: usize) -> Range<u32> {
        let Parts { name, submeshes, .. } = &*self.parts;
        let count = submeshes.len();
        assert!(index < count, "submesh {index} was asked for, but mesh `{name}` has {count}");
        submeshes[index].clone()
    }
}

impl Places {
    pub fn has_tangents(&self) -> bool {
        self.tangents != ABSENT
    }
}

fn pack_streams(mesh: &Mesh<'_>) -> (Vec<Texel>, Places) {
    let mut texels: Vec<Texel> = Vec::new();
    let mut append = |words: &[u32]| {
        let start = texels.len();
        texels.resize(start + words.len().div_ceil(4), [0; 4]);
        texels[start..].as_flattened_mut()[..words.len()].copy_from_slice(words);
        if words.is_empty() { ABSENT } else { start as u32 }
    };
    // Two whole texels a delta, so that a morph at weight 0 costs one read.
    let deltas: &[MorphDelta] = bytemuck::cast_slice(mesh.morph_deltas);
    let deltas = deltas.iter().flat_map(|delta| {
        let ([x, y, z], [nx, ny, nz]) =
            (delta.position.map(f32::to_bits), delta.normal.map(f32::to_bits));
        [x, y, z, delta.morph, nx, ny, nz, 0]
    });
    let places = Places {
        extra_influences: append(mesh.extra_influences),
        tangents: append(mesh.tangents),
        colors: append(mesh.colors),
        second_uvs: append(mesh.second_uvs),
        morph_starts: append(mesh.morph_starts),
        morph_deltas: append(&deltas.collect::<Vec<_>>()),
    };
    (texels, places)
}
