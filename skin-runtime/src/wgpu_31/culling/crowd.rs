//! The crowd that a game holds.

use core::fmt;
use core::ops::Range;
use std::boxed::Box;
use std::vec::Vec;

use super::Culling;
use super::chunk::MemberChunk;
use super::compute::CullCompute;
use super::draws::Draws;
use super::roster::Roster;
use crate::gpu::culling::{BANDS, Clock, Frame, Lists, MAX_MEMBERS, MAX_VIEWS, Reach, State, Work};
use crate::gpu::{
    Blending, CpuPoser, Library, PoseShader, ROW, RecordLayout, Records, Resident, Texel, View,
};
use crate::wgpu_31::GpuMesh;
use crate::wgpu_31::ranges::{overlap, split};

/// A crowd whose members stay on the GPU, where their clocks run. For each [`View`], a compute pass
/// frustum-culls them, chooses each one's LOD, poses the visible ones, and fills indirect draws.
/// Nothing is read back, and a frame uploads only the members that changed.
///
/// Each frame: change some members, [`advance`](Self::advance), [`update`](Self::update), and
/// [`draw`](Self::draw) each mesh with a pipeline that was made from a [`Culling`].
///
/// Without [`Culling::is_on_gpu`] the CPU does the same work, to the same result.
pub struct CulledCrowd {
    culling: Culling,
    record: RecordLayout,
    reach: Reach,
    draws: Draws,
    roster: Roster,
    seconds: f64,
    /// The maximum number of views, and of members in a chunk.
    max_views: usize,
    chunk_len: usize,
    chunks: Vec<MemberChunk>,
    /// How many views and chunks the last update filled.
    views: usize,
    used_chunks: usize,
    culler: Culler,
}

enum Culler {
    Gpu(Box<CullCompute>),
    Cpu(Box<Fallback>),
}

struct Fallback {
    poser: CpuPoser,
    records: Records,
    /// For each chunk.
    lists: Vec<Lists>,
}

impl CulledCrowd {
    /// A crowd with no members, all of whom will wear `meshes`. It can take up to `views` views,
    /// such as a camera and the cascades of a shadow map.
    ///
    /// It samples every clip of the library, to find conservative bounds.
    ///
    /// # Panics
    /// If `views` is not from 1 to 8, a mesh is for another skeleton, or the library or one
    /// character is past the device's [limits](crate::wgpu_31#limits).
    #[must_use]
    #[track_caller]
    pub fn new(culling: &Culling, library: Library<'_>, meshes: &[&GpuMesh], views: usize) -> Self {
        let blending = Blending::of(library.skeleton());
        Self::with_blending(culling, library, meshes, views, blending)
    }

    /// As [`new`](Self::new), with a choice of blending.
    ///
    /// # Panics
    /// As [`new`](Self::new).
    #[must_use]
    #[track_caller]
    pub fn with_blending(
        culling: &Culling,
        library: Library<'_>,
        meshes: &[&GpuMesh],
        views: usize,
        blending: Blending,
    ) -> Self {
        assert!(
            (1..=MAX_VIEWS).contains(&views),
            "{views} views were asked for, but a crowd has from 1 to {MAX_VIEWS}"
        );
        let (skinning, record) =
            (&culling.skinning, RecordLayout::new(library.skeleton(), blending));
        for mesh in meshes {
            mesh.parts.streams[0].layout.check_fits(record);
        }
        let (draws, reach) = (Draws::new(meshes), Reach::new(&library, blending));
        let work = Work { views, draws: draws.all.len() };

        // A member's largest part is its record or its state. The lists and counts take far less.
        let bytes = (record.texels() * size_of::<Texel>()).max(size_of::<State>());
        let mut chunk_len =
            skinning.fit(format_args!("one character's {} bones", record.bone_count()), bytes);
        let culler = if culling.is_on_gpu {
            skinning.fit(
                format_args!("the crowd's {} draws", work.draws),
                work.bytes(chunk_len) as usize,
            );
            chunk_len = chunk_len
                .min(skinning.device.limits().max_compute_workgroups_per_dimension as usize);
            Culler::Gpu(Box::new(CullCompute::new(
                skinning,
                &PoseShader::new(&library, blending),
                work,
            )))
        } else {
            let (poser, records) = (CpuPoser::new(library), Records::new(record));
            Culler::Cpu(Box::new(Fallback { poser, records, lists: Vec::new() }))
        };
        Self {
            culling: culling.clone(),
            record,
            reach,
            draws,
            roster: Roster::default(),
            seconds: 0.0,
            max_views: views,
            chunk_len: chunk_len.min(MAX_MEMBERS),
            chunks: Vec::new(),
            views: 0,
            used_chunks: 0,
            culler,
        }
    }

