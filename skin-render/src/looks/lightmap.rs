//! Baked light, stored as RGBM.

use glam::Vec3;
use image::DynamicImage;

use crate::{Error, Gpu, Image, Lightmap};

/// Alpha steps per unit of the multiplier. `lightmap.wgsl` has it too.
const STEPS: f32 = 32.0;
const BRIGHTEST: f32 = 8.0;

impl Lightmap {
    /// Uploads the bytes of a PNG, JPEG or TGA file, or of a Radiance HDR file, which it encodes.
    ///
    /// # Errors
    /// If they are damaged, or in another format.
    pub fn new(gpu: &Gpu, file: &[u8]) -> Result<Self, Error> {
        let image = match crate::image::decode(file)? {
            DynamicImage::ImageRgb32F(light) => {
                Image::from_fn(light.dimensions().into(), |x, y| {
                    Self::encode(light.get_pixel(x, y).0)
                })
            }
            rgbm => Image::from_decoded(rgbm),
        };
        Ok(Self { view: gpu.mipmapped(&image, skin_runtime::internal::Encoding::default()) })
    }

    /// The pixel for this light, which is clamped to between 0 and 8.
    #[must_use]
    pub fn encode(light: [f32; 3]) -> [u8; 4] {
        let light = Vec3::from(light).max(Vec3::ZERO).min(Vec3::splat(BRIGHTEST));
        let alpha = 255 - ((light.max_element() - 1.0) * STEPS).ceil() as u8;
        let [r, g, b] =
            (light / multiplier(alpha) * 255.0).round().to_array().map(|channel| channel as u8);
        [r, g, b, alpha]
    }

    /// The light in this pixel.
    #[must_use]
    pub fn decode([r, g, b, alpha]: [u8; 4]) -> [f32; 3] {
        [r, g, b].map(|channel| f32::from(channel) / 255.0 * multiplier(alpha))
    }
}

fn multiplier(alpha: u8) -> f32 {
    1.0 + f32::from(255 - alpha) / STEPS
}
