//! Ranges of characters and of indices.

use core::ops::{Bound, Range, RangeBounds};

/// `all` in ranges of at most `max_len`.
pub fn split(all: Range<usize>, max_len: usize) -> impl Iterator<Item = Range<usize>> {
    let end = all.end;
    all.step_by(max_len).map(move |start| start..end.min(start + max_len))
}

/// Empty if they do not meet.
pub fn overlap<T: Ord + Copy>(a: &Range<T>, b: &Range<T>) -> Range<T> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// Resolves a range of characters, which must lie within `0..len`.
#[track_caller]
pub fn within(characters: &impl RangeBounds<usize>, len: usize) -> Range<usize> {
    let start = match characters.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(&before) => before.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match characters.end_bound() {
        Bound::Included(&last) => last.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => len,
    };
    assert!(
        start <= end && end <= len,
        "characters {start}..{end} were asked for, but there are {len}"
    );
    start..end
}
