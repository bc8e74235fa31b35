//! Chooses the keys to add, and the joints that need more bits, from one round's faults.

use std::collections::{BTreeMap, BTreeSet};

use skin_runtime::internal::LANES;

use super::entry::Entry;
use super::grid::Grid;
use super::playback::Fault;
use crate::bake::clip::source::Role;
use crate::bake::local::CHANNELS;
use crate::bake::rest::LONGEST_LIMB;

/// Rounding is to blame for a fault where it is this many times what keys can fix.
const ROUNDING_SHARE: f32 = 0.8;
/// The joints that a round may visit, for each point and joint of the window. Each fault visits all
/// those above it, which is quadratic down a long chain.
const VISITS: usize = 4;

pub struct Refiner<'a> {
    entries: &'a mut [Option<Entry>],
    parents: &'a [Option<usize>],
    grid: &'a Grid,
    /// The point to key in each span. One key often fixes a whole span.
    new_keys: BTreeMap<Span, usize>,
}

/// The time between two keys of an entry.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    entry: usize,
    key: usize,
}

/// What one span adds to a fault.
struct Cause {
    span: Span,
    error: f32,
}

impl<'a> Refiner<'a> {
    pub fn new(
        entries: &'a mut [Option<Entry>],
        parents: &'a [Option<usize>],
        grid: &'a Grid,
    ) -> Self {
        Self { entries, parents, grid, new_keys: BTreeMap::new() }
    }

    /// Adds keys for `faults`, which come worst first. Returns the joints that keys cannot fix.
    pub fn refine(mut self, faults: &[Fault], budget: f32) -> BTreeSet<usize> {
        let (mut coarse, mut visits) =
            (BTreeSet::new(), VISITS * self.parents.len() * self.grid.points.len());
        let mut has_long_fault = vec![false; self.grid.points.len()];
        for fault in faults {
            // Down a rope, nearly every joint is at fault at once, and for the same causes as the worst.
            if has_long_fault[fault.point] {
                continue;
            }
            let lineage: Vec<usize> =
                std::iter::successors(Some(fault.joint), |&joint| self.parents[joint]).collect();
            has_long_fault[fault.point] = lineage.len() > LONGEST_LIMB;
            let Some(left) = visits.checked_sub(lineage.len()) else { break };
            visits = left;
            if !self.add_keys(fault, &lineage, fault.error - budget) {
                coarse.insert(fault.joint);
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

    /// Keys the spans above a fault that do most for their bytes. Returns whether keys are its cure.
    fn add_keys(&mut self, fault: &Fault, lineage: &[usize], mut excess: f32) -> bool {
        let (mut causes, mut rounding) = (Vec::<Cause>::new(), 0.0);
        for joints in lineage.chunk_by(|a, b| a / LANES == b / LANES) {
            for index in (joints[0] / LANES * CHANNELS.len()..).take(CHANNELS.len()) {
                let Some(entry) = &self.entries[index] else { continue };
                let blend = entry.blends[fault.point];
                let mut cause = Cause { span: Span { entry: index, key: blend.key }, error: 0.0 };
                for joint in joints {
                    let blame = entry.tracks[joint % LANES].blame(fault.point, blend);
                    cause.error += blame.keys * blame.keys;
                    rounding += blame.rounding * blame.rounding;
                }
                causes.push(Cause { error: cause.error.sqrt(), ..cause });
            }
        }
        let mut open = Vec::new();
        let mut mendable = 0.0;
        for Cause { span, error } in causes {
            if self.new_keys.contains_key(&span) {
                excess -= error / 2.0;
                mendable += error * error;
            } else if let Some((span, point, bits)) = self.place_for_key(span, fault.point) {
                mendable += error * error;
                open.push((error * error / bits.max(8) as f32, error, span, point));
            }
        }
        if rounding > mendable * ROUNDING_SHARE.powi(2) || mendable == 0.0 {
            return false;
        }
        open.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Down a rope there are many causes, and none of them is large.
        let least = mendable
            / if lineage.len() > LONGEST_LIMB { (2 * open.len()).max(16) as f32 } else { 16.0 };
        for (_, error, span, point) in open {
            if excess <= 0.0 || error * error < least {
                break;
            }
            self.new_keys.entry(span).or_insert(point);
            excess -= error / 2.0;
        }
        true
    }

    /// The span and point for a key that fixes `point`, and the key's bits. It is one of the file's
    /// own frames if there is one as near as the next.
    fn place_for_key(&self, span: Span, point: usize) -> Option<(Span, usize, u32)> {
        let entry = self.entries[span.entry].as_ref()?;
        let (keys, points) = (&entry.keys, &self.grid.points);
        // A key is pulled off its own point by the spans on both sides, and most by the longer.
        let length = |key: usize| keys[key + 1] - keys[key];
        let is_earlier =
            keys[span.key] == point && span.key > 0 && length(span.key - 1) > length(span.key);
        let key = span.key - usize::from(is_earlier);
        let (start, end) = (keys[key], keys[key + 1]);
        let point = if point == start || point == end { start.midpoint(end) } else { point };
        let nearest = |role: Role, reach: usize| {
            let near = point.saturating_sub(reach).max(start + 1)..end.min(point + reach + 1);
            near.filter(|&at| points[at].role == role).min_by_key(|at| at.abs_diff(point))
        };
        let found = nearest(Role::Key, self.grid.cuts).or_else(|| nearest(Role::Division, 2))?;
        Some((Span { key, ..span }, found, entry.key_bits()))
    }
}
