//! A mesh in GPU memory.

use core::ops::Range;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use super::Skinning;
use super::table::Table;
use crate::gpu::{ROW, StreamLayout, Streams};
use crate::{Indices, Level, Mesh};

/// A mesh, uploaded once. Any [`Characters`](super::Characters) with its skeleton can draw it.
/// Clones share the memory.
#[derive(Clone, Debug)]
pub struct GpuMesh {
    pub(super) parts: Arc<MeshBuffers>,
    /// The level of detail that it is drawn at.
    level: usize,
}

#[derive(Debug)]
pub struct MeshBuffers {
    pub name: String,
    pub has_tangents: bool,
    pub vertex_count: usize,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_format: wgpu::IndexFormat,
    /// At least one. The index buffer has them one after another.
    pub levels: Vec<LodRanges>,
    /// At least one.
    pub streams: Vec<StreamTable>,
}

/// One LOD's ranges of the index buffer.
#[derive(Debug)]
pub struct LodRanges {
    pub error: f32,
    pub indices: Range<u32>,
    pub submeshes: Vec<Range<u32>>,
}

/// The optional streams for a run of the mesh's triangles.
#[derive(Debug)]
pub struct StreamTable {
    pub table: Table,
    pub layout: StreamLayout,
}

impl GpuMesh {
    /// Uploads `mesh`, with whichever optional streams and levels of detail it has.
    ///
    /// # Panics
    /// If it is past the device's [limits](super#limits).
    #[must_use]
    #[track_caller]
    pub fn new(skinning: &Skinning, mesh: &Mesh<'_>) -> Self {
        let name = mesh.name();
        let (vertices, indices) = (bytemuck::must_cast_slice(mesh.vertices()), mesh.indices());
        let index_bytes =
            mesh.levels().map(|level| level.indices().as_bytes()).collect::<Vec<_>>().concat();
        let bytes = vertices.len().max(index_bytes.len()) as u64;
        let limit = skinning.device.limits().max_buffer_size;
        assert!(
            bytes <= limit,
            "mesh `{name}` needs a buffer of {bytes} bytes, but this device allows at most {limit}"
        );

        let upload = |streams: Streams| {
            let count = streams.texels().len() - ROW;
            let table = skinning.table(name, count);
            table.write(&skinning.queue, streams.texels(), count);
            StreamTable { table, layout: streams.into_layout() }
        };
        let streams = Streams::pack(mesh, skinning.max_bytes()).map(upload).collect();

        let mut usage = wgpu::BufferUsages::VERTEX;
        usage.set(wgpu::BufferUsages::STORAGE, skinning.has_compute());
        let parts = MeshBuffers {
            name: name.into(),
            has_tangents: mesh.tangents().is_some(),
            vertex_count: mesh.vertex_count(),
            vertices: skinning.buffer(name, usage, vertices),
            indices: skinning.buffer(name, wgpu::BufferUsages::INDEX, &index_bytes),
            index_format: match indices {
                Indices::U16(_) => wgpu::IndexFormat::Uint16,
                Indices::U32(_) => wgpu::IndexFormat::Uint32,
            },
            levels: levels(mesh),
            streams,
        };
        Self { parts: Arc::new(parts), level: 0 }
    }

    /// The same mesh, to be drawn at one of its [levels of detail](Mesh::levels), or at its coarsest
    /// if it has fewer. It shares the memory, and costs what a clone does.
    #[doc(alias = "LOD")]
    #[must_use]
    pub fn at_level(&self, level: usize) -> Self {
        Self { parts: self.parts.clone(), level: level.min(self.parts.levels.len() - 1) }
    }

    /// Sets the index buffer, and the vertices before skinning at vertex buffer `slot`, for draws
    /// of your own. They are laid out as [`Skinning::VERTEX_LAYOUT`] says, and the indices start
    /// with those of this mesh's level.
    pub fn set_buffers(&self, pass: &mut wgpu::RenderPass<'_>, slot: u32) {
        self.set_buffers_from(pass, slot, self.indices().start);
    }

    /// Sets the whole index buffer, which the ranges in [`LodRanges`] are relative to.
    pub(super) fn set_whole_buffers(&self, pass: &mut wgpu::RenderPass<'_>, slot: u32) {
        self.set_buffers_from(pass, slot, 0);
    }

    fn set_buffers_from(&self, pass: &mut wgpu::RenderPass<'_>, slot: u32, first_index: u32) {
        let MeshBuffers { vertices, indices, index_format, .. } = &*self.parts;
        let start = u64::from(first_index) * index_format.byte_size() as u64;
        pass.set_vertex_buffer(slot, vertices.slice(..));
        pass.set_index_buffer(indices.slice(start..), *index_format);
    }

    /// The index range of its LOD.
    pub(super) fn indices(&self) -> Range<u32> {
        self.parts.levels[self.level].indices.clone()
    }

    /// The index range of one submesh at its LOD.
    #[track_caller]
    pub(super) fn submesh(&self, index: usize) -> Range<u32> {
        self.check_submesh(index);
        self.parts.levels[self.level].submeshes[index].clone()
    }

    #[track_caller]
    pub(super) fn check_submesh(&self, index: usize) {
        let (name, count) = (&self.parts.name, self.parts.levels[0].submeshes.len());
        assert!(index < count, "submesh {index} was asked for, but mesh `{name}` has {count}");
    }
}

fn levels(mesh: &Mesh<'_>) -> Vec<LodRanges> {
    let mut end = 0;
    let parts = |level: Level<'_>| {
        let start = end;
        end += level.indices().len() as u32;
        let moved = |own: Range<u32>| start + own.start..start + own.end;
        let submeshes = level.submeshes().map(|submesh| moved(submesh.indices())).collect();
        LodRanges { error: level.error(), indices: start..end, submeshes }
    };
    mesh.levels().map(parts).collect()
}
