//! Finds a small packing of a clip within the error budget.
//!
//! Errors along a limb mostly cancel, and add up only at a few times. So each channel starts with a
//! tolerance too loose to be safe, and keys are then restored where the measured error is too
//! large.

use std::collections::{BTreeMap, BTreeSet};

use skin_runtime::internal::LANES;

use super::pack::Packer;
use super::track::Encoding;
use crate::bake::clip::curves::Curves;
use crate::bake::clip::measure::{ErrorMetric, Measured, Violation};
use crate::bake::clip::source::SampleKind;
use crate::bake::clip::windows::PackedWindow;
use crate::bake::local::CHANNELS;
use crate::bake::rest::Rig;

/// The fraction of the budget that each channel may use at first.
const FIRST_FRACTION: f32 = 0.85;
/// The fraction of a channel's tolerance for morphs and root motion, whose keys are never restored.
const CURVE_FRACTION: f32 = 0.4;
/// Rounds of restoring keys, at one tolerance.
const ROUNDS: usize = 12;
/// Tolerances to try. A tighter one is for errors that keys do not fix, such as rounding.
const TRIES: i32 = 8;

/// How far each joint's channel may move a vertex, at the first try.
pub fn first_tolerance(rig: &Rig, budget: f32) -> f32 {
    budget * FIRST_FRACTION * rig.tolerance_fraction()
}

/// The first packing found within `budget`, or else the most accurate.
pub fn smallest(packer: &Packer, metric: &ErrorMetric<'_>, budget: f32) -> Measured {
    let attempt = |tolerance| metric.measure(refined(packer, metric, tolerance, budget));
    let mut tolerance = first_tolerance(metric.source.rig, budget);
    let mut best = attempt(tolerance);
    let mut error = best.error;
    for tries in 1..TRIES {
        if best.error <= budget {
            break;
        }
        // The error is roughly proportional to the tolerance. Aim lower after each failure.
        tolerance *= (0.8_f32.powi(tries) * budget / error).max(0.01);
        let next = attempt(tolerance);
        error = next.error;
        if error < best.error {
            best = next;
        }
    }
    best
}

/// A packing at `tolerance`, with keys restored while that brings it closer to `budget`.
fn refined(packer: &Packer, metric: &ErrorMetric<'_>, tolerance: f32, budget: f32) -> PackedWindow {
    let samples = &metric.timeline.samples;
    let mut to_check: Vec<usize> = (0..samples.len()).collect();
    let mut frames = to_check.clone();
    frames.retain(|&index| samples[index].kind != SampleKind::Probe);
    let mut encodings = packer.encode(tolerance);
    let mut window = PackedWindow {
        start: metric.timeline.start(),
        dense: false,
        frames_per_second: 0.0,
        words: packer.pack(&encodings),
        curves: Curves::new(metric.source, metric.timeline, tolerance * CURVE_FRACTION),
    };
    for _ in 0..ROUNDS {
        let mut refiner = KeyRefiner {
            packer,
            parents: &metric.source.rig.parents,
            frames: &frames,
            encodings: &encodings,
            new_keys: BTreeMap::new(),
        };
        let violations = metric.violations(&window, &to_check, budget);
        if violations.is_empty() || !violations.iter().all(|violation| refiner.refine(violation)) {
            break;
        }
        let mut changed: BTreeSet<usize> =
            violations.iter().map(|violation| violation.sample).collect();
        // In reverse, so that insertions do not shift the remaining indices.
        for ((track, key_index), frame) in refiner.new_keys.into_iter().rev() {
            if let Encoding::Animated { keys, .. } = &mut encodings[track] {
                changed.extend(frames[keys[key_index - 1]]..frames[keys[key_index]]);
                keys.insert(key_index, frame);
            }
        }
        to_check = changed.into_iter().collect();
        window.words = packer.pack(&encodings);
    }
    window
}

/// Chooses one round's keys.
struct KeyRefiner<'a> {
    packer: &'a Packer,
    parents: &'a [Option<usize>],
    /// Each frame's sample index.
    frames: &'a [usize],
    encodings: &'a [Encoding],
    /// The frame to key, by track and insertion index. One key often fixes a whole span.
    new_keys: BTreeMap<(usize, usize), usize>,
}

impl KeyRefiner<'_> {
    /// Adds keys to the tracks with most error, in the joint and its ancestors. Returns false if
    /// none can take a key.
    fn refine(&mut self, violation: &Violation) -> bool {
        // A sample is a frame, or lies between two.
        let after = self.frames.partition_point(|&sample| sample < violation.sample);
        let before = after - usize::from(self.frames[after] != violation.sample);
        let mut causes = Vec::new();
        for joint in std::iter::successors(Some(violation.joint), |&joint| self.parents[joint]) {
            for track in (joint / LANES * CHANNELS.len()..).take(CHANNELS.len()) {
                let encoding @ Encoding::Animated { keys, .. } = &self.encodings[track] else {
                    continue;
                };
                for frame in before..=after {
                    let dropped_key_error = self.packer.tracks[track].dropped_key_error(
                        encoding,
                        &self.packer.times,
                        joint % LANES,
                        frame,
                    );
                    causes.extend(dropped_key_error.map(|dropped_key_error| {
                        (
                            dropped_key_error,
                            (track, keys.partition_point(|&key| key < frame)),
                            frame,
                        )
                    }));
                }
            }
        }
        let mut excess = violation.excess;
        excess -= causes
            .iter()
            .filter(|(_, span, _)| self.new_keys.contains_key(span))
            .map(|cause| cause.0)
            .sum::<f32>();
        causes.sort_by(|a, b| b.0.total_cmp(&a.0));
        for &(dropped_key_error, span, frame) in &causes {
            if excess <= 0.0 {
                break;
            }
            self.new_keys.entry(span).or_insert(frame);
            excess -= dropped_key_error;
        }
        !causes.is_empty()
    }
}
