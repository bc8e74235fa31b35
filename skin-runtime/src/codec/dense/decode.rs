//! Interpolates eight joints' dense keys at once. `layout` describes the words.

use fearless_simd::{f32x8, i32x8, prelude::*, u8x16, u32x4, u32x8};

use super::layout::{DENSE, KEY_REACH, KeyIndex, Window};
use crate::codec::LANES;
use crate::codec::bytewise::decode::floats;
use crate::codec::{Entry, Header};

type WordRow = [u32; LANES];

impl Window {
    /// The window of a clip that holds `time`.
    #[inline(always)]
    pub(crate) fn find(words: &[u32], time: f32) -> Self {
        let header = Header::of(words);
        let table = &words[header.frames_at as usize..][..header.frame_count as usize * 3];
        let windows: &[Self] = bytemuck::must_cast_slice(table.as_chunks::<3>().0);
        windows[windows[1..].partition_point(|window| window.start <= time)]
    }
}

/// Where a time falls among a window's frames.
#[derive(Clone, Copy)]
pub struct FrameTime<'a> {
    /// The frame at the start of the interval that holds the time.
    pub frame: u32,
    /// The frames' times, and the time. Where they are evenly spaced the list is empty, and the time
    /// is counted in frames.
    pub frames: &'a [f32],
    pub time: f32,
}

/// The two keys around a time.
struct KeyPair<'a> {
    /// From the start of the first key.
    bytes: &'a [u8],
    size: usize,
    /// The interpolation fraction towards the second key.
    alpha: f32,
}

impl FrameTime<'_> {
    /// One dense channel of one group. A rotation has four components, and is not of unit length.
    #[inline(always)]
    pub fn channel<S: Simd, const C: usize>(
        self,
        simd: S,
        words: &[u32],
        entry: Entry,
    ) -> [f32x8<S>; C] {
        let (row, passes) =
            (entry.row_and_width as usize / 8, (entry.row_and_width % 8 - DENSE) as usize);
        let rows = words.as_chunks::<LANES>().0;
        let keys = self.keys(words, entry);
        let base_rows = if C == 4 { 2 } else { 3 };
        let mut own = &rows[row..row + 4 + base_rows];
        let [mut x, mut y, mut z] = pass(simd, own, &keys);
        for more in 1..passes {
            own = &rows[row + 4 * more..][..4 + base_rows];
            let [dx, dy, dz] = pass(simd, own, &keys);
            (x, y, z) = (x + dx, y + dy, z + dz);
        }
        let mut value = [x; C];
        if C == 4 {
            value.copy_from_slice(&rotation(simd, &own[4..], [x, y, z]));
        } else {
            value[0] = x + floats(simd, &own[4]);
            value[1] = y + floats(simd, &own[5]);
            value[2] = z + floats(simd, &own[6]);
        }
        value
    }

    #[inline(always)]
    fn keys(self, words: &[u32], entry: Entry) -> KeyPair<'_> {
        let (frame, size) = (self.frame, entry.index_at >> 24);
        let at = ((entry.index_at & 0xff_ffff) + frame / 64 * 4) as usize;
        let block: [u32; 4] = words[at..at + 4].try_into().expect("there are four");
        let block: KeyIndex = bytemuck::must_cast(block);
        let keyed: u64 = bytemuck::must_cast(block.keyed);
        let (until, later) = (keyed << (63 - frame % 64), keyed >> 1 >> (frame % 64));
        let before = if until == 0 { block.before.into() } else { frame - until.leading_zeros() };
        let after =
            if later == 0 { block.after.into() } else { frame + 1 + later.trailing_zeros() };
        let (start, end) = if self.frames.is_empty() {
            (before as i32 as f32, after as i32 as f32)
        } else {
            (self.frames[before as usize], self.frames[after as usize])
        };
        // A discontinuity at the clip's very end gives 0 / 0, where the later key applies.
        let alpha = (self.time - start) / (end - start);
        let first = block.key_at.wrapping_add(until.count_ones() * size);
        KeyPair {
            bytes: &bytemuck::must_cast_slice(words)[first as usize..],
            size: size as usize,
            alpha: if alpha < 1.0 { alpha } else { 1.0 },
        }
    }
}

/// What the pass whose four rows start `rows` adds to x, y and z.
#[inline(always)]
fn pass<S: Simd>(simd: S, rows: &[WordRow], keys: &KeyPair<'_>) -> [f32x8<S>; 3] {
    let (a, b) = read(simd, &rows[3], keys);
    let (x_and_y, y_and_z) =
        (u32x8::load_array_ref(simd, &rows[0]), u32x8::load_array_ref(simd, &rows[1]));
    let y_mask = x_and_y & y_and_z;
    let ((x_step, y_step), (z_step, _)) = (halves(simd, &rows[2]), halves(simd, &rows[3]));
    let alpha = f32x8::splat(simd, keys.alpha);
    [
        component(a, b, alpha, x_and_y ^ y_mask, x_step),
        component(a, b, alpha, y_mask, y_step),
        component(a, b, alpha, y_and_z ^ y_mask, z_step),
    ]
}

