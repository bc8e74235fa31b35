//! One layer of an animator.

use super::cue::{Cue, OpenSpans};
use super::interval::Played;
use super::overrides::Overrides;
use super::save::{Catalog, Reader, RestoreError, Writer};
use super::stack::{SLOTS, Stack};
use super::step::Firing;
use super::track::{Shares, Track, TrackStep};
use super::{BLENDED, Playhead, Source, finite};
use crate::simd::unit;
use crate::{Clip, Event, Mask, Pose, RootMotion, WeightedClip};

/// One layer of an [`Animator`](crate::Animator): what plays under one mask, and its fades.
///
/// A new clip fades in over whatever is showing, so interrupting a fade never pops. Eight fades can
/// overlap; a ninth waits a tenth of a second for the faintest to leave. Fades are in seconds, and
/// one of 0 is a cut.
#[derive(Clone, Debug)]
// In this order, all that a layer with one track reads is in neighbouring cache lines.
#[repr(C)]
pub struct Layer<'a> {
    mask: Mask<'a>,
    weight: f32,
    speed: f32,
    model_space: bool,
    inertial: bool,
    open: Firing<OpenSpans<'a>>,
    /// Whether time has passed. Until then there is no pose for a clip to fade from.
    started: bool,
    stack: Stack<'a>,
}

impl<'a> Layer<'a> {
    pub(super) const fn new(mask: Mask<'a>) -> Self {
        Self {
            mask,
            weight: 1.0,
            speed: 1.0,
            model_space: false,
            inertial: false,
            stack: Stack::EMPTY,
            open: Firing::splat(OpenSpans::NONE),
            started: false,
        }
    }

    /// Cross-fades to a clip, a [`Playhead`], a [`Locomotion`](crate::Locomotion) or a
    /// [`BlendSpace`](crate::BlendSpace), under any one-shot. Before the first update there is no fade.
    ///
    /// If it is what the last call started, it keeps its time and takes the new speed, looping or
    /// parameter, so a game's `match` can call this every frame. So a clip that has come to its end
    /// holds there; [`restart`](Self::restart) plays it again.
    pub fn play(&mut self, source: impl Into<Source<'a>>, fade: f32) {
        let source = source.into();
        let last = self.stack.current_lasting_mut();
        if !last.is_some_and(|last| last.source.continue_as(&source)) {
            self.restart(source, fade);
        }
    }

    /// As [`play`](Self::play), but what is already playing starts again, and fades in over itself.
    pub fn restart(&mut self, source: impl Into<Source<'a>>, fade: f32) {
        let mut source = source.into();
        if let Source::Clip(playhead) = &mut source {
            playhead.reset_to_start(self.speed);
        }
        self.stack
            .push(Track::lasting(source, if self.started { fade } else { 0.0 }), self.inertial);
    }

    /// Plays a clip once, over whatever is playing, and fades it out as it ends. An additive clip
    /// is added to what is playing. Either replaces an earlier one-shot, and each call starts anew,
    /// so call it once for each shot and not every frame.
    ///
    /// Its fades follow the clip, so the layer's speed hurries them too, and they are shortened if
    /// they are longer together than it is.
    pub fn play_once(&mut self, clip: impl Into<Playhead<'a>>, fade_in: f32, fade_out: f32) {
        self.stack.push(Track::one_shot(clip.into(), self.speed, fade_in, fade_out), self.inertial);
    }

    /// Fades everything out, to show the layers below.
    pub fn stop(&mut self, fade: f32) {
        self.stack.stop(fade, |_| true);
    }

    /// Fades any one-shot out early.
    pub fn stop_once(&mut self, fade: f32) {
        self.stack.stop(fade, |track| track.is_one_shot());
    }

