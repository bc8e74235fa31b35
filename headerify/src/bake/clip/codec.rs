//! Packs one window of a clip, in dense or in bytewise keys, whichever are smaller.

use super::bytewise::{self, Packer};
use super::curves::Curves;
use super::dense;
use super::measure::{ErrorMetric, Measured};

/// The fraction of the budget allowed at samples. Between them the error can rise a little.
const SAMPLE_FRACTION: f32 = 0.95;
/// The fraction of that given to morphs and root motion, in a dense window.
const CURVE_FRACTION: f32 = 0.3;
/// The words that a dense window adds to a clip: its header, and its entry in the table.
const WINDOW_WORDS: usize = 11;
/// The fewest words that dense keys must save. Bytewise keys are exact at each track's extremes, so a
/// simple clip, such as a door's, ends just where the file says.
const MIN_SAVING: usize = 64;

/// Packs one clip's windows, in order.
#[derive(Default)]
pub struct Encoder {
    /// How many consecutive windows have been bytewise.
    bytewise_windows: usize,
}

impl Encoder {
    /// A small packing within `budget`, or else the most accurate one found.
    pub fn pack(&mut self, metric: &ErrorMetric<'_>, budget: f32) -> Measured {
        // Fitting dense keys is slowest when it fails, so back off exponentially.
        let is_due = self.bytewise_windows == 0 || self.bytewise_windows.is_power_of_two();
        let packed = smallest(metric, budget, is_due);
        self.bytewise_windows = if packed.window.dense { 0 } else { self.bytewise_windows + 1 };
        packed
    }
}

fn smallest(metric: &ErrorMetric<'_>, budget: f32, tries_dense: bool) -> Measured {
    let (packer, target) = (Packer::new(metric.timeline), budget * SAMPLE_FRACTION);
    let dense = if tries_dense { dense(&packer, metric, target) } else { None };
    let Some(dense) = dense else { return bytewise::smallest(&packer, metric, target) };
    let size = dense.window.words.len() + WINDOW_WORDS + MIN_SAVING;
    let is_within_budget = dense.error <= budget;
    if is_within_budget
        && packer.min_words(bytewise::first_tolerance(metric.source.rig, target), size) > size
    {
        return dense;
    }
    let plain = bytewise::smallest(&packer, metric, target);
    let bytewise_wins = match (is_within_budget, plain.error <= budget) {
        (true, true) => plain.window.words.len() <= size,
        _ => plain.error <= dense.error,
    };
    if bytewise_wins { plain } else { dense }
}

/// `None` if nothing moves, or dense keys cannot follow the motion.
fn dense(packer: &Packer, metric: &ErrorMetric<'_>, target: f32) -> Option<Measured> {
    let ErrorMetric { source, timeline, reference, .. } = *metric;
    let curves = Curves::new(source, timeline, target * CURVE_FRACTION);
    let problem = dense::Problem {
        rig: source.rig,
        timeline,
        reference: reference.map(|reference| reference.locals),
        constant: packer.constant_channels(bytewise::first_tolerance(source.rig, target)),
        budget: target - curves.morph_error(timeline).min(target * 0.75),
    };
    Some(metric.measure(problem.solve(curves)?))
}
