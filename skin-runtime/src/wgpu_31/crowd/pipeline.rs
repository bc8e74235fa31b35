//! The pipeline of a [`PoseShader`], with its library.

use crate::gpu::PoseShader;
use crate::wgpu_31::Skinning;
use crate::wgpu_31::skinning::bind_group_layout;
use crate::wgpu_31::table::{Table, buffer_binding};

pub struct PosePipeline {
    pub pipeline: wgpu::ComputePipeline,
    /// Characters in a workgroup.
    pub batch: usize,
    /// The library's words, and the inverse binds.
    constants: [wgpu::Buffer; 2],
}

impl PosePipeline {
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
            pipeline: skinning.compute_pipeline(shader.wgsl(), "main", &[Some(&layout)]),
            batch: shader.members_per_workgroup(),
            constants: [words, binds],
        }
    }

    /// The group that poses `members` into `records`.
    pub fn bind(
        &self,
        skinning: &Skinning,
        members: &wgpu::Buffer,
        records: &Table,
    ) -> wgpu::BindGroup {
        let [words, binds] = self.constants.each_ref().map(wgpu::Buffer::as_entire_binding);
        let resources = [words, binds, members.as_entire_binding(), records.binding()];
        skinning.bind_group(&self.pipeline.get_bind_group_layout(0), resources)
    }
}
