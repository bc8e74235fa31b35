//! Textures to sample, and targets to draw to.

use glam::UVec2;
use skin_runtime::internal::{Encoding, Pixels};
use skin_runtime::material::Bc7Image;
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat, TextureUsages, TextureView};

use crate::{Gpu, Image};

/// Linear light, which may exceed 1.
pub const HDR: TextureFormat = TextureFormat::Rgba16Float;
/// A depth target that shaders can read, such as the shadow map.
pub const DEPTH_ONLY: TextureFormat = TextureFormat::Depth32Float;
/// Samples a pixel, wherever triangles are drawn.
pub const SAMPLES: u32 = 4;

fn describe(
    size: UVec2,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

pub fn size_of(view: &TextureView) -> UVec2 {
    UVec2::new(view.texture().width(), view.texture().height())
}

impl Gpu {
    pub(crate) fn target(&self, size: UVec2, format: TextureFormat, samples: u32) -> TextureView {
        let readable = if samples == 1 { TextureUsages::COPY_SRC } else { TextureUsages::empty() };
        let mut texture = describe(size, format, TextureUsages::RENDER_ATTACHMENT | readable);
        texture.sample_count = samples;
        if samples > 1 && !self.can_read_multisampled() {
            texture.usage.remove(TextureUsages::TEXTURE_BINDING);
        }
        self.device().create_texture(&texture).create_view(&Default::default())
    }

    /// `bytes` holds `levels` mip levels, largest first.
    pub(crate) fn texture(
        &self,
        size: UVec2,
        format: TextureFormat,
        levels: u32,
        bytes: &[u8],
    ) -> TextureView {
        let mut texture = describe(size, format, TextureUsages::empty());
        texture.mip_level_count = levels;
        let texture = self.device().create_texture_with_data(
            self.queue(),
            &texture,
            Default::default(),
            bytes,
        );
        texture.create_view(&Default::default())
    }

    /// Uploads an image and its mipmaps, less any levels that are too large for the device.
    pub(crate) fn mipmapped(&self, image: &Image, encoding: Encoding) -> TextureView {
        self.levels(
            Pixels { size: image.size(), texels: image.pixels().to_vec() }.mipmaps(encoding),
            encoding,
        )
    }

    /// Uploads blocks as they are. A device that lacks BC7 gets them decoded.
    pub(crate) fn compressed(&self, image: Bc7Image<'_>, encoding: Encoding) -> TextureView {
        let size = UVec2::from(image.size);
        if self.device().features().contains(wgpu::Features::TEXTURE_COMPRESSION_BC)
            && self.fits(image.size)
        {
            let format = if encoding.is_srgb {
                TextureFormat::Bc7RgbaUnormSrgb
            } else {
                TextureFormat::Bc7RgbaUnorm
            };
            return self.texture(size, format, image.levels, image.blocks);
        }
        let decode = |block: &[u8], texels: &mut [u8]| bcdec_rs::bc7(block, texels, 16);
        self.levels(Pixels::of_blocks(image, decode).collect(), encoding)
    }

    fn fits(&self, size: [u32; 2]) -> bool {
        UVec2::from(size).max_element() <= self.device().limits().max_texture_dimension_2d
    }

    fn levels(&self, mut levels: Vec<Pixels>, encoding: Encoding) -> TextureView {
        if let Some(smallest) = levels.pop_if(|last| !self.fits(last.size)) {
            levels = smallest.mipmaps(encoding);
        }
        levels.retain(|level| self.fits(level.size));
        let bytes: Vec<&[u8]> = levels.iter().map(|level| level.texels.as_flattened()).collect();
        let format = if encoding.is_srgb {
            TextureFormat::Rgba8UnormSrgb
        } else {
            TextureFormat::Rgba8Unorm
        };
        self.texture(levels[0].size.into(), format, levels.len() as u32, &bytes.concat())
    }
}
