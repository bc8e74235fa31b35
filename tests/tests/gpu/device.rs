//! Devices with chosen limits.

use std::sync::{LazyLock, mpsc};

use bytemuck::Pod;
use skin_runtime::wgpu_31::{Culling, Skinning};

use crate::probe::Probe;

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub skinning: Skinning,
    pub culling: Culling,
    pub probe: Probe,
}

/// The most that the tight devices bind at once.
pub const TIGHT_BYTES: u64 = 1 << 16;

pub static DEFAULT: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(wgpu::Limits::defaults(), 1));

pub static WEBGL2: LazyLock<Gpu> =
    LazyLock::new(|| Gpu::open(wgpu::Limits::downlevel_webgl2_defaults(), 3));

/// The least that has compute, with bindings and dispatches that a few characters fill.
pub static TIGHT: LazyLock<Gpu> = LazyLock::new(|| {
    let limits = wgpu::Limits {
        max_storage_buffer_binding_size: TIGHT_BYTES,
        max_compute_workgroups_per_dimension: 100,
        ..wgpu::Limits::downlevel_defaults()
    };
    Gpu::open(limits, 2)
});

/// One device that keeps bones in buffers, and one that keeps them in textures.
pub fn both() -> [&'static Gpu; 2] {
    assert!(DEFAULT.skinning.has_compute() && !WEBGL2.skinning.has_compute());
    [&DEFAULT, &WEBGL2]
}

impl Gpu {
    fn open(required_limits: wgpu::Limits, group: u32) -> Self {
        let options = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let adapter = wgpu::Instance::new(options).request_adapter(&Default::default());
        let adapter = pollster::block_on(adapter)
            .expect("no graphics adapter; on Debian, install mesa-vulkan-drivers");
        Self::on(&adapter, required_limits, group)
    }

    pub fn on(adapter: &wgpu::Adapter, required_limits: wgpu::Limits, group: u32) -> Self {
        let wanted = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).unwrap();
        let skinning = Skinning::new(&device, &queue, group);
        let culling = Culling::new(&skinning);
        Self {
            probe: Probe::new(&device, &skinning, &culling, group),
            device,
            queue,
            skinning,
            culling,
        }
    }

    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    pub fn read<T: Pod>(&self, slice: wgpu::BufferSlice<'_>) -> Vec<T> {
        let (sender, receiver) = mpsc::channel();
        wgpu::util::DownloadBuffer::read_buffer(&self.device, &self.queue, &slice, move |bytes| {
            sender.send(bytes.unwrap().to_vec()).unwrap();
        });
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let bytes = receiver.recv().unwrap();
        bytes.chunks(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
    }
}
