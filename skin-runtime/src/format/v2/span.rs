//! Event spans.

use crate::clip::Span;
use crate::{Clip, Event};

/// The most spans that a clip has.
pub const MOST_SPANS: usize = u32::BITS as usize;

pub const fn span(begin: f32, end: f32, event: Event<'_>) -> Span<'_> {
    assert!(begin < end, "a span begins before it ends");
    Span { begin, end, event }
}

/// Adds spans to a clip of either format.
pub const fn with_spans<'a>(clip: Clip<'a>, spans: &'a [Span<'a>]) -> Clip<'a> {
    assert!(spans.len() <= MOST_SPANS, "a clip has too many spans");
    Clip { spans, ..clip }
}
