//! Chooses the keys to add, and the joints that need more bits, from one round's violations.

use std::collections::{BTreeMap, BTreeSet};

use skin_runtime::internal::LANES;

use super::entry::GroupChannel;
use super::grid::Grid;
use super::playback::ErrorPeak;
use crate::bake::clip::source::SampleKind;
use crate::bake::local::CHANNELS;
use crate::bake::rest::MAX_BODY_DEPTH;

/// A violation is put down to quantisation if that error exceeds this fraction of what keys can remove.
const QUANTISATION_FRACTION: f32 = 0.8;
/// The joints that a round may visit, per point and joint of the window. Each violation visits all
/// of its joint's ancestors, which is quadratic in a long chain.
const VISITS: usize = 4;

pub struct Refiner<'a> {
    entries: &'a mut [Option<GroupChannel>],
    parents: &'a [Option<usize>],
    grid: &'a Grid,
    /// The point to key in each span. One key often fixes a whole span.
    new_keys: BTreeMap<KeySpan, usize>,
}

/// The time between two keys of an entry.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct KeySpan {
    entry: usize,
    key: usize,
}

/// One span's contribution to a violation.
struct Cause {
    span: KeySpan,
    error: f32,
}

impl<'a> Refiner<'a> {
    pub fn new(
        entries: &'a mut [Option<GroupChannel>],
        parents: &'a [Option<usize>],
        grid: &'a Grid,
    ) -> Self {
        Self { entries, parents, grid, new_keys: BTreeMap::new() }
    }

    /// Adds keys for `violations`, which come worst first. Returns the joints that keys cannot fix.
    pub fn refine(mut self, violations: &[ErrorPeak], budget: f32) -> BTreeSet<usize> {
        let (mut coarse, mut visits) =
            (BTreeSet::new(), VISITS * self.parents.len() * self.grid.points.len());
        let mut has_deep_violation = vec![false; self.grid.points.len()];
        for violation in violations {
            // Along a rope, nearly every joint is over budget at once, with the same causes as the
            // worst.
            if has_deep_violation[violation.point] {
                continue;
            }
            let chain: Vec<usize> =
                std::iter::successors(Some(violation.joint), |&joint| self.parents[joint])
                    .collect();
            has_deep_violation[violation.point] = chain.len() > MAX_BODY_DEPTH;
            let Some(left) = visits.checked_sub(chain.len()) else { break };
            visits = left;
            if !self.add_keys(violation, &chain, violation.error - budget) {
                coarse.insert(violation.joint);
            }
        }
        let new_keys: Vec<_> = self.new_keys.into_iter().collect();
        for keys in new_keys.chunk_by(|a, b| a.0.entry == b.0.entry) {
            if let Some(entry) = &mut self.entries[keys[0].0.entry] {
                entry.add_keys(keys.iter().map(|(_, point)| *point));
            }
        }
        coarse
    }

    /// Adds keys to the ancestor tracks that remove most error per byte. Returns false if
    /// quantisation causes the error.
    fn add_keys(&mut self, violation: &ErrorPeak, chain: &[usize], mut excess: f32) -> bool {
        let (mut causes, mut rounding) = (Vec::<Cause>::new(), 0.0);
        for joints in chain.chunk_by(|a, b| a / LANES == b / LANES) {
            for index in (joints[0] / LANES * CHANNELS.len()..).take(CHANNELS.len()) {
                let Some(entry) = &self.entries[index] else { continue };
                let blend = entry.blends[violation.point];
                let mut cause =
                    Cause { span: KeySpan { entry: index, key: blend.key }, error: 0.0 };
                for joint in joints {
                    let error_parts =
                        entry.tracks[joint % LANES].error_parts(violation.point, blend);
                    cause.error += error_parts.keys * error_parts.keys;
                    rounding += error_parts.rounding * error_parts.rounding;
                }
                causes.push(Cause { error: cause.error.sqrt(), ..cause });
            }
        }
        let mut open = Vec::new();
        let mut fixable = 0.0;
        for Cause { span, error } in causes {
            if self.new_keys.contains_key(&span) {
                excess -= error / 2.0;
                fixable += error * error;
            } else if let Some((span, point, bits)) = self.choose_key(span, violation.point) {
                fixable += error * error;
                open.push((error * error / bits.max(8) as f32, error, span, point));
            }
        }
        if rounding > fixable * QUANTISATION_FRACTION.powi(2) || fixable == 0.0 {
            return false;
        }
        open.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Along a rope there are many causes, and none of them is large.
        let min_squared_error = fixable
            / if chain.len() > MAX_BODY_DEPTH { (2 * open.len()).max(16) as f32 } else { 16.0 };
        for (_, error, span, point) in open {
            if excess <= 0.0 || error * error < min_squared_error {
                break;
            }
            self.new_keys.entry(span).or_insert(point);
            excess -= error / 2.0;
        }
        true
    }

    /// The span and point for a key that fixes `point`, and the key's size in bits. It prefers one
    /// of the file's own frames, if there is one within a frame.
    fn choose_key(&self, span: KeySpan, point: usize) -> Option<(KeySpan, usize, u32)> {
        let entry = self.entries[span.entry].as_ref()?;
        let (keys, points) = (&entry.keys, &self.grid.points);
        // The fit pulls a key away from its point's value through both adjacent spans, most through
        // the longer.
        let length = |key: usize| keys[key + 1] - keys[key];
        let is_earlier =
            keys[span.key] == point && span.key > 0 && length(span.key - 1) > length(span.key);
        let key = span.key - usize::from(is_earlier);
        let (start, end) = (keys[key], keys[key + 1]);
        let point = if point == start || point == end { start.midpoint(end) } else { point };
        let nearest = |kind: SampleKind, reach: usize| {
            let near = point.saturating_sub(reach).max(start + 1)..end.min(point + reach + 1);
            near.filter(|&at| points[at].kind == kind).min_by_key(|at| at.abs_diff(point))
        };
        let found = nearest(SampleKind::Key, self.grid.cuts)
            .or_else(|| nearest(SampleKind::Division, 2))?;
        Some((KeySpan { key, ..span }, found, entry.key_bits()))
    }
}
