//! The bones of many characters, and the draw that skins them.

use core::fmt;
use core::ops::{Range, RangeBounds};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::vec::Vec;

use super::mesh::{Parts, Places};
use super::ranges::{overlap, split, within};
use super::table::{ROW, Table, Texel};
use super::{GpuMesh, Skinning};
use crate::skeleton::check_len;
use crate::{BoneMatrix, DualQuatBone, Pose, Skeleton};

/// How a vertex's bones are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blending {
    /// As [`Mesh::skin`](crate::Mesh::skin), and as the file means it.
    #[default]
    Linear,
    /// As [`Mesh::skin_dual_quat`](crate::Mesh::skin_dual_quat): twisted limbs keep their volume.
    DualQuat,
}

/// Characters that share a skeleton: each one's placement, bones and morph weights, on the GPU.
///
/// Each frame, [`push`](Self::push) every character, [`upload`](Self::upload), and
/// [`draw`](Self::draw) each mesh in any number of passes. That is one write, and one instanced
/// draw a call, for as many characters as a binding holds: 41,000 of 67 bones under default limits.
///
/// Its buffers grow in an upload that holds more characters than there is room for. Poses and meshes
/// must come from the skeleton's own conversion: another outfit can have other inverse binds.
pub struct Characters {
    pub(super) skinning: Skinning,
    pub(super) record: Record,
    pub(super) chunks: Vec<Chunk>,
    /// The most characters in a chunk.
    chunk_len: usize,
    /// How many are drawn.
    len: usize,
    skeleton: u32,
    /// The records of the next upload. Empty where a compute shader writes them instead.
    staging: Vec<Texel>,
    pushed: usize,
    pairings: Mutex<Vec<Pairing>>,
}

/// A mesh that has been drawn, bound together with each chunk. That leaves the game three of a
/// device's four bind groups.
struct Pairing {
    mesh: Weak<Parts>,
    groups: Arc<[wgpu::BindGroup]>,
}

/// The texels of one character: three for its placement, three a bone, then the morph weights.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub bones: usize,
    pub morphs: usize,
    pub blending: Blending,
}

impl Record {
    pub fn morph_weights_at(self) -> usize {
        3 + 3 * self.bones
    }

    pub fn texels(self) -> usize {
        self.morph_weights_at() + self.morphs.div_ceil(4)
    }
}

/// As many characters as one binding and one dispatch take.
pub struct Chunk {
    pub characters: Range<usize>,
    pub records: Table,
}

/// `SkinLayout` in `skin.wgsl`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Layout {
    first_character: u32,
    record_len: u32,
    morph_weights: u32,
    dual_quat: u32,
    places: Places,
    padding: [u32; 2],
}
crate::pod!(Layout, 48);

impl Characters {
    /// No characters yet, with linear blending.
    ///
    /// # Panics
    /// If one character is past the device's [limits](super#limits).
    #[must_use]
    #[track_caller]
    pub fn new(skinning: &Skinning, skeleton: &Skeleton<'_>) -> Self {
        Self::with_blending(skinning, skeleton, Blending::Linear)
    }

