//! BC7 with mipmaps, in a DDS file.

use block_compression::{BC7Settings, CompressionVariant, encode};
use skin_runtime::internal::{Encoding, Pixels};

/// The mean squared error of a byte at 46 dB. A row of blocks that has more is encoded again, more slowly.
const MAX_ERROR: f64 = 1.63;

/// A smaller image is probably a palette, which needs every texel exact.
pub fn is_worth_it(pixels: &Pixels) -> bool {
    pixels.size.iter().all(|&side| side >= 64)
}

pub fn dds(pixels: Pixels, encoding: Encoding) -> Vec<u8> {
    let levels = in_whole_blocks(pixels).mipmaps(encoding);
    let ([width, height], mut header) = (levels[0].size, [0_u32; 37]);
    header[..8].copy_from_slice(&[
        u32::from_le_bytes(*b"DDS "),
        124,
        0xa_1007,
        height,
        width,
        width * height,
        0,
        levels.len() as u32,
    ]);
    header[19..22].copy_from_slice(&[32, 4, u32::from_le_bytes(*b"DX10")]);
    header[27] = 0x40_1008;
    header[32..36].copy_from_slice(&[98 + u32::from(encoding.is_srgb), 3, 0, 1]);
    let mut file: Vec<_> = header.iter().flat_map(|word| word.to_le_bytes()).collect();
    for level in &levels {
        let [width, height] = level.size.map(|side| side as usize);
        for top in (0..height).step_by(4) {
            let padded = width.next_multiple_of(4);
            let texel = |at: usize| {
                level.texels
                    [(top + at / padded).min(height - 1) * width + (at % padded).min(width - 1)]
            };
            file.extend(row_of_blocks(&(0..4 * padded).map(texel).collect::<Vec<_>>()));
        }
    }
    file
}

fn row_of_blocks(texels: &[[u8; 4]]) -> Vec<u8> {
    let settings = if texels.iter().all(|texel| texel[3] == u8::MAX) {
        [BC7Settings::opaque_ultra_fast(), BC7Settings::opaque_basic()]
    } else {
        [BC7Settings::alpha_ultrafast(), BC7Settings::alpha_basic()]
    };
    let (bytes, width) = (texels.as_flattened(), texels.len() / 4);
    let (mut blocks, mut decoded) = (vec![0; texels.len()], vec![0; bytes.len()]);
    for settings in settings {
        encode::compress_rgba8(
            CompressionVariant::BC7(settings),
            bytes,
            &mut blocks,
            width as u32,
            4,
            4 * width as u32,
        );
        blocks
            .chunks(16)
            .enumerate()
            .for_each(|(at, block)| bcdec_rs::bc7(block, &mut decoded[16 * at..], 4 * width));
        let error: u64 =
            bytes.iter().zip(&decoded).map(|(a, b)| u64::from(a.abs_diff(*b)).pow(2)).sum();
        if error as f64 <= MAX_ERROR * 3.0 * texels.len() as f64 {
            break;
        }
    }
    blocks
}

/// Stretches each side to a multiple of 4, as GPUs require.
fn in_whole_blocks(pixels: Pixels) -> Pixels {
    let size = pixels.size.map(|side| side.next_multiple_of(4));
    if size == pixels.size {
        return pixels;
    }
    let between = |at: u32, axis: usize| {
        let position =
            ((at as f32 + 0.5) * pixels.size[axis] as f32 / size[axis] as f32 - 0.5).max(0.0);
        (position as u32, (position as u32 + 1).min(pixels.size[axis] - 1), position.fract())
    };
    let read = |x: u32, y: u32| {
        glam::Vec4::from(pixels.texels[(y * pixels.size[0] + x) as usize].map(f32::from))
    };
    let texel = |at: u32| {
        let ((left, right, across), (top, bottom, down)) =
            (between(at % size[0], 0), between(at / size[0], 1));
        let row = |y| read(left, y).lerp(read(right, y), across);
        row(top).lerp(row(bottom), down).to_array().map(|part| part.round() as u8)
    };
    Pixels { size, texels: (0..size[0] * size[1]).map(texel).collect() }
}
