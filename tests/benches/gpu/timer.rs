//! Times commands with the GPU's own clock.

use std::error::Error;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use skin_runtime::wgpu_31::Skinning;

/// Records commands to time.
pub type Work<'a> = &'a mut dyn FnMut(&mut wgpu::CommandEncoder);

/// A device with wgpu's default limits.
pub struct Timer {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub skinning: Skinning,
    stamps: wgpu::QuerySet,
    resolved: wgpu::Buffer,
}

/// Medians, in milliseconds.
pub struct Time {
    /// From before the first command to after the last. Writes through the queue come before that.
    pub gpu: f64,
    /// What recording the commands took.
    pub cpu: f64,
}

impl Timer {
    pub fn new() -> Result<Self, Box<dyn Error>> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let wanted = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
        let required_features =
            wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
        let wanted = wgpu::DeviceDescriptor { required_features, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))?;
        let stamps =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        Ok(Self {
            skinning: Skinning::new(&device, &queue, 0),
            stamps: device.create_query_set(&stamps),
            resolved: buffer(&device, 16, wgpu::BufferUsages::QUERY_RESOLVE),
            device,
            queue,
        })
    }

    /// Runs each in turn, so that all meet the same clocks and heat: once to warm up, and then for
    /// 5 to 200 rounds, as two seconds allow.
    pub fn compare<const N: usize>(&self, mut works: [Work<'_>; N]) -> [Time; N] {
        let mut round = || works.each_mut().map(|work| self.time(work));
        round();
        let (start, mut rounds) = (Instant::now(), Vec::new());
        while rounds.len() < 5 || rounds.len() < 200 && start.elapsed() < Duration::from_secs(2) {
            rounds.push(round());
        }
        std::array::from_fn(|work| Time {
            gpu: median(rounds.iter().map(|round| round[work].gpu)),
            cpu: median(rounds.iter().map(|round| round[work].cpu)),
        })
    }

    fn time(&self, work: Work<'_>) -> Time {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.write_timestamp(&self.stamps, 0);
        let start = Instant::now();
        work(&mut encoder);
        let cpu = start.elapsed().as_secs_f64() * 1e3;
        encoder.write_timestamp(&self.stamps, 1);
        encoder.resolve_query_set(&self.stamps, 0..2, &self.resolved, 0);
        self.queue.submit([encoder.finish()]);

        let (sender, receiver) = mpsc::channel();
        wgpu::util::DownloadBuffer::read_buffer(
            &self.device,
            &self.queue,
            &self.resolved.slice(..),
            move |read| {
                sender.send(bytemuck::pod_read_unaligned::<[u64; 2]>(&read.unwrap())).unwrap();
            },
        );
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let [before, after] = receiver.recv().unwrap();
        let ticks = after.wrapping_sub(before) as f64;
        Time { gpu: ticks * f64::from(self.queue.get_timestamp_period()) / 1e6, cpu }
    }
}

/// One that can be copied from.
pub fn buffer(device: &wgpu::Device, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let (size, usage) = (size as u64, usage | wgpu::BufferUsages::COPY_SRC);
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
