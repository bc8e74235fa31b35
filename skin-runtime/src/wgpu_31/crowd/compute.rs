//! Poses a crowd with a compute shader.

use std::vec::Vec;

use super::PosePipeline;
use crate::gpu::{Member, PoseShader};
use crate::wgpu_31::characters::CharacterChunk;
use crate::wgpu_31::{Characters, Skinning};

pub struct PoseCompute {
    pose: PosePipeline,
    /// For each chunk, its members.
    inputs: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
}

impl PoseCompute {
    #[track_caller]
    pub fn new(skinning: &Skinning, shader: &PoseShader) -> Self {
        Self { pose: PosePipeline::new(skinning, shader), inputs: Vec::new() }
    }

    pub fn pose(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        members: &[Member],
        characters: &mut Characters,
    ) {
        if characters.resize(members.len()) {
            let inputs = characters.chunks.iter().map(|c| self.input(&characters.skinning, c));
            self.inputs = inputs.collect();
        }
        let label = Some("pose crowd");
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes: None });
        pass.set_pipeline(&self.pose.pipeline);
        for ((_, used), (buffer, group)) in characters.used_chunks().zip(&self.inputs) {
            let members = &members[used];
            write(&characters.skinning.queue, buffer, members);
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(members.len().div_ceil(self.pose.batch) as u32, 1, 1);
        }
    }

    fn input(
        &self,
        skinning: &Skinning,
        chunk: &CharacterChunk,
    ) -> (wgpu::Buffer, wgpu::BindGroup) {
        let size = chunk.characters.len() * size_of::<Member>();
        let members = skinning.empty_buffer("crowd members", wgpu::BufferUsages::STORAGE, size);
        let group = self.pose.bind(skinning, &members, &chunk.records);
        (members, group)
    }
}

fn write(queue: &wgpu::Queue, buffer: &wgpu::Buffer, members: &[Member]) {
    let size = wgpu::BufferSize::new(size_of_val(members) as u64);
    // wgpu reports its own failures.
    if let Some(mut staging) = size.and_then(|size| queue.write_buffer_with(buffer, 0, size)) {
        let (slots, _) = staging.slice(..).into_chunks::<{ size_of::<Member>() }>();
        slots.write_iter(members.iter().map(Member::to_bytes));
    }
}
