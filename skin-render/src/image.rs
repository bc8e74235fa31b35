//! Pixels in memory.

use std::fmt;
use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageEncoder, ImageFormat};

use crate::{Error, output, srgb};

/// Rows of 8-bit RGBA pixels, from the top left. It has at least one.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: [u32; 2],
    pixels: Vec<[u8; 4]>,
}

impl Image {
    /// Calls `pixel(x, y)` for each pixel. A side of 0 counts as 1.
    pub fn from_fn(size: [u32; 2], mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let size = size.map(|side| side.max(1));
        let positions = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y)));
        Self { size, pixels: positions.map(|(x, y)| pixel(x, y)).collect() }
    }

    /// Reads the bytes of a PNG, JPEG, TGA or Radiance HDR file. Light above 1 is clamped.
    ///
    /// # Errors
    /// If they are damaged, or in another format.
    pub fn decode(file: &[u8]) -> Result<Self, Error> {
        decode(file).map(Self::from_decoded)
    }

    pub(crate) fn from_decoded(image: DynamicImage) -> Self {
        if let DynamicImage::ImageRgb32F(light) = image {
            return Self::from_fn(light.dimensions().into(), |x, y| {
                let [r, g, b] = light.get_pixel(x, y).0.map(srgb::encode);
                [r, g, b, 255]
            });
        }
        let image = image.into_rgba8();
        Self { size: image.dimensions().into(), pixels: image.as_chunks().0.to_vec() }
    }

    /// Its width and height, in pixels.
    #[must_use]
    pub const fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Every pixel, row after row.
    #[must_use]
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    pub(crate) fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[y as usize * self.size[0] as usize + x as usize]
    }

    /// Writes a PNG file.
    ///
    /// # Errors
    /// If it cannot be written. No partial file is left, and an old one stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let mut file = output::begin(path)?;
        let [width, height] = self.size;
        PngEncoder::new_with_quality(&mut file, CompressionType::Best, FilterType::Adaptive)
            .write_image(self.pixels.as_flattened(), width, height, image::ExtendedColorType::Rgba8)
            .map_err(|cause| Error::cannot_write(path, cause))?;
        output::finish(file, path)
    }
}

pub(crate) fn decode(file: &[u8]) -> Result<DynamicImage, Error> {
    // TGA alone has no signature.
    let format = image::guess_format(file).ok().filter(|&format| format != ImageFormat::Ico);
    image::load_from_memory_with_format(file, format.unwrap_or(ImageFormat::Tga))
        .map_err(|cause| match format {
            Some(format) if format.reading_enabled() => {
                Error::new(format!("the image is damaged: {cause}"))
            }
            _ => Error::new("it is not a PNG, JPEG, TGA or Radiance HDR image"),
        })
        .and_then(|image| match image.width().min(image.height()) {
            0 => Err(Error::new("the image has no pixels")),
            _ => Ok(image),
        })
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("size", &self.size).finish_non_exhaustive()
    }
}
