//! A playback position in one clip.

use super::cue::{Cue, OpenSpans};
use super::interval::Interval;
use super::save::{Catalog, Reader, RestoreError, Writer};
use super::{Step, finite};
use crate::Clip;
use crate::asset::clip::{clamp_time, wrap_time};

/// A time in a clip that advances, and reports the events and root motion that it passes.
///
/// ```
/// # fn frame(pose: &mut skin_runtime::Pose, playhead: &mut skin_runtime::Playhead, dt: f32) {
/// for event in playhead.update(dt).events() {
///     println!("{}", event.name());
/// }
/// pose.sample(playhead.clip(), playhead.time());
/// # }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Playhead<'a> {
    clip: &'a Clip<'a>,
    /// An `f64`, since sums of `f32` steps would drift by seconds in an hour.
    time: f64,
    /// The duration of the clip, or of the override that it last played.
    duration: f32,
    /// The spans that are open, when it plays with no animator.
    open: u32,
    speed: f32,
    looping: bool,
    /// Whether it has been moved, by an update or a seek.
    moved: bool,
    /// The time that a seek asked for, kept until the next update. `time` holds it wrapped, and a
    /// later `with_looping` needs the original.
    seek_time: Option<f32>,
    /// Whether it has stopped at the end that it runs towards.
    finished: bool,
}

impl<'a> Playhead<'a> {
    /// At the clip's start, at speed 1. It loops if [`Clip::is_looping`].
    #[must_use]
    pub const fn new(clip: &'a Clip<'a>) -> Self {
        Self {
            clip,
            time: 0.0,
            duration: clip.duration(),
            open: 0,
            speed: 1.0,
            looping: clip.is_looping(),
            moved: false,
            seek_time: None,
            finished: false,
        }
    }

    /// Loops, or holds the last pose, whatever the clip's default.
    #[must_use]
    pub fn with_looping(mut self, looping: bool) -> Self {
        if looping != self.looping {
            self.looping = looping;
            if self.moved {
                self.seek(self.seek_time.unwrap_or(self.time as f32));
            }
            self.reset_to_start(1.0);
        }
        self
    }

    /// As [`seek`](Self::seek).
    #[must_use]
    pub fn with_time(mut self, time: f32) -> Self {
        self.seek(time);
        self
    }

    /// As [`set_speed`](Self::set_speed).
    #[must_use]
    pub fn with_speed(mut self, speed: f32) -> Self {
        self.set_speed(speed);
        self
    }

    /// Sets the seconds of clip that a second plays. A negative speed plays backwards, and from the
    /// end if the playhead has not moved yet. One that is not finite is 0.
    pub fn set_speed(&mut self, speed: f32) {
        self.speed = finite(speed);
        self.reset_to_start(1.0);
        self.finished &= self.speed == 0.0 || self.time == self.end(self.speed < 0.0);
    }

    /// Jumps to `time` seconds, wrapped or clamped, passing no events or root motion. NaN is 0.
    pub fn seek(&mut self, time: f32) {
        self.time = self.inside(time);
        (self.moved, self.seek_time, self.finished) = (true, Some(time), false);
    }

    /// The clip that it plays.
    #[must_use]
    pub const fn clip(&self) -> &'a Clip<'a> {
        self.clip
    }

    /// Seconds from the clip's start.
    #[must_use]
    pub const fn time(&self) -> f32 {
        let time = self.time as f32;
        // Rounding must not take a loop to its end.
        if self.looping && time >= self.duration {
            self.duration.next_down().max(0.0)
        } else {
            time
        }
    }

    /// Seconds of clip that a second plays.
    #[must_use]
    pub const fn speed(&self) -> f32 {
        self.speed
    }

    /// Whether it wraps at the clip's ends, or holds there.
    #[must_use]
    pub const fn is_looping(&self) -> bool {
        self.looping
    }

    /// Whether it has come to the clip's end and holds there. A loop never does.
    #[must_use]
    pub const fn is_finished(&self) -> bool {
        self.finished && !self.looping
    }

