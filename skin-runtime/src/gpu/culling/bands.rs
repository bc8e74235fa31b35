//! Sorts members into LOD bands by their allowed error, once for all their meshes.

use core::ops::Range;
use std::vec::Vec;

/// The maximum number of bands. `frame.wgsl` has it too.
pub const BANDS: usize = 32;

/// A member is in band `b` if its allowed error is at least `b` of these errors. Each LOD of each
/// mesh is then drawn for a range of bands.
#[derive(Debug)]
pub struct Bands {
    /// Ascending, and fewer than [`BANDS`].
    pub(super) errors: Vec<f32>,
}

impl Bands {
    /// From the errors of every mesh's LODs after LOD 0.
    pub fn new(errors: impl Iterator<Item = f32>) -> Self {
        let mut errors: Vec<f32> = errors.collect();
        errors.sort_by(f32::total_cmp);
        errors.dedup();
        // A LOD whose threshold is dropped starts at the next one, so it is used a little late.
        while errors.len() >= BANDS {
            let ratio = |&index: &usize| errors[index + 1] / errors[index];
            let nearest = (0..errors.len() - 1).min_by(|a, b| ratio(a).total_cmp(&ratio(b)));
            errors.remove(nearest.unwrap_or(0));
        }
        Self { errors }
    }

    pub fn of_error(&self, allowed: f32) -> usize {
        self.errors.partition_point(|&error| error <= allowed)
    }

    /// The bands in which a mesh whose LODs have `errors` is drawn at `level`.
    pub fn of_level(&self, errors: &[f32], level: usize) -> Range<usize> {
        let first = |level: usize| match errors.get(level) {
            Some(_) if level == 0 => 0,
            Some(&own) => self.errors.partition_point(|&error| error < own) + 1,
            None => self.errors.len() + 1,
        };
        first(level)..first(level + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_levels_than_bands_are_drawn_once_and_never_too_coarse() {
        let meshes: Vec<Vec<f32>> = (1..10)
            .map(|mesh| {
                (0..8).map(|level| (level * level) as f32 * (1.0 + mesh as f32 * 0.07)).collect()
            })
            .collect();
        let bands = Bands::new(meshes.iter().flat_map(|errors| errors[1..].iter().copied()));
        for allowed in (0..1000).map(|step| step as f32 / 10.0) {
            let band = bands.of_error(allowed);
            assert!(band < BANDS);
            for errors in &meshes {
                let drawn: Vec<_> =
                    (0..8).filter(|&level| bands.of_level(errors, level).contains(&band)).collect();
                let [level] = drawn[..] else { panic!("{drawn:?}") };
                assert!(errors[level] <= allowed);
                assert!(errors.get(level + 2).is_none_or(|&coarser| coarser > allowed));
            }
        }
    }
}
