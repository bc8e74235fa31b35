//! Vertices displaced after skinning.

use std::f32::consts::TAU;

use glam::Vec4;

use crate::Style;

/// The amplitude, the radians per metre, and the waves' phase. `phase` goes from 0 to 2π each period.
pub fn uniform(style: &Style, phase: f32) -> Vec4 {
    Vec4::new(style.wobble, TAU / style.wavelength.max(1e-6), phase * 2.0, 0.0)
}