    /// How many members it has.
    #[must_use]
    pub fn len(&self) -> usize {
        self.roster.len()
    }

    /// Whether it has none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds a member, and returns its index, which never changes. That is the index of a member
    /// that was removed, or else the next from 0.
    ///
    /// # Panics
    /// If it plays clips from another library.
    #[track_caller]
    pub fn insert(&mut self, member: Resident) -> usize {
        self.roster.insert(State::new(&member, &self.reach, Clock::at(self.seconds)))
    }

    /// Replaces a member. Its times count from now.
    ///
    /// # Panics
    /// If there is no such member, or it plays clips from another library.
    #[track_caller]
    pub fn set(&mut self, index: usize, member: Resident) {
        self.roster.set(index, State::new(&member, &self.reach, Clock::at(self.seconds)));
    }

    /// Removes a member. The others keep their indices.
    ///
    /// # Panics
    /// If there is no such member.
    #[track_caller]
    pub fn remove(&mut self, index: usize) {
        self.roster.remove(index);
    }

    /// A member as it is now: moved, with its clips advanced, and without the clips that a finished
    /// fade has replaced or whose weight has reached 0. Change it and [`set`](Self::set) it, and it
    /// goes on without a jump. Nothing is read from the GPU.
    #[must_use]
    pub fn get(&self, index: usize) -> Option<Resident> {
        self.roster.states.get(index)?.resident(Clock::at(self.seconds))
    }

    /// Advances the crowd's clock. A step that is negative or not finite counts as 0.
    pub fn advance(&mut self, seconds: f32) {
        if seconds.is_finite() {
            self.seconds += f64::from(seconds.max(0.0));
        }
    }

    /// Uploads the members that changed, and records the compute pass that culls and poses for
    /// `views`. Passes that come after it draw the result. Call it at most once a submit, and
    /// submit every encoder that it was given.
    ///
    /// # Panics
    /// If there are more views than the crowd was made for.
    #[track_caller]
    pub fn update(&mut self, encoder: &mut wgpu::CommandEncoder, views: &[View]) {
        let (asked, capacity) = (views.len(), self.max_views);
        assert!(
            asked <= capacity,
            "{asked} views were given, but the crowd was made for {capacity}"
        );
        let (len, now) = (self.roster.states.len(), Clock::at(self.seconds));
        self.grow(len);
        (self.views, self.used_chunks) = (asked, len.div_ceil(self.chunk_len));
        let (states, bands) = (&self.roster.states, &self.draws.bands);
        match &mut self.culler {
            Culler::Gpu(compute) => {
                let frame = |changes| Frame::new(now, len, changes, views, bands);
                compute.update(encoder, &self.chunks, &self.roster, frame);
            }
            Culler::Cpu(fallback) => {
                let (Fallback { poser, records, lists }, queue) =
                    (&mut **fallback, &self.culling.skinning.queue);
                for (chunk, lists) in self.chunks[..self.used_chunks].iter().zip(lists) {
                    lists.fill(&states[overlap(&chunk.members, &(0..len))], views, bands, now);
                    chunk.lists.write(queue, lists.texels(), lists.texels().len() - ROW);
                    records.clear();
                    poser.pose(lists.members(), records);
                    chunk.records.write(
                        queue,
                        records.texels(),
                        records.len() * self.record.texels(),
                    );
                }
            }
        }
        self.roster.forget_changes();
    }

