//! What a game's pipelines need in order to draw a culled crowd.

use std::format;
use std::string::String;
use std::vec;

use crate::gpu::culling::{BANDS, MAX_VIEWS, listed_wgsl};
use crate::wgpu_31::Skinning;
use crate::wgpu_31::skinning::bind_group_layout;
use crate::wgpu_31::support::has_indirect_commands;
use crate::wgpu_31::table::{buffer_binding, table_binding};

/// The size of `skin_run` in `listed.wgsl`.
const RUN: usize = 16;

/// The WGSL and the bind group layout for pipelines that draw a [`CulledCrowd`](super::CulledCrowd).
/// They take the place of [`Skinning`]'s, in the same group and with the same vertex layout. Clones
/// are cheap.
///
/// The WGSL has all that [`Skinning`]'s has, so one shader's source serves both. But here
/// `in.character` counts only the instances of one draw. Index data of your own with
/// `skin_member(in.character)`, which is the member's index in its crowd.
#[derive(Clone, Debug)]
pub struct Culling {
    pub(super) skinning: Skinning,
    pub(super) is_on_gpu: bool,
    layout: wgpu::BindGroupLayout,
    /// The index of each word of a list's header. A draw selects one by its dynamic offset.
    runs: wgpu::Buffer,
    run_stride: usize,
}

impl Culling {
    /// Culling on the device of `skinning`. It needs no device features.
    #[must_use]
    pub fn new(skinning: &Skinning) -> Self {
        let device = &skinning.device;
        let (uniform, table) =
            (buffer_binding(wgpu::BufferBindingType::Uniform), table_binding(skinning.backing));
        let run = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(RUN as u64),
        };
        let run_stride = RUN.max(device.limits().min_uniform_buffer_offset_alignment as usize);
        let mut runs = vec![0; MAX_VIEWS * BANDS * run_stride / 4];
        runs.iter_mut().step_by(run_stride / 4).zip(0..).for_each(|(word, index)| *word = index);
        Self {
            skinning: skinning.clone(),
            is_on_gpu: skinning.has_compute() && has_indirect_commands(device),
            layout: bind_group_layout(
                device,
                wgpu::ShaderStages::VERTEX,
                [uniform, table, table, table, run],
            ),
            runs: skinning.uniform(&runs),
            run_stride,
        }
    }

    /// What goes at the skinning's group in a pipeline layout.
    #[must_use]
    pub fn bind_group_layout(&self) -> &wgpu::BindGroupLayout {
        &self.layout
    }

    /// The WGSL to add to your own. Put it last, so that errors have your line numbers.
    #[must_use]
    pub fn wgsl(&self) -> String {
        listed_wgsl(self.skinning.backing, self.skinning.group)
    }

    /// Compiles `source` followed by [`wgsl`](Self::wgsl). wgpu reports any errors in it.
    #[must_use]
    pub fn shader(&self, source: &str) -> wgpu::ShaderModule {
        self.skinning.module(&format!("{source}\n{}", self.wgsl()))
    }

    /// Whether the GPU culls, which takes [`Skinning::has_compute`] and indirect draws. If not, the
    /// CPU culls and poses, behind the same calls.
    #[must_use]
    pub const fn is_on_gpu(&self) -> bool {
        self.is_on_gpu
    }

    pub(super) fn run_binding(&self) -> wgpu::BindingResource<'_> {
        let size = wgpu::BufferSize::new(RUN as u64);
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.runs, offset: 0, size })
    }

    /// The dynamic offset for a draw that starts at this band of a view.
    pub(super) const fn run_offset(&self, view: usize, band: usize) -> u32 {
        ((view * BANDS + band) * self.run_stride) as u32
    }
}
