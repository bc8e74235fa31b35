//! Layering in model space, which keeps the layer's own orientation.
//!
//! A joint that is weighted like its parent inherits the parent's orientation. So only the *mask
//! roots*, whose weight is above their parent's, need their rotation set in model space.

use core::ops::Range;

use glam::Quat;

use super::joint::{flip, read};
use super::source::Sampler;
use super::storage::Group;
use super::{LayerWeight, Pose, PoseViewMut, Storage};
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
        Self { skeleton, mask, within: mask.root_range() }
    }

    /// 0 for each mask root in a group, and 1 for its other joints; `None` if it can have no root.
    #[inline]
    pub fn others_in(&self, group: usize) -> Option<[f32; LANES]> {
        let first = group * LANES;
        let within = self.within.start.max(first)..self.within.end.min(first + LANES);
        (!within.is_empty()).then(|| {
            let mut others = [1.0; LANES];
            within.filter(|&joint| self.has(joint)).for_each(|root| others[root % LANES] = 0.0);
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
    /// joints above them rotate. A running character's hips swing, and its aim stays straight.
    ///
    /// The masked joints still follow their parents' positions. An additive clip is added as usual.
    ///
    /// # Panics
    /// If the clip or the mask is for another skeleton.
    #[doc(alias = "mesh_space_blend")]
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

impl PoseViewMut<'_, '_> {
    /// Blends each mask root's model-space rotation towards the clip's, and stores that instead of
    /// its local rotation while its ancestors are layered.
    pub(crate) fn blend_roots_in_model_space(
        &mut self,
        roots: &MaskRoots<'_>,
        sampler: &Sampler<'_>,
        layer_weight: &LayerWeight<'_>,
    ) {
        // A root's ancestors mostly share its group, which is then decoded once.
        let (mut decoded_group, mut decoded) = (usize::MAX, Group::ZERO);
        // Children go first, while their parents' rotations are still local.
        for root in roots.iter().rev() {
            let in_clip = chain(roots.skeleton.lineage(Some(root)).map(|joint| {
                if decoded_group != joint / LANES {
                    decoded_group = joint / LANES;
                    decoded = sampler.group(decoded_group);
                }
                let (rotations, scales) = (&decoded.rotation, &decoded.scale);
                Quat::from_array(read(rotations, joint)).normalize()
                    * flip(read(scales, joint).into())
            }));
            let weight = layer_weight.under(layer_weight.mask.weight(root));
            self.set_rotation(
                root,
                self.model_rotation(Some(root)).lerp(in_clip.normalize(), weight),
            );
        }
    }

    /// Follows `blend_roots_in_model_space`, once the ancestors are layered.
    pub(crate) fn make_roots_local(&mut self, roots: &MaskRoots<'_>) {
        for root in roots.iter() {
            let parent = self.model_rotation(roots.skeleton.parent_of(root));
            let unflip = flip(self.view().scale(root)).conjugate();
            self.set_rotation(root, parent.conjugate() * self.view().rotation(root) * unflip);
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
