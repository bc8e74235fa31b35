//! A window's surface, which shows a canvas.

use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use glam::UVec2;
use wgpu::CurrentSurfaceTexture as Next;
use winit::window::Window;

use super::failures::Failures;
use crate::{Canvas, Error, Gpu};

pub struct Screen {
    gpu: Gpu,
    pub window: Arc<Window>,
    /// `None` once it is lost: the old one must go before a new one is made.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    /// The surface must be configured before its next frame.
    stale: bool,
    failures: Failures,
    blitter: wgpu::util::TextureBlitter,
    canvas: Canvas,
}

fn surface(gpu: &Gpu, window: &Arc<Window>) -> Result<wgpu::Surface<'static>, Error> {
    let surface = gpu.instance.create_surface(window.clone());
    surface.map_err(|cause| Error::new(format!("cannot draw to the window: {cause}")))
}

impl Screen {
    pub fn new(gpu: &Gpu, window: Window) -> Result<Self, Error> {
        let window = Arc::new(window);
        let surface = surface(gpu, &window)?;
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(|| {
            let name = gpu.adapter.get_info().name;
            Error::new(format!("{name} cannot draw to this display; try WGPU_POWER_PREF=low"))
        })?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        config.format =
            formats.into_iter().find(|format| format.has_srgb_suffix()).unwrap_or(config.format);
        config.view_formats = vec![config.format.add_srgb_suffix()];
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let blitter = wgpu::util::TextureBlitter::new(gpu.device(), config.view_formats[0]);
        let canvas = Canvas::new(gpu, [1, 1])?;
        Ok(Self {
            gpu: gpu.clone(),
            window,
            surface: Some(surface),
            config,
            stale: true,
            failures: Failures::default(),
            blitter,
            canvas,
        })
    }

    pub const fn height(&self) -> u32 {
        self.config.height
    }

    /// Lets `draw` fill the canvas, and shows it. Returns false if the window takes no frame now.
    pub fn show(&mut self, draw: impl FnOnce(&mut Canvas)) -> Result<bool, Error> {
        let Some(frame) = self.acquire()? else { return Ok(false) };
        self.canvas.resize([self.config.width, self.config.height], self.window.scale_factor());
        draw(&mut self.canvas);
        self.gpu.check_memory()?;

        let format = Some(self.config.view_formats[0]);
        let view = frame
            .texture
            .create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() });
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        self.blitter.copy(self.gpu.device(), &mut encoder, self.canvas.view(), &view);
        self.gpu.queue().submit([encoder.finish()]);
        self.window.pre_present_notify();
        self.gpu.queue().present(frame);
        Ok(true)
    }

    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        let limit = UVec2::splat(self.gpu.device().limits().max_texture_dimension_2d);
        let size = UVec2::from_array(self.window.inner_size().into()).min(limit);
        if size.min_element() == 0 || self.window.is_minimized() == Some(true) {
            return Ok(None);
        }
        let surface = match &mut self.surface {
            Some(surface) => surface,
            lost => lost.insert(surface(&self.gpu, &self.window)?),
        };
        if self.stale || size != UVec2::new(self.config.width, self.config.height) {
            [self.config.width, self.config.height] = size.into();
            // A window that changes meanwhile fails this, and the next frame tries again.
            let errors = self.gpu.device().push_error_scope(wgpu::ErrorFilter::Validation);
            surface.configure(self.gpu.device(), &self.config);
            // A page must not wait for WebGPU's answer. Every other back end gives one at once.
            let error = match pin!(errors.pop()).poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(error) => error,
                Poll::Pending => None,
            };
            self.stale = error.is_some();
            if let Some(error) = error {
                self.surface = None;
                return self.failures.add(size, &error).map(|()| None);
            }
        }
        let next = surface.get_current_texture();
        self.stale = matches!(next, Next::Suboptimal(_));
        match next {
            Next::Success(frame) | Next::Suboptimal(frame) => {
                self.failures = Failures::default();
                return Ok(Some(frame));
            }
            Next::Timeout | Next::Occluded => {}
            Next::Outdated => self.stale = true,
            Next::Lost | Next::Validation => {
                (self.surface, self.stale) = (None, true);
                self.failures.add(size, &"its surface is lost as soon as it is made")?;
            }
        }
        Ok(None)
    }
}
