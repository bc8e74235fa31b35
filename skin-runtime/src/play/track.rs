//! One source in a layer, with its fades.

use super::interval::Advance;
use super::overrides::Overrides;
use super::save::{Catalog, Reader, RestoreError, Writer};
use super::{Playhead, Source, finite};
use crate::simd::ease;

/// A fade's linear progress from 0 to 1.
#[derive(Clone, Copy, Debug)]
struct Ramp {
    progress: f64,
    /// Progress in a second.
    rate: f32,
}

impl Ramp {
    const STILL: Self = Self { progress: 0.0, rate: 0.0 };

    /// Raises its rate to at least that of a whole fade in `seconds`.
    fn finish_in(&mut self, seconds: f32) {
        if finite(seconds) > 0.0 {
            self.rate = self.rate.max(1.0 / seconds);
        } else {
            self.progress = 1.0;
        }
    }

    fn advance(&mut self, dt: f32) {
        self.progress = (self.progress + f64::from(self.rate * dt)).min(1.0);
    }

    fn is_rising(self) -> bool {
        self.rate > 0.0 && self.progress < 1.0
    }

    fn save(self, out: &mut Writer<'_>) {
        out.put(self.progress);
        out.put(self.rate);
    }

    fn restore(from: &mut Reader<'_>) -> Result<Self, RestoreError> {
        let ramp = Self { progress: from.get()?, rate: from.get()? };
        from.require((0.0..=1.0).contains(&ramp.progress) && ramp.rate >= 0.0)?;
        Ok(ramp)
    }
}

#[derive(Clone, Copy, Debug)]
enum Entrance {
    /// It fades in, and stays.
    Lasting(Ramp),
    /// Its playhead drives its fades, which cover the clip's first `head` and last `tail` seconds.
    OneShot { head: f32, tail: f32, backwards: bool },
}

#[derive(Clone, Copy, Debug)]
pub struct Track<'a> {
    pub source: Source<'a>,
    entrance: Entrance,
    exit: Ramp,
    /// Whether an inertial layer shows it. Such a layer cuts where a fade would begin.
    cut_in: bool,
}

/// What a track did in one step.
pub struct TrackStep<'a, 'm> {
    pub source: Advance<'a, 'm>,
    /// The mean opacity over the step.
    pub opacity: f32,
    /// The fraction of the step that it played for: less than 1 if a one-shot ended.
    pub played: f32,
    /// If it began to fade in or out, the seconds of that fade.
    pub fade: Option<f32>,
}

impl<'a> Track<'a> {
    pub fn lasting(source: Source<'a>, fade: f32) -> Self {
        let mut ramp = Ramp::STILL;
        ramp.finish_in(fade);
        Self::new(source, Entrance::Lasting(ramp))
    }

    pub fn one_shot(playhead: Playhead<'a>, layer_speed: f32, fade_in: f32, fade_out: f32) -> Self {
        let mut playhead = playhead.with_looping(false);
        playhead.reset_to_start(layer_speed);
        let backwards = playhead.runs_backwards(layer_speed);
        let [fade_in, fade_out] =
            [fade_in, fade_out].map(|fade| finite(fade * playhead.speed().abs()).max(0.0));
        // Fades that would overlap are shortened, so that the clip reaches full weight for a
        // moment.
        let fit = (playhead.clip().duration() / (fade_in + fade_out)).min(1.0);
        let (head, tail) = if backwards { (fade_out, fade_in) } else { (fade_in, fade_out) };
        let entrance = Entrance::OneShot { head: head * fit, tail: tail * fit, backwards };
        Self::new(playhead.into(), entrance)
    }

    fn new(source: Source<'a>, entrance: Entrance) -> Self {
        let track = Self { source, entrance, exit: Ramp::STILL, cut_in: false };
        Self { cut_in: track.has_entered(), ..track }
    }

    pub fn is_one_shot(&self) -> bool {
        matches!(self.entrance, Entrance::OneShot { .. })
    }

    /// The progress of its fade in, and what remains of a one-shot's own fade out, each from 0 to
    /// 1.
    fn envelope(&self) -> (f32, f32) {
        match (self.entrance, &self.source) {
            (Entrance::Lasting(ramp), _) => (ramp.progress as f32, 1.0),
            (Entrance::OneShot { head, tail, backwards }, Source::Clip(playhead)) => {
                let time = playhead.time();
                // `min` turns the 0 / 0 of no fade into 1.
                let (head, tail) =
                    ((time / head).min(1.0), ((playhead.duration() - time) / tail).min(1.0));
                if backwards { (tail, head) } else { (head, tail) }
            }
            _ => unreachable!("a one-shot is a clip"),
        }
    }

    /// Its blend weight over the tracks before it.
    #[inline]
    pub fn opacity(&self) -> f32 {
        if self.is_steady() {
            1.0
        } else if self.is_over() {
            0.0
        } else {
            self.faded()
        }
    }

    /// Whether it shows in full until the game says otherwise, as most tracks do.
    #[inline]
    fn is_steady(&self) -> bool {
        matches!(self.entrance, Entrance::Lasting(ramp) if ramp.progress >= 1.0)
            && !self.is_leaving()
    }

    /// As [`opacity`](Self::opacity), on an inertial layer.
    pub fn cut_opacity(&self) -> f32 {
        f32::from(self.cut_in && !self.is_over())
    }

