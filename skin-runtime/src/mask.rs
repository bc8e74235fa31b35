//! Which joints a layer moves.

use core::ops::Range;

use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8};

use crate::asset::layout::Layout;
use crate::codec::LANES;
use crate::simd::unit;
use crate::{Joint, Skeleton, check_len};

/// A weight from 0 to 1 for each joint: how much of a layer reaches it. A mask works on every character
/// that has its rig.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mask<'a> {
    coverage: Coverage<'a>,
    except: &'a [Joint],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Coverage<'a> {
    All,
    Subtree(Joint),
    Subtrees(&'a [Joint]),
    Weights(&'a [f32]),
}

/// The weight of a prop that follows the joint that it hangs from.
const INHERITED: f32 = -1.0;

impl<'a> Mask<'a> {
    /// Every joint of any skeleton.
    pub const ALL: Self = Self::of(Coverage::All);

    /// No joint, for a layer that plays only a clip's morphs and other curves, such as a blink.
    pub const NONE: Self = Self::subtrees(&[]);

    const fn of(coverage: Coverage<'a>) -> Self {
        Self { coverage, except: &[] }
    }

    /// `root` and every joint below it.
    #[must_use]
    pub const fn subtree(root: Joint) -> Self {
        Self::of(Coverage::Subtree(root))
    }

    /// Several subtrees, such as both arms.
    #[must_use]
    pub const fn subtrees(roots: &'a [Joint]) -> Self {
        Self::of(Coverage::Subtrees(roots))
    }

    /// A weight for each joint, in the skeleton's order. [`to_weights`](Self::to_weights) gives an
    /// array to start from.
    ///
    /// A prop takes the weight of the joint that it hangs from if its own is negative, or if the
    /// weights are for a character with another number of props.
    #[must_use]
    pub const fn weights(weights: &'a [f32]) -> Self {
        Self::of(Coverage::Weights(weights))
    }

    /// This mask without the subtrees of `roots`.
    ///
    /// # Panics
    /// If it is called twice: list all the roots in one call.
    #[must_use]
    #[track_caller]
    pub const fn except(self, roots: &'a [Joint]) -> Self {
        assert!(self.except.is_empty(), "list all the excepted joints in one call of `except`");
        Self { except: roots, ..self }
    }

    /// The weight that it gives `joint`; 0 past the end of its weights.
    ///
    /// # Panics
    /// If the mask names a joint from another skeleton.
    #[must_use]
    #[track_caller]
    pub const fn weight(&self, joint: Joint) -> f32 {
        let fits = all_from(self.roots(), joint.skeleton) && all_from(self.except, joint.skeleton);
        assert!(fits, "the mask names a joint from another skeleton");
        self.weight_at(joint.index, joint.anchor)
    }

    /// The weights of the first `N` joints, to edit for [`Mask::weights`]. A prop that follows the
    /// joint that it hangs from has -1.
    #[must_use]
    pub const fn to_weights<const N: usize>(&self) -> [f32; N] {
        let rig_len = match (self.roots(), self.except) {
            ([joint, ..], _) | (_, [joint, ..]) => joint.rig_len,
            _ => u16::MAX,
        };
        let (mut weights, mut index) = ([0.0; N], 0);
        while (index as usize) < N {
            let is_named =
                any_covers(self.roots(), index, index) || any_covers(self.except, index, index);
            weights[index as usize] =
                if index < rig_len || is_named { self.weight_at(index, index) } else { INHERITED };
            index += 1;
        }
        weights
    }

    const fn roots(&self) -> &[Joint] {
        match &self.coverage {
            Coverage::Subtree(root) => core::slice::from_ref(root),
            Coverage::Subtrees(roots) => roots,
            Coverage::All | Coverage::Weights(_) => &[],
        }
    }

    /// Its roots, if it is only whole subtrees. There are none for [`Mask::ALL`].
    pub(crate) const fn plain_roots(&self) -> Option<&[Joint]> {
        match self.coverage {
            Coverage::Weights(_) | Coverage::Subtrees([]) => None,
            _ if self.except.is_empty() => Some(self.roots()),
            _ => None,
        }
    }

    /// The weight of a joint of the mask's own model.
    const fn weight_at(&self, index: u16, anchor: u16) -> f32 {
        match self.coverage {
            _ if any_covers(self.except, index, anchor) => 0.0,
            Coverage::All => 1.0,
            Coverage::Weights(weights) => {
                let is_own = (index as usize) < weights.len() && weights[index as usize] >= 0.0;
                let index = if is_own { index } else { anchor } as usize;
                if index < weights.len() { unit(weights[index]) } else { 0.0 }
            }
            _ => any_covers(self.roots(), index, anchor) as u8 as f32,
        }
    }

    /// The weight of a joint of the rig, where no skeleton is at hand.
    pub(crate) const fn weight_in_rig(&self, joint: usize) -> f32 {
        self.weight_at(joint as u16, joint as u16)
    }

    /// The weight of a joint of any skeleton that it fits.
    pub(crate) fn weight_in(&self, skeleton: &Skeleton<'_>, joint: usize) -> f32 {
        let is_below =
            |root: &Joint| skeleton.find(*root).is_some_and(|root| skeleton.is_above(root, joint));
        match self.coverage {
            _ if self.except.iter().any(is_below) => 0.0,
            Coverage::All => 1.0,
            Coverage::Weights(weights) => {
                let Joint { index, anchor, .. } = skeleton.joint_at(joint);
                let own = if weights.len() == skeleton.joint_count() { index } else { anchor };
                Mask::weights(weights).weight_at(own, anchor)
            }
            _ => self.roots().iter().any(is_below).into(),
        }
    }

    /// Bytes that tell it from any other mask.
    pub(crate) fn bytes(&self) -> impl Iterator<Item = u8> {
        let weights = if let Coverage::Weights(weights) = self.coverage { weights } else { &[] };
        self.bytes_with(|joint| [joint.skeleton, joint.index.into()], weights.iter().copied())
    }

    /// The [`bytes`](Self::bytes) that it had in format 2, where `layout` was in file order.
    pub(crate) fn bytes_in_file_order(&self, layout: Layout<'_>) -> impl Iterator<Item = u8> {
        let len = if let Coverage::Weights(weights) = self.coverage { weights.len() } else { 0 };
        let weight = move |file_index| {
            let (index, weights) = (layout.at_file_index(file_index), Self::of(self.coverage));
            weights.weight_at(
                index as u16,
                layout.prop(index).map_or(index as u16, |prop| prop.anchor),
            )
        };
        self.bytes_with(
            move |joint| [layout.id, layout.file_index(joint.index()) as u32],
            (0..len).map(weight),
        )
    }

    fn bytes_with(
        &self,
        name: impl Fn(&Joint) -> [u32; 2],
        weights: impl Iterator<Item = f32>,
    ) -> impl Iterator<Item = u8> {
        let counts = [
            (self.coverage == Coverage::All).into(),
            self.roots().len() as u32,
            self.except.len() as u32,
        ];
        let joints = self.roots().iter().chain(self.except).flat_map(name);
        counts.into_iter().chain(joints).chain(weights.map(f32::to_bits)).flat_map(u32::to_le_bytes)
    }

    /// # Panics
    /// If it is for another skeleton.
    #[inline]
    #[track_caller]
    pub(crate) fn on<'m>(&'m self, skeleton: &'m Skeleton<'m>) -> FittedMask<'m> {
        let layout = &skeleton.layout;
        let rig_len = skeleton.joint_count() - layout.props.len();
        let is_of_rig = |joint: &Joint| joint.skeleton == layout.rig && !joint.is_prop();
        let plain_groups = if !self.roots().iter().chain(self.except).all(is_of_rig) {
            // Another character's prop covers nothing here.
            let is_known = |joint: &Joint| joint.skeleton == layout.rig || skeleton.has(*joint);
            assert!(
                self.roots().iter().chain(self.except).all(is_known),
                "the mask names a joint from another skeleton"
            );
            0
        } else if layout.props.is_empty() || self.is_all() {
            usize::MAX
        } else {
            rig_len / LANES
        };
        if let Coverage::Weights(weights) = self.coverage
            && (weights.len() < rig_len || layout.is_stored())
        {
            check_len("mask weights", weights.len(), skeleton.joint_count());
        }
        FittedMask { mask: self, skeleton, plain_groups }
    }

    #[inline]
    pub(crate) const fn is_all(&self) -> bool {
        matches!(self.coverage, Coverage::All) && self.except.is_empty()
    }
}

