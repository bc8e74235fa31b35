//! Which joints a layer moves.

mod except;
mod fitted;
#[cfg(feature = "std")]
pub mod owned;

use except::Exceptions;
pub(crate) use fitted::FittedMask;

use crate::asset::layout::Layout;
use crate::codec::LANES;
use crate::simd::unit;
use crate::{Joint, Skeleton, check_len};

/// A weight from 0 to 1 for each joint: how much of a layer reaches it. A mask works on every character
/// that has its rig.
#[doc(alias("AvatarMask", "BoneMask"))]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mask<'a> {
    coverage: Coverage<'a>,
    except: Exceptions<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Coverage<'a> {
    All,
    Subtree(Joint),
    Subtrees(&'a [Joint]),
    Weights(&'a [f32]),
}

/// The weight that makes a prop inherit its anchor's weight.
const INHERITED: f32 = -1.0;

impl<'a> Mask<'a> {
    /// Every joint of any skeleton.
    pub const ALL: Self = Self::of(Coverage::All);

    /// No joint, for a layer that plays only a clip's morphs and other curves, such as a blink.
    pub const NONE: Self = Self::subtrees(&[]);

    const fn of(coverage: Coverage<'a>) -> Self {
        Self { coverage, except: Exceptions::NONE }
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
    /// A prop inherits the weight of the joint that it is attached to if its own is negative, or if
    /// the weights are for a character with another number of props.
    #[must_use]
    pub const fn weights(weights: &'a [f32]) -> Self {
        Self::of(Coverage::Weights(weights))
    }

    /// This mask without the subtrees of `roots`.
    ///
    /// # Panics
    /// If three calls on one mask each name a prop, or a joint past the first 256. List those in one call.
    #[must_use]
    #[track_caller]
    pub const fn except(self, roots: &'a [Joint]) -> Self {
        Self { except: self.except.and(roots), ..self }
    }

    /// The weight that it gives `joint`; 0 past the end of its weights.
    ///
    /// # Panics
    /// If the mask names a joint from another skeleton.
    #[must_use]
    #[track_caller]
    pub const fn weight(&self, joint: Joint) -> f32 {
        let fits = all_from(self.roots(), joint.skeleton)
            && all_from(self.except.lists[0], joint.skeleton)
            && all_from(self.except.lists[1], joint.skeleton);
        assert!(fits, "the mask names a joint from another skeleton");
        self.weight_at(joint.index, joint.anchor)
    }

    /// The weights of the first `N` joints, to edit for [`Mask::weights`]. A prop that inherits its
    /// weight has -1.
    #[must_use]
    pub const fn to_weights<const N: usize>(&self) -> [f32; N] {
        let rig_len = match (self.roots(), self.except.lists[0]) {
            ([joint, ..], _) | (_, [joint, ..]) => joint.rig_len,
            _ => u16::MAX,
        };
        let (mut weights, mut index) = ([0.0; N], 0);
        while (index as usize) < N {
            let is_named =
                any_covers(self.roots(), index, index) || self.except.covers(index, index);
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
            _ if self.except.covers(index, anchor) => 0.0,
            Coverage::All => 1.0,
            Coverage::Weights(weights) => {
                let is_own = (index as usize) < weights.len() && weights[index as usize] >= 0.0;
                let index = if is_own { index } else { anchor } as usize;
                if index < weights.len() { unit(weights[index]) } else { 0.0 }
            }
            _ => any_covers(self.roots(), index, anchor) as u8 as f32,
        }
    }

    /// The weight of a joint of the rig, which needs no skeleton.
    pub(crate) const fn weight_in_rig(&self, joint: usize) -> f32 {
        self.weight_at(joint as u16, joint as u16)
    }

    /// The weight of a joint of any skeleton that it fits.
    pub(crate) fn weight_in(&self, skeleton: &Skeleton<'_>, joint: usize) -> f32 {
        let is_below =
            |root: &Joint| skeleton.find(*root).is_some_and(|root| skeleton.is_above(root, joint));
        match self.coverage {
            _ if self.except.roots().any(is_below)
                || self.except.has_bit(skeleton.joint_at(joint).anchor) =>
            {
                0.0
            }
            Coverage::All => 1.0,
            Coverage::Weights(weights) => {
                let Joint { index, anchor, .. } = skeleton.joint_at(joint);
                let own = if weights.len() == skeleton.joint_count() { index } else { anchor };
                Mask::weights(weights).weight_at(own, anchor)
            }
            _ => self.roots().iter().any(is_below).into(),
        }
    }

    /// Bytes that identify it in a saved state.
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
            (0..len.min(layout.listed_len().into())).map(weight),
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
            self.except.roots().count() as u32,
        ];
        let joints = self.roots().iter().chain(self.except.roots()).flat_map(name);
        let bits = Some(self.except.bits)
            .filter(|bits| *bits != Exceptions::NONE.bits)
            .into_iter()
            .flatten();
        counts
            .into_iter()
            .chain(joints)
            .chain(weights.map(f32::to_bits))
            .flat_map(u32::to_le_bytes)
            .chain(bits)
    }

    /// Whether [`on`](Self::on) accepts this skeleton.
    #[cfg(feature = "std")]
    pub(crate) fn fits(&self, skeleton: &Skeleton<'_>) -> bool {
        self.knows_joints_of(skeleton)
            && self.miscounted_weights(skeleton).is_none_or(|len| len == skeleton.joint_count())
    }

    /// Whether its joints are valid for `skeleton`. Another character's prop is, but covers
    /// nothing.
    fn knows_joints_of(&self, skeleton: &Skeleton<'_>) -> bool {
        self.roots()
            .iter()
            .chain(self.except.roots())
            .all(|joint| joint.skeleton == skeleton.layout.rig || skeleton.has(*joint))
    }

    /// The number of its weights, if that must equal the joint count. Weights that cover the rig
    /// need not agree on the props.
    #[inline]
    fn miscounted_weights(&self, skeleton: &Skeleton<'_>) -> Option<usize> {
        let Coverage::Weights(weights) = self.coverage else { return None };
        (weights.len() < skeleton.joint_count() - skeleton.layout.props.len()
            || skeleton.layout.is_stored())
        .then_some(weights.len())
    }

    /// # Panics
    /// If it is for another skeleton.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn on<'m>(&'m self, skeleton: &'m Skeleton<'m>) -> FittedMask<'m> {
        let layout = &skeleton.layout;
        let rig_len = skeleton.joint_count() - layout.props.len();
        let is_of_rig = |joint: &Joint| joint.skeleton == layout.rig && !joint.is_prop();
        let has_own_indices = self.roots().iter().all(is_of_rig)
            && (self.except.is_empty() || self.except.roots().all(is_of_rig));
        let plain_groups = if !has_own_indices {
            assert!(self.knows_joints_of(skeleton), "the mask names a joint from another skeleton");
            0
        } else if layout.props.is_empty() || self.is_all() {
            usize::MAX
        } else {
            rig_len / LANES
        };
        if let Some(len) = self.miscounted_weights(skeleton) {
            check_len("mask weights", len, skeleton.joint_count());
        }
        let follows_anchors = has_own_indices
            && !matches!(self.coverage, Coverage::Weights(_))
            && self.except.is_empty();
        FittedMask { mask: self, skeleton, plain_groups, follows_anchors }
    }

    #[inline]
    pub(crate) const fn is_all(&self) -> bool {
        matches!(self.coverage, Coverage::All) && self.except.is_empty()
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
