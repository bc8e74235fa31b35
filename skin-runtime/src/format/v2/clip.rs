//! A clip.

use crate::Bounds;
use crate::format::Tracks;

#[derive(Clone, Copy)]
pub struct Clip<'a> {
    pub name: &'a str,
    pub skeleton: u32,
    pub duration: f32,
    pub looping: bool,
    pub additive: bool,
    /// The least and the greatest corner.
    pub bounds: [[f32; 3]; 2],
    /// In order of time.
    pub events: &'a [(f32, crate::Event<'a>)],
    /// At most [`MOST_SPANS`](super::MOST_SPANS), in order of name.
    pub spans: &'a [super::Span<'a>],
    pub tracks: Tracks<'a>,
}

impl<'a> Clip<'a> {
    pub const fn build(self) -> crate::Clip<'a> {
        let Self {
            name,
            skeleton,
            duration,
            looping,
            additive,
            bounds: [min, max],
            events,
            spans,
            tracks,
        } = self;
        assert!(spans.len() <= super::MOST_SPANS, "a clip has too many spans");
        crate::Clip {
            name,
            skeleton,
            duration,
            looping,
            additive,
            bounds: Bounds { min, max },
            events,
            spans,
            tracks,
        }
    }
}
