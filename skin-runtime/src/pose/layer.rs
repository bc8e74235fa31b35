//! Lays a clip or another pose over part of a pose.

use fearless_simd::{dispatch, f32x8, prelude::*};

use super::mix::{self, load};
use super::model_space::MaskRoots;
use super::storage::Group;
use super::{Pose, Share, Storage, ViewMut};
use crate::format::{Channel, Moment};
use crate::{Clip, Mask};

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Moves the joints under `mask` towards `clip` at `time` seconds; at `weight` 1 they are the
    /// clip's. Times outside the clip clamp. An additive clip is added instead.
    ///
    /// It works on local transforms, so a layered torso stays on the moving hips, and joints outside
    /// the mask keep their exact values. Morphs that the clip animates follow `weight`, whatever the
    /// mask. Under [`Mask::ALL`], which is a cross-fade, the others go towards their defaults.
    ///
    /// # Panics
    /// If the clip or the mask is for another skeleton.
    #[inline]
    #[track_caller]
    pub fn layer(&mut self, clip: &Clip<'_>, time: f32, mask: &Mask<'_>, weight: f32) {
        self.view_mut().layer(clip, time, Share::alone(mask, weight));
    }

    /// Moves the joints under `mask`, and all morphs, towards `other`; at `weight` 1 they are its.
    ///
    /// # Panics
    /// If `other` or the mask is for another skeleton.
    #[track_caller]
    pub fn blend(&mut self, other: &Pose<'_>, mask: &Mask<'_>, weight: f32) {
        let skeleton = self.skeleton();
        assert!(other.skeleton().id == skeleton.id, "the poses are for different skeletons");
        mask.check_fits(skeleton);
        self.view_mut().blend(other, Share::alone(mask, weight));
    }
}

impl ViewMut<'_, '_> {
    #[track_caller]
    pub(super) fn layer(&mut self, clip: &Clip<'_>, time: f32, share: Share<'_>) {
        self.layer_joints(clip, time, share);
        if !self.weights.is_empty() && share.weight > 0.0 {
            self.layer_morphs(clip, clip.clamp(time), &share);
        }
    }

    #[track_caller]
    pub(super) fn layer_joints(&mut self, clip: &Clip<'_>, time: f32, share: Share<'_>) {
        let skeleton = self.state.skeleton;
        clip.check_fits(skeleton);
        share.mask.check_fits(skeleton);
        if share.weight <= 0.0 {
            return;
        }
        let moment = Moment::new(clip.tracks, clip.clamp(time));
        self.state.sheared |= moment.is_sheared();
        let (level, shear) = (self.state.level, self.state.sheared);
        if clip.is_additive() {
            dispatch!(level, simd => add_groups(simd, &moment, self.groups, &share));
        } else {
            let tops = share.model_space.then(|| MaskRoots::new(skeleton, share.mask));
            if let Some(tops) = &tops {
                self.blend_tops_in_model_space(tops, &moment, &share);
            }
            dispatch!(level, simd => layer_groups(simd, moment, self.groups, share, tops.as_ref(), shear));
            if let Some(tops) = &tops {
                self.make_tops_local(tops);
            }
        }
    }

    fn blend(&mut self, other: &Pose<'_>, share: Share<'_>) {
        let other = other.view();
        self.state.sheared |= other.state.sheared;
        dispatch!(self.state.level, simd => blend_groups(simd, other.groups, self.groups, &share));
        for ((morph, _), new) in other.state.skeleton.morphs().zip(other.weights) {
            if let Some(index) = self.state.skeleton.find_morph(morph) {
                self.weights[index] =
                    self.weights[index] * (1.0 - share.weight) + new * share.weight;
            }
        }
    }
}

#[inline(always)]
fn layer_groups<S: Simd>(
    simd: S,
    moment: Moment<'_>,
    groups: &mut [Group],
    share: Share<'_>,
    tops: Option<&MaskRoots<'_>>,
    shear: bool,
) {
    for (index, (entries, group)) in
        moment.entries(groups.len()).iter().zip(&mut *groups).enumerate()
    {
        let Some(weight) = share.lanes(simd, index) else { continue };
        let mut turn = weight;
        if let Some(others) = tops.and_then(|tops| tops.others_in(index)) {
            turn *= f32x8::load_array(simd, others);
        }
        mix::rotations(
            simd,
            &mut group.rotation,
            moment.channel(simd, entries, Channel::Rotation),
            turn,
        );
        let keep = f32x8::splat(simd, 1.0) - weight;
        let translation = moment.channel(simd, entries, Channel::Translation);
        mix::vectors(simd, &mut group.translation, keep, translation, weight);
        mix::vectors(
            simd,
            &mut group.scale,
            keep,
            moment.channel(simd, entries, Channel::Scale),
            weight,
        );
        if shear {
            mix::vectors(
                simd,
                &mut group.shear,
                keep,
                moment.channel(simd, entries, Channel::Shear),
                weight,
            );
        }
    }
    mix::normalize_rotations(simd, groups);
}

#[inline(always)]
fn add_groups<S: Simd>(simd: S, moment: &Moment<'_>, groups: &mut [Group], share: &Share<'_>) {
    let one = f32x8::splat(simd, 1.0);
    for (index, (entries, group)) in
        moment.entries(groups.len()).iter().zip(&mut *groups).enumerate()
    {
        let Some(weight) = share.lanes(simd, index) else { continue };
        mix::add_rotations(
            simd,
            &mut group.rotation,
            moment.channel(simd, entries, Channel::Rotation),
            weight,
        );
        let translation = moment.channel(simd, entries, Channel::Translation);
        mix::vectors(simd, &mut group.translation, one, translation, weight);
        mix::add_scales(
            simd,
            &mut group.scale,
            moment.channel(simd, entries, Channel::Scale),
            weight,
        );
        if moment.is_sheared() {
            mix::vectors(
                simd,
                &mut group.shear,
                one,
                moment.channel(simd, entries, Channel::Shear),
                weight,
            );
        }
    }
    mix::normalize_rotations(simd, groups);
}

#[inline(always)]
fn blend_groups<S: Simd>(simd: S, others: &[Group], groups: &mut [Group], share: &Share<'_>) {
    for (index, (other, group)) in others.iter().zip(&mut *groups).enumerate() {
        let Some(weight) = share.lanes(simd, index) else { continue };
        let keep = f32x8::splat(simd, 1.0) - weight;
        mix::rotations(simd, &mut group.rotation, load(simd, &other.rotation), weight);
        mix::vectors(simd, &mut group.translation, keep, load(simd, &other.translation), weight);
        mix::vectors(simd, &mut group.scale, keep, load(simd, &other.scale), weight);
        mix::vectors(simd, &mut group.shear, keep, load(simd, &other.shear), weight);
    }
    mix::normalize_rotations(simd, groups);
}
