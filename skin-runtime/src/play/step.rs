//! What happened while time advanced.

use super::cue::{Cue, FiredEvent};
use crate::{Event, RootMotion};

/// The clips of one layer whose events fire: the two of its source, and its one-shot.
pub const CUES: usize = 3;

/// What one update passed: root motion and events. It borrows nothing from its player, so an event
/// can start the next clip.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a, const LAYERS: usize = 1> {
    pub(super) root_motion: RootMotion,
    pub(super) inertial_fade: f32,
    pub(super) cues: [[Cue<'a>; CUES]; LAYERS],
}

impl<'a> Step<'a> {
    pub(super) fn single(root_motion: RootMotion, [first, second]: [Cue<'a>; 2]) -> Self {
        Self { root_motion, inertial_fade: 0.0, cues: [[first, second, Cue::SILENT]] }
    }
}

impl<'a, const LAYERS: usize> Step<'a, LAYERS> {
    /// How far the character moved and turned.
    #[must_use]
    pub fn root_motion(&self) -> RootMotion {
        self.root_motion
    }

    /// Each event that was passed, once for each time that it was passed. They come layer by layer,
    /// and for each clip in the order played. Spans are not among them.
    pub fn events(&self) -> impl Iterator<Item = Event<'a>> + use<'a, LAYERS> {
        self.cues.into_iter().flatten().flat_map(Cue::instants)
    }

    /// As [`events`](Self::events), with the begins and ends of spans too, and with the clip, layer
    /// and weight of each.
    ///
    /// Every begin is followed by its end, in this step or a later one, also if the clip is stopped,
    /// replaced or sought out of the span. A clip that starts inside a span begins it.
    pub fn fired(&self) -> impl Iterator<Item = FiredEvent<'a>> + use<'a, LAYERS> {
        let layers = self.cues.into_iter().enumerate();
        layers.flat_map(|(layer, cues)| cues.into_iter().flat_map(move |cue| cue.fired(layer)))
    }

    /// Whether a span with this name has begun and not ended, after this step.
    #[must_use]
    pub fn is_open(&self, span: Event<'_>) -> bool {
        self.cues.as_flattened().iter().any(|cue| cue.open().has(span))
    }

    /// The seconds of the fade that an [inertial](crate::Layer::set_inertial) layer made as a cut in
    /// this step, for [`Inertializer::begin`](crate::Inertializer::begin). It is 0 if none did, and the
    /// longest if several did.
    #[must_use]
    pub fn inertial_fade(&self) -> f32 {
        self.inertial_fade
    }
}