    /// What it plays now: its one-shot if it has one, else what [`play`](Self::play) last started.
    /// `None` once that is stopped.
    #[must_use]
    pub fn current(&self) -> Option<&Source<'a>> {
        self.stack.current(true).or_else(|| self.stack.current(false)).map(|track| &track.source)
    }

    /// Whether [`current`](Self::current) is this clip, and has not come to its end.
    #[must_use]
    pub fn is_playing(&self, clip: &Clip<'_>) -> bool {
        matches!(self.current(), Some(Source::Clip(at)) if core::ptr::addr_eq(at.clip(), clip) && !at.is_finished())
    }

    /// Whether a span with this name has begun on this layer and not ended, as of the last update.
    #[must_use]
    pub fn is_open(&self, span: Event<'_>) -> bool {
        self.open.each().iter().any(|open| open.has(span))
    }

    /// How strongly the whole layer shows, from 0 to 1. It starts at 1.
    #[must_use]
    pub const fn weight(&self) -> f32 {
        self.weight
    }

    /// Sets the [`weight`](Self::weight), at once. It is clamped, and NaN is 0.
    pub const fn set_weight(&mut self, weight: f32) {
        self.weight = unit(weight);
    }

    /// What the speeds of all its clips are multiplied by. It starts at 1.
    #[must_use]
    pub const fn speed(&self) -> f32 {
        self.speed
    }

    /// Sets the [`speed`](Self::speed). 0 pauses the clips, and a negative one plays them backwards.
    /// One that is not finite is 0.
    pub const fn set_speed(&mut self, speed: f32) {
        self.speed = finite(speed);
    }

    /// The joints that it moves.
    #[must_use]
    pub const fn mask(&self) -> Mask<'a> {
        self.mask
    }

    /// Replaces its mask, at once.
    pub const fn set_mask(&mut self, mask: Mask<'a>) {
        self.mask = mask;
    }

    /// Whether to layer as [`Pose::layer_in_model_space`] does. It starts off.
    pub const fn set_model_space(&mut self, model_space: bool) {
        self.model_space = model_space;
    }

    /// Whether to inertialise in place of cross-fading. It starts off.
    ///
    /// An inertial layer samples only what is newest. It makes each fade, in or out, as a cut, and
    /// reports it in [`Step::inertial_fade`](crate::Step::inertial_fade), for an
    /// [`Inertializer`](crate::Inertializer) to smooth. Root motion still fades.
    pub const fn set_inertial(&mut self, inertial: bool) {
        self.inertial = inertial;
    }

    /// Whether anything shows only in part, or is about to.
    pub(super) fn is_mixing(&self) -> bool {
        (0.0 < self.weight && self.weight < 1.0) || self.stack.iter().any(Track::is_fading)
    }

    pub(super) fn has_root_motion(&self, overrides: Overrides<'_>) -> bool {
        let mut clips =
            self.stack.iter().flat_map(|track| track.source.showing(overrides)).flatten();
        clips.any(|part| part.clip.has_root_motion())
    }

    /// Moves on, lays this layer's root motion over `motion`, and fills `cues`, which start silent.
    /// Returns the seconds of any fade that it made as a cut.
    pub(super) fn update<'m>(
        &mut self,
        overrides: Overrides<'m>,
        dt: f32,
        motion: &mut RootMotion,
        cues: &mut Firing<Cue<'m>>,
    ) -> f32
    where
        'a: 'm,
    {
        self.started = true;
        let slots = cues.each_mut().into_iter().zip(self.open.each_mut());
        for (cue, open) in slots.filter(|(_, open)| open.bits != 0) {
            let OpenSpans { clip, bits } = core::mem::take(open);
            cue.was_open = OpenSpans { clip: clip.map(|clip| overrides.of(clip)), bits };
        }
        let below = *motion;
        let mut shares = Shares::of(self.weight);
        let mut needs_pruning = self.stack.len() > 1;
        // Only the newest lasting track and the newest one-shot fire events.
        let (mut met_lasting, mut met_one_shot) = (false, false);
        let mut uncovered = Shares::of(1.0);
        let mut cut = 0.0_f32;
        for track in self.stack.iter_mut().rev() {
            let TrackStep { source, opacity, played, fade } =
                track.update(overrides, dt, self.speed);
            let share = shares.take(track, opacity * played);
            if source.root_motion != RootMotion::NONE || below != RootMotion::NONE {
                let weight = share * self.mask.weight_in_rig(source.root_joint);
                let own = finite(weight / played);
                *motion =
                    motion.plus(source.root_motion, own).plus(below, -weight * source.replacing);
            }

            let met = if track.is_one_shot() { &mut met_one_shot } else { &mut met_lasting };
            if !core::mem::replace(met, true) && !track.is_leaving() {
                let fire =
                    |fired: Option<Played<'a, 'm>>, cue: &mut Cue<'m>, open: &mut OpenSpans<'a>| {
                        let Some(fired) = fired else { return };
                        cue.interval = Some(fired.interval);
                        cue.weight = finite(share / played) * fired.weight;
                        *open = OpenSpans::new(fired.original, cue.open().bits);
                    };
                let [leading, standing] = source.played;
                if track.is_one_shot() {
                    fire(leading, &mut cues.one_shot, &mut self.open.one_shot);
                } else {
                    fire(leading, &mut cues.leading, &mut self.open.leading);
                    fire(standing, &mut cues.standing, &mut self.open.standing);
                }
            }
            if self.inertial && uncovered.left_for(track) > 0.0 {
                cut = cut.max(fade.unwrap_or(0.0));
                uncovered.take(track, track.cut_opacity());
            }
            needs_pruning |= track.is_over();
        }
        if needs_pruning {
            self.stack.prune();
        }
        cut
    }

    /// `blank` says that `pose` holds nothing worth keeping yet.
    #[track_caller]
    pub(super) fn apply(&self, overrides: Overrides<'_>, pose: &mut Pose<'_>, blank: &mut bool) {
        self.showing(overrides, |clips| pose.layer_all(clips, &self.mask, self.model_space, blank));
    }

    /// Gives `then` the clips that show, from the lowest.
    #[inline]
    pub(super) fn showing<'m>(
        &self,
        overrides: Overrides<'m>,
        then: impl FnOnce(&[Option<WeightedClip<'m>>]),
    ) where
        'a: 'm,
    {
        // Most layers have one track, and need not clear room for more.
        let (mut few, mut many);
        let showing: &mut [_] = if self.stack.len() <= 1 {
            few = [None; BLENDED];
            &mut few
        } else {
            many = [None; BLENDED * SLOTS];
            &mut many
        };
        // Tracks take their shares from the top, so this fills from the back.
        let (mut first, mut shares) = (showing.len(), Shares::of(self.weight));
        for track in self.stack.iter().rev() {
            let opacity = if self.inertial { track.cut_opacity() } else { track.opacity() };
            let share = shares.take(track, opacity);
            if share > 0.0 {
                for part in track.source.showing(overrides).into_iter().rev().flatten() {
                    first -= 1;
                    showing[first] = Some(WeightedClip { weight: part.weight * share, ..part });
                }
            }
        }
        then(&showing[first..]);
    }

    pub(super) fn save(&self, out: &mut Writer<'_>) {
        self.stack.save(out);
        out.put_mask(&self.mask);
        out.put([self.weight, self.speed]);
        out.put_flags([self.model_space, self.inertial, self.started]);
        for OpenSpans { clip, bits } in self.open.each() {
            out.put(bits);
            clip.into_iter().for_each(|clip| out.put_clip(clip));
        }
    }

    /// The layer that was saved in this one's place.
    pub(super) fn restored(
        &self,
        from: &mut Reader<'_>,
        catalog: &Catalog<'a, '_>,
    ) -> Result<Self, RestoreError> {
        let (stack, mask) = (Stack::restore(from, catalog)?, from.get_mask(self.mask, catalog)?);
        let (weight, speed) = (unit(from.get()?), finite(from.get()?));
        let [model_space, inertial, started] = from.get_flags()?;
        let mut open = Firing::splat(OpenSpans::NONE);
        for open in open.each_mut() {
            let bits = from.get()?;
            if bits != 0 {
                *open = OpenSpans::new(from.get_clip(catalog)?, bits);
            }
        }
        Ok(Self { mask, weight, speed, model_space, inertial, stack, open, started })
    }
}

#[cfg(feature = "std")]
impl<'a> Layer<'a> {
    pub(super) const fn is_in_model_space(&self) -> bool {
        self.model_space
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = &Source<'a>> {
        self.stack.with_waiting().map(|track| &track.source)
    }

    pub(super) fn open_clips(&self) -> impl Iterator<Item = &'a Clip<'a>> + use<'a> {
        self.open.each().into_iter().filter_map(|open| open.clip)
    }
}
