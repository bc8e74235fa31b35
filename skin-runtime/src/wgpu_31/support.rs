//! What a device can do.

use core::pin::pin;
use core::task::{Context, Poll, Waker};

use super::table::table_binding;
use crate::gpu::Backing;

/// Buffers if the device can also run this module's compute shaders, and otherwise textures.
pub fn backing(device: &wgpu::Device) -> Backing {
    let (limits, needed) = (device.limits(), wgpu::Limits::downlevel_defaults());
    let capable = limits.max_storage_buffers_in_vertex_stage >= 2
        && limits.max_storage_buffers_per_shader_stage >= 4
        && limits.max_compute_invocations_per_workgroup >= 256
        && limits.max_compute_workgroup_size_x >= 256
        && limits.max_compute_workgroups_per_dimension > 0
        && limits.max_compute_workgroup_storage_size >= needed.max_compute_workgroup_storage_size
        && has_vertex_storage(device);
    if capable { Backing::Buffer } else { Backing::Texture }
}

/// wgpu's `VERTEX_STORAGE` downlevel flag, which many OpenGL ES drivers lack whatever their limits
/// say.
fn has_vertex_storage(device: &wgpu::Device) -> bool {
    let entry = wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: wgpu::ShaderStages::VERTEX,
        ty: table_binding(Backing::Buffer),
        count: None,
    };
    let layout = wgpu::BindGroupLayoutDescriptor { label: None, entries: &[entry] };
    accepts(device, || _ = device.create_bind_group_layout(&layout))
}

/// wgpu's `INDIRECT_EXECUTION` downlevel flag, which the iOS simulator lacks.
pub fn has_indirect_commands(device: &wgpu::Device) -> bool {
    let usage = wgpu::BufferUsages::INDIRECT;
    let buffer = wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
    accepts(device, || _ = device.create_buffer(&buffer))
}

/// Whether `call` passes validation. Only an adapter reports its downlevel flags, so a device must
/// be probed. Native wgpu and WebGL answer at once. WebGPU answers later, but has no such flags.
fn accepts(device: &wgpu::Device, call: impl FnOnce()) -> bool {
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    call();
    let error = pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()));
    !matches!(error, Poll::Ready(Some(_)))
}
