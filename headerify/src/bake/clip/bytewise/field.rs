//! Quantises one joint's components into the bits of a key.

/// More bits than an `f32` has would be lost in decoding.
const MAX_BITS: u32 = 24;

/// Where one component of one joint lies in a key's word.
#[derive(Clone, Copy, Debug, Default)]
pub struct BitField {
    min: f32,
    max: f32,
    bits: u32,
    shift: u32,
}

impl BitField {
    fn max_level(&self) -> u32 {
        (1 << self.bits) - 1
    }

    fn spacing(&self) -> f32 {
        if self.bits == 0 { 0.0 } else { (self.max - self.min) / self.max_level() as f32 }
    }

    /// The greatest quantisation error.
    pub fn error(&self) -> f32 {
        (self.max - self.min) / 2.0 / self.max_level().max(1) as f32
            * if self.bits == 0 { 1.001 } else { 1.0 }
    }

    /// The runtime converts words as signed, so a field that holds the top bit is biased by half
    /// its range.
    fn bias(&self) -> u32 {
        if self.bits > 0 && self.shift + self.bits == u32::BITS { 1 << (self.bits - 1) } else { 0 }
    }

    pub fn mask(&self) -> u32 {
        if self.bits == 0 { 0 } else { self.max_level() << self.shift }
    }

    pub fn step(&self) -> f32 {
        self.spacing() / 2.0_f32.powi(self.shift as i32)
    }

    pub fn offset(&self) -> f32 {
        if self.bits == 0 {
            self.min.midpoint(self.max)
        } else {
            self.min + self.bias() as f32 * self.spacing()
        }
    }

    pub fn encode(&self, value: f32) -> u32 {
        let level = (((value - self.min) / self.spacing() + 0.5) as u32).min(self.max_level());
        if self.bits == 0 { 0 } else { (level ^ self.bias()) << self.shift }
    }

    fn quantised(&self, value: f32) -> f32 {
        self.encode(value) as i32 as f32 * self.step() + self.offset()
    }
}

/// Allocates the bits of `width` words greedily, each to the component with the largest error.
pub fn allocate_bits(
    min: [f32; 4],
    max: [f32; 4],
    components: usize,
    width: usize,
) -> [BitField; 4] {
    let mut fields: [BitField; 4] =
        std::array::from_fn(|c| BitField { min: min[c], max: max[c], bits: 0, shift: 0 });
    for word in 0..width {
        let in_word = || (0..components).filter(|c| c * width / components == word);
        for _ in 0..u32::BITS {
            let candidates =
                in_word().filter(|&c| fields[c].bits < MAX_BITS && fields[c].error() > 0.0);
            let Some(widest) =
                candidates.max_by(|&a, &b| fields[a].error().total_cmp(&fields[b].error()))
            else {
                break;
            };
            fields[widest].bits += 1;
        }
        let mut shift = 0;
        for c in in_word() {
            fields[c].shift = shift;
            shift += fields[c].bits;
        }
    }
    fields
}

/// The value that the runtime decodes, once `value` is quantised.
pub fn quantised(fields: &[BitField; 4], value: &[f32; 4]) -> [f32; 4] {
    let [x, y, z, w] = fields;
    [x.quantised(value[0]), y.quantised(value[1]), z.quantised(value[2]), w.quantised(value[3])]
}
