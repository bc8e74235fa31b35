//! Interpolates eight joints' linear keys at once. `layout` describes the words.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};

use super::layout::{Entry, Header};
use crate::codec::LANES;

/// The frames' times.
#[inline(always)]
pub fn frames(words: &[u32]) -> &[f32] {
    let header = Header::of(words);
    bytemuck::must_cast_slice(&words[header.frames_at as usize..][..header.frame_count as usize])
}

/// The frame at the start of the interval that holds `time`.
#[inline(always)]
pub fn find_frame(frames: &[f32], time: f32) -> usize {
    // No interval starts at the last frame.
    frames[1..frames.len() - 1].partition_point(|&start| start <= time)
}

/// A frame's position in a key index, which is the same for every channel.
#[derive(Clone, Copy)]
pub struct KeyTime {
    /// The offset of the frame's two words in an index.
    index_word: u32,
    /// Shifts the bits of later frames out of the first of them.
    index_shift: u32,
    index_len: u32,
}

impl KeyTime {
    #[inline(always)]
    pub fn new(frames: &[f32], frame: u32) -> Self {
        let count = frames.len() as u32;
        Self {
            index_word: frame / 32 * 2,
            index_shift: 31 - frame % 32,
            index_len: count.div_ceil(32) * 2,
        }
    }

    /// One animated channel of one group. A rotation is not quite of unit length.
    #[inline(always)]
    pub fn channel<S: Simd, const C: usize>(
        self,
        simd: S,
        words: &[u32],
        entry: Entry,
        time: f32,
    ) -> [f32x8<S>; C] {
        let (row, width) = (entry.row_and_width as usize / 8, entry.row_and_width as usize % 8);
        let rows = &words.as_chunks::<LANES>().0[row..];
        let (key, alpha) = self.key(words, entry, time);
        // With a constant width, the bounds checks fold into two.
        match width {
            1 => between_keys(simd, rows, 1, key, alpha),
            2 => between_keys(simd, rows, 2, key, alpha),
            _ => between_keys(simd, rows, width, key, alpha),
        }
    }

    /// The key before `time`, and the interpolation fraction towards the next.
    #[inline(always)]
    fn key(self, words: &[u32], entry: Entry, time: f32) -> (usize, f32) {
        let pair = |at: u32| &words[at as usize..at as usize + 2];
        let block = pair(entry.index_at + self.index_word);
        let key = block[1] + (block[0] << self.index_shift).count_ones() - 1;
        let times = pair(entry.index_at + self.index_len + key);
        let (start, end) = (f32::from_bits(times[0]), f32::from_bits(times[1]));
        // A discontinuity at the clip's very end gives 0 / 0, where the later key applies.
        let alpha = (time - start) / (end - start);
        (key as usize, if alpha < 1.0 { alpha } else { 1.0 })
    }
}

/// `rows` starts at an animated channel's first row.
#[inline(always)]
fn between_keys<S: Simd, const C: usize>(
    simd: S,
    rows: &[[u32; LANES]],
    width: usize,
    key: usize,
    alpha: f32,
) -> [f32x8<S>; C] {
    let (ranges, keys) = rows.split_at(3 * C);
    let keys = &keys[key * width..key * width + 2 * width];
    let alpha = f32x8::splat(simd, alpha);
    let mut value = [alpha; C];
    for (c, value) in value.iter_mut().enumerate() {
        let (mask, at) = (u32x8::load_array_ref(simd, &ranges[2 * C + c]), c * width / C);
        let (b, a) = (field(simd, &keys[at + width], mask), field(simd, &keys[at], mask));
        let (offset, step) = (floats(simd, &ranges[c]), floats(simd, &ranges[C + c]));
        *value = (b - a).mul_add(alpha, a).mul_add(step, offset);
    }
    value
}

#[inline(always)]
pub fn floats<S: Simd>(simd: S, row: &[u32; LANES]) -> f32x8<S> {
    u32x8::load_array_ref(simd, row).bitcast()
}

#[inline(always)]
fn field<S: Simd>(simd: S, row: &[u32; LANES], mask: u32x8<S>) -> f32x8<S> {
    (u32x8::load_array_ref(simd, row) & mask).bitcast::<i32x8<S>>().to_float()
}
