//! An array that shaders index freely. It is a texture, since WebGL2 has no storage buffers.

use bytemuck::Pod;
use glam::UVec2;
use skin_runtime::gpu::{ROW, Texel};
use wgpu::{TextureFormat, TextureView};

use crate::Gpu;

/// The functions that read one.
pub const WGSL: &str = include_str!("table.wgsl");

impl Gpu {
    pub(crate) fn table<T: Pod>(&self, items: &[T]) -> TextureView {
        let mut bytes = bytemuck::cast_slice::<T, u8>(items).to_vec();
        let texels = bytes.len().div_ceil(size_of::<Texel>()).max(1);
        let (width, height) = (texels.min(ROW), texels.div_ceil(ROW));
        bytes.resize(width * height * size_of::<Texel>(), 0);
        let size = UVec2::new(width as u32, height as u32);
        self.texture(size, TextureFormat::Rgba32Uint, 1, &bytes)
    }
}