    /// Draws `mesh` for the members that are visible in one of the last update's views, each at its
    /// own LOD. It sets the skinning's bind group, vertex buffer 0 and the index buffer.
    ///
    /// # Panics
    /// If the last update had no such view, or the crowd was not made with this mesh.
    #[track_caller]
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: usize, mesh: &GpuMesh) {
        let submeshes = self.draws.of_mesh(mesh);
        let all =
            submeshes.first().zip(submeshes.last()).map(|(first, last)| first.start..last.end);
        self.draw_range(pass, view, mesh, all.unwrap_or_default());
    }

    /// As [`draw`](Self::draw), for one of [`Mesh::submeshes`](crate::Mesh::submeshes).
    ///
    /// # Panics
    /// As [`draw`](Self::draw), or if there is no such submesh.
    #[track_caller]
    pub fn draw_submesh(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        view: usize,
        mesh: &GpuMesh,
        submesh: usize,
    ) {
        mesh.check_submesh(submesh);
        self.draw_range(pass, view, mesh, self.draws.of_mesh(mesh)[submesh].clone());
    }

    /// How many members show in `view` now, and how many triangles all their meshes have. It is for
    /// statistics: the CPU visits every member.
    #[must_use]
    pub fn count(&self, view: &View) -> Visible {
        let (mut members, now) = ([0; BANDS], Clock::at(self.seconds));
        let errors = self.roster.states.iter().filter_map(|state| state.allowed_error(view, now));
        errors.for_each(|error| members[self.draws.bands.of_error(error)] += 1);
        let triangles = (0..BANDS).map(|band| members[band] as u64 * self.draws.triangles_in(band));
        Visible { members: members.iter().sum(), triangles: triangles.sum() }
    }

    fn grow(&mut self, len: usize) {
        let capacity = self.chunks.last().map_or(0, |chunk| chunk.members.end);
        if len <= capacity {
            return;
        }
        let chunk = |members| {
            MemberChunk::new(&self.culling, members, self.record, self.max_views, &self.draws)
        };
        self.chunks =
            split(0..len.max(capacity + capacity / 2), self.chunk_len).map(chunk).collect();
        match &mut self.culler {
            Culler::Gpu(compute) => compute.bind(&self.chunks, &self.draws),
            Culler::Cpu(fallback) => fallback.lists.resize_with(self.chunks.len(), Lists::default),
        }
    }

    #[track_caller]
    fn draw_range(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        view: usize,
        mesh: &GpuMesh,
        draws: Range<usize>,
    ) {
        let views = self.views;
        assert!(view < views, "view {view} was asked for, but the last update had {views}");
        mesh.set_whole_buffers(pass, 0);
        // Finest LODs first: they are the nearest members, which occlude the most.
        for index in draws {
            let draw = &self.draws.all[index];
            let offset = self.culling.run_offset(view, draw.bands.start);
            for (number, chunk) in self.chunks[..self.used_chunks].iter().enumerate() {
                let group = &chunk.groups[self.draws.stream_of[index]];
                pass.set_bind_group(self.culling.skinning.group, group, &[offset]);
                match &self.culler {
                    Culler::Gpu(compute) => compute.draw(pass, number, view, index),
                    Culler::Cpu(fallback) => {
                        let count = fallback.lists[number].count(view, &draw.bands);
                        pass.draw_indexed(draw.indices.clone(), 0, 0..count);
                    }
                }
            }
        }
    }
}

/// What [`CulledCrowd::count`] finds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visible {
    /// The members that are not culled.
    pub members: usize,
    /// Their triangles, at the levels that are drawn.
    pub triangles: u64,
}

impl fmt::Debug for CulledCrowd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CulledCrowd")
            .field("len", &self.len())
            .field("seconds", &self.seconds)
            .finish_non_exhaustive()
    }
}
