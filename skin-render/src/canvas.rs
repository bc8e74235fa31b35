//! The render target that frames and text are drawn to.

use std::sync::PoisonError;

use glam::UVec2;

use crate::pass::{Passes, Targets};
use crate::{Corner, Error, Frame, Gpu, Image, render, text, texture};

/// A picture on the GPU. [`run`](crate::run) lends a window's; [`Canvas::new`] makes one off screen.
#[derive(Debug)]
pub struct Canvas {
    gpu: Gpu,
    view: wgpu::TextureView,
    targets: Targets,
    large_text: bool,
}

impl Canvas {
    /// The format of [`view`](Self::view), which has one sample a pixel.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

    /// An off-screen canvas of this width and height, in pixels.
    ///
    /// # Errors
    /// If a side is 0, or over 8,192 or the device's limit.
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self, Error> {
        let limit = gpu.device().limits().max_texture_dimension_2d.min(8192);
        if !size.iter().all(|side| (1..=limit).contains(side)) {
            let [width, height] = size;
            return Err(Error::new(format!(
                "cannot draw {width}x{height} pixels; a side is from 1 to {limit}"
            )));
        }
        let view = gpu.target(size.into(), Self::FORMAT, 1);
        Ok(Self { gpu: gpu.clone(), view, targets: Targets::new(), large_text: false })
    }

    /// Its width and height, in pixels.
    #[must_use]
    pub fn size(&self) -> [u32; 2] {
        texture::size_of(&self.view).into()
    }

    /// The target for a pipeline of your own. A window's changes with its size.
    #[must_use]
    pub const fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    /// Replaces the picture.
    ///
    /// # Panics
    /// If a character or a prop is from another [`Gpu`].
    pub fn draw(&mut self, frame: &Frame) {
        self.record(|passes, view| render::draw(passes, frame, view));
    }

    /// Writes lines of Latin text over the picture. Long lines wrap, and those that do not fit are
    /// left out.
    pub fn text(&mut self, corner: Corner, text: &str) {
        let large = self.large_text;
        self.record(|passes, view| text::draw(passes, view, corner, text, large));
    }

    /// Waits for the picture, and copies it out.
    ///
    /// # Errors
    /// If the device is lost or out of memory.
    pub fn read(&self) -> Result<Image, Error> {
        let [width, height] = self.size();
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.gpu.device().create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(stride) * u64::from(height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let texture = self.view.texture();
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        self.gpu.queue().submit([encoder.finish()]);
        let pixels = self.gpu.read(buffer.slice(..))?;
        Ok(Image::from_fn([width, height], |x, y| pixels[(y * (stride / 4) + x) as usize]))
    }

    /// `scale` is the display's pixels per point.
    pub(crate) fn resize(&mut self, size: [u32; 2], scale: f64) {
        self.large_text = scale >= 1.5;
        if size != self.size() {
            self.view = self.gpu.target(size.into(), Self::FORMAT, 1);
            self.targets.clear();
        }
    }

    fn record<'a>(&'a mut self, draw: impl FnOnce(&mut Passes<'a>, &wgpu::TextureView)) {
        let _guard = self.gpu.drawing.lock().unwrap_or_else(PoisonError::into_inner);
        let size = UVec2::from(self.size());
        let mut passes = Passes::new(&self.gpu, size, &mut self.targets);
        draw(&mut passes, &self.view);
        passes.submit();
    }
}
