//! Ambient light from nine spherical harmonics. `frame/sky.rs` projects a sky onto them.

use glam::Vec4;

use crate::Sky;

/// The coefficients that `sky_light` takes, in `sky.wgsl`.
pub fn uniform(sky: &Sky) -> [Vec4; 9] {
    sky.terms.map(|term| term.extend(0.0))
}
