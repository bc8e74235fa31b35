//! The time range of a clip that one step played.

use core::ops::Range;

use crate::{Clip, Event, RootMotion};

/// It includes its start but not its end, and the next interval starts exactly where it ends, so no
/// rounding can fire an event twice or skip it.
#[derive(Clone, Copy, Debug)]
pub struct Interval<'a> {
    pub clip: &'a Clip<'a>,
    pub from: f32,
    pub to: f32,
    /// How often it wrapped; negative when backwards.
    pub laps: i32,
    pub backwards: bool,
    /// Whether it reached the clip's end and stopped there. It then includes its end too.
    pub stops: bool,
}

impl<'a> Interval<'a> {
    pub fn is_empty(&self) -> bool {
        self.from == self.to && self.laps == 0 && !self.stops
    }

    pub fn root_motion(&self) -> RootMotion {
        if self.is_empty() {
            return RootMotion::NONE;
        }
        RootMotion::of(self.clip, self.from, self.to, self.laps)
    }

    /// A time of the clip, negated if it plays backwards, so that what is played later is greater.
    pub fn along(&self, time: f32) -> f32 {
        if self.backwards { -time } else { time }
    }

    /// The range that each lap covers, in the coordinates of [`along`](Self::along).
    pub fn laps(self) -> impl Iterator<Item = Range<f32>> {
        let silent = self.clip.events.is_empty() && self.clip.spans.is_empty();
        let last = if silent { 0 } else { self.laps.unsigned_abs() };
        (0..=last).map(move |lap| {
            let start = if lap == 0 { self.along(self.from) } else { f32::NEG_INFINITY };
            let end = if lap == last && !self.stops { self.along(self.to) } else { f32::INFINITY };
            start..end
        })
    }

    /// The events of one lap in the order played, each with its position along the lap.
    pub fn events_in(self, lap: Range<f32>) -> impl Iterator<Item = (f32, Event<'a>)> {
        let events = self.clip.events;
        (0..events.len())
            .map(move |i| events[if self.backwards { events.len() - 1 - i } else { i }])
            .map(move |(time, event)| (self.along(time), event))
            .filter(move |(position, _)| lap.contains(position))
    }
}

/// An interval whose events fire.
#[derive(Clone, Copy)]
pub struct Played<'a, 'm> {
    /// The clip that was asked for. The interval's may be an override of it.
    pub original: &'a Clip<'a>,
    pub interval: Interval<'m>,
    /// Its weight within its source.
    pub weight: f32,
}

/// What a source did in one step.
#[derive(Clone, Copy)]
pub struct Advance<'a, 'm> {
    pub root_motion: RootMotion,
    /// The fraction of its weight that replaces the layers below. The rest is additive.
    pub replacing: f32,
    /// The joint whose mask weight scales the root motion.
    pub root_joint: usize,
    /// Its clip or leading gait, and any standing gait that outweighs those that step.
    pub played: [Option<Played<'a, 'm>>; 2],
}
