//! Reads a packed clip at one time. `layout` describes the words.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};

use super::layout::{Entry, Header};
use crate::Morph;
use crate::format::{Channel, Curve, LANES};

/// A clip's words, and the frame that a time falls in.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    words: &'a [u32],
    time: f32,
    /// The place of that frame's two words in any channel's index.
    index_word: u32,
    /// Shifts the bits of later frames out of the first of them.
    index_shift: u32,
    index_len: u32,
}

impl<'a> Moment<'a> {
    /// `time` must lie inside the clip.
    #[inline(always)]
    pub fn new(words: &'a [u32], time: f32) -> Self {
        let header = Header::of(words);
        let count = header.frame_count as usize;
        let frames: &[f32] =
            bytemuck::must_cast_slice(&words[header.frames_at as usize..][..count]);
        // The last frame starts no span.
        let frame = frames[1..count - 1].partition_point(|&start| start <= time) as u32;
        let (index_word, index_shift) = (frame / 32 * 2, 31 - frame % 32);
        Self {
            words,
            time,
            index_word,
            index_shift,
            index_len: header.frame_count.div_ceil(32) * 2,
        }
    }

    #[inline(always)]
    pub fn is_sheared(&self) -> bool {
        Header::of(self.words).sheared != 0
    }

    /// Each group's entries, in the order of [`Channel`].
    #[inline(always)]
    pub fn entries(&self, groups: usize) -> &'a [[Entry; 4]] {
        bytemuck::must_cast_slice(&self.words.as_chunks::<LANES>().0[1..=groups])
    }

    /// One channel of one group. A rotation is not quite of unit length.
    #[inline(always)]
    pub fn channel<S: Simd, const C: usize>(
        &self,
        simd: S,
        entries: &[Entry; 4],
        channel: Channel,
    ) -> [f32x8<S>; C] {
        let entry = entries[channel as usize];
        let (row, width) = (entry.row_and_width as usize / 8, entry.row_and_width as usize % 8);
        let rows = self.words.as_chunks::<LANES>().0;
        let mut value = [f32x8::splat(simd, 0.0); C];
        if row == 0 {
            for (value, identity) in value.iter_mut().zip(channel.identity()) {
                *value = f32x8::splat(simd, identity);
            }
        } else if width == 0 {
            for (value, row) in value.iter_mut().zip(&rows[row..row + C]) {
                *value = floats(simd, row);
            }
        } else {
            let (key, alpha) = self.key(entry);
            // With a constant width, the bounds checks fold into two.
            value = match width {
                1 => between_keys(simd, &rows[row..], 1, key, alpha),
                2 => between_keys(simd, &rows[row..], 2, key, alpha),
                _ => between_keys(simd, &rows[row..], width, key, alpha),
            };
        }
        value
    }

    /// The key before this time, and how far the time is towards the next.
    #[inline(always)]
    fn key(&self, entry: Entry) -> (usize, f32) {
        let pair = |at: u32| &self.words[at as usize..at as usize + 2];
        let place = pair(entry.index_at + self.index_word);
        let key = place[1] + (place[0] << self.index_shift).count_ones() - 1;
        let times = pair(entry.index_at + self.index_len + key);
        let (start, end) = (f32::from_bits(times[0]), f32::from_bits(times[1]));
        // A jump at the clip's very end gives 0 / 0, and the later key is meant.
        let alpha = (self.time - start) / (end - start);
        (key as usize, if alpha < 1.0 { alpha } else { 1.0 })
    }

    /// The weight of each morph that the clip animates.
    pub fn morphs(&self) -> impl Iterator<Item = (Morph, f32)> {
        let header = Header::of(self.words);
        let tracks = &self.words[header.morphs_at as usize..][..header.morph_count as usize * 4];
        tracks.as_chunks().0.iter().map(|&[id, index, at, count]| {
            (Morph { id, index }, Curve::<2>::new(self.words, at, count).at(self.time)[1])
        })
    }
}

/// `rows` start with an animated channel's.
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
fn floats<S: Simd>(simd: S, row: &[u32; LANES]) -> f32x8<S> {
    u32x8::load_array_ref(simd, row).bitcast()
}

#[inline(always)]
fn field<S: Simd>(simd: S, row: &[u32; LANES], mask: u32x8<S>) -> f32x8<S> {
    (u32x8::load_array_ref(simd, row) & mask).bitcast::<i32x8<S>>().to_float()
}
