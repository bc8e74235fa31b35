//! Lays a clip or another pose over part of a pose.

use fearless_simd::{dispatch, f32x8, prelude::*};

use super::mix;
use super::model_space::MaskRoots;
use super::source::{GroupSource, Sampler, gather};
use super::storage::Group;
use super::{Pose, Share, Storage, ViewMut};
use crate::codec::Channel;
use crate::{Clip, Mask};

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Moves the joints under `mask` towards `clip` at `time` seconds; at `weight` 1 they are the
    /// clip's. Times outside the clip clamp. An additive clip is added instead.
    ///
    /// It works on local transforms, so a layered torso stays on the moving hips, and joints outside
    /// the mask keep their exact values. Morphs and other curves that the clip animates follow `weight`, whatever the
    /// mask. Under [`Mask::ALL`], which is a cross-fade, the others go towards their defaults.
    ///
    /// # Panics
    /// If the clip or the mask is for another skeleton.
    #[inline]
    #[track_caller]
    pub fn layer(&mut self, clip: &Clip<'_>, time: f32, mask: &Mask<'_>, weight: f32) {
        self.view_mut().layer(clip, time, mask, weight, false);
    }

    /// Moves the joints under `mask`, and all curves, towards `other`; at `weight` 1 they are its.
    ///
    /// # Panics
    /// If `other` or the mask is for another skeleton.
    #[track_caller]
    pub fn blend(&mut self, other: &Pose<'_>, mask: &Mask<'_>, weight: f32) {
        self.view_mut().blend(other, mask, weight);
    }
}

impl ViewMut<'_, '_> {
    #[track_caller]
    pub(super) fn layer(
        &mut self,
        clip: &Clip<'_>,
        time: f32,
        mask: &Mask<'_>,
        weight: f32,
        model_space: bool,
    ) {
        let share = Share { model_space, ..Share::alone(mask.on(self.state.skeleton), weight) };
        self.layer_share(clip, time, share);
    }

    #[inline]
    #[track_caller]
    pub(super) fn layer_share(&mut self, clip: &Clip<'_>, time: f32, share: Share<'_>) {
        self.layer_joints(clip, time, share);
        if !self.values.is_empty() && share.weight > 0.0 {
            self.changing_expressions(|pose| pose.layer_curves(clip, clip.clamp(time), &share));
        }
    }

    #[track_caller]
    pub(super) fn layer_joints(&mut self, clip: &Clip<'_>, time: f32, share: Share<'_>) {
        if share.weight <= 0.0 {
            return clip.check_fits(self.state.skeleton);
        }
        let sampler = Sampler::new(*self.state, clip, time);
        self.state.sheared |= sampler.is_sheared();
        let tops = (share.model_space && !clip.is_additive())
            .then(|| MaskRoots::new(self.state.skeleton, share.mask));
        if let Some(tops) = &tops {
            self.blend_tops_in_model_space(tops, &sampler, &share);
        }
        let mixer = Mixer {
            share,
            tops: tops.as_ref(),
            adds: clip.is_additive(),
            shear: self.state.sheared,
        };
        for index in sampler.shared_groups..self.groups.len() {
            self.mix_group(&mixer, index, &|| sampler.group(index));
        }
        dispatch!(self.state.level, simd => {
            let (moment, groups) = (sampler.moment, &mut *self.groups);
            let (mut first, mut end) = (sampler.shared_groups, if sampler.shared_groups < groups.len() { groups.len() } else { 0 });
            for (index, (entries, group)) in moment.entries(sampler.shared_groups).iter().zip(&mut *groups).enumerate() {
                if let Some(weight) = share.lanes(simd, index) {
                    mixer.mix(simd, &(moment, entries), group, index, weight);
                    (first, end) = (first.min(index), end.max(index + 1));
                }
            }
            mix::normalize_rotations(simd, &mut groups[first.min(end)..end]);
        });
        if let Some(tops) = &tops {
            self.make_tops_local(tops);
        }
    }

    #[track_caller]
    fn blend(&mut self, other: &Pose<'_>, mask: &Mask<'_>, weight: f32) {
        let (skeleton, other) = (self.state.skeleton, other.view());
        let source = other.state.skeleton;
        assert!(source.layout.fits(&skeleton.layout), "the poses are for different skeletons");
        self.state.sheared |= other.state.sheared;
        let mixer = Mixer {
            share: Share::alone(mask.on(skeleton), weight),
            tops: None,
            adds: false,
            shear: self.state.sheared,
        };
        let shared = skeleton.layout.groups_shared_with(&source.layout, self.groups.len());
        for index in shared..self.groups.len() {
            let mut group = self.groups[index];
            gather(&mut group, index, skeleton, &source.layout, |from| other.groups[from]);
            self.mix_group(&mixer, index, &|| group);
        }
        dispatch!(self.state.level, simd => {
            for (index, (source, group)) in other.groups[..shared].iter().zip(&mut *self.groups).enumerate() {
                if let Some(weight) = mixer.share.lanes(simd, index) {
                    mixer.mix(simd, source, group, index, weight);
                }
            }
            mix::normalize_rotations(simd, self.groups);
        });
        let weight = mixer.share.weight;
        for (from, new) in other.values.iter().enumerate() {
            if let Some(index) = skeleton.find_curve(source.curve_at(from)) {
                self.values[index] = self.values[index] * (1.0 - weight) + new * weight;
            }
        }
    }

    /// Mixes in a group that must be gathered, unless the mask leaves it alone.
    fn mix_group(&mut self, mixer: &Mixer<'_>, index: usize, source: &dyn Fn() -> Group) {
        dispatch!(self.state.level, simd => {
            if let Some(weight) = mixer.share.lanes(simd, index) {
                mixer.mix(simd, &source(), &mut self.groups[index], index, weight);
            }
        });
    }
}

/// How one layer's groups are combined with a pose's.
#[derive(Clone, Copy)]
struct Mixer<'a> {
    share: Share<'a>,
    tops: Option<&'a MaskRoots<'a>>,
    adds: bool,
    shear: bool,
}

impl Mixer<'_> {
    /// The rotations must be normalised afterwards.
    #[inline(always)]
    fn mix<S: Simd>(
        &self,
        simd: S,
        source: &impl GroupSource,
        group: &mut Group,
        index: usize,
        weight: f32x8<S>,
    ) {
        let one = f32x8::splat(simd, 1.0);
        let rotation = source.channel(simd, Channel::Rotation);
        let keep = if self.adds {
            mix::add_rotations(simd, &mut group.rotation, rotation, weight);
            one
        } else {
            let mut rotation_weight = weight;
            if let Some(others) = self.tops.and_then(|tops| tops.others_in(index)) {
                rotation_weight *= f32x8::load_array(simd, others);
            }
            mix::rotations(simd, &mut group.rotation, rotation, rotation_weight);
            one - weight
        };
        mix::vectors(
            simd,
            &mut group.translation,
            keep,
            source.channel(simd, Channel::Translation),
            weight,
        );
        let scale = source.channel(simd, Channel::Scale);
        if self.adds {
            mix::add_scales(simd, &mut group.scale, scale, weight);
        } else {
            mix::vectors(simd, &mut group.scale, keep, scale, weight);
        }
        if self.shear {
            mix::vectors(
                simd,
                &mut group.shear,
                keep,
                source.channel(simd, Channel::Shear),
                weight,
            );
        }
    }
}
