//! Layering that keeps the layer's own facing.
//!
//! A joint that is weighted like its parent inherits the parent's facing. So only the *tops*, where
//! the mask's weight rises, need their rotation set in model space.

use core::ops::Range;

use fearless_simd::dispatch;
use glam::Quat;

use super::joint::read;
use super::mix::store;
use super::storage::Row;
use super::{Pose, Share, Storage, ViewMut};
use crate::format::{Channel, LANES, Moment};
use crate::{Clip, Mask, Skeleton};

pub struct Tops<'a> {
    skeleton: &'a Skeleton<'a>,
    mask: &'a Mask<'a>,
    within: Range<usize>,
}

impl<'a> Tops<'a> {
    pub fn new(skeleton: &'a Skeleton<'a>, mask: &'a Mask<'a>) -> Self {
        Self { skeleton, mask, within: mask.rises(skeleton) }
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
        parent.is_some_and(|parent| self.mask.weight_at(joint) > self.mask.weight_at(parent))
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
        self.view_mut().layer(
            clip,
            time,
            Share { model_space: true, ..Share::alone(mask, weight) },
        );
    }
}

impl ViewMut<'_, '_> {
    /// Blends each top's model-space rotation towards the clip's, and leaves that in place of its
    /// local one while its parents are layered.
    pub(super) fn face_tops_as(&mut self, tops: &Tops<'_>, moment: &Moment<'_>, share: &Share<'_>) {
        // A top's parents mostly share its group, which is then decoded once.
        let mut decoded = (usize::MAX, [[0.0; LANES]; 4]);
        // Children go first, while their parents' rotations are still local.
        for top in tops.iter().rev() {
            let in_clip = chain(tops.skeleton.lineage(Some(top)).map(|joint| {
                if decoded.0 != joint / LANES {
                    decoded = (joint / LANES, self.rotations_in(moment, joint / LANES));
                }
                Quat::from_array(read(&decoded.1, joint))
            }));
            let weight = share.under(share.mask.weight_at(top));
            self.set_rotation(
                top,
                self.model_rotation(Some(top)).lerp(in_clip.normalize(), weight),
            );
        }
    }

    /// Follows [`face_tops_as`](Self::face_tops_as), once the parents are layered.
    pub(super) fn make_tops_local(&mut self, tops: &Tops<'_>) {
        for top in tops.iter() {
            let parent = self.model_rotation(tops.skeleton.parent_of(top));
            self.set_rotation(top, parent.conjugate() * self.view().rotation(top));
        }
    }

    fn model_rotation(&self, joint: Option<usize>) -> Quat {
        chain(self.state.skeleton.lineage(joint).map(|joint| self.view().rotation(joint)))
    }

    /// They are not quite of unit length.
    fn rotations_in(&self, moment: &Moment<'_>, group: usize) -> [Row; 4] {
        let (entries, mut rows) = (&moment.entries(self.groups.len())[group], [[0.0; LANES]; 4]);
        dispatch!(self.state.level, simd => store(&mut rows, moment.channel(simd, entries, Channel::Rotation)));
        rows
    }
}

/// The model-space rotation from a joint's local one, its parent's, and so on.
fn chain(lineage: impl Iterator<Item = Quat>) -> Quat {
    lineage.fold(Quat::IDENTITY, |below, parent| parent * below)
}
