//! Applies a blend of any number of clips, with no second pose.

use super::{Pose, Share};
use crate::{Clip, Mask};

/// One clip's part in a blend.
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
    /// Lays `clips` over the pose, and then adds those that are additive. What the weights of the
    /// others leave of 1 goes to the pose as it was.
    ///
    /// `blank` says that the pose holds nothing worth keeping, and stands for the rest pose. It is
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
            // Where the weights sum to 1 but for rounding, nothing below may show through.
            let opaque = done == 0 && part.weight + later > 1.0 - 1e-5;
            if core::mem::take(blank) {
                if opaque && whole_body {
                    self.sample(part.clip, part.time);
                    continue;
                }
                self.reset();
            }
            let weight = if opaque { part.weight.max(1.0 - later) } else { part.weight };
            let share = Share { mask: fitted(), weight, later, model_space };
            if whole_body {
                self.view_mut().layer_share(part.clip, part.time, share);
            } else {
                self.view_mut().layer_joints(part.clip, part.time, share);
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
