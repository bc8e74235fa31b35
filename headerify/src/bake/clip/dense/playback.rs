//! The skeleton at every point of the grid, as the file has it and as the keys do.
//!
//! It is measured after each round of choices, so it works again only below the joints that changed.

use skin_runtime::internal::{Channel, LANES};

use super::affine::{self, Affine};
use super::grid::Grid;
use super::rotation;
use super::track::Track;
use crate::bake::bones::narrow;
use crate::bake::clip::table::Still;
use crate::bake::clip::timeline::Timeline;
use crate::bake::local::{CHANNELS, Local};
use crate::bake::rest::Rig;

/// One joint's values of each channel. Here and below, a list has an item for each point of the
/// grid, or a single one that never changes.
type Channels = [Vec<[f32; 4]>; 4];

pub struct Playback<'a> {
    parents: &'a [Option<usize>],
    reference: Option<&'a [Local]>,
    boxes: Vec<Vec<Affine>>,
    /// Each joint's model-space matrices, from the file and from the keys.
    wanted: Vec<Vec<Affine>>,
    played: Vec<Vec<Affine>>,
    channels: Vec<Channels>,
    changed: Vec<bool>,
    faults: Vec<Vec<Fault>>,
}

/// The worst point of a stretch of time in which a joint's vertices are outside the budget.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub joint: usize,
    pub point: usize,
    pub error: f32,
}

/// For each joint, the boxes around its bones' vertices. Each takes the cube from -1 to 1 to the
/// joint's own space.
pub fn boxes(rig: &Rig) -> Vec<Vec<Affine>> {
    let mut boxes = vec![Vec::new(); rig.parents.len()];
    for (bind, probe) in rig.bones.binds.iter().zip(&rig.probes) {
        let ([x, y, z], [cx, cy, cz]) = (probe.half, probe.centre);
        let shape = [[x, 0.0, 0.0, cx], [0.0, y, 0.0, cy], [0.0, 0.0, z, cz]];
        if let Some(joint) = bind.joint {
            boxes[joint].push(affine::product(&narrow(&bind.inverse_bind).to_rows(), &shape));
        }
    }
    boxes
}

/// What an additive clip's `value` makes of the `reference` pose.
pub fn added(reference: &Local, channel: Channel, value: &[f32; 4]) -> [f32; 4] {
    let old = &reference[channel];
    match channel {
        Channel::Rotation => rotation::product(old, value),
        Channel::Scale => [old[0] * value[0], old[1] * value[1], old[2] * value[2], 0.0],
        Channel::Translation | Channel::Shear => {
            [old[0] + value[0], old[1] + value[1], old[2] + value[2], 0.0]
        }
    }
}

impl<'a> Playback<'a> {
    /// Each of `tracks` must be [`set`](Self::set) before the faults are read.
    pub fn new<'t>(
        rig: &'a Rig,
        reference: Option<&'a [Local]>,
        still: &[Option<Still>],
        tracks: impl Iterator<Item = &'t Track>,
        grid: &Grid,
        timeline: &Timeline,
    ) -> Self {
        let count = rig.parents.len();
        let mut playback = Self {
            parents: &rig.parents,
            reference,
            boxes: boxes(rig),
            wanted: Vec::new(),
            played: vec![Vec::new(); count],
            channels: vec![Channels::default(); count],
            changed: vec![true; count],
            faults: vec![Vec::new(); count],
        };
        for track in tracks {
            playback.set(track.joint, track.channel, track.values.clone());
        }
        for joint in 0..count {
            let entries = CHANNELS.into_iter().zip(&still[joint / LANES * CHANNELS.len()..]);
            let stills =
                || entries.clone().filter_map(|(channel, still)| Some((channel, still.as_ref()?)));
            for (channel, _) in stills() {
                playback.set(joint, channel, grid.values(timeline, joint, channel));
            }
            let above = rig.parents[joint].map(|parent| &playback.wanted[parent][..]);
            playback.wanted.push(model_matrices(above, &playback.channels[joint]));
            for (channel, still) in stills() {
                let value = match still {
                    Still::Identity => channel.identity(),
                    Still::Constant(values) => values[joint % LANES],
                };
                playback.set(joint, channel, vec![value]);
            }
        }
        playback
    }

    pub fn set(&mut self, joint: usize, channel: Channel, mut values: Vec<[f32; 4]>) {
        if let Some(reference) = self.reference {
            values.iter_mut().for_each(|value| *value = added(&reference[joint], channel, value));
        }
        self.channels[joint][channel as usize] = values;
        self.changed[joint] = true;
    }

    /// Everywhere that the keys put a vertex more than `budget` from the file's, the worst first.
    pub fn faults(&mut self, budget: f32) -> Vec<Fault> {
        for (joint, &parent) in self.parents.iter().enumerate() {
            self.changed[joint] |= parent.is_some_and(|parent| self.changed[parent]);
            if self.changed[joint] {
                let above = parent.map(|parent| &self.played[parent][..]);
                self.played[joint] = model_matrices(above, &self.channels[joint]);
                let (played, wanted) = (&self.played[joint], &self.wanted[joint]);
                let peaks =
                    self.boxes[joint].iter().flat_map(|shape| peaks(played, wanted, shape, budget));
                self.faults[joint] =
                    peaks.map(|(point, error)| Fault { joint, point, error }).collect();
            }
        }
        self.changed.fill(false);
        let mut faults = self.faults.concat();
        faults.sort_by(|a, b| b.error.total_cmp(&a.error));
        faults
    }
}

/// A mask that takes a point's index to its place in `list`.
fn place<T>(list: &[T]) -> usize {
    if list.len() > 1 { usize::MAX } else { 0 }
}

fn model_matrices(above: Option<&[Affine]>, channels: &Channels) -> Vec<Affine> {
    let above = above.unwrap_or(&[affine::IDENTITY]);
    let [r, t, s, h] = channels.each_ref().map(Vec::as_slice);
    let (in_r, in_t, in_s, in_h, in_above) = (place(r), place(t), place(s), place(h), place(above));
    let count = r.len().max(t.len()).max(s.len()).max(h.len());
    let local =
        |at: usize| affine::compose(&r[at & in_r], &t[at & in_t], &s[at & in_s], &h[at & in_h]);
    if count == 1 {
        let local = local(0);
        return above.iter().map(|above| affine::product(above, &local)).collect();
    }
    (0..count).map(|at| affine::product(&above[at & in_above], &local(at))).collect()
}

/// The points where a box's error is over `budget` and no less than at either neighbour, with that error.
fn peaks(played: &[Affine], wanted: &[Affine], shape: &Affine, budget: f32) -> Vec<(usize, f32)> {
    let (in_played, in_wanted, count) =
        (place(played), place(wanted), played.len().max(wanted.len()));
    let (mut peaks, floor) = (Vec::new(), budget * budget);
    let (mut at, mut last, mut rising) = (0, floor, false);
    while at <= count {
        let squared = if at < count {
            affine::squared_gap(&played[at & in_played], &wanted[at & in_wanted], shape, floor)
        } else {
            floor
        };
        if rising && squared < last {
            peaks.push((at - 1, last.sqrt()));
        }
        rising = squared > last || rising && squared == last;
        (last, at) = (squared, at + 1);
    }
    peaks
}
