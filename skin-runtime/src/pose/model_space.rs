//! Layering that keeps the layer's own facing.
//!
//! A joint that is weighted like its parent inherits the parent's facing. So only the *tops*, where
//! the mask's weight rises, need their rotation set in model space.

use core::ops::Range;

use glam::Quat;

use super::joint::{flip, read};
use super::source::Sampler;
use super::storage::Group;
use super::{Pose, Share, Storage, ViewMut};
use crate::codec::LANES;
use crate::mask::FittedMask;
use crate::{Clip, Mask, Skeleton};

pub struct MaskRoots<'a> {
    skeleton: &'a Skeleton<'a>,
    mask: FittedMask<'a>,
    within: Range<usize>,
}

impl<'a> MaskRoots<'a> {
    pub fn new(skeleton: &'a Skeleton<'a>, mask: FittedMask<'a>) -> Self {
        Self { skeleton, mask, within: mask.rises() }
    }

    /// 0 for each top in a group, and 1 for its other joints; `None` if it can have no top.
    #[inline]
    pub fn others_in(&self, group: usize) -> Option<[f32; LANES]> {
        let first = group * LANES;
        let within = self.within.start.max(first)..self.within.end.min(first + LANES);
        (!within.is_empty()).then(|| {
            let mut others = [1.0; LANES];
            within.filter(|&joint| self.has(joint)).for_each(|top| others[top % LANES] = 0.0);
            others
        })
    }

    fn iter(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.within.clone().filter(|&joint| self.has(joint))
    }

    fn has(&self, joint: usize) -> bool {
        let parent = self.skeleton.parent_of(joint);
        parent.is_some_and(|parent| self.mask.weight(joint) > self.mask.weight(parent))
    }
}

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// As [`layer`](Self::layer), but the masked joints face the way they do in `clip`, however the
    /// joints above them turn. A running character's hips swing, and its aim stays straight.
    ///
    /// The masked joints still ride on their parents' positions. An additive clip is added as usual.
    ///
    /// # Panics
    /// If the clip or the mask is for another skeleton.
    #[track_caller]
    pub fn layer_in_model_space(
        &mut self,
        clip: &Clip<'_>,
        time: f32,
        mask: &Mask<'_>,
        weight: f32,
    ) {
        self.view_mut().layer(clip, time, mask, weight, true);
    }
}

impl ViewMut<'_, '_> {
    /// Blends each top's model-space rotation towards the clip's, and leaves that in place of its
    /// local one while its parents are layered.
    pub(crate) fn blend_tops_in_model_space(
        &mut self,
        tops: &MaskRoots<'_>,
        sampler: &Sampler<'_>,
        share: &Share<'_>,
    ) {
        // A top's parents mostly share its group, which is then decoded once.
        let (mut decoded_group, mut decoded) = (usize::MAX, Group::ZERO);
        // Children go first, while their parents' rotations are still local.
        for top in tops.iter().rev() {
            let in_clip = chain(tops.skeleton.lineage(Some(top)).map(|joint| {
                if decoded_group != joint / LANES {
                    decoded_group = joint / LANES;
                    decoded = sampler.group(decoded_group);
                }
                let (rotations, scales) = (&decoded.rotation, &decoded.scale);
                Quat::from_array(read(rotations, joint)).normalize()
                    * flip(read(scales, joint).into())
            }));
            let weight = share.under(share.mask.weight(top));
            self.set_rotation(
                top,
                self.model_rotation(Some(top)).lerp(in_clip.normalize(), weight),
            );
        }
    }

    /// Follows `blend_tops_in_model_space`, once the parents are layered.
    pub(crate) fn make_tops_local(&mut self, tops: &MaskRoots<'_>) {
        for top in tops.iter() {
            let parent = self.model_rotation(tops.skeleton.parent_of(top));
            let unflip = flip(self.view().scale(top)).conjugate();
            self.set_rotation(top, parent.conjugate() * self.view().rotation(top) * unflip);
        }
    }

    fn model_rotation(&self, joint: Option<usize>) -> Quat {
        let (pose, lineage) = (self.view(), self.state.skeleton.lineage(joint));
        chain(lineage.map(|joint| pose.rotation(joint) * flip(pose.scale(joint))))
    }
}

/// The model-space rotation from a joint's local one, its parent's, and so on.
fn chain(lineage: impl Iterator<Item = Quat>) -> Quat {
    lineage.fold(Quat::IDENTITY, |below, parent| parent * below)
}
