//! What happened while time advanced.

use super::cue::{Cue, FiredEvent};
use crate::{Clip, Event, RootMotion};

/// One value for each of a layer's clips that can fire events.
#[derive(Clone, Copy, Debug)]
pub struct Firing<T> {
    /// Its newest clip, or the leading stepping gait of its newest blend.
    pub leading: T,
    /// A standing gait of that blend, while it outweighs those that step.
    pub standing: T,
    pub one_shot: T,
}

impl<T: Copy> Firing<T> {
    pub const fn splat(value: T) -> Self {
        Self { leading: value, standing: value, one_shot: value }
    }

    pub fn each(self) -> [T; 3] {
        [self.leading, self.standing, self.one_shot]
    }

    pub fn each_mut(&mut self) -> [&mut T; 3] {
        [&mut self.leading, &mut self.standing, &mut self.one_shot]
    }
}

/// A clip that came to its end in a [`Step`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FinishedClip<'a> {
    /// The clip.
    pub clip: &'a Clip<'a>,
    /// The animator's layer; 0 with no animator.
    pub layer: usize,
}

/// What one update passed: root motion and events. It borrows nothing from its player, so an event
/// can start the next clip.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a, const LAYERS: usize = 1> {
    pub(super) root_motion: RootMotion,
    pub(super) inertial_fade: f32,
    pub(super) cues: [Firing<Cue<'a>>; LAYERS],
}

impl<'a> Step<'a> {
    pub(super) fn single(root_motion: RootMotion, [leading, standing]: [Cue<'a>; 2]) -> Self {
        Self {
            root_motion,
            inertial_fade: 0.0,
            cues: [Firing { leading, standing, one_shot: Cue::SILENT }],
        }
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
        self.cues.into_iter().flat_map(Firing::each).flat_map(Cue::instants)
    }

    /// As [`events`](Self::events), with the begins and ends of spans too, and with the clip, layer
    /// and weight of each.
    ///
    /// Every begin is followed by its end, in this step or a later one, even if the clip is stopped
    /// or replaced, or seeks out of the span. A clip that starts inside a span begins it.
    pub fn fired(&self) -> impl Iterator<Item = FiredEvent<'a>> + use<'a, LAYERS> {
        let layers = self.cues.into_iter().enumerate();
        let cues = layers.flat_map(|(layer, cues)| cues.each().map(|cue| (layer, cue)));
        cues.filter(|(_, cue)| cue.may_fire()).flat_map(|(layer, cue)| cue.fired(layer))
    }

    /// Each clip that came to its end: a one-shot, or a clip that does not loop and now holds its last pose. A clip
    /// that was stopped or replaced never finishes.
    pub fn finished(&self) -> impl Iterator<Item = FinishedClip<'a>> + use<'a, LAYERS> {
        self.cues.into_iter().enumerate().flat_map(|(layer, cues)| {
            let played = [cues.leading.interval, cues.one_shot.interval].into_iter().flatten();
            played
                .filter(|interval| interval.stops)
                .map(move |interval| FinishedClip { clip: interval.clip, layer })
        })
    }

    /// Whether a span with this name has begun and not ended, after this step.
    #[must_use]
    pub fn is_open(&self, span: Event<'_>) -> bool {
        self.cues.iter().flat_map(|cues| cues.each()).any(|cue| cue.open().has(span))
    }

    /// The duration of the fade that an [inertial](crate::Layer::set_inertial) layer replaced by a
    /// cut in this step, for [`Inertializer::begin`](crate::Inertializer::begin). It is 0 if none
    /// did, and the longest if several did.
    #[must_use]
    pub fn inertial_fade(&self) -> f32 {
        self.inertial_fade
    }
}
