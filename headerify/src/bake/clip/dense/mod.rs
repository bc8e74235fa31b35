//! Format 2's encoder: dense linear keys, whose times eight joints share.
//!
//! Errors along a limb mostly cancel, and add up only at a few times. So each channel starts with
//! keys and bit rates that are too loose to be safe. The whole skeleton is then measured, and gets
//! more keys or bits where the error is too large, until it is within the budget.

mod affine;
mod costs;
mod entry;
mod grid;
mod key_layout;
mod least_squares;
mod pack;
mod playback;
mod refine;
mod rotation;
mod track;

use skin_runtime::internal::LANES;

use super::curves::Curves;
use super::table::ConstantChannel;
use super::timeline::Timeline;
use super::windows::PackedWindow;
use crate::bake::local::{CHANNELS, Local};
use crate::bake::rest::Rig;
use costs::BitCosts;
use entry::GroupChannel;
use grid::Grid;
use playback::Playback;
use refine::Refiner;
use track::JointTrack;

/// How many parts each frame is cut into, at each try. Every second cut can become a key.
const CUTS: [usize; 2] = [4, 8];
/// The fraction of the budget that each joint's keys may use at first.
const FIRST_FRACTION: f32 = 0.65;
/// Rounds of refining, at one try.
const ROUNDS: usize = 24;

/// One window to pack.
pub struct Problem<'a> {
    pub rig: &'a Rig,
    pub timeline: &'a Timeline,
    /// The pose that an additive clip is added to.
    pub reference: Option<&'a [Local]>,
    /// For each group's channels, in order, their value if they are constant.
    pub constant: Vec<Option<ConstantChannel>>,
    pub budget: f32,
}

impl Problem<'_> {
    /// `None` if nothing moves, or dense keys cannot meet the budget.
    pub fn solve(&self, curves: Curves) -> Option<PackedWindow> {
        if self.constant.iter().all(Option::is_some) || self.timeline.start() == self.timeline.end()
        {
            return None;
        }
        let (grid, entries) = CUTS.into_iter().find_map(|cuts| {
            let grid = Grid::new(self.timeline, cuts);
            let entries = self.fit(&grid)?;
            Some((grid, entries))
        })?;
        let (words, frames_per_second) =
            pack::pack(self.rig.parents.len(), &self.constant, &entries, &grid)?;
        Some(PackedWindow {
            start: self.timeline.start(),
            dense: true,
            frames_per_second,
            words,
            curves,
        })
    }

    /// For each group's channels, in order, their keys if they move.
    fn fit(&self, grid: &Grid) -> Option<Vec<Option<GroupChannel>>> {
        let mut costs = BitCosts::new(self.rig, self.timeline, self.reference);
        let (sensitivities, fraction) = (costs.sensitivities(), self.rig.tolerance_fraction());
        let entry = |(index, constant): (usize, &Option<ConstantChannel>)| {
            let (first, channel) =
                (index / CHANNELS.len() * LANES, CHANNELS[index % CHANNELS.len()]);
            let track = |joint: usize| {
                let values = grid.values(self.timeline, joint, channel);
                JointTrack::new(joint, channel, values, sensitivities[joint][channel as usize])
            };
            let tracks = (first..self.rig.parents.len().min(first + LANES)).map(track);
            constant.is_none().then(|| {
                GroupChannel::new(tracks.collect(), grid, self.budget * FIRST_FRACTION * fraction)
            })
        };
        let mut entries: Vec<_> = self.constant.iter().enumerate().map(entry).collect();
        costs.start(
            entries.iter().flatten().map(GroupChannel::point_count).sum(),
            self.budget * fraction.sqrt(),
        );

        let tracks = entries.iter().flatten().flat_map(|entry| &entry.tracks);
        let mut playback =
            Playback::new(self.rig, self.reference, &self.constant, tracks, grid, self.timeline);
        let mut weights = costs.of_channels();
        for round in 0..ROUNDS {
            for entry in entries.iter_mut().flatten() {
                entry.update(grid, &weights, |track, values| {
                    playback.set(track.joint, track.channel, values)
                });
            }
            let violations = playback.violations(self.budget);
            if violations.is_empty() {
                return Some(entries);
            }
            let coarse = Refiner::new(&mut entries, &self.rig.parents, grid)
                .refine(&violations, self.budget);
            if !coarse.is_empty() {
                costs.raise(&coarse, round);
                weights = costs.of_channels();
            }
        }
        None
    }
}
