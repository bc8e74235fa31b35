//! Packs one window of a clip, in dense or in bytewise keys, whichever are smaller.

use super::bytewise::{self, Packer};
use super::curves::Curves;
use super::dense;
use super::measure::{ErrorMetric, Measured};

/// The part of the budget that samples are held to. Between them the error can rise a little.
const SAMPLE_SHARE: f32 = 0.95;
/// The part of that which morphs and root motion get, beside dense keys.
const CURVE_SHARE: f32 = 0.3;
/// The words that a dense window adds to a clip: its header, and its place in the table.
const WINDOW_WORDS: usize = 11;
/// The fewest words that dense keys must save. Bytewise keys are exact at each track's extremes, so a
/// simple clip, such as a door's, ends just where the file says.
const LEAST_SAVING: usize = 64;

/// Packs one clip's windows, in order.
#[derive(Default)]
pub struct Encoder {
    /// How many windows in a row have not been dense.
    plain_windows: usize,
}

impl Encoder {
    /// A small packing that is inside `budget`, or else the most exact one found.
    pub fn pack(&mut self, metric: &ErrorMetric<'_>, budget: f32) -> Measured {
        // Dense keys are slowest to fit where they fail, so a clip that they do not suit gets ever
        // fewer tries.
        let is_due = self.plain_windows == 0 || self.plain_windows.is_power_of_two();
        let packed = smallest(metric, budget, is_due);
        self.plain_windows = if packed.window.dense { 0 } else { self.plain_windows + 1 };
        packed
    }
}

fn smallest(metric: &ErrorMetric<'_>, budget: f32, tries_dense: bool) -> Measured {
    let (packer, aim) = (Packer::new(metric.timeline), budget * SAMPLE_SHARE);
    let dense = if tries_dense { dense(&packer, metric, aim) } else { None };
    let Some(dense) = dense else { return bytewise::smallest(&packer, metric, aim) };
    let size = dense.window.words.len() + WINDOW_WORDS + LEAST_SAVING;
    let holds = dense.error <= budget;
    if holds && packer.least_words(bytewise::first_tolerance(metric.source.rig, aim), size) > size {
        return dense;
    }
    let plain = bytewise::smallest(&packer, metric, aim);
    let plain_wins = match (holds, plain.error <= budget) {
        (true, true) => plain.window.words.len() <= size,
        _ => plain.error <= dense.error,
    };
    if plain_wins { plain } else { dense }
}

/// `None` if nothing moves, or dense keys cannot follow the motion.
fn dense(packer: &Packer, metric: &ErrorMetric<'_>, aim: f32) -> Option<Measured> {
    let ErrorMetric { source, timeline, reference, .. } = *metric;
    let curves = Curves::new(source, timeline, aim * CURVE_SHARE);
    let problem = dense::Problem {
        rig: source.rig,
        timeline,
        reference: reference.map(|reference| reference.locals),
        still: packer.still_channels(bytewise::first_tolerance(source.rig, aim)),
        budget: aim - curves.morph_error(timeline).min(aim * 0.75),
    };
    Some(metric.measure(problem.solve(curves)?))
}
