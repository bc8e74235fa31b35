//! One animation.

use core::fmt;
use core::ops::Range;

use crate::format::Tracks;
use crate::{Bounds, Skeleton};

/// A name for moments or spans in clips, such as a footstep. Generated code has a constant for each, in
/// `events`, which a `match` can use. Events with the same name are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Event<'a> {
    pub(crate) name: &'a str,
}

impl<'a> Event<'a> {
    /// The name that the manifest gives it.
    #[must_use]
    pub const fn name(self) -> &'a str {
        self.name
    }
}

/// A stretch of a clip with a name, such as a hit window. It begins before it ends.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Span<'a> {
    pub(crate) begin: f32,
    pub(crate) end: f32,
    pub(crate) event: Event<'a>,
}

/// One animation of a whole skeleton. It holds no playback state, so any number of characters
/// share it.
pub struct Clip<'a> {
    pub(crate) name: &'a str,
    pub(crate) skeleton: u32,
    pub(crate) duration: f32,
    pub(crate) looping: bool,
    pub(crate) additive: bool,
    pub(crate) bounds: Bounds,
    /// In order of time.
    pub(crate) events: &'a [(f32, Event<'a>)],
    /// At most 32.
    pub(crate) spans: &'a [Span<'a>],
    pub(crate) tracks: Tracks<'a>,
}

impl<'a> Clip<'a> {
    /// Its name, from the file or the manifest.
    #[must_use]
    pub const fn name(&self) -> &'a str {
        self.name
    }

    /// Its length in seconds; 0 for a single pose.
    #[must_use]
    pub const fn duration(&self) -> f32 {
        self.duration
    }

    /// Whether a player repeats it by default. It does if its end meets its start, unless the manifest says otherwise.
    #[must_use]
    pub const fn is_looping(&self) -> bool {
        self.looping
    }

    /// Whether it holds differences from a reference pose, which layering adds to a pose.
    #[must_use]
    pub const fn is_additive(&self) -> bool {
        self.additive
    }

    /// A box in model space that holds every skinned vertex while this clip plays alone.
    #[must_use]
    pub const fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Its events with their times in seconds, earliest first. A [`Playhead`](crate::Playhead)
    /// fires them.
    pub fn events(&self) -> impl ExactSizeIterator<Item = (f32, Event<'a>)> + Clone + use<'a> {
        self.events.iter().copied()
    }

    /// Its spans, such as hit windows, with their seconds. [`Step::fired`](crate::Step::fired) has
    /// their begins and ends.
    pub fn spans(
        &self,
    ) -> impl ExactSizeIterator<Item = (Range<f32>, Event<'a>)> + Clone + use<'a> {
        self.spans.iter().map(|span| (span.begin..span.end, span.event))
    }

    /// Whether it was made for a skeleton with these joints and parents, at this scale and with
    /// this up axis.
    #[must_use]
    pub const fn fits(&self, skeleton: &Skeleton<'_>) -> bool {
        self.skeleton == skeleton.id
    }

    /// `time` wrapped into the clip, negative times too. 0 if the clip has no length, or `time` is
    /// not finite.
    #[must_use]
    pub fn wrap(&self, time: f32) -> f32 {
        wrap_time(time, self.duration())
    }

    #[inline]
    pub(crate) fn clamp(&self, time: f32) -> f32 {
        clamp_time(time, self.duration())
    }

    #[inline]
    #[track_caller]
    pub(crate) fn check_fits(&self, skeleton: &Skeleton<'_>) {
        assert!(
            self.fits(skeleton),
            "clip `{}` is for another skeleton: one with other joints (a rigid prop is a joint too), \
             or converted with another `scale` or `up`",
            self.name()
        );
    }
}

#[inline]
pub(crate) fn wrap_time(time: f32, duration: f32) -> f32 {
    let rest = time % duration;
    let wrapped = if rest < 0.0 { rest + duration } else { rest };
    if wrapped < duration { wrapped } else { 0.0 }
}

#[inline]
pub(crate) fn clamp_time(time: f32, duration: f32) -> f32 {
    if time > 0.0 { time.min(duration) } else { 0.0 }
}

impl fmt::Debug for Clip<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clip")
            .field("name", &self.name())
            .field("duration", &self.duration())
            .finish_non_exhaustive()
    }
}
