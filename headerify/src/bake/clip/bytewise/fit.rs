//! Finds a small packing of a clip that is inside the error budget.
//!
//! Errors down a limb mostly cancel, and add up only at a few moments. So each channel first gets a
//! tolerance too loose to be safe, and keys are then put back where the measured error asks for them.

use std::collections::{BTreeMap, BTreeSet};

use skin_runtime::internal::LANES;

use super::pack::Packer;
use super::track::Encoding;
use crate::bake::clip::curves::Curves;
use crate::bake::clip::measure::{ErrorMetric, Fault, Measured};
use crate::bake::clip::source::Role;
use crate::bake::clip::windows::PackedWindow;
use crate::bake::local::CHANNELS;
use crate::bake::rest::Rig;

/// The part of the budget that each channel may use at first.
const FIRST_SHARE: f32 = 0.85;
/// The part of a channel's tolerance that morphs and root motion get, since they get no keys back.
const CURVE_SHARE: f32 = 0.4;
/// Rounds of putting keys back, at one tolerance.
const ROUNDS: usize = 12;
/// Tolerances to try. A tighter one is for errors that keys do not fix, such as rounding.
const TRIES: i32 = 8;

/// How far each joint's channel may move a vertex, at the first try.
pub fn first_tolerance(rig: &Rig, budget: f32) -> f32 {
    budget * FIRST_SHARE * rig.depth_share()
}

/// The first packing found inside `budget`, or else the most exact.
pub fn smallest(packer: &Packer, metric: &ErrorMetric<'_>, budget: f32) -> Measured {
    let attempt = |tolerance| metric.measure(refined(packer, metric, tolerance, budget));
    let mut tolerance = first_tolerance(metric.source.rig, budget);
    let mut best = attempt(tolerance);
    let mut error = best.error;
    for tries in 1..TRIES {
        if best.error <= budget {
            break;
        }
        // The error shrinks about as the tolerance does. Aim lower with each miss.
        tolerance *= (0.8_f32.powi(tries) * budget / error).max(0.01);
        let next = attempt(tolerance);
        error = next.error;
        if error < best.error {
            best = next;
        }
    }
    best
}

/// A packing at `tolerance`, with keys put back while that helps it towards `budget`.
fn refined(packer: &Packer, metric: &ErrorMetric<'_>, tolerance: f32, budget: f32) -> PackedWindow {
    let samples = &metric.timeline.samples;
    let mut doubtful: Vec<usize> = (0..samples.len()).collect();
    let mut frames = doubtful.clone();
    frames.retain(|&index| samples[index].role != Role::Probe);
    let mut encodings = packer.encode(tolerance);
    let mut window = PackedWindow {
        start: metric.timeline.start(),
        dense: false,
        frames_per_second: 0.0,
        words: packer.pack(&encodings),
        curves: Curves::new(metric.source, metric.timeline, tolerance * CURVE_SHARE),
    };
    for _ in 0..ROUNDS {
        let mut refiner = KeyRefiner {
            packer,
            parents: &metric.source.rig.parents,
            frames: &frames,
            encodings: &encodings,
            new_keys: BTreeMap::new(),
        };
        let faults = metric.faults(&window, &doubtful, budget);
        if faults.is_empty() || !faults.iter().all(|fault| refiner.refine(fault)) {
            break;
        }
        let mut changed: BTreeSet<usize> = faults.iter().map(|fault| fault.sample).collect();
        // From the last to the first, so that the places stay true.
        for ((track, place), frame) in refiner.new_keys.into_iter().rev() {
            if let Encoding::Animated { keys, .. } = &mut encodings[track] {
                changed.extend(frames[keys[place - 1]]..frames[keys[place]]);
                keys.insert(place, frame);
            }
        }
        doubtful = changed.into_iter().collect();
        window.words = packer.pack(&encodings);
    }
    window
}

/// Chooses one round's keys.
struct KeyRefiner<'a> {
    packer: &'a Packer,
    parents: &'a [Option<usize>],
    /// The sample that each frame is.
    frames: &'a [usize],
    encodings: &'a [Encoding],
    /// The frame to key, for a track and a place among its keys. One key often fixes a whole span.
    new_keys: BTreeMap<(usize, usize), usize>,
}

impl KeyRefiner<'_> {
    /// Keys the tracks above the fault that are furthest off. Returns whether any can take a key.
    fn refine(&mut self, fault: &Fault) -> bool {
        // A sample is a frame, or lies between two.
        let after = self.frames.partition_point(|&sample| sample < fault.sample);
        let before = after - usize::from(self.frames[after] != fault.sample);
        let mut causes = Vec::new();
        for joint in std::iter::successors(Some(fault.joint), |&joint| self.parents[joint]) {
            for track in (joint / LANES * CHANNELS.len()..).take(CHANNELS.len()) {
                let how @ Encoding::Animated { keys, .. } = &self.encodings[track] else {
                    continue;
                };
                for frame in before..=after {
                    let slack = self.packer.tracks[track].slack(
                        how,
                        &self.packer.times,
                        joint % LANES,
                        frame,
                    );
                    causes.extend(slack.map(|slack| {
                        (slack, (track, keys.partition_point(|&key| key < frame)), frame)
                    }));
                }
            }
        }
        let mut excess = fault.excess;
        excess -= causes
            .iter()
            .filter(|(_, span, _)| self.new_keys.contains_key(span))
            .map(|cause| cause.0)
            .sum::<f32>();
        causes.sort_by(|a, b| b.0.total_cmp(&a.0));
        for &(slack, span, frame) in &causes {
            if excess <= 0.0 {
                break;
            }
            self.new_keys.entry(span).or_insert(frame);
            excess -= slack;
        }
        !causes.is_empty()
    }
}
