//! Deals out the bits of a dense key.

use skin_runtime::internal::LANES;

use super::entry::Entry;
use super::track::{PASS_BITS, Track};

/// Where each component of each joint lies in an entry's keys.
pub struct KeyLayout<'a> {
    pub entry: &'a Entry,
    /// The bytes in a key.
    pub size: usize,
    /// The rows of each pass.
    pub passes: Vec<[[u32; LANES]; 4]>,
    fields: Vec<Field<'a>>,
}

struct Field<'a> {
    track: &'a Track,
    component: usize,
    /// The bit of the key where it starts.
    at: u32,
    /// The runtime converts words as signed, so a field that holds the top bit counts from its middle.
    bias: u32,
}

impl<'a> KeyLayout<'a> {
    pub fn new(entry: &'a Entry) -> Self {
        let (mut passes, mut fields, mut at) = (Vec::new(), Vec::new(), 0);
        let mut left: Vec<Vec<usize>> = entry
            .tracks
            .iter()
            .map(|track| (0..3).filter(|&c| track.bits[c] > 0).collect())
            .collect();
        while left.iter().any(|components| !components.is_empty()) {
            let (mut rows, mut half_start) = ([[0; LANES]; 4], 0);
            for lane in 0..LANES {
                if lane % 4 == 0 {
                    half_start = at / 8;
                }
                rows[3][lane] = half_start << 8;
                let Some(track) = entry.tracks.get(lane).filter(|_| !left[lane].is_empty()) else {
                    continue;
                };
                let bits =
                    |components: &[usize]| components.iter().map(|&c| track.bits[c]).sum::<u32>();
                let taken = (1..=left[lane].len())
                    .rfind(|&count| bits(&left[lane][..count]) <= PASS_BITS)
                    .unwrap_or(1);
                if at % 8 + bits(&left[lane][..taken]) > PASS_BITS {
                    at = at.next_multiple_of(8);
                }
                let (byte, mut masks, mut steps) = (at / 8, [0; 3], [0; 3]);
                for component in left[lane].drain(..taken) {
                    let (bits, shift) = (track.bits[component], at - byte * 8);
                    masks[component] = ((1_u32 << bits) - 1) << shift;
                    steps[component] = (track.steps[component] / (1_u32 << shift) as f32).to_bits();
                    let bias = if shift + bits == u32::BITS { 1 << (bits - 1) } else { 0 };
                    fields.push(Field { track, component, at, bias });
                    at += bits;
                }
                rows[0][lane] = masks[0] | masks[1];
                rows[1][lane] = masks[1] | masks[2];
                rows[2][lane] = steps[0] | steps[1] >> 16;
                rows[3][lane] |= steps[2] | (byte - half_start);
            }
            passes.push(rows);
        }
        Self { entry, size: at.div_ceil(8) as usize, passes, fields }
    }

    pub fn append_keys(&self, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.resize(start + self.size * self.entry.keys.len(), 0);
        for Field { track, component, at, bias } in &self.fields {
            for (key, levels) in bytes[start..].chunks_exact_mut(self.size).zip(&track.levels) {
                let (mut bits, mut byte) =
                    ((levels[*component] ^ bias) << (at % 8), *at as usize / 8);
                while bits != 0 {
                    key[byte] |= bits as u8;
                    (bits, byte) = (bits >> 8, byte + 1);
                }
            }
        }
    }
}
