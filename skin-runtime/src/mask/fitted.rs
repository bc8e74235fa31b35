//! A mask on one skeleton, as the kernels read it.

use core::ops::Range;

use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8};

use super::{Coverage, Mask};
use crate::codec::LANES;
use crate::simd::unit;
use crate::{Joint, Skeleton};

/// A mask, and a skeleton that it fits.
#[derive(Clone, Copy)]
pub(crate) struct FittedMask<'a> {
    pub mask: &'a Mask<'a>,
    pub(super) skeleton: &'a Skeleton<'a>,
    /// The number of leading groups in which the mask's own indices and ranges are valid.
    pub(super) plain_groups: usize,
    /// Whether they are valid in the other groups too, if each prop uses its anchor's index.
    pub(super) follows_anchors: bool,
}

impl FittedMask<'_> {
    pub fn weight(&self, joint: usize) -> f32 {
        if joint / LANES < self.plain_groups {
            self.mask.weight_in_rig(joint)
        } else {
            self.mask.weight_in(self.skeleton, joint)
        }
    }

    /// A range that holds every joint that is weighted more than its parent.
    pub fn root_range(&self) -> Range<usize> {
        fn span(joints: impl Iterator<Item = usize>) -> Range<usize> {
            let join = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
            joints.map(|joint| joint..joint + 1).reduce(join).unwrap_or_default()
        }
        match self.mask.coverage {
            Coverage::Weights(weights) => {
                let pairs = weights.iter().zip(self.skeleton.joints).enumerate();
                let above = |parent: u16| {
                    weights.get(usize::from(parent)).map_or(0.0, |&weight| unit(weight))
                };
                span(
                    pairs
                        .filter(|(_, (own, joint))| **own > above(joint.parent))
                        .map(|(index, _)| index),
                )
            }
            _ => span(self.mask.roots().iter().filter_map(|&root| self.skeleton.find(root))),
        }
    }

    /// A range of groups in which every weight is 1.
    #[inline(always)]
    pub fn whole_groups(&self) -> Range<usize> {
        match self.mask.coverage {
            Coverage::All if self.follows_anchors => 0..usize::MAX,
            Coverage::Subtree(root) if self.follows_anchors => {
                root.index().div_ceil(LANES)..usize::from(root.end) / LANES
            }
            _ => 0..0,
        }
    }

    /// The weights of one group of joints; `None` if all are 0.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, group: usize) -> Option<f32x8<S>> {
        let mut joints = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + (group * LANES) as u32;
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        if group >= self.plain_groups && self.follows_anchors {
            let layout = &self.skeleton.layout;
            let anchor = |lane| {
                layout
                    .prop(group * LANES + lane)
                    .map_or(group * LANES + lane, |prop| prop.anchor.into()) as u32
            };
            joints = u32x8::load_array(simd, core::array::from_fn(anchor));
        } else if group >= self.plain_groups {
            let lanes = f32x8::load_array(simd, self.lanes_one_by_one(group));
            return lanes.simd_gt(zero).any_true().then_some(lanes);
        }
        let mut lanes = match self.mask.coverage {
            Coverage::All => one,
            Coverage::Subtree(root) => covered(root, joints).select(one, zero),
            Coverage::Subtrees(roots) => {
                let mut lanes = zero;
                for &root in roots {
                    lanes = covered(root, joints).select(one, lanes);
                }
                lanes
            }
            Coverage::Weights(weights) => {
                let rest = &weights[group * LANES..];
                let padded = || core::array::from_fn(|lane| rest.get(lane).map_or(0.0, |&w| w));
                let lanes = f32x8::load_array(simd, rest.first_chunk().map_or_else(padded, |&w| w));
                lanes.simd_gt(zero).select(lanes.min(one), zero)
            }
        };
        if !self.mask.except.is_empty() {
            for &root in self.mask.except.roots() {
                lanes = covered(root, joints).select(zero, lanes);
            }
            let bits = u32::from(self.mask.except.bits.get(group).map_or(0, |&bits| bits));
            lanes = (u32x8::load_array(simd, [1, 2, 4, 8, 16, 32, 64, 128]) & bits)
                .simd_eq(0)
                .select(lanes, zero);
        }
        lanes.simd_gt(zero).any_true().then_some(lanes)
    }

    #[inline(never)]
    fn lanes_one_by_one(&self, group: usize) -> [f32; LANES] {
        let (mut lanes, skeleton) = ([0.0; LANES], self.skeleton);
        for (lane, joint) in lanes.iter_mut().zip(group * LANES..skeleton.joint_count()) {
            *lane = self.mask.weight_in(skeleton, joint);
        }
        lanes
    }
}

/// Which of `joints` are in the subtree of `root`.
#[inline(always)]
fn covered<S: Simd>(root: Joint, joints: u32x8<S>) -> mask32x8<S> {
    (joints - u32::from(root.index)).simd_lt(u32::from(root.end - root.index))
}
