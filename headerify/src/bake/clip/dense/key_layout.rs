//! Lays out the bits of a dense key.

use skin_runtime::internal::LANES;

use super::entry::GroupChannel;
use super::track::{JointTrack, PASS_BITS};

/// Where each component of each joint lies in an entry's keys.
pub struct KeyLayout<'a> {
    pub entry: &'a GroupChannel,
    /// The bytes in a key.
    pub size: usize,
    /// The rows of each pass.
    pub passes: Vec<[[u32; LANES]; 4]>,
    fields: Vec<KeyField<'a>>,
}

struct KeyField<'a> {
    track: &'a JointTrack,
    component: usize,
    /// Its bit offset in the key.
    bit_offset: u32,
    /// The runtime converts words as signed, so a field that holds the top bit is biased by half
    /// its range.
    bias: u32,
}

impl<'a> KeyLayout<'a> {
    pub fn new(entry: &'a GroupChannel) -> Self {
        let (mut passes, mut fields, mut bit_offset) = (Vec::new(), Vec::new(), 0);
        let mut left: Vec<Vec<usize>> = entry
            .tracks
            .iter()
            .map(|track| (0..3).filter(|&c| track.bits[c] > 0).collect())
            .collect();
        while left.iter().any(|components| !components.is_empty()) {
            let (mut rows, mut half_start) = ([[0; LANES]; 4], 0);
            for lane in 0..LANES {
                if lane % 4 == 0 {
                    half_start = bit_offset / 8;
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
                if bit_offset % 8 + bits(&left[lane][..taken]) > PASS_BITS {
                    bit_offset = bit_offset.next_multiple_of(8);
                }
                let (byte, mut masks, mut steps) = (bit_offset / 8, [0; 3], [0; 3]);
                for component in left[lane].drain(..taken) {
                    let (bits, shift) = (track.bits[component], bit_offset - byte * 8);
                    masks[component] = ((1_u32 << bits) - 1) << shift;
                    steps[component] = (track.steps[component] / (1_u32 << shift) as f32).to_bits();
                    let bias = if shift + bits == u32::BITS { 1 << (bits - 1) } else { 0 };
                    fields.push(KeyField { track, component, bit_offset, bias });
                    bit_offset += bits;
                }
                rows[0][lane] = masks[0] | masks[1];
                rows[1][lane] = masks[1] | masks[2];
                rows[2][lane] = steps[0] | steps[1] >> 16;
                rows[3][lane] |= steps[2] | (byte - half_start);
            }
            passes.push(rows);
        }
        Self { entry, size: bit_offset.div_ceil(8) as usize, passes, fields }
    }

    pub fn append_keys(&self, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.resize(start + self.size * self.entry.keys.len(), 0);
        for KeyField { track, component, bit_offset, bias } in &self.fields {
            for (key, levels) in bytes[start..].chunks_exact_mut(self.size).zip(&track.levels) {
                let (mut bits, mut byte) =
                    ((levels[*component] ^ bias) << (bit_offset % 8), *bit_offset as usize / 8);
                while bits != 0 {
                    key[byte] |= bits as u8;
                    (bits, byte) = (bits >> 8, byte + 1);
                }
            }
        }
    }
}
