//! The device, and helpers for the buffers, samplers and bind groups that passes create.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};

use bytemuck::Pod;
use wgpu::util::DeviceExt;

use crate::Error;
use crate::layouts::Layouts;
use crate::pipeline::PipelineKey;

/// A graphics device. Clones share it, and threads that draw with it take turns.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub(crate) instance: wgpu::Instance,
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) layouts: Layouts,
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Arc<Mutex<HashMap<PipelineKey, wgpu::RenderPipeline>>>,
    /// The one module that all triangles are drawn with.
    pub(crate) scene_shader: Arc<OnceLock<wgpu::ShaderModule>>,
    /// Held from a frame's uploads until it is submitted, since a character has one set of bones.
    pub(crate) drawing: Arc<Mutex<()>>,
    out_of_memory: Arc<AtomicBool>,
}

impl Gpu {
    /// Opens the fastest adapter, with all its limits. It needs no display. wgpu's `WGPU_BACKEND`
    /// and `WGPU_POWER_PREF` choose another. A web page gets its device from `run_in_page`.
    ///
    /// # Errors
    /// If there is no adapter, or it does not open.
    pub fn new() -> Result<Self, Error> {
        let instance = wgpu::Instance::new(Self::instance_options().with_env());
        pollster::block_on(Self::open(instance, None))
    }

    pub(crate) fn instance_options() -> wgpu::InstanceDescriptor {
        let mut options = wgpu::InstanceDescriptor::new_without_display_handle();
        options.flags = wgpu::InstanceFlags::empty();
        options
    }

    /// WebGL2 has an adapter only for a surface.
    pub(crate) async fn open(
        instance: wgpu::Instance,
        compatible_surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, Error> {
        let power_preference =
            wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let wanted = wgpu::RequestAdapterOptions {
            power_preference,
            compatible_surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&wanted).await.map_err(|_| Error::no_adapter())?;
        let required_features = adapter.features() & wgpu::Features::TEXTURE_COMPRESSION_BC;
        let wanted = wgpu::DeviceDescriptor {
            required_features,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&wanted).await.map_err(|cause| {
            Error::new(format!("cannot open {}: {cause}", adapter.get_info().name))
        })?;
        let out_of_memory = watch_memory(&device);
        let layouts = Layouts::new(&device, &queue);
        Ok(Self {
            instance,
            adapter,
            layouts,
            device,
            queue,
            pipelines: Arc::default(),
            scene_shader: Arc::default(),
            drawing: Arc::default(),
            out_of_memory,
        })
    }

    /// Whether shaders can read a multisampled texture, which WebGL2's cannot.
    pub(crate) fn can_read_multisampled(&self) -> bool {
        self.adapter.get_info().backend != wgpu::Backend::Gl
    }

    /// Fails permanently once the device's memory has run out.
    pub(crate) fn check_memory(&self) -> Result<(), Error> {
        if self.out_of_memory.load(Ordering::Relaxed) {
            return Err(Error::new(
                "the graphics device ran out of memory; draw a smaller picture",
            ));
        }
        Ok(())
    }

    /// The wgpu 31 device, for a pipeline of your own.
    #[must_use]
    pub const fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// The device's queue.
    #[must_use]
    pub const fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// Waits for the GPU, and copies out part of a buffer that has `COPY_SRC` usage.
    ///
    /// # Errors
    /// If the device is lost or out of memory.
    pub fn read<T: Pod + Send>(&self, slice: wgpu::BufferSlice<'_>) -> Result<Vec<T>, Error> {
        self.check_memory()?;
        let (sender, receiver) = mpsc::channel();
        wgpu::util::DownloadBuffer::read_buffer(&self.device, &self.queue, &slice, move |read| {
            _ = sender.send(read.map(|bytes| bytemuck::pod_collect_to_vec(&bytes)));
        });
        let lost = || Error::new("the graphics device was lost");
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|_| lost())?;
        receiver.recv().ok().and_then(Result::ok).ok_or_else(lost)
    }

    /// A pipeline is made when it is first asked for, so that an unused look costs nothing.
    pub(crate) fn pipeline(
        &self,
        key: PipelineKey,
        make: impl FnOnce() -> wgpu::RenderPipeline,
    ) -> wgpu::RenderPipeline {
        let mut pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        pipelines.entry(key).or_insert_with(make).clone()
    }

    pub(crate) fn shader(&self, label: &str, sources: &[&str]) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(sources.join("\n").into());
        self.device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
    }

    pub(crate) fn buffer<T: Pod>(&self, usage: wgpu::BufferUsages, items: &[T]) -> wgpu::Buffer {
        // An empty buffer cannot be bound.
        let placeholder = [T::zeroed()];
        let contents = bytemuck::cast_slice(if items.is_empty() { &placeholder } else { items });
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    }

    pub(crate) fn uniform<T: Pod>(&self, value: T) -> wgpu::Buffer {
        const {
            assert!(size_of::<T>().is_multiple_of(16), "WebGL2 binds uniforms in steps of 16 bytes")
        };
        self.buffer(wgpu::BufferUsages::UNIFORM, &[value])
    }

    /// Binds each resource at its number.
    pub(crate) fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[(u32, &dyn Resource)],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = resources
            .iter()
            .map(|&(binding, resource)| wgpu::BindGroupEntry {
                binding,
                resource: resource.binding(),
            })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }

    /// Filters linearly, between mip levels too.
    pub(crate) fn sampler(&self, edges: wgpu::AddressMode) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: edges,
            address_mode_v: edges,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        })
    }
}

/// Returns a flag that is set when the device runs out of memory. That error and all later ones are
/// not the program's fault, and do not panic. Any other error panics, as it does by default.
fn watch_memory(device: &wgpu::Device) -> Arc<AtomicBool> {
    let out_of_memory = Arc::new(AtomicBool::new(false));
    let flag = out_of_memory.clone();
    device.on_uncaptured_error(Arc::new(move |error| match error {
        wgpu::Error::OutOfMemory { .. } => flag.store(true, Ordering::Relaxed),
        _ => assert!(flag.load(Ordering::Relaxed), "wgpu error: {error}"),
    }));
    out_of_memory
}

/// What a shader can bind.
pub(crate) trait Resource {
    fn binding(&self) -> wgpu::BindingResource<'_>;
}

impl Resource for wgpu::Buffer {
    fn binding(&self) -> wgpu::BindingResource<'_> {
        self.as_entire_binding()
    }
}

impl Resource for wgpu::TextureView {
    fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(self)
    }
}

impl Resource for wgpu::Sampler {
    fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::Sampler(self)
    }
}
