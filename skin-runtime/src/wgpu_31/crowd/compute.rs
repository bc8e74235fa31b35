//! Poses a crowd with a compute shader.

use std::vec::Vec;

use crate::gpu::{Member, PoseShader};
use crate::wgpu_31::characters::Chunk;
use crate::wgpu_31::skinning::bind_group_layout;
use crate::wgpu_31::table::buffer_binding;
use crate::wgpu_31::{Characters, Skinning};

pub struct Compute {
    pipeline: wgpu::ComputePipeline,
    /// Characters in a workgroup.
    team: usize,
    /// The library's words, and the inverse binds.
    constants: [wgpu::Buffer; 2],
    /// For each chunk, its members.
    inputs: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
}

impl Compute {
    #[track_caller]
    pub fn new(skinning: &Skinning, shader: &PoseShader) -> Self {
        let bytes = size_of_val(shader.library_words());
        skinning.fit(format_args!("the crowd's clips and masks"), bytes);

        let usage = wgpu::BufferUsages::STORAGE;
        let upload = |label, words| skinning.buffer(label, usage, bytemuck::must_cast_slice(words));
        let words = upload("crowd library", shader.library_words());
        let binds = upload("inverse binds", shader.inverse_bind_words());
        let types = [true, true, true, false]
            .map(|read_only| buffer_binding(wgpu::BufferBindingType::Storage { read_only }));
        let layout = bind_group_layout(&skinning.device, wgpu::ShaderStages::COMPUTE, types);
        Self {
            pipeline: skinning.compute_pipeline(shader.wgsl(), &[Some(&layout)]),
            team: shader.members_per_workgroup(),
            constants: [words, binds],
            inputs: Vec::new(),
        }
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
        pass.set_pipeline(&self.pipeline);
        for ((_, used), (buffer, group)) in characters.used_chunks().zip(&self.inputs) {
            let members = &members[used];
            write(&characters.skinning.queue, buffer, members);
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(members.len().div_ceil(self.team) as u32, 1, 1);
        }
    }

    fn input(&self, skinning: &Skinning, chunk: &Chunk) -> (wgpu::Buffer, wgpu::BindGroup) {
        let members = skinning.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("crowd members"),
            size: (chunk.characters.len() * size_of::<Member>()) as u64,
            usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let [words, binds] = self.constants.each_ref().map(wgpu::Buffer::as_entire_binding);
        let resources = [words, binds, members.as_entire_binding(), chunk.records.binding()];
        let group = skinning.bind_group(&self.pipeline.get_bind_group_layout(0), resources);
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