    /// As [`new`](Self::new), with a choice of blending. The same pipelines draw either.
    ///
    /// # Panics
    /// As [`new`](Self::new).
    #[must_use]
    #[track_caller]
    pub fn with_blending(skinning: &Skinning, skeleton: &Skeleton<'_>, blending: Blending) -> Self {
        let record =
            Record { bones: skeleton.bone_count(), morphs: skeleton.morphs().len(), blending };
        let bytes = record.texels() * size_of::<Texel>();
        let mut most = skinning.fit(format_args!("one character's {} bones", record.bones), bytes);
        if skinning.has_compute() {
            most = most.min(skinning.device.limits().max_compute_workgroups_per_dimension as usize);
        }
        Self {
            skinning: skinning.clone(),
            record,
            chunks: Vec::new(),
            chunk_len: most,
            len: 0,
            skeleton: skeleton.id,
            staging: Vec::new(),
            pushed: 0,
            pairings: Mutex::default(),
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
        assert!(
            pose.skeleton().id == self.skeleton,
            "the pose is for another skeleton than these characters"
        );
        check_len("bone matrices", pose.skeleton().bone_count(), self.record.bones);
        self.stage(placement.into(), pose.morph_weights(), |bones| pose.bone_matrices(bones));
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
        check_len("bone matrices", bones.len(), self.record.bones);
        self.stage(placement.into(), morph_weights, |out| out.copy_from_slice(bones));
    }

    /// Forgets the characters pushed since the last upload, for a frame that is given up. An upload
    /// does this itself.
    pub fn discard_pushed(&mut self) {
        self.pushed = 0;
    }

    /// Sends the characters pushed since the last upload. They replace those that were drawn, in
    /// all of the next submit.
    pub fn upload(&mut self) {
        let pushed = core::mem::take(&mut self.pushed);
        self.resize(pushed);
        let texels = self.record.texels();
        for (chunk, used) in self.used_chunks() {
            let records = &self.staging[used.start * texels..];
            chunk.records.write(&self.skinning.queue, records, used.len() * texels);
        }
    }

    /// Draws all of `mesh` for every character, with the pipeline that is set. It sets the
    /// skinning's bind group, vertex buffer 0 and the index buffer.
    ///
    /// # Panics
    /// If the mesh's skeleton has another number of bones or morphs.
    #[track_caller]
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, mesh: &GpuMesh) {
        self.draw_indices(pass, mesh, 0..mesh.parts.index_count, 0..self.len);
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

    /// Sets how many are drawn. Returns whether that took new chunks, which start empty.
    pub(super) fn resize(&mut self, len: usize) -> bool {
        self.len = len;
        let room = self.chunks.last().map_or(0, |chunk| chunk.characters.end);
        if len <= room {
            return false;
        }
        let chunks = split(0..len.max(room + room / 2), self.chunk_len).map(|characters| Chunk {
            records: self.skinning.table("characters", characters.len() * self.record.texels()),
            characters,
        });
        self.chunks = chunks.collect();
        self.pairings = Mutex::default();
        true
    }

    /// Each chunk that holds characters that are drawn, with those characters.
    pub(super) fn used_chunks(&self) -> impl Iterator<Item = (&Chunk, Range<usize>)> {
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
        mesh.set_buffers(pass, 0);
        for (chunk, group) in self.chunks.iter().zip(&*groups) {
            let drawn = overlap(&chunk.characters, &characters);
            if !drawn.is_empty() {
                pass.set_bind_group(self.skinning.group, group, &[]);
                pass.draw_indexed(indices.clone(), 0, drawn.start as u32..drawn.end as u32);
            }
        }
    }

    #[track_caller]
    fn stage(
        &mut self,
        placement: BoneMatrix,
        morph_weights: &[f32],
        write_bones: impl FnOnce(&mut [BoneMatrix]),
    ) {
        check_len("morph weights", morph_weights.len(), self.record.morphs);
        let texels = self.record.texels();
        let needed = (self.pushed + 1) * texels + ROW;
        self.staging.resize(self.staging.len().max(needed), [0; 4]);
        let record = &mut self.staging[self.pushed * texels..][..texels];
        let (matrices, weights) = record.split_at_mut(self.record.morph_weights_at());
        let matrices: &mut [BoneMatrix] = bytemuck::cast_slice_mut(matrices);
        matrices[0] = placement;
        write_bones(&mut matrices[1..]);
        if self.record.blending == Blending::DualQuat {
            for bone in &mut matrices[1..] {
                *bone = bytemuck::must_cast(DualQuatBone::from(*bone));
            }
        }
        bytemuck::must_cast_slice_mut(weights)[..morph_weights.len()]
            .copy_from_slice(morph_weights);
        self.pushed += 1;
    }

    /// A bind group for each chunk with `mesh`, made when they first meet.
    #[track_caller]
    pub(super) fn bind_groups(&self, mesh: &GpuMesh) -> Arc<[wgpu::BindGroup]> {
        let (parts, record) = (&mesh.parts, self.record);
        let morphs = parts.morph_count.unwrap_or(record.morphs);
        assert!(
            (parts.bone_count, morphs) == (record.bones, record.morphs),
            "mesh `{}` is for a skeleton of {} bones and {morphs} morphs, but these characters have \
             {} and {}",
            parts.name,
            parts.bone_count,
            record.bones,
            record.morphs,
        );
        let mut pairings = self.pairings.lock().unwrap_or_else(PoisonError::into_inner);
        pairings.retain(|pairing| pairing.mesh.strong_count() > 0);
        if let Some(known) = pairings.iter().find(|known| known.mesh.as_ptr() == Arc::as_ptr(parts))
        {
            return known.groups.clone();
        }
        let groups: Arc<[_]> = self.chunks.iter().map(|chunk| self.bind(chunk, parts)).collect();
        pairings.push(Pairing { mesh: Arc::downgrade(parts), groups: groups.clone() });
        groups
    }

    fn bind(&self, chunk: &Chunk, mesh: &Parts) -> wgpu::BindGroup {
        let layout = Layout {
            first_character: chunk.characters.start as u32,
            record_len: self.record.texels() as u32,
            morph_weights: self.record.morph_weights_at() as u32,
            dual_quat: (self.record.blending == Blending::DualQuat).into(),
            places: mesh.places,
            padding: [0; 2],
        };
        let skinning = &self.skinning;
        let layout =
            skinning.buffer(&mesh.name, wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(&layout));
        let resources =
            [layout.as_entire_binding(), chunk.records.binding(), mesh.streams.binding()];
        skinning.bind_group(skinning.bind_group_layout(), resources)
    }
}

impl fmt::Debug for Characters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Characters")
            .field("len", &self.len)
            .field("blending", &self.record.blending)
            .field("bones", &self.record.bones)
            .finish_non_exhaustive()
    }
}
