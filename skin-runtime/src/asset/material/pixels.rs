//! A decoded image, and its mipmaps. The converter and the renderers share them.

use alloc::vec::Vec;

use super::{AlphaMode, Bc7Image, MapKind, Material};

/// Rows of RGBA texels, from the top left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pixels {
    /// The width and height, which are at least 1.
    pub size: [u32; 2],
    /// Row after row.
    pub texels: Vec<[u8; 4]>,
}

/// How an image's bytes are interpreted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Encoding {
    /// Whether it holds sRGB colours, or linear numbers.
    pub is_srgb: bool,
    /// The alpha cutoff, if it is a cut-out.
    pub cutoff: Option<u8>,
}

impl Encoding {
    /// The encoding of one of a material's maps.
    #[must_use]
    pub fn of(material: &Material<'_>, kind: MapKind) -> Self {
        let is_cut_out = kind == MapKind::Diffuse && material.alpha_mode() == AlphaMode::Mask;
        Self {
            is_srgb: kind.is_srgb(),
            cutoff: is_cut_out.then(|| libm::ceilf(material.alpha_cutoff() * 255.0) as u8),
        }
    }
}

impl Pixels {
    /// Each mip level of a compressed image. `decode` gives the 64 bytes of one block's texels.
    pub fn of_blocks(
        image: Bc7Image<'_>,
        decode: impl Fn(&[u8], &mut [u8]),
    ) -> impl Iterator<Item = Self> {
        let mut blocks = image.blocks.chunks(16);
        (0..image.levels).map(move |level| {
            let size = image.size.map(|side| (side >> level).max(1));
            let [width, height] = size.map(|side| side as usize);
            let (mut texels, mut decoded) = (alloc::vec![[0; 4]; width * height], [[0; 4]; 16]);
            let corners = (0..height)
                .step_by(4)
                .flat_map(|top| (0..width).step_by(4).map(move |left| (left, top)));
            for ((left, top), block) in corners.zip(&mut blocks) {
                decode(block, decoded.as_flattened_mut());
                for (row, decoded) in texels[top * width..].chunks_mut(width).zip(decoded.chunks(4))
                {
                    row[left..]
                        .iter_mut()
                        .zip(decoded)
                        .for_each(|(texel, decoded)| *texel = *decoded);
                }
            }
            Self { size, texels }
        })
    }

    /// The whole mip chain, starting with this image. A cut-out keeps its alpha coverage in every
    /// level.
    #[must_use]
    pub fn mipmaps(self, encoding: Encoding) -> Vec<Self> {
        let linear = LinearTables::new(encoding.is_srgb);
        let mut levels: Vec<_> =
            core::iter::successors(Some(self), |last| last.halved(&linear)).collect();
        if let (Some(cutoff @ 1..), [first, smaller @ ..]) = (encoding.cutoff, &mut levels[..]) {
            let shown = first.texels.iter().filter(|texel| texel[3] >= cutoff).count();
            smaller.iter_mut().for_each(|level| {
                level.set_coverage(shown as f32 / first.texels.len() as f32, cutoff)
            });
        }
        levels
    }

    /// The next mip level. It averages in linear space, or distant detail would darken. Colours are
    /// weighted by alpha, so that those of transparent texels do not bleed in.
    fn halved(&self, linear: &LinearTables) -> Option<Self> {
        let (size, width) = (self.size.map(|side| (side / 2).max(1)), self.size[0] as usize);
        if size == self.size {
            return None;
        }
        let columns: Vec<_> = (0..size[0]).map(|x| footprint(x, self.size[0])).collect();
        let mut texels = Vec::with_capacity(size[0] as usize * size[1] as usize);
        for (top, rows) in (0..size[1]).map(|y| footprint(y, self.size[1])) {
            for &(left, columns) in &columns {
                // Written out for unoptimised builds.
                let (mut red, mut green, mut blue, mut alpha, mut total, mut at) =
                    (0.0, 0.0, 0.0, 0.0, 0.0, 0);
                while at < 9 {
                    let area = rows[at / 3] * columns[at % 3];
                    if area > 0.0 {
                        let [r, g, b, a] = self.texels[(top + at / 3) * width + left + at % 3];
                        // Never quite 0, for an image whose alpha is unused.
                        let weight = if linear.is_srgb { area * (a as f32 + 0.01) } else { area };
                        red += linear.of_byte[r as usize] * weight;
                        green += linear.of_byte[g as usize] * weight;
                        blue += linear.of_byte[b as usize] * weight;
                        (alpha, total) = (alpha + area * a as f32, total + weight);
                    }
                    at += 1;
                }
                texels.push([
                    linear.byte(red / total),
                    linear.byte(green / total),
                    linear.byte(blue / total),
                    (alpha + 0.5) as u8,
                ]);
            }
        }
        Some(Self { size, texels })
    }

