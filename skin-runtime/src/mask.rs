//! Which joints a layer moves.

use core::ops::Range;

use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8};

use crate::format::LANES;
use crate::simd::unit;
use crate::skeleton::check_len;
use crate::{Joint, Skeleton};

/// A weight from 0 to 1 for each joint: how much of a layer reaches it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mask<'a> {
    shape: Shape<'a>,
    except: &'a [Joint],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape<'a> {
    All,
    Subtree(Joint),
    Subtrees(&'a [Joint]),
    Weights(&'a [f32]),
}

impl<'a> Mask<'a> {
    /// Every joint of any skeleton.
    pub const ALL: Self = Self { shape: Shape::All, except: &[] };

    /// `root` and every joint below it.
    #[must_use]
    pub const fn subtree(root: Joint) -> Self {
        Self { shape: Shape::Subtree(root), except: &[] }
    }

    /// Several subtrees, such as both arms.
    #[must_use]
    pub const fn subtrees(roots: &'a [Joint]) -> Self {
        Self { shape: Shape::Subtrees(roots), except: &[] }
    }

    /// A weight for each joint, in the skeleton's order. [`to_weights`](Self::to_weights) gives an
    /// array to start from.
    #[must_use]
    pub const fn weights(weights: &'a [f32]) -> Self {
        Self { shape: Shape::Weights(weights), except: &[] }
    }

    /// This mask without the subtrees of `roots`.
    ///
    /// # Panics
    /// If it is called twice: list all the roots in one call.
    #[must_use]
    #[track_caller]
    pub const fn except(self, roots: &'a [Joint]) -> Self {
        assert!(self.except.is_empty(), "list all the excepted joints in one call of `except`");
        Self { shape: self.shape, except: roots }
    }

    /// The weight that it gives `joint`; 0 past the end of its weights.
    ///
    /// # Panics
    /// If the mask names a joint from another skeleton.
    #[must_use]
    #[track_caller]
    pub const fn weight(&self, joint: Joint) -> f32 {
        self.check_joints(joint.skeleton);
        self.weight_at(joint.index())
    }

    /// The weights of the first `N` joints, to edit for [`Mask::weights`].
    #[must_use]
    pub const fn to_weights<const N: usize>(&self) -> [f32; N] {
        let mut weights = [0.0; N];
        let mut index = 0;
        while index < N {
            weights[index] = self.weight_at(index);
            index += 1;
        }
        weights
    }

    pub(crate) const fn weight_at(&self, index: usize) -> f32 {
        match self.shape {
            _ if any_covers(self.except, index) => 0.0,
            Shape::All => 1.0,
            Shape::Subtree(root) if root.covers(index) => 1.0,
            Shape::Subtrees(roots) if any_covers(roots, index) => 1.0,
            Shape::Weights(weights) if index < weights.len() => unit(weights[index]),
            _ => 0.0,
        }
    }

    /// Bytes that tell it from any other mask.
    pub(crate) fn bytes(&self) -> impl Iterator<Item = u8> {
        let (roots, weights): (&[Joint], &[f32]) = match &self.shape {
            Shape::All => (&[], &[]),
            Shape::Subtree(root) => (core::slice::from_ref(root), &[]),
            Shape::Subtrees(roots) => (roots, &[]),
            Shape::Weights(weights) => (&[], weights),
        };
        let counts =
            [(self.shape == Shape::All).into(), roots.len() as u32, self.except.len() as u32];
        let joints =
            roots.iter().chain(self.except).flat_map(|joint| [joint.skeleton, joint.index.into()]);
        let words =
            counts.into_iter().chain(joints).chain(weights.iter().map(|weight| weight.to_bits()));
        words.flat_map(u32::to_le_bytes)
    }

    /// A range that holds every joint that is weighted more than its parent.
    pub(crate) fn rises(&self, skeleton: &Skeleton<'_>) -> Range<usize> {
        fn span(joints: impl Iterator<Item = usize>) -> Range<usize> {
            let join = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
            joints.map(|joint| joint..joint + 1).reduce(join).unwrap_or_default()
        }
        match self.shape {
            Shape::All => 0..0,
            Shape::Subtree(root) => span([root.index()].into_iter()),
            Shape::Subtrees(roots) => span(roots.iter().map(|root| root.index())),
            Shape::Weights(weights) => {
                let pairs = weights.iter().zip(skeleton.joints).enumerate();
                let rises =
                    pairs.filter(|(_, (own, joint))| **own > unit(weights[joint.parent as usize]));
                span(rises.map(|(index, _)| index))
            }
        }
    }

    /// The weights of one group of joints; `None` if all are 0.
    #[inline(always)]
    pub(crate) fn lanes<S: Simd>(&self, simd: S, group: usize) -> Option<f32x8<S>> {
        let joints = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + (group * LANES) as u32;
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let mut lanes = match self.shape {
            Shape::All => one,
            Shape::Subtree(root) => covered(root, joints).select(one, zero),
            Shape::Subtrees(roots) => {
                let mut lanes = zero;
                for &root in roots {
                    lanes = covered(root, joints).select(one, lanes);
                }
                lanes
            }
            Shape::Weights(weights) => {
                let rest = &weights[group * LANES..];
                let padded = || core::array::from_fn(|lane| rest.get(lane).map_or(0.0, |&w| w));
                let lanes = f32x8::load_array(simd, rest.first_chunk().map_or_else(padded, |&w| w));
                lanes.simd_gt(zero).select(lanes.min(one), zero)
            }
        };
        for &root in self.except {
            lanes = covered(root, joints).select(zero, lanes);
        }
        lanes.simd_gt(zero).any_true().then_some(lanes)
    }

    #[inline]
    #[track_caller]
    pub(crate) fn check_fits(&self, skeleton: &Skeleton<'_>) {
        if let Shape::Weights(weights) = self.shape {
            check_len("mask weights", weights.len(), skeleton.joint_count());
        }
        self.check_joints(skeleton.id);
    }

    #[inline]
    #[track_caller]
    const fn check_joints(&self, skeleton: u32) {
        let fits = match self.shape {
            Shape::All | Shape::Weights(_) => true,
            Shape::Subtree(root) => root.skeleton == skeleton,
            Shape::Subtrees(roots) => all_from(roots, skeleton),
        };
        assert!(
            fits && all_from(self.except, skeleton),
            "the mask names a joint from another skeleton"
        );
    }
}

#[inline]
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

const fn any_covers(mut roots: &[Joint], index: usize) -> bool {
    while let [root, rest @ ..] = roots {
        if root.covers(index) {
            return true;
        }
        roots = rest;
    }
    false
}
