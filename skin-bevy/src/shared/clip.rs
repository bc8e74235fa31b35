//! One clip, compiled in or loaded.

use skin_runtime::{Clip, Playhead};

use super::{SharedClip, SharedPlayhead};

impl SharedClip {
    /// Lends the runtime's clip, for its events or to sample it.
    #[must_use]
    pub const fn get(&self) -> &Clip<'_> {
        self.value
    }

    /// As [`Clip::name`].
    #[must_use]
    pub const fn name(&self) -> &str {
        self.value.name()
    }

    /// As [`Clip::duration`].
    #[must_use]
    pub const fn duration(&self) -> f32 {
        self.value.duration()
    }

    /// As [`Playhead::new`], to give it a time or a speed, or to say whether it loops.
    #[must_use]
    pub fn playhead(&self) -> SharedPlayhead {
        self.with(Playhead::new(self.value))
    }
}

impl PartialEq for SharedClip {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.value, other.value)
    }
}

impl PartialEq<Clip<'_>> for SharedClip {
    fn eq(&self, other: &Clip<'_>) -> bool {
        std::ptr::addr_eq(self.value, other)
    }
}

impl SharedPlayhead {
    /// As [`Playhead::with_looping`].
    #[must_use]
    pub fn with_looping(self, looping: bool) -> Self {
        Self { value: self.value.with_looping(looping), ..self }
    }

    /// As [`Playhead::with_time`].
    #[must_use]
    pub fn with_time(self, time: f32) -> Self {
        Self { value: self.value.with_time(time), ..self }
    }

    /// As [`Playhead::with_speed`].
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { value: self.value.with_speed(speed), ..self }
    }
}

impl From<&'static Clip<'static>> for SharedPlayhead {
    fn from(clip: &'static Clip<'static>) -> Self {
        Playhead::new(clip).into()
    }
}

impl From<SharedClip> for SharedPlayhead {
    fn from(clip: SharedClip) -> Self {
        clip.playhead()
    }
}

impl From<&SharedClip> for SharedPlayhead {
    fn from(clip: &SharedClip) -> Self {
        clip.playhead()
    }
}
