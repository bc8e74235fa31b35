//! Layers morph weights.
//!
//! A clip under `Mask::ALL` is the whole character, so a morph that it does not animate goes to its
//! default, as when the clip is sampled. Under any other mask, such a morph is left alone.

use super::{Share, ViewMut};
use crate::format::Moment;
use crate::{Clip, Mask};

/// How many morphs are mixed at once, on the stack.
const BATCH: usize = 128;

impl ViewMut<'_, '_> {
    pub(super) fn layer_morphs(&mut self, clip: &Clip<'_>, time: f32, share: &Share<'_>) {
        let (moment, weight) = (Moment::new(clip.tracks, time), share.under(1.0));
        if clip.is_additive() {
            self.update_morphs(&moment, |old, new| old + new * weight);
        } else if *share.mask == Mask::ALL {
            let morphs = self.state.skeleton.morphs;
            for (old, morph) in self.weights.iter_mut().zip(morphs) {
                *old = *old * (1.0 - weight) + morph.default_weight * weight;
            }
            for (morph, new) in moment.morphs() {
                if let Some(index) = self.state.skeleton.find_morph(morph) {
                    self.weights[index] += (new - morphs[index].default_weight) * weight;
                }
            }
        } else {
            self.update_morphs(&moment, |old, new| old * (1.0 - weight) + new * weight);
        }
    }

    /// Layers the morphs of clips that share a mask other than `Mask::ALL`. They cannot go one after
    /// another, as joints do, since a later clip takes nothing from a morph that it does not animate.
    pub(super) fn mix_morphs(&mut self, clips: &[Option<super::WeightedClip<'_>>]) {
        let skeleton = self.state.skeleton;
        for (batch, weights) in self.weights.chunks_mut(BATCH).enumerate() {
            let mut below = [0.0; BATCH];
            below[..weights.len()].copy_from_slice(weights);
            for part in clips.iter().flatten().filter(|part| !part.clip.is_additive()) {
                let moment = Moment::new(part.clip.tracks, part.clip.clamp(part.time));
                for (morph, new) in moment.morphs() {
                    if let Some(index) = skeleton.find_morph(morph).filter(|i| i / BATCH == batch) {
                        weights[index % BATCH] += (new - below[index % BATCH]) * part.weight;
                    }
                }
            }
        }
    }
}
