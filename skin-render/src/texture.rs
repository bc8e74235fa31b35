//! Textures to sample, and targets to draw to.

use glam::{UVec2, Vec3};
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat, TextureUsages, TextureView};

use crate::{Gpu, Image, srgb};

/// Linear light, which may pass 1.
pub const HDR: TextureFormat = TextureFormat::Rgba16Float;
/// Samples a pixel, wherever triangles are drawn.
pub const SAMPLES: u32 = 4;

/// How an image's bytes stand for numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    Srgb,
    Linear,
}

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
        if samples > 1 && !self.reads_samples() {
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
        let limit = self.device().limits().max_texture_dimension_2d;
        let levels: Vec<_> =
            std::iter::successors(Some(image.clone()), |last| halve(last, encoding))
                .filter(|level| UVec2::from(level.size()).max_element() <= limit)
                .collect();
        let bytes: Vec<&[u8]> = levels.iter().map(|level| level.pixels().as_flattened()).collect();
        let format = match encoding {
            Encoding::Srgb => TextureFormat::Rgba8UnormSrgb,
            Encoding::Linear => TextureFormat::Rgba8Unorm,
        };
        self.texture(levels[0].size().into(), format, levels.len() as u32, &bytes.concat())
    }
}

/// The next mip level. Light is averaged, not its encoding, or distant detail would darken. A
/// colour counts by its alpha, so that whatever is under a hole stays unseen.
fn halve(image: &Image, encoding: Encoding) -> Option<Image> {
    let size = UVec2::from(image.size());
    let mean = |x, y| {
        let (mut light, mut alpha, mut total) = (Vec3::ZERO, 0.0, 0.0);
        for (y, height) in footprint(y, size.y) {
            for (x, width) in footprint(x, size.x) {
                let (area, [r, g, b, a]) = (width * height, image.pixel(x, y));
                let (color, weight) = match encoding {
                    // Never quite 0, for an image whose alpha is unused.
                    Encoding::Srgb => ([r, g, b].map(srgb::decode), f32::from(a) + 0.01),
                    Encoding::Linear => ([r, g, b].map(f32::from), 1.0),
                };
                light += Vec3::from(color) * area * weight;
                total += area * weight;
                alpha += area * f32::from(a);
            }
        }
        let [r, g, b] = (light / total).to_array().map(|light| match encoding {
            Encoding::Srgb => srgb::encode(light),
            Encoding::Linear => (light + 0.5) as u8,
        });
        [r, g, b, (alpha + 0.5) as u8]
    };
    (size != UVec2::ONE).then(|| Image::from_fn((size / 2).max(UVec2::ONE).into(), mean))
}

/// The texels along a side of this length that one texel of the next level covers, each with its
/// share. On an odd side that is parts of three.
fn footprint(texel: u32, side: u32) -> impl Iterator<Item = (u32, f32)> {
    let half = side / 2;
    let shares = match side {
        1 => [1, 0, 0],
        _ if side.is_multiple_of(2) => [half, half, 0],
        _ => [half - texel, half, texel + 1],
    };
    let shares = (texel * 2..).zip(shares).filter(|&(_, share)| share > 0);
    shares.map(move |(texel, share)| (texel, share as f32 / side as f32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mip_of_black_and_white_has_half_the_light() {
        let stripes = Image::from_fn([2, 1], |x, _| if x == 0 { [0, 0, 0, 255] } else { [255; 4] });
        assert_eq!(halve(&stripes, Encoding::Srgb).unwrap().pixels(), [[188, 188, 188, 255]]);
        assert_eq!(halve(&stripes, Encoding::Linear).unwrap().pixels(), [[128, 128, 128, 255]]);
    }

    #[test]
    fn an_odd_sides_last_texel_counts() {
        let row = Image::from_fn([5, 1], |x, _| [if x == 4 { 200 } else { 0 }, 0, 0, 255]);
        assert_eq!(
            halve(&row, Encoding::Linear).unwrap().pixels(),
            [[0, 0, 0, 255], [80, 0, 0, 255]]
        );
    }
}
