//! What a squared unit of error costs, in bytes: at each joint's vertices, and so in each track.
//!
//! A track takes the bit rates that are cheapest at these costs. So a track with many keys gets more
//! of the budget than one with few, and a twist about a bone more than a swing.

use std::collections::BTreeSet;

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};
use skin_runtime::internal::Channel;

use super::affine::{self, Affine};
use super::playback::{added, boxes};
use crate::bake::clip::sensitivity::ErrorSensitivities;
use crate::bake::clip::timeline::Timeline;
use crate::bake::local::{CHANNELS, Local};
use crate::bake::rest::Rig;

/// How many poses of a window the sensitivities are averaged over.
const POSES: usize = 4;
/// The initial cost of the whole error budget, in bytes per key of each track.
const BYTES_PER_KEY: f32 = 0.6;
/// The fraction of its subtree's cost that a joint gains in the first round that finds it too coarse.
const RAISE_FRACTION: f32 = 0.25;
/// The minimum squared sensitivity of any axis, as a fraction of the fully extended limb's. A twist
/// that this clip hides shows once a layer bends the child joint.
const MIN_SENSITIVITY: f32 = 0.02;

pub struct BitCosts<'a> {
    parents: &'a [Option<usize>],
    sensitivities: &'a ErrorSensitivities,
    /// For each joint, the mean of p pᵀ over the corners p of its boxes.
    moments: Vec<Mat4>,
    /// For each pose, each joint's local matrix and scale.
    poses: Vec<Vec<(Mat4, Vec3)>>,
    /// The cost of error at each joint's vertices.
    costs: Vec<f32>,
}

fn to_mat4([x, y, z]: &Affine, last: Vec4) -> Mat4 {
    Mat4::from_cols((*x).into(), (*y).into(), (*z).into(), last).transpose()
}

impl<'a> BitCosts<'a> {
    pub fn new(rig: &'a Rig, timeline: &'a Timeline, reference: Option<&[Local]>) -> Self {
        let moment = |boxes: &Vec<Affine>| {
            let matrices = boxes.iter().map(|cube_to_box| to_mat4(cube_to_box, Vec4::W));
            matrices.map(|cube_to_box| cube_to_box * cube_to_box.transpose()).sum::<Mat4>()
                / boxes.len() as f32
        };
        let pose = |index: usize| {
            let sample = &timeline.samples[timeline.samples.len() * (2 * index + 1) / (2 * POSES)];
            let local = |(joint, local): (usize, &Local)| {
                let [r, t, s, h] = CHANNELS.map(|channel| match reference {
                    Some(reference) => added(&reference[joint], channel, &local[channel]),
                    None => local[channel],
                });
                (to_mat4(&affine::compose(&r, &t, &s, &h), Vec4::W), Vec4::from(s).xyz())
            };
            sample.locals.iter().enumerate().map(local).collect()
        };
        // Errors are mostly worst at the tips.
        let mut weights = vec![1.0_f32; rig.parents.len()];
        rig.parents.iter().flatten().for_each(|&parent| weights[parent] = 0.05);
        Self {
            parents: &rig.parents,
            sensitivities: &timeline.sensitivities,
            moments: boxes(rig).iter().map(moment).collect(),
            poses: (0..POSES).map(pose).collect(),
            costs: weights,
        }
    }

    /// For each joint and channel, the squared error sensitivity of each component.
    pub fn sensitivities(&self) -> Vec<[[f32; 3]; 4]> {
        let costs = self.of_channels().into_iter().zip(self.subtree_totals());
        costs
            .map(|(channels, total)| channels.map(|costs| costs.map(|cost| cost / total)))
            .collect()
    }

    /// Sets the initial costs, for tracks that have `keys` in total.
    pub fn start(&mut self, keys: usize, budget: f32) {
        let scale =
            BYTES_PER_KEY * keys.max(1) as f32 / (budget * budget) / self.costs.iter().sum::<f32>();
        self.costs.iter_mut().for_each(|cost| *cost *= scale);
    }

    /// For each joint and channel, the cost of a squared unit of error in each component.
    pub fn of_channels(&self) -> Vec<[[f32; 3]; 4]> {
        // For each joint, the cost-weighted sum of the squared coordinates of all that it moves, in
        // its own space, before and after its scale.
        let mut squares = vec![(Vec3::ZERO, Vec3::ZERO); self.parents.len()];
        for pose in &self.poses {
            let mut moments: Vec<Mat4> = self
                .moments
                .iter()
                .zip(&self.costs)
                .map(|(moment, &cost)| *moment * cost)
                .collect();
            for (joint, &(local, scale)) in pose.iter().enumerate().rev() {
                let moment = moments[joint];
                let own =
                    Vec3::new(moment.x_axis.x, moment.y_axis.y, moment.z_axis.z) / POSES as f32;
                squares[joint] = (squares[joint].0 + own, squares[joint].1 + own * scale * scale);
                if let Some(parent) = self.parents[joint] {
                    moments[parent] += local * moment * local.transpose();
                }
            }
        }
        let of_joint = |(joint, (&(own, scaled), total)): (usize, (&(Vec3, Vec3), f32))| {
            let sensitivity = |channel| self.sensitivities.of(joint, channel).powi(2);
            let above = sensitivity(Channel::Translation);
            let costs = [
                // A rotation's offset is half of its angle.
                4.0 * (scaled.element_sum() - scaled),
                Vec3::splat(total),
                own,
                Vec3::new(own.y, own.z, own.z),
            ];
            CHANNELS.map(|channel| {
                (costs[channel as usize] * above)
                    .max(Vec3::splat(MIN_SENSITIVITY * total * sensitivity(channel)))
                    .into()
            })
        };
        squares.iter().zip(self.subtree_totals()).enumerate().map(of_joint).collect()
    }

    /// Raises the costs of joints that are quantised too coarsely, by more in later rounds.
    pub fn raise(&mut self, joints: &BTreeSet<usize>, round: usize) {
        let totals = self.subtree_totals();
        for &joint in joints {
            self.costs[joint] += totals[joint] * RAISE_FRACTION * (1 + round) as f32;
        }
    }

    fn subtree_totals(&self) -> Vec<f32> {
        let mut totals = self.costs.clone();
        for (joint, parent) in self.parents.iter().enumerate().rev() {
            if let Some(parent) = *parent {
                totals[parent] += totals[joint];
            }
        }
        totals
    }
}
