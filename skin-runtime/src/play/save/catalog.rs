//! What a saved state may name.

use super::RestoreError;
use crate::{Clip, Mask, Source};

/// The clips, blends and masks among which [`Animator::restore`](crate::Animator::restore) finds those
/// that a state names. It can be a constant.
#[derive(Clone, Copy, Debug)]
pub struct Catalog<'a, 'lists> {
    pub(super) clips: &'lists [&'a Clip<'a>],
    pub(crate) blends: &'lists [Source<'a>],
    pub(super) masks: &'lists [Mask<'a>],
}

impl<'a, 'lists> Catalog<'a, 'lists> {
    /// Takes every clip that the game plays, such as [`Model::clips`](crate::Model::clips).
    #[must_use]
    pub const fn new(clips: &'lists [&'a Clip<'a>]) -> Self {
        Self { clips, blends: &[], masks: &[] }
    }

    /// Takes each [`Locomotion`](crate::Locomotion) and [`BlendSpace`](crate::BlendSpace) that the game
    /// plays. Only their clips and points matter.
    #[must_use]
    pub const fn with_blends(self, blends: &'lists [Source<'a>]) -> Self {
        Self { blends, ..self }
    }

    /// Takes the masks that the game gives to [`Layer::set_mask`](crate::Layer::set_mask). A layer
    /// that keeps its mask needs none.
    #[must_use]
    pub const fn with_masks(self, masks: &'lists [Mask<'a>]) -> Self {
        Self { masks, ..self }
    }

    /// Its clips, and one of each blend.
    pub(super) fn all_clips(&self) -> impl Iterator<Item = &'a Clip<'a>> {
        self.clips
            .iter()
            .copied()
            .chain(self.blends.iter().flat_map(Source::clips).map(|part| part.clip))
    }

    /// The error for something of `skeleton` that is missing: `OtherModel` if the catalog has clips
    /// but none fits, and otherwise `error`.
    pub(crate) fn missing(&self, skeleton: u32, error: RestoreError) -> RestoreError {
        let mut clips = self.all_clips().peekable();
        let other = clips.peek().is_some() && clips.all(|clip| !clip.layout.is(skeleton));
        if other { RestoreError::OtherModel } else { error }
    }
}