#[inline(always)]
fn component<S: Simd>(
    a: u32x8<S>,
    b: u32x8<S>,
    alpha: f32x8<S>,
    mask: u32x8<S>,
    step: u32x8<S>,
) -> f32x8<S> {
    let (a, b) = (signed(a & mask), signed(b & mask));
    (b - a).mul_add(alpha, signed(mask).mul_add(-0.5, a)) * step.bitcast::<f32x8<S>>()
}

/// Each joint's four bytes of both keys.
#[inline(always)]
fn read<S: Simd>(simd: S, offsets: &WordRow, keys: &KeyPair<'_>) -> (u32x8<S>, u32x8<S>) {
    let (low, high) = (usize::from((offsets[0] >> 8) as u8), usize::from((offsets[4] >> 8) as u8));
    // The `%` changes no value, but proves to the compiler that every load is in bounds.
    let bytes: &[u8; KEY_REACH] =
        keys.bytes[low..low + KEY_REACH].try_into().expect("that is its length");
    let (high, size) = (high.wrapping_sub(low) % 32, keys.size % 128);
    (read_key(simd, offsets, bytes, 0, high), read_key(simd, offsets, bytes, size, size + high))
}

/// The first four joints' bytes start at `low`, and the others' at `high`.
#[inline(always)]
fn read_key<S: Simd>(
    simd: S,
    offsets: &WordRow,
    bytes: &[u8; KEY_REACH],
    low: usize,
    high: usize,
) -> u32x8<S> {
    let (low, high) = (&bytes[low..low + 16], &bytes[high..high + 16]);
    if !can_shuffle(simd) {
        let mut lanes = [0; LANES];
        for (lane, word) in lanes.iter_mut().enumerate() {
            let (half, at) =
                (if lane < 4 { low } else { high }, (offsets[lane] as usize % 16).min(12));
            *word = u32::from_le_bytes([half[at], half[at + 1], half[at + 2], half[at + 3]]);
        }
        return u32x8::load_array(simd, lanes);
    }
    let lowest_bytes = u32x4::load_array(simd, [0, 0x0404_0404, 0x0808_0808, 0x0c0c_0c0c]);
    let offsets = u32x8::load_array_ref(simd, offsets);
    let starts = offsets.swizzle_dyn_within_blocks(u32x8::block_splat(lowest_bytes).to_bytes());
    let halves = u8x16::from_slice(simd, low).combine(u8x16::from_slice(simd, high));
    halves.swizzle_dyn_within_blocks((starts + 0x0302_0100).to_bytes()).bitcast()
}

/// SSE2 alone has no instruction that shuffles bytes.
#[inline(always)]
fn can_shuffle<S: Simd>(simd: S) -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return simd.level().as_sse4_2().is_some();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    return !simd.level().is_fallback();
}

/// The base in `rows` times `(v, 1 - |v|² / 3)`.
#[inline(always)]
fn rotation<S: Simd>(simd: S, rows: &[WordRow], [x, y, z]: [f32x8<S>; 3]) -> [f32x8<S>; 4] {
    // The base's components come as the high halves of words.
    const UNIT: f32 = 1.0 / 2_147_483_648.0;
    let ((a, b), (c, d)) = (halves(simd, &rows[0]), halves(simd, &rows[1]));
    let (a, b, c, d) = (signed(a) * UNIT, signed(b) * UNIT, signed(c) * UNIT, signed(d) * UNIT);
    let w = x.mul_add(x, y.mul_add(y, z * z)).mul_add(-1.0 / 3.0, 1.0);
    [
        a.mul_add(w, d.mul_add(x, b.mul_sub(z, c * y))),
        b.mul_add(w, d.mul_add(y, c.mul_sub(x, a * z))),
        c.mul_add(w, d.mul_add(z, a.mul_sub(y, b * x))),
        d.mul_sub(w, a.mul_add(x, b.mul_add(y, c * z))),
    ]
}

/// The high and the low half of each word, both moved to the high half.
#[inline(always)]
fn halves<S: Simd>(simd: S, row: &WordRow) -> (u32x8<S>, u32x8<S>) {
    let words = u32x8::load_array_ref(simd, row);
    (words & 0xffff_0000, words << 16)
}

#[inline(always)]
fn signed<S: Simd>(words: u32x8<S>) -> f32x8<S> {
    words.bitcast::<i32x8<S>>().to_float()
}