    /// Advances by `dt` seconds times the speed. `dt` may be negative, or longer than the clip; one
    /// that is not finite is 0.
    pub fn update(&mut self, dt: f32) -> Step<'a> {
        let interval = self.advance(self.clip, dt);
        let was_open = OpenSpans::new(self.clip, self.open);
        let cue = Cue { was_open, interval: Some(interval), weight: 1.0 };
        self.open = cue.open().bits;
        Step::single(interval.root_motion(), [cue, Cue::SILENT])
    }

    pub(super) const fn duration(&self) -> f32 {
        self.duration
    }

    /// Whether it plays backwards on a layer of this speed.
    pub(super) fn runs_backwards(&self, layer_speed: f32) -> bool {
        (self.speed < 0.0) != (layer_speed < 0.0)
    }

    /// If it has not moved yet, resets it to its start, which is the clip's end if it plays
    /// backwards and does not loop.
    pub(super) fn reset_to_start(&mut self, layer_speed: f32) {
        if !self.moved {
            self.time = self.end(self.looping || !self.runs_backwards(layer_speed));
        }
    }

    /// Keeps its time, and takes the speed and looping of `other`.
    pub(super) fn continue_as(&mut self, other: &Self) {
        if (self.speed, self.looping) != (other.speed, other.looping) {
            *self = self.with_looping(other.looping).with_speed(other.speed);
        }
    }

    /// The fraction of an update by `dt` that passes before it reaches the clip's end.
    pub(super) fn fraction_before_end(&self, dt: f32) -> f32 {
        let step = finite(dt * self.speed);
        // `min` turns the 0 / 0 of no step into 1.
        ((self.end(step < 0.0) - self.time) as f32 / step).abs().min(1.0)
    }

    /// Takes the length of `clip`, which is its own or an override of it, and keeps its time if it can.
    pub(super) fn fit_to(&mut self, clip: &Clip<'_>) {
        if self.duration != clip.duration() {
            let waits_at_end = !self.moved && self.time > 0.0;
            self.duration = clip.duration();
            self.time = if waits_at_end { self.end(false) } else { self.inside(self.time as f32) };
            self.finished &= self.time == 0.0 || self.time == self.end(false);
        }
    }

    /// Plays `clip`, which is its own or an override of it.
    pub(super) fn advance<'m>(&mut self, clip: &'m Clip<'m>, dt: f32) -> Interval<'m> {
        self.fit_to(clip);
        let (step, from) = (finite(dt * self.speed), self.time());
        let (backwards, duration) = (step < 0.0, f64::from(self.duration));
        let still = Interval { clip, from, to: from, laps: 0, backwards, stops: false };
        if step == 0.0 || (self.finished && self.time == self.end(backwards)) {
            return still;
        }
        let (unwrapped, mut laps) = (self.time + f64::from(step), 0.0);
        if self.looping && duration > 0.0 {
            laps = libm::floor(unwrapped / duration);
            self.time = (unwrapped - laps * duration).clamp(0.0, duration);
        } else {
            self.finished =
                if backwards { unwrapped <= 0.0 } else { unwrapped as f32 >= self.duration };
            self.time = if self.finished { self.end(backwards) } else { unwrapped };
        }
        (self.moved, self.seek_time) = (true, None);
        Interval { to: self.time(), laps: laps as i32, stops: self.finished, ..still }
    }

    pub(super) fn save(&self, out: &mut Writer<'_>) {
        out.put_clip(self.clip);
        out.put(self.time);
        out.put([self.duration, self.speed, self.seek_time.unwrap_or(0.0)]);
        out.put_flags([self.looping, self.moved, self.seek_time.is_some(), self.finished]);
    }

    pub(super) fn restore(
        from: &mut Reader<'_>,
        catalog: &Catalog<'a, '_>,
    ) -> Result<Self, RestoreError> {
        let clip = from.get_clip(catalog)?;
        let (time, [duration, speed, seek_time]): (f64, [f32; 3]) = (from.get()?, from.get()?);
        let [looping, moved, has_seek_time, finished] = from.get_flags()?;
        from.require((0.0..=duration.into()).contains(&time) && (duration + speed).is_finite())?;
        let seek_time = has_seek_time.then_some(seek_time);
        Ok(Self { clip, time, duration, open: 0, speed, looping, moved, seek_time, finished })
    }

    fn inside(&self, time: f32) -> f64 {
        let fit = if self.looping { wrap_time } else { clamp_time };
        fit(time, self.duration).into()
    }

    fn end(&self, backwards: bool) -> f64 {
        if backwards { 0.0 } else { self.duration.into() }
    }
}

impl<'a> From<&'a Clip<'a>> for Playhead<'a> {
    fn from(clip: &'a Clip<'a>) -> Self {
        Self::new(clip)
    }
}
