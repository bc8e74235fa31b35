//! Applies a crowd's changes, culls it and poses it, in one compute pass.

use std::vec::Vec;

use wgpu::{BufferBindingType, BufferUsages};

use super::chunk::MemberChunk;
use super::draws::Draws;
use super::roster::Roster;
use crate::gpu::culling::{Change, Frame, State, WORKGROUP, Work, apply_wgsl, cull_wgsl};
use crate::gpu::{Member, PoseShader};
use crate::wgpu_31::Skinning;
use crate::wgpu_31::crowd::PosePipeline;
use crate::wgpu_31::ranges::overlap;
use crate::wgpu_31::skinning::bind_group_layout;
use crate::wgpu_31::table::buffer_binding;

/// Once more than one member in this many has changed, all are uploaded.
const FULL_UPLOAD_RATIO: usize = 2;

pub struct CullCompute {
    skinning: Skinning,
    work: Work,
    apply: wgpu::ComputePipeline,
    classify: wgpu::ComputePipeline,
    sum: wgpu::ComputePipeline,
    list: wgpu::ComputePipeline,
    pose: PosePipeline,
    frame: wgpu::Buffer,
    changes: wgpu::Buffer,
    /// For each chunk.
    buffers: Vec<Buffers>,
    /// Whether the chunks are new, and hold no states yet.
    is_empty: bool,
}

struct Buffers {
    states: wgpu::Buffer,
    work: wgpu::Buffer,
    apply: wgpu::BindGroup,
    cull: wgpu::BindGroup,
    pose: wgpu::BindGroup,
}

impl CullCompute {
    #[track_caller]
    pub fn new(skinning: &Skinning, shader: &PoseShader, work: Work) -> Self {
        let uniform = buffer_binding(BufferBindingType::Uniform);
        let [read, write] =
            [true, false].map(|read_only| buffer_binding(BufferBindingType::Storage { read_only }));
        let (device, stage) = (&skinning.device, wgpu::ShaderStages::COMPUTE);
        let apply = bind_group_layout(device, stage, [uniform, uniform, write, read]);
        let cull = bind_group_layout(device, stage, [uniform, uniform, read, write, write, write]);
        let culling = |entry| skinning.compute_pipeline(cull_wgsl(), entry, &[Some(&cull)]);
        Self {
            skinning: skinning.clone(),
            work,
            apply: skinning.compute_pipeline(apply_wgsl(), "apply", &[Some(&apply)]),
            classify: culling("classify"),
            sum: culling("sum"),
            list: culling("list"),
            pose: PosePipeline::new(skinning, shader),
            frame: skinning.empty_buffer("crowd frame", BufferUsages::UNIFORM, size_of::<Frame>()),
            changes: skinning.empty_buffer("crowd changes", BufferUsages::STORAGE, 0),
            buffers: Vec::new(),
            is_empty: true,
        }
    }

    /// Makes buffers for new chunks, of which there is at least one.
    pub fn bind(&mut self, chunks: &[MemberChunk], draws: &Draws) {
        let skinning = &self.skinning;
        let capacity = chunks[chunks.len() - 1].members.end.div_ceil(FULL_UPLOAD_RATIO);
        let dispatched = skinning.device.limits().max_compute_workgroups_per_dimension as usize;
        let capacity = capacity
            .min(skinning.max_bytes() / size_of::<Change>())
            .min(dispatched.saturating_mul(WORKGROUP));
        self.changes = skinning.empty_buffer(
            "crowd changes",
            BufferUsages::STORAGE,
            capacity * size_of::<Change>(),
        );
        self.buffers = chunks.iter().map(|chunk| self.buffers_for(chunk, draws)).collect();
        self.is_empty = true;
    }

