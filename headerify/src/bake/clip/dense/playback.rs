//! The skeleton's pose at every point of the grid, both from the source and as decoded.
//!
//! It is measured after each round, so only the subtrees of joints that changed are recomputed.

use skin_runtime::internal::{Channel, LANES};

use super::affine::{self, Affine};
use super::grid::Grid;
use super::rotation;
use super::track::JointTrack;
use crate::bake::bones::narrow;
use crate::bake::clip::table::ConstantChannel;
use crate::bake::clip::timeline::Timeline;
use crate::bake::local::{CHANNELS, Local};
use crate::bake::rest::Rig;

/// One joint's values of each channel. Here and below, a list has an item for each point of the
/// grid, or a single one that never changes.
type JointChannels = [Vec<[f32; 4]>; 4];

pub struct Playback<'a> {
    parents: &'a [Option<usize>],
    reference: Option<&'a [Local]>,
    boxes: Vec<Vec<Affine>>,
    /// Each joint's model-space matrices, from the file and from the keys.
    wanted: Vec<Vec<Affine>>,
    played: Vec<Vec<Affine>>,
    channels: Vec<JointChannels>,
    changed: Vec<bool>,
    violations: Vec<Vec<ErrorPeak>>,
}

/// A peak in a joint's error that is over budget.
#[derive(Clone, Copy, Debug)]
pub struct ErrorPeak {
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
        let cube_to_box = [[x, 0.0, 0.0, cx], [0.0, y, 0.0, cy], [0.0, 0.0, z, cz]];
        if let Some(joint) = bind.joint {
            boxes[joint].push(affine::product(&narrow(&bind.inverse_bind).to_rows(), &cube_to_box));
        }
    }
    boxes
}

/// Applies an additive clip's `value` to the `reference` pose.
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
    /// Each of `tracks` must be [`set`](Self::set) before the violations are read.
    pub fn new<'t>(
        rig: &'a Rig,
        reference: Option<&'a [Local]>,
        constant: &[Option<ConstantChannel>],
        tracks: impl Iterator<Item = &'t JointTrack>,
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
            channels: vec![JointChannels::default(); count],
            changed: vec![true; count],
            violations: vec![Vec::new(); count],
        };
        for track in tracks {
            playback.set(track.joint, track.channel, track.values.clone());
        }
        for joint in 0..count {
            let entries = CHANNELS.into_iter().zip(&constant[joint / LANES * CHANNELS.len()..]);
            let constants = || {
                entries
                    .clone()
                    .filter_map(|(channel, constant)| Some((channel, constant.as_ref()?)))
            };
            for (channel, _) in constants() {
                playback.set(joint, channel, grid.values(timeline, joint, channel));
            }
            let above = rig.parents[joint].map(|parent| &playback.wanted[parent][..]);
            playback.wanted.push(model_matrices(above, &playback.channels[joint]));
            for (channel, constant) in constants() {
                let value = match constant {
                    ConstantChannel::Identity => channel.identity(),
                    ConstantChannel::Constant(values) => values[joint % LANES],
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

    /// Every peak of vertex error above `budget`, worst first.
    pub fn violations(&mut self, budget: f32) -> Vec<ErrorPeak> {
        for (joint, &parent) in self.parents.iter().enumerate() {
            self.changed[joint] |= parent.is_some_and(|parent| self.changed[parent]);
            if self.changed[joint] {
                let above = parent.map(|parent| &self.played[parent][..]);
                self.played[joint] = model_matrices(above, &self.channels[joint]);
                let (played, wanted) = (&self.played[joint], &self.wanted[joint]);
                let peaks = self.boxes[joint]
                    .iter()
                    .flat_map(|cube_to_box| peaks(played, wanted, cube_to_box, budget));
                self.violations[joint] =
                    peaks.map(|(point, error)| ErrorPeak { joint, point, error }).collect();
            }
        }
        self.changed.fill(false);
        let mut violations = self.violations.concat();
        violations.sort_by(|a, b| b.error.total_cmp(&a.error));
        violations
    }
}

/// A mask for a point's index: it gives 0 if `list` has one constant item.
fn index_mask<T>(list: &[T]) -> usize {
    if list.len() > 1 { usize::MAX } else { 0 }
}

fn model_matrices(above: Option<&[Affine]>, channels: &JointChannels) -> Vec<Affine> {
    let above = above.unwrap_or(&[affine::IDENTITY]);
    let [r, t, s, h] = channels.each_ref().map(Vec::as_slice);
    let (r_mask, t_mask, s_mask, h_mask, above_mask) =
        (index_mask(r), index_mask(t), index_mask(s), index_mask(h), index_mask(above));
    let count = r.len().max(t.len()).max(s.len()).max(h.len());
    let local = |at: usize| {
        affine::compose(&r[at & r_mask], &t[at & t_mask], &s[at & s_mask], &h[at & h_mask])
    };
    if count == 1 {
        let local = local(0);
        return above.iter().map(|above| affine::product(above, &local)).collect();
    }
    (0..count).map(|at| affine::product(&above[at & above_mask], &local(at))).collect()
}

/// The points where a box's error is over `budget` and no less than at either neighbour, with that error.
fn peaks(
    played: &[Affine],
    wanted: &[Affine],
    cube_to_box: &Affine,
    budget: f32,
) -> Vec<(usize, f32)> {
    let (played_mask, wanted_mask, count) =
        (index_mask(played), index_mask(wanted), played.len().max(wanted.len()));
    let (mut peaks, floor) = (Vec::new(), budget * budget);
    let (mut at, mut last, mut rising) = (0, floor, false);
    while at <= count {
        let squared = if at < count {
            affine::squared_gap(
                &played[at & played_mask],
                &wanted[at & wanted_mask],
                cube_to_box,
                floor,
            )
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