    /// Whether it adds to the tracks before it, and hides only other one-shots.
    fn is_additive_one_shot(&self) -> bool {
        self.is_one_shot() && matches!(self.source, Source::Clip(at) if at.clip().is_additive())
    }

    /// Its opacity from its fades alone. It stays 1 at the end of a one-shot with no fade out.
    fn faded(&self) -> f32 {
        let (entered, remaining) = self.envelope();
        ease(entered.min(remaining)) * (1.0 - ease(self.exit.progress as f32))
    }

    /// Whether it has faded in fully, and is not being stopped.
    pub fn has_entered(&self) -> bool {
        self.envelope().0 >= 1.0 && !self.is_leaving()
    }

    #[inline]
    pub fn is_leaving(&self) -> bool {
        self.exit.rate > 0.0 || self.exit.progress > 0.0
    }

    pub fn is_over(&self) -> bool {
        let finished = matches!(self.source, Source::Clip(playhead) if playhead.is_finished());
        self.exit.progress >= 1.0 || (self.is_one_shot() && finished)
    }

    pub fn is_fading(&self) -> bool {
        let entering = match self.entrance {
            Entrance::Lasting(ramp) => ramp.is_rising(),
            Entrance::OneShot { .. } => true,
        };
        entering || self.exit.is_rising()
    }

    pub fn leave_in(&mut self, seconds: f32) {
        self.exit.finish_in(seconds);
    }

    /// Fades advance by `dt` alone, whatever the clips' speed and direction.
    #[inline]
    pub fn update<'m>(&mut self, overrides: Overrides<'m>, dt: f32, speed: f32) -> TrackStep<'a, 'm>
    where
        'a: 'm,
    {
        if self.is_steady() && self.cut_in {
            let source = self.source.advance(overrides, dt * speed);
            return TrackStep { source, opacity: 1.0, played: 1.0, fade: None };
        }
        let before = self.opacity();
        let mut played = 1.0;
        match (&mut self.entrance, &mut self.source) {
            (Entrance::Lasting(ramp), _) => ramp.advance(dt.abs()),
            (_, Source::Clip(playhead)) => {
                playhead.fit_to(overrides.of(playhead.clip()));
                played = playhead.fraction_before_end(dt * speed);
            }
            _ => {}
        }
        self.exit.advance(dt.abs());
        let source = self.source.advance(overrides, dt * speed);
        let cut_in = !self.is_leaving() && !self.is_over() && self.envelope().1 >= 1.0;
        let fade =
            (core::mem::replace(&mut self.cut_in, cut_in) != cut_in).then(|| self.fade(speed));
        TrackStep { source, opacity: before.midpoint(self.faded()), played, fade }
    }

    /// The seconds of the fade that it has just begun.
    fn fade(&self, layer_speed: f32) -> f32 {
        finite(match (self.entrance, &self.source) {
            _ if self.is_leaving() => 1.0 / self.exit.rate,
            (Entrance::Lasting(ramp), _) => 1.0 / ramp.rate,
            (Entrance::OneShot { head, tail, backwards }, Source::Clip(playhead)) => {
                let length = if self.cut_in == backwards { tail } else { head };
                length / (playhead.speed() * layer_speed).abs()
            }
            _ => unreachable!("a one-shot is a clip"),
        })
    }

    pub fn save(&self, out: &mut Writer<'_>) {
        self.source.save(out);
        self.exit.save(out);
        match self.entrance {
            Entrance::Lasting(ramp) => {
                out.put_flags([self.cut_in, false, false]);
                ramp.save(out);
            }
            Entrance::OneShot { head, tail, backwards } => {
                out.put_flags([self.cut_in, true, backwards]);
                out.put([head, tail]);
            }
        }
    }

    pub fn restore(from: &mut Reader<'_>, catalog: &Catalog<'a, '_>) -> Result<Self, RestoreError> {
        let (source, exit) = (Source::restore(from, catalog)?, Ramp::restore(from)?);
        let [cut_in, one_shot, backwards] = from.get_flags()?;
        let entrance = if one_shot {
            from.require(matches!(source, Source::Clip(_)))?;
            Entrance::OneShot { head: from.get()?, tail: from.get()?, backwards }
        } else {
            Entrance::Lasting(Ramp::restore(from)?)
        };
        Ok(Self { source, entrance, exit, cut_in })
    }
}

/// The remainder of a layer's weight, as its tracks take their fractions of it, newest first.
pub struct Shares {
    one_shots: f32,
    lasting: f32,
}

impl Shares {
    pub fn of(weight: f32) -> Self {
        Self { one_shots: weight, lasting: weight }
    }

    pub fn left_for(&self, track: &Track<'_>) -> f32 {
        if track.is_one_shot() { self.one_shots } else { self.lasting }
    }

    /// Takes a track's weight out of the remainder. An additive one-shot takes only from other
    /// one-shots, since it needs the pose under it.
    #[inline]
    pub fn take(&mut self, track: &Track<'_>, opacity: f32) -> f32 {
        let share = opacity * self.left_for(track);
        if track.is_one_shot() {
            self.one_shots -= share;
        }
        if !track.is_additive_one_shot() {
            self.lasting -= share;
        }
        share
    }
}
