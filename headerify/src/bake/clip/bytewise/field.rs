//! Quantises one joint's components into the bits of a key.

/// More bits than an `f32` has would be lost in decoding.
const MOST_BITS: u32 = 24;

/// Where one component of one joint lies in a key's word.
#[derive(Clone, Copy, Debug, Default)]
pub struct Field {
    min: f32,
    max: f32,
    bits: u32,
    shift: u32,
}

impl Field {
    fn most(&self) -> u32 {
        (1 << self.bits) - 1
    }

    fn spacing(&self) -> f32 {
        if self.bits == 0 { 0.0 } else { (self.max - self.min) / self.most() as f32 }
    }

    /// The most that rounding is off by.
    pub fn error(&self) -> f32 {
        (self.max - self.min) / 2.0 / self.most().max(1) as f32
            * if self.bits == 0 { 1.001 } else { 1.0 }
    }

    /// The runtime converts words as signed, so a field that holds the top bit counts from its middle.
    fn bias(&self) -> u32 {
        if self.bits > 0 && self.shift + self.bits == u32::BITS { 1 << (self.bits - 1) } else { 0 }
    }

    pub fn mask(&self) -> u32 {
        if self.bits == 0 { 0 } else { self.most() << self.shift }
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
        let level = (((value - self.min) / self.spacing() + 0.5) as u32).min(self.most());
        if self.bits == 0 { 0 } else { (level ^ self.bias()) << self.shift }
    }

    fn rounded(&self, value: f32) -> f32 {
        self.encode(value) as i32 as f32 * self.step() + self.offset()
    }
}

/// Deals out the bits of `width` words, each to the component whose steps are then the widest.
pub fn deal(min: [f32; 4], max: [f32; 4], components: usize, width: usize) -> [Field; 4] {
    let mut fields: [Field; 4] =
        std::array::from_fn(|c| Field { min: min[c], max: max[c], bits: 0, shift: 0 });
    for word in 0..width {
        let mine = || (0..components).filter(|c| c * width / components == word);
        for _ in 0..u32::BITS {
            let hungry = mine().filter(|&c| fields[c].bits < MOST_BITS && fields[c].error() > 0.0);
            let Some(widest) =
                hungry.max_by(|&a, &b| fields[a].error().total_cmp(&fields[b].error()))
            else {
                break;
            };
            fields[widest].bits += 1;
        }
        let mut shift = 0;
        for c in mine() {
            fields[c].shift = shift;
            shift += fields[c].bits;
        }
    }
    fields
}

/// What the runtime makes of `value`, once encoded.
pub fn rounded(fields: &[Field; 4], value: &[f32; 4]) -> [f32; 4] {
    let [x, y, z, w] = fields;
    [x.rounded(value[0]), y.rounded(value[1]), z.rounded(value[2]), w.rounded(value[3])]
}
