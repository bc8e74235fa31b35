//! One animation.

use core::fmt;
use core::ops::Range;

use super::block::{Block, Section, Text};
use super::layout::{Identity, Layout};
use crate::codec::Tracks;
use crate::{Bounds, Skeleton};

/// A name for moments or spans in clips, such as a footstep. Generated code has a constant for each, in
/// `events`, which a `match` can use. Events with the same name are equal.
#[doc(alias("AnimNotify", "AnimationEvent"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Event<'a> {
    pub(crate) name: &'a str,
}

impl<'a> Event<'a> {
    /// The event of this name, for clips that are loaded while a game runs.
    #[must_use]
    pub const fn new(name: &'a str) -> Self {
        Self { name }
    }

    /// The name that the manifest gives it.
    #[must_use]
    pub const fn name(self) -> &'a str {
        self.name
    }
}

/// A named time range in a clip, such as a hit window. It begins before it ends.
#[derive(Clone, Copy, Debug)]
pub struct Span<'a> {
    pub(crate) begin: f32,
    pub(crate) end: f32,
    pub(crate) event: Event<'a>,
}

/// One animation of a whole skeleton. It holds no playback state, so any number of characters
/// share it.
#[doc(alias("Animation", "AnimSequence"))]
pub struct Clip<'a> {
    pub(crate) name: &'a str,
    pub(crate) layout: Layout<'a>,
    pub(crate) duration: f32,
    pub(crate) looping: bool,
    pub(crate) additive: bool,
    pub(crate) bounds: Bounds,
    /// In order of time.
    pub(crate) events: &'a [(f32, Event<'a>)],
    /// At most 32.
    pub(crate) spans: &'a [Span<'a>],
    pub(crate) tracks: Tracks<'a>,
    pub(crate) gait: Gait,
    pub(crate) block: Block<'a>,
}

/// The maximum number of spans in a clip.
pub const MAX_SPANS: usize = u32::BITS as usize;

/// What the converter measured of a clip's footsteps.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Gait {
    /// For an in-place gait, the velocity at which its feet do not slide. Otherwise zero.
    pub ground_velocity: [f32; 3],
    /// The phase of its first foot's first contact, plus 1. It is 0 if there is no contact.
    pub first_step: f32,
}
crate::pod!(Gait, 16);

impl Gait {
    pub(crate) const NONE: Self = Self { ground_velocity: [0.0; 3], first_step: 0.0 };
}

/// A clip's [`Section::Info`].
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct ClipInfo {
    /// The identity of its skeleton.
    pub identity: Identity,
    /// In seconds.
    pub duration: f32,
    /// 1 if it loops by default.
    pub is_looping: u8,
    /// 1 if it is additive.
    pub is_additive: u8,
    /// 1 if its tracks are cut into windows.
    pub is_windowed: u16,
    /// The minimum and maximum corners.
    pub bounds: [[f32; 3]; 2],
    /// Its footsteps, which blends are synchronised by.
    pub gait: Gait,
    /// The maximum distance of a skinned vertex from its position in the source file.
    pub max_error: f32,
}
crate::pod!(ClipInfo, 64);

/// An event or a span in a block.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct EventRow {
    /// Its name.
    pub name: Text,
    /// Begin and end in seconds. An instant event has its time in both.
    pub times: [f32; 2],
}
crate::pod!(EventRow, 16);

pub(crate) const fn event_at(block: Block<'_>, index: usize) -> (f32, Event<'_>) {
    let row = block.rows::<EventRow, 4>(Section::Events)[index];
    (row.times[0], Event::new(block.text(row.name)))
}

pub(crate) const fn span_at(block: Block<'_>, index: usize) -> Span<'_> {
    let EventRow { name, times: [begin, end] } = block.rows::<_, 4>(Section::Spans)[index];
    Span { begin, end, event: Event::new(block.text(name)) }
}

impl<'a> Clip<'a> {
    pub(crate) const fn read(
        block: Block<'a>,
        events: &'a [(f32, Event<'a>)],
        spans: &'a [Span<'a>],
    ) -> Self {
        let (info, words) = (block.info::<ClipInfo, 16>(), block.words(Section::Tracks));
        Self {
            name: block.name(),
            layout: Layout::read(info.identity, block),
            duration: info.duration,
            looping: info.is_looping != 0,
            additive: info.is_additive != 0,
            bounds: Bounds { min: info.bounds[0], max: info.bounds[1] },
            events,
            spans,
            tracks: if info.is_windowed != 0 {
                Tracks::Windows(words)
            } else {
                Tracks::Keys(words)
            },
            gait: info.gait,
            block,
        }
    }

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

    /// Whether it loops by default. It does if its last pose matches its first, unless the manifest
    /// says otherwise.
    #[must_use]
    pub const fn is_looping(&self) -> bool {
        self.looping
    }

    /// Whether it holds differences from a reference pose, which layering adds to a pose.
    #[must_use]
    pub const fn is_additive(&self) -> bool {
        self.additive
    }

    /// A box in model space that holds every skinned vertex of its own model while this clip plays alone.
    #[must_use]
    pub const fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Its events with their times in seconds, earliest first. A [`Playhead`](crate::Playhead)
    /// fires them.
    pub fn events(&self) -> impl ExactSizeIterator<Item = (f32, Event<'a>)> + Clone + use<'a> {
        self.events.iter().copied()
    }

    /// Its spans, such as hit windows, with their time ranges in seconds.
    /// [`Step::fired`](crate::Step::fired) reports their begins and ends.
    #[doc(alias = "AnimNotifyState")]
    pub fn spans(
        &self,
    ) -> impl ExactSizeIterator<Item = (Range<f32>, Event<'a>)> + Clone + use<'a> {
        self.spans.iter().map(|span| (span.begin..span.end, span.event))
    }

    /// Whether it was made for this skeleton's rig, at this scale and with this up axis.
    #[must_use]
    pub const fn fits(&self, skeleton: &Skeleton<'_>) -> bool {
        self.layout.fits(&skeleton.layout)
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
            "clip `{}` is for another skeleton: one with other bones, or converted with another `scale` or `up`",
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
