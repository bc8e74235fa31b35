//! The draws of a crowd's meshes: one for each LOD, submesh and stream table.

use core::ops::Range;
use std::sync::Arc;
use std::vec::Vec;

use crate::gpu::culling::{Bands, Draw};
use crate::wgpu_31::GpuMesh;
use crate::wgpu_31::mesh::StreamTable;
use crate::wgpu_31::ranges::overlap;

pub struct Draws {
    pub bands: Bands,
    pub all: Vec<Draw>,
    /// For each draw, its table's index in [`streams`](Self::streams).
    pub stream_of: Vec<usize>,
    /// Each mesh, with the draws of each of its submeshes.
    meshes: Vec<(GpuMesh, Vec<Range<usize>>)>,
}

impl Draws {
    pub fn new(meshes: &[&GpuMesh]) -> Self {
        let errors =
            |mesh: &GpuMesh| mesh.parts.levels.iter().map(|level| level.error).collect::<Vec<_>>();
        let bands = Bands::new(meshes.iter().flat_map(|mesh| errors(mesh).split_off(1)));
        let mut draws = Self { bands, all: Vec::new(), stream_of: Vec::new(), meshes: Vec::new() };
        for &mesh in meshes {
            let (errors, first_stream) = (errors(mesh), draws.streams().count());
            let submeshes = (0..mesh.parts.levels[0].submeshes.len()).map(|submesh| {
                let first = draws.all.len();
                for (number, level) in mesh.parts.levels.iter().enumerate() {
                    let bands = draws.bands.of_level(&errors, number);
                    for (index, stream) in mesh.parts.streams.iter().enumerate() {
                        let indices = overlap(&level.submeshes[submesh], &stream.layout.indices());
                        if !indices.is_empty() && !bands.is_empty() {
                            draws.all.push(Draw { indices, bands: bands.clone() });
                            draws.stream_of.push(first_stream + index);
                        }
                    }
                }
                first..draws.all.len()
            });
            let submeshes = submeshes.collect();
            draws.meshes.push((mesh.clone(), submeshes));
        }
        draws
    }

    /// Every mesh's stream tables.
    pub fn streams(&self) -> impl Iterator<Item = &StreamTable> {
        self.meshes.iter().flat_map(|(mesh, _)| &mesh.parts.streams)
    }

    /// The draws of each of a mesh's submeshes.
    #[track_caller]
    pub fn of_mesh(&self, mesh: &GpuMesh) -> &[Range<usize>] {
        match self.meshes.iter().find(|(known, _)| Arc::ptr_eq(&known.parts, &mesh.parts)) {
            Some((_, submeshes)) => submeshes,
            None => panic!(
                "mesh `{}` is not one of those that the crowd was made with",
                mesh.parts.name
            ),
        }
    }

    /// The triangles of all meshes for one member in this band.
    pub fn triangles_in(&self, band: usize) -> u64 {
        let drawn = self.all.iter().filter(|draw| draw.bands.contains(&band));
        drawn.map(|draw| draw.indices.len() as u64 / 3).sum()
    }
}
