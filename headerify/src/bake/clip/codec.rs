//! Packs one window of a clip, in format 2's dense keys or in format 1's, whichever are smaller.

use super::curves::Curves;
use super::format_1::{self, Packer};
use super::format_2;
use super::measure::{ErrorMetric, Measured};

/// The part of the budget that samples are held to. Between them the error can rise a little.
const SAMPLE_SHARE: f32 = 0.95;
/// The part of that which morphs and root motion get, beside dense keys.
const CURVE_SHARE: f32 = 0.3;
/// The words that a dense window adds to a clip: its header, and its place in the table.
const WINDOW_WORDS: usize = 11;
/// The fewest words that dense keys must save. Format 1's are exact at each track's extremes, so a
/// simple clip, such as a door's, ends just where the file says.
const LEAST_SAVING: usize = 64;

/// Which layouts clips may take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Codec {
    /// Format 2.
    #[default]
    Smallest,
    /// Format 1's keys alone, in one window: the benchmark's baseline.
    Format1,
}

/// Packs one clip's windows, in order.
pub struct Encoder {
    codec: Codec,
    /// How many windows in a row have not been dense.
    plain_windows: usize,
}

impl Encoder {
    pub const fn new(codec: Codec) -> Self {
        Self { codec, plain_windows: 0 }
    }

    /// A small packing that is inside `budget`, or else the most exact one found.
    pub fn pack(&mut self, metric: &ErrorMetric<'_>, budget: f32) -> Measured {
        // Dense keys are slowest to fit where they fail, so a clip that they do not suit gets ever
        // fewer tries.
        let is_due = self.plain_windows == 0 || self.plain_windows.is_power_of_two();
        let packed = smallest(metric, budget, self.codec == Codec::Smallest && is_due);
        self.plain_windows = if packed.window.dense { 0 } else { self.plain_windows + 1 };
        packed
    }
}

fn smallest(metric: &ErrorMetric<'_>, budget: f32, tries_dense: bool) -> Measured {
    let (packer, aim) = (Packer::new(metric.timeline), budget * SAMPLE_SHARE);
    let dense = if tries_dense { dense(&packer, metric, aim) } else { None };
    let Some(dense) = dense else { return format_1::smallest(&packer, metric, aim) };
    let size = dense.window.words.len() + WINDOW_WORDS + LEAST_SAVING;
    let holds = dense.error <= budget;
    if holds && packer.least_words(format_1::first_tolerance(aim), size) > size {
        return dense;
    }
    let plain = format_1::smallest(&packer, metric, aim);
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
    let problem = format_2::Problem {
        rig: source.rig,
        timeline,
        reference: reference.map(|reference| reference.locals),
        still: packer.still_channels(format_1::first_tolerance(aim)),
        budget: aim - curves.morph_error(timeline).min(aim * 0.75),
    };
    Some(metric.measure(problem.solve(curves)?))
}
