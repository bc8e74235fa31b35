//! The bones of many characters, and the draw that skins them.

use core::fmt;
use core::ops::{Range, RangeBounds};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::vec::Vec;

use super::mesh::{MeshBuffers, StreamTable};
use super::ranges::{overlap, split, within};
use super::table::Table;
use super::{GpuMesh, Skinning};
use crate::gpu::{Blending, RecordLayout, Records, Texel};
use crate::{BoneMatrix, Pose, Skeleton};

/// Characters that share a skeleton: each one's placement, bones and morph weights, on the GPU.
///
/// Each frame, [`push`](Self::push) every character, [`upload`](Self::upload), and
/// [`draw`](Self::draw) each mesh in any number of passes. That is one write, and one instanced
/// draw a call, for as many characters as a binding holds: 41,000 of 67 bones under default limits.
///
/// Its buffers grow when an upload exceeds their capacity. Poses and meshes must come from the
/// skeleton's own conversion: another outfit can have other inverse binds.
pub struct Characters {
    pub(super) skinning: Skinning,
    pub(super) chunks: Vec<CharacterChunk>,
    /// The maximum number of characters in a chunk.
    chunk_len: usize,
    /// How many are drawn.
    len: usize,
    /// The records of the next upload. Empty where a compute shader writes them instead.
    pub(super) pushed: Records,
    mesh_bindings: Mutex<Vec<MeshBindings>>,
}

/// The cached bind groups of a mesh that has been drawn. Each binds the mesh together with a chunk,
/// which leaves the game three of a device's four bind groups.
struct MeshBindings {
    mesh: Weak<MeshBuffers>,
    /// For each chunk, one for each of the mesh's stream tables.
    groups: Arc<[wgpu::BindGroup]>,
}

/// As many characters as one binding and one dispatch take.
pub struct CharacterChunk {
    pub characters: Range<usize>,
    pub records: Table,
}

impl Characters {
    /// No characters yet, with the blending that the skins were made for.
    ///
    /// # Panics
    /// If one character is past the device's [limits](super#limits).
    #[must_use]
    #[track_caller]
    pub fn new(skinning: &Skinning, skeleton: &Skeleton<'_>) -> Self {
        Self::with_blending(skinning, skeleton, Blending::of(skeleton))
    }

    /// As [`new`](Self::new), with a choice of blending. The same pipelines draw either.
    ///
    /// # Panics
    /// As [`new`](Self::new).
    #[must_use]
    #[track_caller]
    pub fn with_blending(skinning: &Skinning, skeleton: &Skeleton<'_>, blending: Blending) -> Self {
        let record = RecordLayout::new(skeleton, blending);
        let (bones, bytes) = (record.bone_count(), record.texels() * size_of::<Texel>());
        let mut chunk_len = skinning.fit(format_args!("one character's {bones} bones"), bytes);
        if skinning.has_compute() {
            chunk_len = chunk_len
                .min(skinning.device.limits().max_compute_workgroups_per_dimension as usize);
        }
        Self {
            skinning: skinning.clone(),
            chunks: Vec::new(),
            chunk_len,
            len: 0,
            pushed: Records::new(record),
            mesh_bindings: Mutex::default(),
        }
    }

    /// How many characters the last upload held, and so how many are drawn.
    #[must_use]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether none is drawn.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds a character to the next upload. `placement`, a [`Transform`](crate::Transform) or a
    /// matrix, takes it from model space to the world. One that mirrors also reverses the winding.
    ///
    /// # Panics
    /// If the pose is for another skeleton.
    #[track_caller]
    pub fn push(&mut self, pose: &Pose<'_>, placement: impl Into<BoneMatrix>) {
        self.pushed.push(pose, placement.into());
    }

    /// As [`push`](Self::push), for bone matrices that you already have.
    ///
    /// # Panics
    /// If `bones` or `morph_weights` is not of the skeleton's length.
    #[track_caller]
    pub fn push_bones(
        &mut self,
        bones: &[BoneMatrix],
        morph_weights: &[f32],
        placement: impl Into<BoneMatrix>,
    ) {
        self.pushed.push_bones(bones, morph_weights, placement.into());
    }

    /// Discards the characters pushed since the last upload, for a frame that is skipped. An upload
    /// does this itself.
    pub fn discard_pushed(&mut self) {
        self.pushed.clear();
    }

    /// Sends the characters pushed since the last upload. They replace those that were drawn, in
    /// all of the next submit.
    pub fn upload(&mut self) {
        self.resize(self.pushed.len());
        let texels = self.pushed.layout().texels();
        for (chunk, used) in self.used_chunks() {
            let records = &self.pushed.texels()[used.start * texels..];
            chunk.records.write(&self.skinning.queue, records, used.len() * texels);
        }
        self.pushed.clear();
    }

