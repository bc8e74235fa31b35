//! The sources of a skinned vertex's error, and the warning when their sum is over budget.

use skin_runtime::BoneMatrix;

use super::mesh::{InfluenceReducer, Widths};
use super::rest::Rig;
use crate::WarningKind;
use crate::diagnostic::{Location, Log};

/// The most that `f32` rounding moves a skinned vertex, in ULPs of the largest number involved. The
/// position, the bones, their blend and the product are each rounded.
const ROUNDING_ULPS: f32 = 2.5;

/// The parts of an error, each a distance in output units.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct ErrorBreakdown {
    /// From the packed joint and morph tracks.
    pub tracks: f32,
    /// From dropping influences, and rounding the others' weights to 16 bits.
    pub weights: f32,
    /// From skinning in `f32`.
    pub rounding: f32,
}

impl ErrorBreakdown {
    /// The error that exact tracks would leave in `poses`. Marks in `widths` the meshes that need
    /// eight influences.
    pub fn of_skinning(
        rig: &Rig,
        reducer: &InfluenceReducer<'_>,
        widths: &mut Widths,
        poses: &[&[BoneMatrix]],
    ) -> Self {
        let mut largest = 0.0_f32;
        for bones in poses {
            for (probe, bone) in rig.probes.iter().zip(*bones) {
                largest = largest.max(probe.magnitude(bone));
            }
        }
        let rounding = ROUNDING_ULPS * (largest.next_up() - largest);
        Self { tracks: 0.0, weights: reducer.error_in(poses, widths), rounding }
    }

    pub fn total(&self) -> f32 {
        self.tracks + self.weights + self.rounding
    }

    /// The one with the greater total. A NaN is greatest.
    pub fn max(self, other: Self) -> Self {
        if self.total() >= other.total() || self.total().is_nan() { self } else { other }
    }

    /// The warning for `what`, if it is over budget.
    fn warning(&self, what: &str, budget: f32) -> Option<String> {
        let error = self.total();
        let advice = if self.rounding > self.weights.max(budget / 2.0) {
            "an f32 is too coarse so far from the origin, so move the model nearer or take its travel out with `root_motion`, or "
        } else if self.weights > budget / 2.0 {
            "a vertex keeps eight influences, with weights of 16 bits, and its bones move too far apart for that; give it fewer, or "
        } else {
            ""
        };
        (error > budget).then(|| {
            format!(
                "{what} is off by up to {error:.3e}, and the error budget is {budget:.3e}; {advice}raise `max_error` to accept that"
            )
        })
    }
}

/// The errors of the rest pose and of each clip.
#[derive(Default)]
pub struct Errors(Vec<(String, Location, ErrorBreakdown)>);

impl Errors {
    pub fn add(&mut self, what: String, location: Location, breakdown: ErrorBreakdown) {
        self.0.push((what, location, breakdown));
    }

    /// Warns of those over budget, worst first, since the log keeps only a file's first message.
    pub fn warn(mut self, budget: f32, log: &mut Log) {
        self.0.sort_by(|a, b| b.2.total().total_cmp(&a.2.total()));
        for (what, location, breakdown) in self.0 {
            if let Some(message) = breakdown.warning(&what, budget) {
                log.warn(WarningKind::OverBudget, &location.file, || (location.clone(), message));
            }
        }
    }
}
