//! Ambient light in nine spherical harmonics.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::Vec3;

use crate::{Image, srgb};

/// For each of [`basis`]'s terms: its normalising constant squared, times the fraction of its band
/// that a diffuse surface reflects (1, 2/3 and 1/4).
const GAINS: [f32; 9] = {
    let (first, second) = (3.0 * 2.0 / 3.0, 15.0 / 4.0);
    [1.0, first, first, first, second, second, second, second / 12.0, second / 4.0]
};

/// `looks/sky.wgsl` has the same terms.
fn basis(Vec3 { x, y, z }: Vec3) -> [f32; 9] {
    [1.0, x, y, z, x * y, y * z, z * x, 3.0 * z * z - 1.0, x * x - y * y]
}

/// Soft light from all around, for [`Look::Sky`](crate::Look::Sky). The default is a blue day over
/// warm earth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sky {
    pub(crate) terms: [Vec3; 9],
}

impl Sky {
    /// From the colours straight up, at the horizon and straight down.
    #[must_use]
    pub fn gradient(zenith: [f32; 3], horizon: [f32; 3], nadir: [f32; 3]) -> Self {
        Self::project([64, 32], |direction, _| {
            let pole = if direction.y > 0.0 { zenith } else { nadir };
            Vec3::from(horizon).lerp(pole.into(), direction.y.abs().sqrt())
        })
    }

    /// From an equirectangular sRGB panorama. Its top is +Y, its middle -Z, and +X is right of that.
    #[must_use]
    pub fn from_image(panorama: &Image) -> Self {
        // A tiny image is read in smaller steps than its pixels, to keep the sum exact.
        let steps = panorama.size().map(|side| 64_u32.div_ceil(side));
        let size = [0, 1].map(|axis| panorama.size()[axis] * steps[axis]);
        Self::project(size, |_, [x, y]| {
            let [r, g, b, _] = panorama.pixel(x / steps[0], y / steps[1]);
            [r, g, b].map(srgb::decode).into()
        })
    }

    /// Averages `light` times each term over the sphere, on a grid of longitudes and latitudes.
    fn project([width, height]: [u32; 2], light: impl Fn(Vec3, [u32; 2]) -> Vec3) -> Self {
        let mut terms = [Vec3::ZERO; 9];
        for y in 0..height {
            let (ring, up) = ((y as f32 + 0.5) / height as f32 * PI).sin_cos();
            // A row at a time, so that a large image's sum keeps its precision.
            let mut row = [Vec3::ZERO; 9];
            for x in 0..width {
                let (sin, cos) = ((x as f32 + 0.5) / width as f32 * TAU).sin_cos();
                let direction = Vec3::new(-sin * ring, up, cos * ring);
                let light = light(direction, [x, y]);
                row.iter_mut().zip(basis(direction)).for_each(|(sum, term)| *sum += light * term);
            }
            let weight = ring * PI / 2.0 / (width as f32 * height as f32);
            (0..9).for_each(|term| terms[term] += row[term] * weight * GAINS[term]);
        }
        Self { terms }
    }
}

impl Default for Sky {
    fn default() -> Self {
        static DAY: LazyLock<Sky> = LazyLock::new(|| {
            Sky::gradient([0.04, 0.24, 0.62], [0.08, 0.16, 0.2], [0.34, 0.18, 0.02])
        });
        *DAY
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_band_is_scaled_as_a_cosine_lobe_scales_it() {
        let normal = Vec3::new(2.0, 3.0, 6.0) / 7.0;
        for (term, kept) in
            [1.0, 2.0 / 3.0, 2.0 / 3.0, 2.0 / 3.0, 0.25, 0.25, 0.25, 0.25, 0.25].iter().enumerate()
        {
            let sky = Sky::project([128, 64], |direction, _| Vec3::splat(basis(direction)[term]));
            let light: f32 =
                sky.terms.iter().zip(basis(normal)).map(|(sum, term)| sum.x * term).sum();
            assert!((light - basis(normal)[term] * kept).abs() < 1e-3, "term {term} gives {light}");
        }
    }
}
