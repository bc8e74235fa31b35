//! Fits key values to a track by linear least squares.
//!
//! A chord lies wholly on one side of a curve. The best-fit line crosses it, and has a third less
//! error.

use super::track::Blend;

/// The normal equations of one list of keys, which are tridiagonal, factored as L D Lᵀ.
pub struct LeastSquares {
    diagonal: Vec<f64>,
    below: Vec<f64>,
}

impl LeastSquares {
    /// `blends` has each point's keys, of which there are `count`. Each key is one of the points.
    pub fn new(blends: &[Blend], count: usize) -> Self {
        let (mut diagonal, mut below) = (vec![0.0; count], vec![0.0; count]);
        for &Blend { key, alpha } in blends {
            let (a, b) = (f64::from(1.0 - alpha), f64::from(alpha));
            diagonal[key] += a * a;
            below[key] += a * b;
            diagonal[key + 1] += b * b;
        }
        // The first and last keys keep their own values, so that a loop or two windows meet exactly.
        for end in [0, count - 1] {
            diagonal[end] += PINNED;
        }
        for key in 1..count {
            let factor = below[key - 1] / diagonal[key - 1];
            diagonal[key] -= factor * below[key - 1];
            below[key - 1] = factor;
        }
        Self { diagonal, below }
    }

    /// Each key's value, for a value at each point.
    pub fn fit(&self, blends: &[Blend], values: &[[f32; 3]]) -> Vec<[f32; 3]> {
        let (count, wide) =
            (self.diagonal.len(), |v: &[f32; 3]| [v[0] as f64, v[1] as f64, v[2] as f64]);
        let mut sums = vec![[0.0; 3]; count];
        let (sums, mut point) = (&mut sums[..], 0);
        while point < values.len() {
            let (Blend { key, alpha }, value) = (blends[point], wide(&values[point]));
            add(&mut sums[key], value, (1.0 - alpha) as f64);
            add(&mut sums[key + 1], value, alpha as f64);
            point += 1;
        }
        add(&mut sums[0], wide(&values[0]), PINNED);
        add(&mut sums[count - 1], wide(&values[values.len() - 1]), PINNED);
        for key in 1..count {
            let earlier = sums[key - 1];
            add(&mut sums[key], earlier, -self.below[key - 1]);
        }
        let (mut keys, mut later) = (vec![[0.0; 3]; count], [0.0; 3]);
        for key in (0..count).rev() {
            let mut value = [0.0; 3];
            add(&mut value, sums[key], 1.0 / self.diagonal[key]);
            add(&mut value, later, -self.below[key]);
            (keys[key], later) = ([value[0] as f32, value[1] as f32, value[2] as f32], value);
        }
        keys
    }
}

/// The weight of the first and last points. The others have weight 1.
const PINNED: f64 = 1e9;

#[inline(always)]
fn add(sum: &mut [f64; 3], value: [f64; 3], weight: f64) {
    sum[0] += value[0] * weight;
    sum[1] += value[1] * weight;
    sum[2] += value[2] * weight;
}