    fn buffers_for(&self, chunk: &MemberChunk, draws: &Draws) -> Buffers {
        let (skinning, len, storage) = (&self.skinning, chunk.members.len(), BufferUsages::STORAGE);
        let states = skinning.empty_buffer("crowd states", storage, len * size_of::<State>());
        let members = skinning.empty_buffer("crowd members", storage, len * size_of::<Member>());
        let work = skinning.empty_buffer(
            "crowd work",
            storage | BufferUsages::INDIRECT,
            self.work.bytes(len) as usize,
        );
        skinning.queue.write_buffer(
            &work,
            0,
            bytemuck::must_cast_slice(&self.work.words(&draws.all)),
        );
        let own = skinning.uniform(&self.work.chunk(&chunk.members, self.pose.batch));
        let apply =
            [&self.frame, &own, &states, &self.changes].map(wgpu::Buffer::as_entire_binding);
        let [frame, own, of_states, of_work, of_members] =
            [&self.frame, &own, &states, &work, &members].map(wgpu::Buffer::as_entire_binding);
        let cull = [frame, own, of_states, of_work, of_members, chunk.lists.binding()];
        Buffers {
            apply: skinning.bind_group(&self.apply.get_bind_group_layout(0), apply),
            cull: skinning.bind_group(&self.classify.get_bind_group_layout(0), cull),
            pose: self.pose.bind(skinning, &members, &chunk.records),
            states,
            work,
        }
    }

    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        chunks: &[MemberChunk],
        roster: &Roster,
        frame: impl FnOnce(usize) -> Frame,
    ) {
        let changes = self.send(chunks, roster);
        self.skinning.queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&frame(changes)));
        for buffers in &self.buffers {
            encoder.clear_buffer(&buffers.work, 0, Some(self.work.counter_bytes()));
        }
        let label = Some("cull and pose crowd");
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes: None });
        let used = |chunk: &MemberChunk| overlap(&chunk.members, &(0..roster.states.len())).len();
        let used = || chunks.iter().map(used).zip(&self.buffers).take_while(|&(used, _)| used > 0);
        if changes > 0 {
            pass.set_pipeline(&self.apply);
            for (_, buffers) in used() {
                pass.set_bind_group(0, &buffers.apply, &[]);
                pass.dispatch_workgroups(changes.div_ceil(WORKGROUP) as u32, 1, 1);
            }
        }
        for (pipeline, per_workgroup) in
            [(&self.classify, WORKGROUP), (&self.sum, usize::MAX), (&self.list, WORKGROUP)]
        {
            pass.set_pipeline(pipeline);
            for (members, buffers) in used() {
                pass.set_bind_group(0, &buffers.cull, &[]);
                pass.dispatch_workgroups(members.div_ceil(per_workgroup) as u32, 1, 1);
            }
        }
        pass.set_pipeline(&self.pose.pipeline);
        for (_, buffers) in used() {
            pass.set_bind_group(0, &buffers.pose, &[]);
            pass.dispatch_workgroups_indirect(&buffers.work, 0);
        }
    }

    /// Sends the changes, and returns how many the GPU must apply.
    fn send(&mut self, chunks: &[MemberChunk], roster: &Roster) -> usize {
        let (queue, bytes) =
            (&self.skinning.queue, (roster.changed.len() * size_of::<Change>()) as u64);
        if core::mem::take(&mut self.is_empty) || bytes > self.changes.size() {
            for (chunk, buffers) in chunks.iter().zip(&self.buffers) {
                let used = overlap(&chunk.members, &(0..roster.states.len()));
                if !used.is_empty() {
                    queue.write_buffer(
                        &buffers.states,
                        0,
                        bytemuck::must_cast_slice(&roster.states[used]),
                    );
                }
            }
            return 0;
        }
        // wgpu reports its own failures.
        let staging = wgpu::BufferSize::new(bytes)
            .and_then(|size| queue.write_buffer_with(&self.changes, 0, size));
        if let Some(mut staging) = staging {
            let (slots, _) = staging.slice(..).into_chunks::<{ size_of::<Change>() }>();
            let change = |&member: &u32| Change::new(member, roster.states[member as usize]);
            slots.write_iter(roster.changed.iter().map(change).map(bytemuck::must_cast));
        }
        roster.changed.len()
    }

    /// Draws the members that the GPU listed for one chunk, view and draw.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, chunk: usize, view: usize, draw: usize) {
        pass.draw_indexed_indirect(&self.buffers[chunk].work, self.work.command_at(view, draw));
    }
}