    /// Draws all of `mesh` for every character, with the pipeline that is set. It sets the
    /// skinning's bind group, vertex buffer 0 and the index buffer.
    ///
    /// # Panics
    /// If the mesh's skeleton has another number of bones or morphs.
    #[track_caller]
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, mesh: &GpuMesh) {
        self.draw_indices(pass, mesh, mesh.indices(), 0..self.len);
    }

    /// As [`draw`](Self::draw), for one of [`Mesh::submeshes`](crate::Mesh::submeshes) and a range
    /// of the characters: `..` for all.
    ///
    /// # Panics
    /// As [`draw`](Self::draw), or if there is no such submesh or character.
    #[track_caller]
    pub fn draw_submesh(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        mesh: &GpuMesh,
        submesh: usize,
        characters: impl RangeBounds<usize>,
    ) {
        self.draw_indices(pass, mesh, mesh.submesh(submesh), within(&characters, self.len));
    }

    /// Sets how many are drawn. Returns whether that allocated new chunks, which start empty.
    pub(super) fn resize(&mut self, len: usize) -> bool {
        self.len = len;
        let capacity = self.chunks.last().map_or(0, |chunk| chunk.characters.end);
        if len <= capacity {
            return false;
        }
        let texels = self.pushed.layout().texels();
        let chunks = split(0..len.max(capacity + capacity / 2), self.chunk_len).map(|characters| {
            CharacterChunk {
                records: self.skinning.table("characters", characters.len() * texels),
                characters,
            }
        });
        self.chunks = chunks.collect();
        self.mesh_bindings = Mutex::default();
        true
    }

    /// Each chunk that holds characters that are drawn, with those characters.
    pub(super) fn used_chunks(&self) -> impl Iterator<Item = (&CharacterChunk, Range<usize>)> {
        let all =
            self.chunks.iter().map(|chunk| (chunk, overlap(&chunk.characters, &(0..self.len))));
        all.take_while(|(_, used)| !used.is_empty())
    }

    #[track_caller]
    fn draw_indices(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        mesh: &GpuMesh,
        indices: Range<u32>,
        characters: Range<usize>,
    ) {
        let groups = self.bind_groups(mesh);
        if indices.is_empty() {
            return;
        }
        mesh.set_whole_buffers(pass, 0);
        let streams = &mesh.parts.streams;
        for (chunk, groups) in self.chunks.iter().zip(groups.chunks(streams.len())) {
            let drawn = overlap(&chunk.characters, &characters);
            for (stream, group) in streams.iter().zip(groups) {
                let run = overlap(&stream.layout.indices(), &indices);
                if !drawn.is_empty() && !run.is_empty() {
                    pass.set_bind_group(self.skinning.group, group, &[]);
                    pass.draw_indexed(run, 0, drawn.start as u32..drawn.end as u32);
                }
            }
        }
    }

    /// A bind group for each chunk with each of `mesh`'s stream tables, made on first use.
    #[track_caller]
    pub(super) fn bind_groups(&self, mesh: &GpuMesh) -> Arc<[wgpu::BindGroup]> {
        let parts = &mesh.parts;
        parts.streams[0].layout.check_fits(self.pushed.layout());
        let mut mesh_bindings = self.mesh_bindings.lock().unwrap_or_else(PoisonError::into_inner);
        mesh_bindings.retain(|bindings| bindings.mesh.strong_count() > 0);
        if let Some(known) =
            mesh_bindings.iter().find(|known| known.mesh.as_ptr() == Arc::as_ptr(parts))
        {
            return known.groups.clone();
        }
        let of_chunk = |chunk| parts.streams.iter().map(move |stream| self.bind(chunk, stream));
        let groups: Arc<[_]> = self.chunks.iter().flat_map(of_chunk).collect();
        mesh_bindings.push(MeshBindings { mesh: Arc::downgrade(parts), groups: groups.clone() });
        groups
    }

    fn bind(&self, chunk: &CharacterChunk, stream: &StreamTable) -> wgpu::BindGroup {
        let skinning = &self.skinning;
        let layout = stream.layout.uniform(self.pushed.layout(), chunk.characters.start as u32);
        let layout = skinning.uniform(&layout);
        let resources =
            [layout.as_entire_binding(), chunk.records.binding(), stream.table.binding()];
        skinning.bind_group(skinning.bind_group_layout(), resources)
    }
}

impl fmt::Debug for Characters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Characters")
            .field("len", &self.len)
            .field("layout", &self.pushed.layout())
            .finish_non_exhaustive()
    }
}
