//! A clip.

use crate::Bounds;
use crate::asset::block::Block;
use crate::asset::clip::{Gait, MAX_SPANS, Span};
use crate::asset::layout::Layout;
use crate::codec::Tracks;

#[derive(Clone, Copy)]
pub struct Clip<'a> {
    pub name: &'a str,
    pub skeleton: u32,
    pub duration: f32,
    pub looping: bool,
    pub additive: bool,
    /// The minimum and maximum corners.
    pub bounds: [[f32; 3]; 2],
    /// In order of time.
    pub events: &'a [(f32, crate::Event<'a>)],
    /// At most 32, in order of name.
    pub spans: &'a [Span<'a>],
    pub tracks: Tracks<'a>,
}

impl<'a> Clip<'a> {
    pub const fn build(self) -> crate::Clip<'a> {
        assert!(self.spans.len() <= MAX_SPANS, "a clip has too many spans");
        crate::Clip {
            name: self.name,
            layout: Layout::stored(self.skeleton, 0),
            duration: self.duration,
            looping: self.looping,
            additive: self.additive,
            bounds: Bounds { min: self.bounds[0], max: self.bounds[1] },
            events: self.events,
            spans: self.spans,
            tracks: self.tracks,
            gait: Gait::NONE,
            block: Block::EMPTY,
        }
    }
}

pub const fn span(begin: f32, end: f32, event: crate::Event<'_>) -> Span<'_> {
    assert!(begin < end, "a span begins before it ends");
    Span { begin, end, event }
}
