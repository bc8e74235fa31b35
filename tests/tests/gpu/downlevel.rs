//! Devices that lack what their limits suggest, as OpenGL ES ones do.

use skin_runtime::wgpu_31::Blending;
use wgpu::DownlevelFlags;
use wgpu::hal::Instance as _;
use wgpu::hal::api::Vulkan;

use crate::device::Gpu;
use crate::expected::{assert_draws, cast, upload};
use crate::probe::Field;
use crate::rig::Rig;

/// A Vulkan device with the default limits, on which wgpu refuses whatever needs `flags`.
#[allow(unsafe_code, reason = "only wgpu-hal can take a flag from an adapter")]
pub fn without(flags: DownlevelFlags) -> Gpu {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    // SAFETY: the adapter comes from this instance, and claims less than it can do.
    let adapter = unsafe {
        let vulkan = instance.as_hal::<Vulkan>().expect("no Vulkan driver");
        let mut exposed = vulkan.enumerate_adapters(None).remove(0);
        exposed.capabilities.downlevel.flags.remove(flags);
        instance.create_adapter_from_hal(exposed)
    };
    Gpu::on(&adapter, wgpu::Limits::defaults(), 1)
}

#[test]
fn a_device_whose_vertex_shaders_read_no_buffers_keeps_bones_in_textures() {
    let gpu = without(DownlevelFlags::VERTEX_STORAGE);
    assert!(gpu.device.limits().max_storage_buffers_in_vertex_stage >= 2);
    assert!(!gpu.skinning.has_compute());
    Rig::PLAIN.bake().with_model(|model| {
        let cast = cast(model, 2, Blending::Linear);
        assert_draws(&gpu, model, &upload(&gpu, model, &cast), &cast, &[Field::Position]);
    });
}

#[test]
fn a_device_without_indirect_draws_culls_on_the_cpu() {
    let gpu = without(DownlevelFlags::INDIRECT_EXECUTION);
    assert!(gpu.skinning.has_compute() && !gpu.culling.is_on_gpu());
    crate::residents::check_a_crowds_life(&gpu, 6);
}
