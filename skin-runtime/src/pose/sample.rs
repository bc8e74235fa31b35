//! Sets a whole pose from a clip.

use fearless_simd::{dispatch, prelude::*};

use super::mix::{normalize_rotations, store};
use super::storage::Group;
use super::{Pose, Storage, ViewMut};
use crate::format::{Channel, Moment, Tracks};
use crate::{Clip, Mask};

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Sets every joint and morph to `clip` at `time` seconds. Times outside the clip clamp. An
    /// additive clip is added to the rest pose.
    ///
    /// # Panics
    /// If the clip is for another skeleton.
    #[inline]
    #[track_caller]
    pub fn sample(&mut self, clip: &Clip<'_>, time: f32) {
        clip.check_fits(self.skeleton());
        if clip.is_additive() {
            self.reset();
            self.layer(clip, time, &Mask::ALL, 1.0);
        } else {
            self.view_mut().sample(clip.tracks, clip.clamp(time));
        }
    }

    /// As [`sample`](Self::sample), but times outside the clip wrap, negative ones too.
    ///
    /// # Panics
    /// If the clip is for another skeleton.
    #[track_caller]
    pub fn sample_looped(&mut self, clip: &Clip<'_>, time: f32) {
        self.sample(clip, clip.wrap(time));
    }

    /// Goes back to the rest pose and the default morph weights.
    pub fn reset(&mut self) {
        let rest = self.skeleton().rest;
        self.view_mut().sample(rest, 0.0);
    }
}

impl ViewMut<'_, '_> {
    fn sample(&mut self, tracks: Tracks<'_>, time: f32) {
        let moment = Moment::new(tracks, time);
        let shear = self.state.sheared || moment.is_sheared();
        dispatch!(self.state.level, simd => sample_groups(simd, moment, self.groups, shear));
        self.state.sheared = moment.is_sheared();
        if !self.weights.is_empty() {
            for (weight, morph) in self.weights.iter_mut().zip(self.state.skeleton.morphs) {
                *weight = morph.default_weight;
            }
            self.update_morphs(&moment, |_, sampled| sampled);
        }
    }

    /// Sets each morph that the clip animates to `combine(its weight, the clip's)`.
    pub(super) fn update_morphs(&mut self, moment: &Moment<'_>, combine: impl Fn(f32, f32) -> f32) {
        for (morph, sampled) in moment.morphs() {
            if let Some(index) = self.state.skeleton.find_morph(morph) {
                self.weights[index] = combine(self.weights[index], sampled);
            }
        }
    }
}

#[inline(always)]
fn sample_groups<S: Simd>(simd: S, moment: Moment<'_>, groups: &mut [Group], shear: bool) {
    for (entries, group) in moment.entries(groups.len()).iter().zip(&mut *groups) {
        store(&mut group.rotation, moment.channel(simd, entries, Channel::Rotation));
        store(&mut group.translation, moment.channel(simd, entries, Channel::Translation));
        store(&mut group.scale, moment.channel(simd, entries, Channel::Scale));
        if shear {
            store(&mut group.shear, moment.channel(simd, entries, Channel::Shear));
        }
    }
    normalize_rotations(simd, groups);
}
