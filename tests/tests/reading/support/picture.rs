//! Writes and reads image files.

use image::{DynamicImage, ImageFormat, RgbaImage};

pub fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// A PNG file of one row.
pub fn row_of(texels: &[[u8; 4]]) -> Vec<u8> {
    encoded(RgbaImage::from_raw(texels.len() as u32, 1, texels.concat()).unwrap(), ImageFormat::Png)
}

pub fn decoded(file: &[u8]) -> RgbaImage {
    image::load_from_memory(file).unwrap().into_rgba8()
}
