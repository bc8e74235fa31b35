//! From an image file to its pixels.
//!
//! Each format has a small crate of its own, since `image` alone would add an eighth to a game's first build.

mod gpu;
mod tga;

use std::io::Cursor;

use skin_runtime::internal::Pixels;
use skin_runtime::material::ImageFormat;
use zune_core::bytestream::ZCursor;
use zune_core::colorspace::ColorSpace;
use zune_core::options::DecoderOptions;
use zune_core::result::DecodingResult;

use crate::limits;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const CUT_SHORT: &str = "it is cut short";

pub fn decode(file: &[u8]) -> Result<Pixels> {
    match ImageFormat::of(file).ok_or("its format is not read")? {
        ImageFormat::Png => png(file),
        ImageFormat::Jpeg => jpeg(file),
        ImageFormat::WebP => webp(file),
        ImageFormat::Ktx2 => gpu::ktx2(file),
        ImageFormat::Dds => gpu::dds(file),
        ImageFormat::Tga => tga::decode(file),
        ImageFormat::Bmp => bmp(file),
        ImageFormat::Gif => gif(file),
        ImageFormat::Psd => psd(file),
        ImageFormat::Tiff => tiff(file),
        other => Err(format!("{} is not read; save it as a PNG", other.name()).into()),
    }
}

/// Refuses an image with no texels, or too many.
fn checked<T: TryInto<usize>>((width, height): (T, T)) -> Result<[usize; 2]> {
    let [width, height] = [width, height].map(|side| side.try_into().unwrap_or(usize::MAX));
    if width.max(height) > limits::IMAGE_SIDE || width * height > limits::TEXELS {
        let (side, texels) = (limits::IMAGE_SIDE, limits::TEXELS);
        return Err(format!(
            "{width} by {height} passes the limit of {side} texels a side, or {texels} in all"
        )
        .into());
    }
    if width * height == 0 { Err("it has no texels".into()) } else { Ok([width, height]) }
}

/// From grey, grey and alpha, RGB or RGBA, whichever fills the size.
fn from_samples([width, height]: [usize; 2], samples: &[u8]) -> Result<Pixels> {
    let count = width * height;
    let mut texels: Vec<_> = match samples.len() / count {
        0 => return Err(CUT_SHORT.into()),
        1 => samples.iter().map(|&grey| [grey, grey, grey, 255]).collect(),
        2 => samples.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect(),
        3 => samples
            .as_chunks()
            .0
            .iter()
            .map(|&[red, green, blue]| [red, green, blue, 255])
            .collect(),
        4 => samples.as_chunks().0.to_vec(),
        _ => return Err("it has more than four channels".into()),
    };
    texels.truncate(count);
    Ok(Pixels { size: [width as u32, height as u32], texels })
}

fn png(file: &[u8]) -> Result<Pixels> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let size = checked(reader.info().size())?;
    let mut samples = vec![0; reader.output_buffer_size().ok_or(CUT_SHORT)?];
    let len = reader.next_frame(&mut samples)?.buffer_size();
    from_samples(size, &samples[..len])
}

fn jpeg(file: &[u8]) -> Result<Pixels> {
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(ZCursor::new(file), options);
    decoder.decode_headers()?;
    let info = decoder.info().ok_or(CUT_SHORT)?;
    from_samples(checked((info.width, info.height))?, &decoder.decode()?)
}

fn webp(file: &[u8]) -> Result<Pixels> {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(file))?;
    let size = checked(decoder.dimensions())?;
    let mut samples = vec![0; decoder.output_buffer_size().ok_or(CUT_SHORT)?];
    decoder.read_image(&mut samples)?;
    from_samples(size, &samples)
}

fn bmp(file: &[u8]) -> Result<Pixels> {
    let (mut decoder, explain) =
        (zune_bmp::BmpDecoder::new(ZCursor::new(file)), |error| format!("{error:?}"));
    decoder.decode_headers().map_err(explain)?;
    from_samples(
        checked(decoder.dimensions().ok_or(CUT_SHORT)?)?,
        &decoder.decode().map_err(explain)?,
    )
}

fn gif(file: &[u8]) -> Result<Pixels> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(file)?;
    let frame = decoder.read_next_frame()?.ok_or(CUT_SHORT)?;
    from_samples(checked((frame.width, frame.height))?, &frame.buffer)
}

fn psd(file: &[u8]) -> Result<Pixels> {
    let (mut decoder, explain) =
        (zune_psd::PSDDecoder::new(ZCursor::new(file)), |error| format!("{error:?}"));
    decoder.decode_headers().map_err(explain)?;
    let size = checked(decoder.dimensions().ok_or(CUT_SHORT)?)?;
    match decoder.decode().map_err(explain)? {
        DecodingResult::U8(samples) => from_samples(size, &samples),
        DecodingResult::U16(samples) => from_samples(size, &high_bytes(&samples)),
        _ => Err(TOO_DEEP.into()),
    }
}

const TOO_DEEP: &str = "it has over 16 bits a channel";

fn high_bytes(samples: &[u16]) -> Vec<u8> {
    samples.iter().map(|sample| (sample >> 8) as u8).collect()
}

#[cfg(feature = "tiff")]
fn tiff(file: &[u8]) -> Result<Pixels> {
    use tiff::decoder::{Decoder, DecodingResult};
    let mut decoder = Decoder::new(Cursor::new(file))?;
    let size = checked(decoder.dimensions()?)?;
    if matches!(
        decoder.colortype()?,
        tiff::ColorType::CMYK(_) | tiff::ColorType::YCbCr(_) | tiff::ColorType::Palette(_)
    ) {
        return Err("it is neither RGB nor grey".into());
    }
    match decoder.read_image()? {
        DecodingResult::U8(samples) => from_samples(size, &samples),
        DecodingResult::U16(samples) => from_samples(size, &high_bytes(&samples)),
        _ => Err(TOO_DEEP.into()),
    }
}

#[cfg(not(feature = "tiff"))]
fn tiff(_: &[u8]) -> Result<Pixels> {
    Err("TIFF needs the `tiff` feature".into())
}
