//! Checks that untrusted tracks can be sampled at any time, with no read outside them.
//!
//! It follows the decoders' arithmetic, in 64 bits. The values may still be nonsense.

use super::dense::layout::{DENSE, KEY_REACH, KeyIndex, Window};
use super::{Entry, Header, LANES, Tracks};
use crate::asset::layout::MAX_JOINTS;

/// `Some` if the condition holds.
fn ensure(holds: bool) -> Option<()> {
    holds.then_some(())
}

fn part(words: &[u32], start: u32, len: u64) -> Option<&[u32]> {
    words.get(start as usize..)?.get(..usize::try_from(len).ok()?)
}

impl Tracks<'_> {
    /// Whether they are safe to sample for a skeleton of this many groups.
    pub(crate) fn are_sound(self, groups: usize) -> bool {
        self.check(groups).is_some()
    }

    fn check(self, groups: usize) -> Option<()> {
        let clip = self.words();
        ensure(clip.len() >= LANES)?;
        let header = Header::of(clip);
        part(clip, header.root_at, 5 * u64::from(header.root_count))?;
        ensure(header.root_joint_and_up % 4 < 3 && header.curve_count as usize <= MAX_JOINTS)?;
        for &[_, _, at, count] in
            part(clip, header.curves_at, 4 * u64::from(header.curve_count))?.as_chunks().0
        {
            ensure(!part(clip, at, 2 * u64::from(count))?.is_empty())?;
        }
        // Valid tracks share none of the words that are read here, so this budget bounds the time.
        let mut work = clip.len();
        if matches!(self, Self::Keys(_)) {
            return check_window(clip, groups, false, &mut work);
        }
        let windows: &[Window] =
            bytemuck::cast_slice(part(clip, header.frames_at, 3 * u64::from(header.frame_count))?);
        ensure(!windows.is_empty())?;
        windows.iter().try_for_each(|window| {
            check_window(
                clip.get(window.at as usize..)?,
                groups,
                window.frames_per_second > 0.0,
                &mut work,
            )
        })
    }
}

fn check_window(words: &[u32], groups: usize, is_even: bool, work: &mut usize) -> Option<()> {
    let entries: &[Entry] = bytemuck::cast_slice(words.get(LANES..LANES * (1 + groups))?);
    *work = work.checked_sub(entries.len())?;
    let (header, rows) = (Header::of(words), words.as_chunks::<LANES>().0);
    let frames = header.frame_count;
    ensure(frames >= 2 && (is_even || part(words, header.frames_at, frames.into()).is_some()))?;
    for (index, &entry) in entries.iter().enumerate().filter(|(_, entry)| entry.row_and_width >= 8)
    {
        let (own, width) = (rows.get(entry.row_and_width as usize / 8..)?, entry.row_and_width % 8);
        let components = if index % 4 == 0 { 4 } else { 3 };
        if width == 0 {
            ensure(own.len() >= components)?;
            continue;
        }
        *work = work.checked_sub(frames as usize / 64)?;
        if width <= DENSE {
            let keys = own.len().checked_sub(3 * components)? / width as usize;
            ensure(!is_even)?;
            check_bytewise(words, entry, frames, keys as u64)?;
        } else {
            let passes =
                own.get(..4 * (width - DENSE) as usize + 6 - components)?.as_chunks::<4>().0;
            let furthest = passes.iter().map(|pass| pass[3][0] >> 8 & 0xff).max()?;
            check_dense(words, entry, frames, furthest)?;
        }
    }
    Some(())
}

/// `keys` is how many keys fit in the channel's rows.
fn check_bytewise(words: &[u32], entry: Entry, frames: u32, keys: u64) -> Option<()> {
    let index = part(words, entry.index_at, u64::from(frames.div_ceil(32)) * 2)?;
    let keys = keys.min((words.len() - entry.index_at as usize - index.len()) as u64);
    // No interval starts at the last frame.
    for (&[keyed, before], first) in index.as_chunks().0.iter().zip((0..frames - 1).step_by(32)) {
        let last = (frames - 2 - first).min(31);
        let count =
            |frame: u32| u64::from(before) + u64::from((keyed << (31 - frame)).count_ones());
        ensure(count(0) >= 1 && count(last) < keys)?;
    }
    Some(())
}

/// `furthest` is the maximum byte offset in a key that a pass reads from.
fn check_dense(words: &[u32], entry: Entry, frames: u32, furthest: u32) -> Option<()> {
    let (size, len) = (entry.index_at >> 24, u64::from((frames - 1).div_ceil(64)) * 4);
    let index: &[KeyIndex] = bytemuck::cast_slice(part(words, entry.index_at & 0xff_ffff, len)?);
    for (block, first) in index.iter().zip((0..frames).step_by(64)) {
        let keyed: u64 = bytemuck::must_cast(block.keyed);
        ensure(keyed.checked_shr(frames - first).unwrap_or(0) == 0)?;
        ensure(u32::from(block.before.max(block.after)) < frames)?;
        let (min_count, max_count) =
            (keyed as u32 & 1, (keyed << (63 - (frames - 2 - first).min(63))).count_ones());
        let last_key = u64::from(block.key_at.wrapping_add(min_count * size))
            + u64::from((max_count - min_count) * size);
        ensure(last_key + u64::from(furthest) + KEY_REACH as u64 <= size_of_val(words) as u64)?;
    }
    Some(())
}
