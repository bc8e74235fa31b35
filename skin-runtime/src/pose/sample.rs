//! Sets a whole pose from a clip.

use fearless_simd::{dispatch, prelude::*};

use super::mix::normalize_rotations;
use super::source::{Sampler, copy_group};
use super::storage::Group;
use super::{Pose, Storage, ViewMut};
use crate::codec::Moment;
use crate::{Clip, Mask};

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Sets every joint and curve to `clip` at `time` seconds. Times outside the clip clamp. An
    /// additive clip is added to the rest pose.
    ///
    /// # Panics
    /// If the clip is for another skeleton.
    #[inline]
    #[track_caller]
    pub fn sample(&mut self, clip: &Clip<'_>, time: f32) {
        if clip.is_additive() {
            self.reset();
            self.layer(clip, time, &Mask::ALL, 1.0);
        } else {
            self.view_mut().sample(clip, time);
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

    /// Goes back to the rest pose and the curves' defaults.
    pub fn reset(&mut self) {
        self.view_mut().reset();
    }
}

impl ViewMut<'_, '_> {
    #[track_caller]
    fn sample(&mut self, clip: &Clip<'_>, time: f32) {
        let sampler = Sampler::new(*self.state, clip, time);
        for index in sampler.shared_groups..self.groups.len() {
            self.groups[index] = sampler.group(index);
        }
        self.decode(&sampler.moment, sampler.shared_groups, sampler.is_sheared());
    }

    fn reset(&mut self) {
        let moment = Moment::new(self.state.skeleton.rest, 0.0);
        self.decode(&moment, self.groups.len(), moment.is_sheared());
    }

    /// Sets the curves and the first `count` groups, and normalises all groups.
    #[inline]
    fn decode(&mut self, moment: &Moment<'_>, count: usize, is_sheared: bool) {
        let shear = core::mem::replace(&mut self.state.sheared, is_sheared) || is_sheared;
        dispatch!(self.state.level, simd => decode_groups(simd, *moment, self.groups, count, shear));
        if !self.values.is_empty() {
            self.sample_curves(moment);
        }
    }
}

#[inline(always)]
fn decode_groups<S: Simd>(
    simd: S,
    moment: Moment<'_>,
    groups: &mut [Group],
    count: usize,
    shear: bool,
) {
    for (entries, group) in moment.entries(count).iter().zip(&mut *groups) {
        copy_group(simd, &(moment, entries), group, shear);
    }
    normalize_rotations(simd, groups);
}