/// A mask, and a skeleton that it fits.
#[derive(Clone, Copy)]
pub(crate) struct FittedMask<'a> {
    pub mask: &'a Mask<'a>,
    skeleton: &'a Skeleton<'a>,
    /// The first groups, in which the mask's own indices and ranges hold.
    plain_groups: usize,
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
    pub fn rises(&self) -> Range<usize> {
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

    /// The weights of one group of joints; `None` if all are 0.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, group: usize) -> Option<f32x8<S>> {
        let joints = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + (group * LANES) as u32;
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        if group >= self.plain_groups {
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
        for &root in self.mask.except {
            lanes = covered(root, joints).select(zero, lanes);
        }
        lanes.simd_gt(zero).any_true().then_some(lanes)
    }

    #[inline(never)]
    fn lanes_one_by_one(&self, group: usize) -> [f32; LANES] {
        let (mut lanes, skeleton) = ([0.0; LANES], self.skeleton);
        let has_own_indices =
            self.plain_groups > 0 && !matches!(self.mask.coverage, Coverage::Weights(_));
        for (lane, joint) in lanes.iter_mut().zip(group * LANES..skeleton.joint_count()) {
            *lane = if has_own_indices {
                self.mask.weight_at(
                    joint as u16,
                    skeleton.layout.prop(joint).map_or(joint as u16, |prop| prop.anchor),
                )
            } else {
                self.mask.weight_in(skeleton, joint)
            };
        }
        lanes
    }
}

const fn all_from(mut joints: &[Joint], skeleton: u32) -> bool {
    while let [joint, rest @ ..] = joints {
        if joint.skeleton != skeleton {
            return false;
        }
        joints = rest;
    }
    true
}

/// Which of `joints` are in the subtree of `root`.
#[inline(always)]
fn covered<S: Simd>(root: Joint, joints: u32x8<S>) -> mask32x8<S> {
    (joints - u32::from(root.index)).simd_lt(u32::from(root.end - root.index))
}

#[inline]
const fn any_covers(mut roots: &[Joint], index: u16, anchor: u16) -> bool {
    while let [root, rest @ ..] = roots {
        if root.covers(index) || root.covers(anchor) {
            return true;
        }
        roots = rest;
    }
    false
}
