//! What happened while time advanced.

use crate::{Clip, Event, RootMotion};

/// The stretch of a clip that one step played.
///
/// It holds its start and not its end, and the next span starts exactly where it ends, so no
/// rounding can fire an event twice or skip it.
#[derive(Clone, Copy, Debug)]
pub struct Span<'a> {
    pub clip: &'a Clip<'a>,
    pub from: f32,
    pub to: f32,
    /// How often it wrapped; negative when backwards.
    pub laps: i32,
    pub backwards: bool,
    /// Whether it came to the clip's end and stopped there, which it then holds too.
    pub stops: bool,
}

impl<'a> Span<'a> {
    pub fn root_motion(&self) -> RootMotion {
        RootMotion::of(self.clip, self.from, self.to, self.laps)
    }

    fn events(self) -> impl Iterator<Item = Event<'a>> {
        let events = self.clip.events;
        let last = if events.is_empty() { 0 } else { self.laps.unsigned_abs() };
        // Negating times turns a backward span into a forward one.
        let sign = if self.backwards { -1.0 } else { 1.0 };
        (0..=last).flat_map(move |lap| {
            let start = if lap == 0 { self.from * sign } else { f32::NEG_INFINITY };
            let end = if lap == last && !self.stops { self.to * sign } else { f32::INFINITY };
            (0..events.len())
                .map(move |i| events[if self.backwards { events.len() - 1 - i } else { i }])
                .filter_map(move |(time, event)| {
                    (start..end).contains(&(time * sign)).then_some(event)
                })
        })
    }
}

/// What one update passed: root motion and events. It borrows nothing from its player, so an event
/// can start the next clip.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a, const LAYERS: usize = 1> {
    pub(super) root_motion: RootMotion,
    /// For each layer, what its clip and its one-shot played.
    pub(super) spans: [[Option<Span<'a>>; 2]; LAYERS],
}

impl<'a> Step<'a> {
    pub(super) fn single(root_motion: RootMotion, span: Option<Span<'a>>) -> Self {
        Self { root_motion, spans: [[span, None]] }
    }
}

impl<'a, const LAYERS: usize> Step<'a, LAYERS> {
    /// How far the character moved and turned.
    #[must_use]
    pub fn root_motion(&self) -> RootMotion {
        self.root_motion
    }

    /// Each event that was passed, once for each time that it was passed. They come layer by layer,
    /// and for each clip in the order played.
    pub fn events(&self) -> impl Iterator<Item = Event<'a>> + use<'a, LAYERS> {
        self.spans.into_iter().flatten().flatten().flat_map(Span::events)
    }
}
