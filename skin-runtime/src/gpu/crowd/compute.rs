//! Poses a crowd with a compute shader.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::super::characters::{Chunk, Record};
use super::super::skinning::bind_group_layout;
use super::super::table::buffer_binding;
use super::super::{Blending, Characters, Skinning};
use super::pack::Packed;
use super::{Library, Member};

/// The most threads in a workgroup, and so the most joints in its memory: 12 of its 16 KiB.
const THREADS: usize = 256;
/// The most characters in a workgroup. Their moments take 160 bytes each.
const TEAM: usize = 16;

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
    pub fn new(characters: &Characters, library: &Library<'_>) -> Self {
        let (skinning, skeleton) = (&characters.skinning, library.skeleton);
        let tile = skeleton.joint_count().min(THREADS);
        let team = (THREADS / tile).min(TEAM);
        let packed = Packed::new(library, tile);
        skinning.fit(format_args!("the crowd's clips and masks"), size_of_val(&*packed.words));

        let usage = wgpu::BufferUsages::STORAGE;
        let upload = |label, words| skinning.buffer(label, usage, bytemuck::must_cast_slice(words));
        let words = upload("crowd library", &packed.words[..]);
        let binds = upload("inverse binds", skeleton.inverse_binds);
        let types = [true, true, true, false]
            .map(|read_only| buffer_binding(wgpu::BufferBindingType::Storage { read_only }));
        let layout = bind_group_layout(&skinning.device, wgpu::ShaderStages::COMPUTE, types);
        let source = source(library, &packed, characters.record, tile, team);
        Self {
            pipeline: skinning.compute_pipeline(source, &[Some(&layout)]),
            team,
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
        slots.write_iter(members.iter().map(|member| bytemuck::must_cast(member.words)));
    }
}

/// The shader for one library. With its sizes as constants, the driver drops what the skeleton does
/// not use, and divides by multiplying.
fn source(
    library: &Library<'_>,
    packed: &Packed,
    record: Record,
    tile: usize,
    team: usize,
) -> String {
    let constants = [
        ("JOINTS", library.skeleton.joint_count()),
        ("BONES", record.bones),
        ("MORPHS", record.morphs),
        ("RECORD", record.texels()),
        ("DUAL_QUAT", (record.blending == Blending::DualQuat).into()),
        ("TILE", tile),
        ("TEAM", team),
        ("REST", library.clips.len()),
        ("SHEARED", packed.sheared.into()),
        ("MASKS_AT", packed.masks_at),
        ("EXTRA_BONES_AT", packed.extra_bones_at),
        ("MORPH_DEFAULTS_AT", packed.morph_defaults_at),
        ("MORPH_TRACKS_AT", packed.morph_tracks_at),
        ("JUMPS_AT", packed.jumps_at),
        ("JUMP_COUNT", packed.jump_count),
        ("ANCHORS_AT", packed.anchors_at),
    ];
    let constants = constants.map(|(name, value)| format!("const {name} = {value}u;\n"));
    let code = concat!(
        include_str!("pose.wgsl"),
        include_str!("layer.wgsl"),
        include_str!("decode.wgsl"),
        include_str!("dual.wgsl"),
        include_str!("../affine.wgsl"),
    );
    constants.concat() + code
}
