//! Applies a blend of any number of clips, with no second pose.

use super::{LayerWeight, Pose};
use crate::{Clip, Mask};

/// One clip's time and weight in a blend.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WeightedClip<'a> {
    /// The clip.
    pub clip: &'a Clip<'a>,
    /// Seconds from its start.
    pub time: f32,
    /// Above 0, and at most 1.
    pub weight: f32,
}

impl Pose<'_> {
    /// Blends the non-additive `clips` over the pose, and then adds the additive ones. Any weight
    /// that the first leave goes to the pose as it was.
    ///
    /// `blank` says that the pose's contents are stale, and it counts as the rest pose. It is
    /// cleared when the pose is set.
    #[track_caller]
    pub(crate) fn layer_all(
        &mut self,
        clips: &[Option<WeightedClip<'_>>],
        mask: &Mask<'_>,
        model_space: bool,
        blank: &mut bool,
    ) {
        let skeleton = self.state.skeleton;
        let replacing = clips.iter().flatten().filter(|part| !part.clip.is_additive());
        let (whole_body, fitted) = (mask.is_all(), || mask.on(skeleton));
        for (done, part) in replacing.clone().enumerate() {
            let later: f32 = replacing.clone().skip(done + 1).map(|part| part.weight).sum();
            // Where the weights sum to 1 within rounding, nothing below may show through.
            let opaque = done == 0 && part.weight + later > 1.0 - 1e-5;
            if core::mem::take(blank) {
                if opaque && whole_body {
                    self.sample(part.clip, part.time);
                    continue;
                }
                self.reset();
            }
            let weight = if opaque { part.weight.max(1.0 - later) } else { part.weight };
            let layer_weight = LayerWeight { mask: fitted(), weight, later, model_space };
            if whole_body {
                self.view_mut().layer_weighted(part.clip, part.time, layer_weight);
            } else {
                self.view_mut().layer_joints(part.clip, part.time, layer_weight);
            }
        }
        if !whole_body && !skeleton.curves.is_empty() {
            self.view_mut().changing_expressions(|pose| pose.mix_curves(clips));
        }
        for part in clips.iter().flatten().filter(|part| part.clip.is_additive()) {
            if core::mem::take(blank) {
                self.reset();
            }
            self.layer(part.clip, part.time, mask, part.weight);
        }
    }
}
