//! The events and spans of one clip in one step.
//!
//! A player remembers which spans it has reported as open. Each step starts by reconciling those
//! with its clip's current time, so every begin gets its end whatever seeks and interruptions come
//! between.

use core::cmp::Ordering;
use core::ops::Range;

use super::interval::Interval;
use crate::{Clip, Event};

/// Whether a [`FiredEvent`] is a moment or an edge of a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// A moment was passed.
    Instant,
    /// A span was entered, from either side.
    Begin,
    /// A span was left, or its clip was interrupted.
    End,
}

/// An event that a [`Step`](crate::Step) passed, and where it came from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FiredEvent<'a> {
    /// Its name, to match against the constants in `events`.
    pub event: Event<'a>,
    /// Whether it is a moment, or a span's begin or end.
    pub kind: EventKind,
    /// The clip that holds it.
    pub clip: &'a Clip<'a>,
    /// The animator's layer; 0 with no animator.
    pub layer: usize,
    /// The clip's weight during the step: its weight in any blend and fade, times the layer's
    /// weight. It is 0 for the end of a span whose clip was interrupted.
    pub weight: f32,
}

/// The spans of one clip whose begin has been reported, and not yet their end.
#[derive(Clone, Copy, Debug, Default)]
pub struct OpenSpans<'a> {
    /// `None` if there are none.
    pub clip: Option<&'a Clip<'a>>,
    /// A bit for each of the clip's spans.
    pub bits: u32,
}

impl<'a> OpenSpans<'a> {
    pub const NONE: Self = Self { clip: None, bits: 0 };

    pub fn new(clip: &'a Clip<'a>, bits: u32) -> Self {
        Self { clip: (bits != 0).then_some(clip), bits }
    }

    pub fn has(self, event: Event<'_>) -> bool {
        self.events().any(|(_, open)| open == event)
    }

    fn events(self) -> impl Iterator<Item = (&'a Clip<'a>, Event<'a>)> {
        self.clip.into_iter().flat_map(move |clip| {
            let spans = clip.spans.iter().enumerate();
            spans
                .filter(move |(i, _)| self.bits >> i & 1 == 1)
                .map(move |(_, span)| (clip, span.event))
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Cue<'a> {
    pub was_open: OpenSpans<'a>,
    /// `None` if nothing plays any more.
    pub interval: Option<Interval<'a>>,
    pub weight: f32,
}

impl<'a> Cue<'a> {
    pub const SILENT: Self = Self { was_open: OpenSpans::NONE, interval: None, weight: 0.0 };

    /// The spans that are open after the step.
    pub fn open(&self) -> OpenSpans<'a> {
        match self.interval {
            Some(interval) if !interval.stops && !interval.clip.spans.is_empty() => {
                OpenSpans::new(interval.clip, self.open_at(&interval, interval.to))
            }
            _ => OpenSpans::NONE,
        }
    }

    pub fn instants(self) -> impl Iterator<Item = Event<'a>> {
        let laps =
            |interval: Interval<'a>| interval.laps().flat_map(move |l| interval.events_in(l));
        self.interval.into_iter().flat_map(laps).map(|(_, event)| event)
    }

    /// False in most steps, which then need not build the large iterator of [`fired`](Self::fired).
    #[inline]
    pub fn may_fire(&self) -> bool {
        let has_any = |interval: Interval<'_>| {
            !interval.clip.spans.is_empty()
                || (!interval.clip.events.is_empty() && self.instants().next().is_some())
        };
        self.was_open.bits != 0 || self.interval.is_some_and(has_any)
    }

    pub fn fired(self, layer: usize) -> impl Iterator<Item = FiredEvent<'a>> {
        let fire = move |clip, event, kind, weight| FiredEvent { event, kind, clip, layer, weight };
        let at_start = self.interval.map_or(0, |interval| self.open_at(&interval, interval.from));
        let kept = self.interval.map_or(0, |interval| self.carried_into(&interval)) & at_start;
        let ended = OpenSpans { bits: self.was_open.bits & !kept, ..self.was_open };
        let ended = ended.events().map(move |(clip, event)| fire(clip, event, EventKind::End, 0.0));

        let played = self.interval.into_iter().flat_map(move |interval| {
            let begun = OpenSpans::new(interval.clip, at_start & !kept).events();
            let begun = begun.map(|(_, event)| (event, EventKind::Begin));
            let passed = interval.laps().flat_map(move |lap| passed_in(interval, lap));
            begun
                .chain(passed)
                .map(move |(event, kind)| fire(interval.clip, event, kind, self.weight))
        });
        ended.chain(played)
    }

    /// The spans that were open, if they are of the same clip.
    fn carried_into(&self, interval: &Interval<'_>) -> u32 {
        let same = self.was_open.clip.is_some_and(|clip| core::ptr::addr_eq(clip, interval.clip));
        if same { self.was_open.bits } else { 0 }
    }

    /// The spans whose first edge has been passed at `time`, and not their second. A paused clip
    /// opens none.
    fn open_at(&self, interval: &Interval<'_>, time: f32) -> u32 {
        let spans = interval.clip.spans.iter().enumerate();
        let open = spans.filter(|(_, span)| match (interval.is_empty(), interval.backwards) {
            (true, _) => span.begin <= time && time <= span.end,
            (false, true) => span.begin <= time && time < span.end,
            (false, false) => span.begin < time && time <= span.end,
        });
        let bits = open.fold(0, |bits, (index, _)| bits | 1 << index);
        if interval.is_empty() { bits & self.carried_into(interval) } else { bits }
    }
}

/// One end of a span, at its position along a lap.
#[derive(Clone, Copy)]
struct Edge {
    position: f32,
    begins: bool,
    span: usize,
}

impl Edge {
    /// At the same position, ends come before begins.
    fn order(&self, other: &Self) -> Ordering {
        let rank = |edge: &Self| (edge.begins, edge.span);
        self.position.total_cmp(&other.position).then(rank(self).cmp(&rank(other)))
    }

    /// The first edge of `lap` after `last`.
    fn next(interval: &Interval<'_>, lap: &Range<f32>, last: Option<Self>) -> Option<Self> {
        let edges = interval.clip.spans.iter().enumerate().flat_map(|(span, times)| {
            [(times.begin, !interval.backwards), (times.end, interval.backwards)]
                .map(|(time, begins)| Self { position: interval.along(time), begins, span })
        });
        let ahead = |edge: &Self| last.is_none_or(|last| edge.order(&last).is_gt());
        edges.filter(|edge| lap.contains(&edge.position) && ahead(edge)).min_by(Self::order)
    }
}

/// One lap's events and edges, in the order played.
fn passed_in<'a>(
    interval: Interval<'a>,
    lap: Range<f32>,
) -> impl Iterator<Item = (Event<'a>, EventKind)> {
    let mut instants = interval.events_in(lap.clone()).peekable();
    let mut edge = Edge::next(&interval, &lap, None);
    core::iter::from_fn(move || {
        let comes_first =
            |&(position, _): &(f32, _)| edge.is_none_or(|edge| position < edge.position);
        if let Some((_, event)) = instants.next_if(comes_first) {
            return Some((event, EventKind::Instant));
        }
        let passed = edge?;
        edge = Edge::next(&interval, &lap, edge);
        let kind = if passed.begins { EventKind::Begin } else { EventKind::End };
        Some((interval.clip.spans[passed.span].event, kind))
    })
}
