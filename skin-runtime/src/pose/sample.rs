//! Sets a whole pose from a clip.

use fearless_simd::dispatch;

use super::lod::lod_skips;
use super::source::{GroupSource, Sampler, copy_group};
use super::{Pose, PoseState, PoseViewMut, Storage};
use crate::codec::Moment;
use crate::{Clip, Mask};

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Sets every joint and curve to `clip` at `time` seconds. Times outside the clip clamp. An
    /// additive clip is added to the rest pose.
    ///
    /// # Panics
    /// If the clip is for another skeleton.
    #[doc(alias = "evaluate")]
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

impl PoseViewMut<'_, '_> {
    #[track_caller]
    fn sample(&mut self, clip: &Clip<'_>, time: f32) {
        let sampler = Sampler::new(*self.state, clip, time);
        for index in sampler.shared_groups..self.groups.len() {
            self.groups[index] = sampler.group(index);
            self.state.scaled.insert(index);
        }
        self.decode(&sampler.moment, sampler.shared_groups, sampler.is_sheared());
    }

    fn reset(&mut self) {
        let moment = Moment::new(self.state.skeleton.rest, 0.0);
        self.decode(&moment, self.groups.len(), moment.is_sheared());
    }

    /// Sets the curves and the first `count` groups.
    fn decode(&mut self, moment: &Moment<'_>, count: usize, is_sheared: bool) {
        let PoseState { skeleton, level, sheared, scaled, allowed_error } = *self.state;
        // A group that LOD skips keeps its shear.
        self.state.sheared = is_sheared || sheared && allowed_error > 0.0;
        let (shear, groups) = (sheared || is_sheared, &mut *self.groups);
        self.state.scaled = dispatch!(level, simd => {
            let (moment, mut scaled) = (*moment, scaled);
            for (index, (entries, group)) in moment.entries(count).iter().zip(groups).enumerate() {
                let source = (moment, entries);
                if lod_skips(simd, skeleton, index, allowed_error) {
                    continue;
                }
                copy_group(simd, &source, group, source.may_scale() || scaled.has(index), shear);
                if source.may_scale() { scaled.insert(index) } else { scaled.remove(index) }
            }
            scaled
        });
        if !self.values.is_empty() {
            self.sample_curves(moment);
        }
    }
}
