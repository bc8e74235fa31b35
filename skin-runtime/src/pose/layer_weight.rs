//! The weight with which one clip is layered.

use fearless_simd::{f32x8, prelude::*};

use crate::mask::FittedMask;
use crate::simd::unit;

/// One clip's weight in a layer of several, which are applied one after another.
#[derive(Clone, Copy)]
pub struct LayerWeight<'a> {
    pub mask: FittedMask<'a>,
    pub weight: f32,
    /// The total weight of the clips still to come. They will dilute this one, so its weight is
    /// raised to compensate, and a cross-fade needs no second pose.
    pub later: f32,
    pub model_space: bool,
}

impl<'a> LayerWeight<'a> {
    pub fn alone(mask: FittedMask<'a>, weight: f32) -> Self {
        Self { mask, weight: unit(weight), later: 0.0, model_space: false }
    }

    /// The interpolation weight where the mask's weight is `masked`.
    #[inline(always)]
    pub(crate) fn under(&self, masked: f32) -> f32 {
        unit(masked * self.weight / (1.0 - masked * self.later).max(f32::MIN_POSITIVE))
    }

    /// The same for a whole group; `None` if the mask leaves it alone.
    #[inline(always)]
    pub(crate) fn lanes<S: Simd>(&self, simd: S, group: usize) -> Option<f32x8<S>> {
        let masked = self.mask.lanes(simd, group)?;
        if self.later == 0.0 {
            return Some(masked * self.weight);
        }
        let left = masked.mul_add(-self.later, 1.0).max(f32::MIN_POSITIVE);
        Some((masked * self.weight / left).min(1.0))
    }
}