    /// Scales the alphas so that as nearly as possible `fraction` of them reach `cutoff`.
    fn set_coverage(&mut self, fraction: f32, cutoff: u8) {
        let mut counts = [0_u32; 257];
        self.texels.iter().for_each(|texel| counts[usize::from(texel[3])] += 1);
        (0..256).rev().for_each(|alpha| counts[alpha] += counts[alpha + 1]);
        let wanted = libm::ceilf(fraction * self.texels.len() as f32 - 0.5) as u32;
        let misfit =
            |&least: &u32| (counts[least as usize].abs_diff(wanted), least.abs_diff(cutoff.into()));
        let least = (1..=256).min_by_key(misfit).unwrap_or(cutoff.into());
        // Many texels may tie at the threshold alpha. An evenly spaced subset of them is shown.
        let last = counts.partition_point(|&count| count >= wanted).min(256) - 1;
        let (ties, quota, mut owed) =
            (counts[last] - counts[last + 1], wanted - counts[last + 1].min(wanted), 0);
        // A margin on each side keeps compression from moving a texel across the cutoff.
        let (hidden, shown) = (cutoff.saturating_sub(8), cutoff.saturating_add(8));
        for [.., alpha] in &mut self.texels {
            let scaled = (u32::from(*alpha) * u32::from(cutoff) / least).min(255) as u8;
            owed += if usize::from(*alpha) == last { quota } else { 0 };
            let shows = usize::from(*alpha) > last || ties > 0 && owed >= ties;
            owed %= ties.max(1);
            *alpha = if shows { scaled.max(shown) } else { scaled.min(hidden) };
        }
    }
}

/// The box filter for one texel of the next mip level, along a side of this length: the first
/// source texel, and the weights of it and the next two. On an odd side it covers parts of three.
fn footprint(texel: u32, side: u32) -> (usize, [f32; 3]) {
    let half = side / 2;
    let weights = match side {
        1 => [1, 0, 0],
        _ if side.is_multiple_of(2) => [half, half, 0],
        _ => [half - texel, half, texel + 1],
    };
    (2 * texel as usize, weights.map(|weight| weight as f32 / side as f32))
}

/// Look-up tables between bytes and linear values, which run from 0 to [`LinearTables::WHITE`].
struct LinearTables {
    is_srgb: bool,
    of_byte: [f32; 256],
    bytes: Vec<u8>,
}

impl LinearTables {
    const WHITE: f32 = 255.0 * 32.0;

    fn new(is_srgb: bool) -> Self {
        let decode = |part: f32| match part {
            _ if !is_srgb => part,
            ..=0.04045 => part / 12.92,
            _ => libm::powf((part + 0.055) / 1.055, 2.4),
        };
        let mut bytes = Vec::new();
        for byte in 0..=255 {
            bytes.resize(
                libm::ceilf(decode((f32::from(byte) + 0.5) / 255.0) * Self::WHITE) as usize,
                byte,
            );
        }
        Self {
            is_srgb,
            of_byte: core::array::from_fn(|byte| decode(byte as f32 / 255.0) * Self::WHITE),
            bytes,
        }
    }

    fn byte(&self, linear: f32) -> u8 {
        self.bytes[(linear + 0.5) as usize]
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use super::*;

    const SRGB: Encoding = Encoding { is_srgb: true, cutoff: None };

    #[test]
    fn a_mip_of_black_and_white_has_half_the_light() {
        let stripes = Pixels { size: [2, 1], texels: vec![[0, 0, 0, 255], [255; 4]] };
        assert_eq!(stripes.clone().mipmaps(SRGB)[1].texels, [[188, 188, 188, 255]]);
        assert_eq!(stripes.mipmaps(Encoding::default())[1].texels, [[128, 128, 128, 255]]);
    }

    #[test]
    fn an_odd_sides_last_texel_counts() {
        let row =
            Pixels { size: [5, 1], texels: [0, 0, 0, 0, 200].map(|red| [red, 0, 0, 255]).into() };
        assert_eq!(row.mipmaps(Encoding::default())[1].texels, [[0, 0, 0, 255], [80, 0, 0, 255]]);
    }

    #[test]
    fn a_flat_colour_stays_as_it_is() {
        for byte in 0..=255 {
            let flat = Pixels { size: [3, 2], texels: vec![[byte; 4]; 6] };
            assert_eq!(flat.mipmaps(SRGB)[1].texels, [[byte; 4]]);
        }
    }
}
