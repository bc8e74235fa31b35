//! Event spans.

use crate::Event;
use crate::clip::Span;

/// The most spans that a clip has.
pub const MOST_SPANS: usize = u32::BITS as usize;

pub const fn span(begin: f32, end: f32, event: Event<'_>) -> Span<'_> {
    assert!(begin < end, "a span begins before it ends");
    Span { begin, end, event }
}
