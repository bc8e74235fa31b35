//! One channel of one joint: its keys' values, and their bit rates.
//!
//! The loops here run for every track at every point, and are written out for unoptimised builds.

use skin_runtime::internal::Channel;

use super::affine::middle;
use super::rotation;

/// More bits than an `f32` has would be lost in decoding.
const MAX_BITS: u32 = 23;
/// The bits of a joint that one pass of the decoder reads.
pub const PASS_BITS: u32 = 32;
/// The cost in bytes of a second decoder pass, for its rows and its time.
const PASS_PENALTY: f32 = 256.0;

/// Where a point lies between two keys: the first key's index, and the fraction of the way to the next.
#[derive(Clone, Copy)]
pub struct Blend {
    pub key: usize,
    pub alpha: f32,
}

pub struct JointTrack {
    pub joint: usize,
    pub channel: Channel,
    /// The value at each point of the grid, or one if it never changes.
    pub values: Vec<[f32; 4]>,
    pub base: [f32; 4],
    /// Each value relative to the base, which is what keys store.
    pub offsets: Vec<[f32; 3]>,
    /// The squared error sensitivity of each component.
    pub sensitivities: [f32; 3],
    /// Each key's offset, before and after quantisation.
    exact: Vec<[f32; 3]>,
    rounded: Vec<[f32; 3]>,
    /// The keys' greatest offset from the base, in each component.
    extent: [f32; 3],
    pub bits: [u32; 3],
    pub steps: [f32; 3],
    /// Each key's quantised integers.
    pub levels: Vec<[u32; 3]>,
}

impl JointTrack {
    pub fn new(
        joint: usize,
        channel: Channel,
        values: Vec<[f32; 4]>,
        sensitivities: [f32; 3],
    ) -> Self {
        let (base, offsets): (_, Vec<_>) = if channel == Channel::Rotation {
            let base = rotation::base(&values);
            (base, values.iter().map(|value| rotation::to_offset(&base, value)).collect())
        } else {
            let [x, y, z] = middle(values.iter().map(|value| [value[0], value[1], value[2]]));
            ([x, y, z, 0.0], values.iter().map(|v| [v[0] - x, v[1] - y, v[2] - z]).collect())
        };
        let (exact, rounded, levels) = Default::default();
        let (extent, bits, steps) = Default::default();
        Self {
            joint,
            channel,
            values,
            base,
            offsets,
            sensitivities,
            exact,
            rounded,
            extent,
            bits,
            steps,
            levels,
        }
    }

    pub fn moves(&self) -> bool {
        self.offsets.len() > 1
    }

    pub fn set_keys(&mut self, keys: Vec<[f32; 3]>) {
        self.extent = [0.0; 3];
        for [x, y, z] in &keys {
            self.extent = [
                self.extent[0].max(x.abs()),
                self.extent[1].max(y.abs()),
                self.extent[2].max(z.abs()),
            ];
        }
        self.exact = keys;
    }

    /// Chooses the bit rates that minimise bytes plus squared errors, weighted by `costs`. Rates
    /// never fall. Returns whether they rose.
    pub fn choose_bits(&mut self, costs: [f32; 3]) -> bool {
        let bit_cost = self.exact.len() as f32 / 8.0;
        // One more bit takes three quarters off the squared error.
        let gain = |c: usize, bits: u32| {
            0.75 * costs[c] * (self.extent[c] / (1_u32 << bits) as f32).powi(2)
        };
        let (mut bits, mut in_one_pass, mut profit) = (self.bits, None, 0.0);
        loop {
            let open = (0..3).filter(|&c| bits[c] < MAX_BITS).map(|c| (gain(c, bits[c]), c));
            let Some((gain, c)) =
                open.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > bit_cost)
            else {
                break;
            };
            if bits.iter().sum::<u32>() == PASS_BITS {
                (in_one_pass, profit) = (Some(bits), 0.0);
            }
            bits[c] += 1;
            profit += gain - bit_cost;
        }
        let bits = in_one_pass.filter(|_| profit < PASS_PENALTY).unwrap_or(bits);
        std::mem::replace(&mut self.bits, bits) != bits
    }

    /// Quantises the keys at their bit rates.
    pub fn round(&mut self) {
        // A step is stored as the high half of an `f32`, rounded up so that the levels cover the extent.
        let step = |c: usize| {
            let exact = (2.0 * self.extent[c] / (1_u32 << self.bits[c]) as f32).max(1e-25);
            if self.bits[c] == 0 {
                0.0
            } else {
                f32::from_bits((exact.to_bits() + 0xffff) & 0xffff_0000)
            }
        };
        let (steps, counts) = ([step(0), step(1), step(2)], self.bits.map(|bits| 1_u32 << bits));
        let level = |c: usize, value: f32| {
            let level = (value / steps[c] + counts[c] as f32 / 2.0) as u32;
            if level < counts[c] { level } else { counts[c] - 1 }
        };
        let value = |c: usize, level: u32| (level as f32 - (counts[c] - 1) as f32 / 2.0) * steps[c];
        self.levels =
            self.exact.iter().map(|v| [level(0, v[0]), level(1, v[1]), level(2, v[2])]).collect();
        self.rounded =
            self.levels.iter().map(|v| [value(0, v[0]), value(1, v[1]), value(2, v[2])]).collect();
        self.steps = steps;
    }

    /// The values that the runtime decodes at each point, or one value if the track is constant.
    pub fn decoded(&self, blends: &[Blend]) -> Vec<[f32; 4]> {
        let (base, keys) = (&self.base, &self.rounded[..]);
        if self.bits == [0; 3] {
            vec![self.base]
        } else if self.channel == Channel::Rotation {
            blends.iter().map(|&blend| rotation::from_offset(base, &between(keys, blend))).collect()
        } else {
            let value = |&blend: &Blend| {
                let [x, y, z] = between(keys, blend);
                [base[0] + x, base[1] + y, base[2] + z, 0.0]
            };
            blends.iter().map(value).collect()
        }
    }

    /// The track's vertex error at a point, split into what key reduction and quantisation cause.
    pub fn error_parts(&self, point: usize, blend: Blend) -> ErrorParts {
        let distance = |a: [f32; 3], b: [f32; 3]| {
            (0..3).map(|c| self.sensitivities[c] * (a[c] - b[c]).powi(2)).sum::<f32>().sqrt()
        };
        let (wanted, exact) =
            (self.offsets[point.min(self.offsets.len() - 1)], between(&self.exact, blend));
        ErrorParts {
            keys: distance(wanted, exact),
            rounding: distance(exact, between(&self.rounded, blend)),
        }
    }
}

#[derive(Clone, Copy)]
pub struct ErrorParts {
    pub keys: f32,
    pub rounding: f32,
}

#[inline]
fn between(keys: &[[f32; 3]], Blend { key, alpha }: Blend) -> [f32; 3] {
    let (a, b) = (&keys[key], &keys[key + 1]);
    [a[0] + (b[0] - a[0]) * alpha, a[1] + (b[1] - a[1]) * alpha, a[2] + (b[2] - a[2]) * alpha]
}
