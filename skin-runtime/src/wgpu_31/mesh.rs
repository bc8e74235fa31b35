//! A mesh in GPU memory.

use core::ops::Range;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use super::Skinning;
use super::table::Table;
use crate::gpu::{ROW, StreamLayout, Streams};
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
    pub has_tangents: bool,
    pub vertex_count: usize,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_format: wgpu::IndexFormat,
    pub index_count: u32,
    pub submeshes: Vec<Range<u32>>,
    /// At least one.
    pub streams: Vec<StreamTable>,
}

/// The optional streams for a run of the mesh's triangles.
#[derive(Debug)]
pub struct StreamTable {
    pub table: Table,
    pub layout: StreamLayout,
}

impl GpuMesh {
    /// Uploads `mesh`, with whichever optional streams it has.
    ///
    /// # Panics
    /// If it is past the device's [limits](super#limits).
    #[must_use]
    #[track_caller]
    pub fn new(skinning: &Skinning, mesh: &Mesh<'_>) -> Self {
        let name = mesh.name();
        let (vertices, indices) = (bytemuck::must_cast_slice(mesh.vertices()), mesh.indices());
        let bytes = vertices.len().max(indices.as_bytes().len()) as u64;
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
        let parts = Parts {
            name: name.into(),
            has_tangents: mesh.tangents().is_some(),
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
