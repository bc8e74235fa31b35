//! DDS and KTX2, which hold texels as a GPU does. Only the largest mip level is read.

use std::io::Read;

use skin_runtime::internal::Pixels;

use super::{CUT_SHORT, Result, checked, from_samples};

#[derive(Clone, Copy)]
enum Layout {
    /// BC1 to BC5, or BC7.
    Blocks(u8),
    /// Bytes a texel, and the bits of red, green, blue and alpha.
    Masks(usize, [u32; 4]),
}

const RGBA: Layout = Layout::Masks(4, [0xff, 0xff00, 0xff_0000, 0xff00_0000]);
const BGRA: Layout = Layout::Masks(4, [0xff_0000, 0xff00, 0xff, 0xff00_0000]);
const GREY: Layout = Layout::Masks(1, [0xff, 0xff, 0xff, 0]);
const UNKNOWN: &str = "the layout of its texels is not read; save it as a PNG";

fn word(file: &[u8], at: usize) -> Result<u32> {
    Ok(u32::from_le_bytes(*file.get(at..).and_then(<[_]>::first_chunk).ok_or(CUT_SHORT)?))
}

pub fn dds(file: &[u8]) -> Result<Pixels> {
    let (size, flags, code) = (
        checked((word(file, 16)?, word(file, 12)?))?,
        word(file, 80)?,
        word(file, 84)?.to_le_bytes(),
    );
    let is_extended = flags & 4 != 0 && &code == b"DX10";
    let layout = match &code {
        _ if flags & 4 == 0 => {
            let (red, alpha) = (word(file, 92)?, if flags & 3 == 0 { 0 } else { word(file, 104)? });
            let is_grey = flags & 0x2_0000 != 0;
            Layout::Masks(
                word(file, 88)? as usize / 8,
                if is_grey {
                    [red, red, red, alpha]
                } else {
                    [red, word(file, 96)?, word(file, 100)?, alpha]
                },
            )
        }
        b"DXT1" => Layout::Blocks(1),
        b"DXT2" | b"DXT3" => Layout::Blocks(2),
        b"DXT4" | b"DXT5" => Layout::Blocks(3),
        b"ATI1" | b"BC4U" => Layout::Blocks(4),
        b"ATI2" | b"BC5U" => Layout::Blocks(5),
        // These are DXGI's numbers.
        b"DX10" => match word(file, 128)? {
            27..=29 => RGBA,
            61 => GREY,
            format @ (70..=80 | 82..=83) => Layout::Blocks((format as u8 - 67) / 3),
            87 | 90 | 91 => BGRA,
            88 | 92 | 93 => Layout::Masks(4, [0xff_0000, 0xff00, 0xff, 0]),
            97..=99 => Layout::Blocks(7),
            _ => return Err(UNKNOWN.into()),
        },
        _ => return Err(UNKNOWN.into()),
    };
    unpack(size, layout, file.get(if is_extended { 148 } else { 128 }..).ok_or(CUT_SHORT)?)
}

pub fn ktx2(file: &[u8]) -> Result<Pixels> {
    let size = checked((word(file, 20)?, word(file, 24)?))?;
    // These are Vulkan's numbers.
    let layout = match word(file, 12)? {
        0 => {
            let transcode = |basis: basisu::Transcoder<'_>| {
                basis.transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE)
            };
            let samples = basisu::Transcoder::new(file)
                .and_then(transcode)
                .map_err(|error| format!("its Basis data gives {error:?}"))?;
            return from_samples(size, &samples);
        }
        9 | 15 => GREY,
        23 | 29 => Layout::Masks(3, [0xff, 0xff00, 0xff_0000, 0]),
        37 | 43 => RGBA,
        44 | 50 => BGRA,
        131..=134 => Layout::Blocks(1),
        format @ (135..=139 | 141) => Layout::Blocks((format as u8 - 131) / 2),
        145 | 146 => Layout::Blocks(7),
        _ => return Err(UNKNOWN.into()),
    };
    let (level, max_bytes) = (
        file.get(word(file, 80)? as usize..).ok_or(CUT_SHORT)?,
        4 * size[0] * size[1] + 16 * (size[0] + size[1]),
    );
    let mut unpacked = Vec::new();
    match word(file, 44)? {
        0 => return unpack(size, layout, level),
        2 => drop(
            ruzstd::StreamingDecoder::new(level)?
                .take(max_bytes as u64)
                .read_to_end(&mut unpacked)?,
        ),
        3 => {
            unpacked = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(level, max_bytes)
                .map_err(|error| error.to_string())?
        }
        _ => return Err(UNKNOWN.into()),
    }
    unpack(size, layout, &unpacked)
}

fn unpack([width, height]: [usize; 2], layout: Layout, data: &[u8]) -> Result<Pixels> {
    let texels = match layout {
        Layout::Masks(bytes @ 1..=4, masks) => {
            let texel = |stored: &[u8]| {
                let bits = stored.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
                let part = |mask: u32| {
                    ((bits & u64::from(mask)) * 255).checked_div(mask.into()).map(|part| part as u8)
                };
                [
                    part(masks[0]).unwrap_or(0),
                    part(masks[1]).unwrap_or(0),
                    part(masks[2]).unwrap_or(0),
                    part(masks[3]).unwrap_or(255),
                ]
            };
            data.get(..width * height * bytes).ok_or(CUT_SHORT)?.chunks(bytes).map(texel).collect()
        }
        Layout::Masks(..) => return Err(UNKNOWN.into()),
        Layout::Blocks(kind) => {
            let (bytes, across) = (if matches!(kind, 1 | 4) { 8 } else { 16 }, width.div_ceil(4));
            let blocks =
                data.get(..across * height.div_ceil(4) * bytes).ok_or(CUT_SHORT)?.chunks(bytes);
            let blocks: Vec<_> = blocks.map(|block| block_texels(kind, block)).collect();
            let texel = |(y, x): (usize, usize)| blocks[y / 4 * across + x / 4][y % 4 * 4 + x % 4];
            (0..width * height).map(|at| texel((at / width, at % width))).collect()
        }
    };
    Ok(Pixels { size: [width as u32, height as u32], texels })
}

fn block_texels(kind: u8, block: &[u8]) -> [[u8; 4]; 16] {
    let mut bytes = [0; 64];
    match kind {
        1 => bcdec_rs::bc1(block, &mut bytes, 16),
        2 => bcdec_rs::bc2(block, &mut bytes, 16),
        3 => bcdec_rs::bc3(block, &mut bytes, 16),
        4 => bcdec_rs::bc4(block, &mut bytes, 4, false),
        5 => bcdec_rs::bc5(block, &mut bytes, 8, false),
        _ => bcdec_rs::bc7(block, &mut bytes, 16),
    }
    match kind {
        4 => std::array::from_fn(|at| [bytes[at], bytes[at], bytes[at], 255]),
        // Two channels are a normal's X and Y.
        5 => std::array::from_fn(|at| {
            let [x, y] = [bytes[2 * at], bytes[2 * at + 1]];
            let slant: f32 =
                [x, y].map(|part| (f32::from(part) / 127.5 - 1.0).powi(2)).iter().sum();
            [x, y, ((1.0 - slant).max(0.0).sqrt() * 127.5 + 128.0) as u8, 255]
        }),
        _ => bytemuck::cast(bytes),
    }
}
