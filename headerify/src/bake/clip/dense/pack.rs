//! Lays dense keys out in words, as `skin_runtime`'s `codec/dense/layout.rs` describes.

use skin_runtime::internal::{Channel, LANES};
use skin_runtime::internal::{DENSE, KeyIndex};

use super::entry::GroupChannel;
use super::grid::Grid;
use super::key_layout::KeyLayout;
use super::rotation;
use crate::bake::clip::source::SampleKind;
use crate::bake::clip::table::{ConstantChannel, Table};
use crate::bake::local::CHANNELS;

/// Frames count as evenly spaced if each is within this fraction of a frame of its nominal time.
const JITTER: f32 = 2e-4;
const BLOCK_FRAMES: usize = 64;

/// A window's words, and its frame rate if the frames are evenly spaced. Each channel is in either
/// `constant` or `entries`. `None` if it has too many frames or words for the format's indices.
pub fn pack(
    joints: usize,
    constant: &[Option<ConstantChannel>],
    entries: &[Option<GroupChannel>],
    grid: &Grid,
) -> Option<(Vec<u32>, f32)> {
    let moving = |entry: &&GroupChannel| entry.key_bits() > 0;
    let layouts: Vec<_> =
        entries.iter().map(|entry| entry.as_ref().filter(moving).map(KeyLayout::new)).collect();
    let frames = Frames::new(grid, layouts.iter().flatten().map(|layout| layout.entry));

    // Keys come before the rows, so that a reader can load past the last of them.
    let (mut table, mut bytes) = (Table::new(joints), Vec::new());
    let keys_at = size_of_val(&table.words[..]);
    let mut append = |layout: &KeyLayout<'_>| {
        let start = keys_at + bytes.len();
        layout.append_keys(&mut bytes);
        start
    };
    let starts: Vec<usize> = layouts.iter().flatten().map(&mut append).collect();
    bytes.resize(bytes.len().next_multiple_of(4 * LANES), 0);
    table.words.extend(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));

    for (index, channel) in (0..entries.len()).zip(CHANNELS.into_iter().cycle()) {
        let tracks = entries[index].as_ref().map_or(&[][..], |entry| &entry.tracks);
        let bases = std::array::from_fn(|lane| {
            tracks.get(lane).map_or(channel.identity(), |track| track.base)
        });
        match (&constant[index], &layouts[index]) {
            (Some(constant), _) => table.push_constant(channel, constant),
            (None, None) => {
                table.push_constant(channel, &ConstantChannel::Constant(Box::new(bases)))
            }
            (None, Some(layout)) => {
                table.push_entry(DENSE + layout.passes.len() as u32);
                table.words.extend(layout.passes.iter().flatten().flatten());
                push_bases(&mut table.words, channel, bases);
            }
        }
    }
    let animated = table
        .entries
        .iter_mut()
        .zip(&layouts)
        .filter_map(|(entry, layout)| Some((entry, layout.as_ref()?)));
    for ((entry, layout), start) in animated.zip(starts) {
        entry.index_at = (layout.size << 24 | table.words.len()) as u32;
        table.words.extend_from_slice(bytemuck::cast_slice(&frames.index(layout, start)));
    }
    let fits = frames.points.len() <= usize::from(u16::MAX) && table.words.len() < 1 << 24;
    let stored = frames.points.iter().filter(|_| frames.per_second == 0.0);
    let times: Vec<f32> = stored.map(|&point| grid.points[point].time).collect();
    fits.then(|| (table.finish(frames.points.len(), &times), frames.per_second))
}

fn push_bases(words: &mut Vec<u32>, channel: Channel, bases: [[f32; 4]; LANES]) {
    if channel == Channel::Rotation {
        let pair = |c: usize| {
            bases.map(|base| rotation::stored(base[c]) << 16 | rotation::stored(base[c + 1]))
        };
        words.extend([0, 2].into_iter().flat_map(pair));
    } else {
        words.extend((0..3).flat_map(|c| bases.map(|base| base[c].to_bits())));
    }
}

/// The points of the grid that are a window's frames.
struct Frames {
    points: Vec<usize>,
    /// 0 unless they are evenly spaced.
    per_second: f32,
}

impl Frames {
    fn new<'a>(grid: &Grid, entries: impl Iterator<Item = &'a GroupChannel>) -> Self {
        let time = |point: usize| grid.points[point].time;
        let mut keyed: Vec<usize> = entries.flat_map(|entry| &entry.keys).copied().collect();
        keyed.extend([0, grid.points.len() - 1]);
        keyed.sort_unstable();
        keyed.dedup();

        let own: Vec<usize> = (0..grid.points.len())
            .filter(|&point| grid.points[point].kind == SampleKind::Key)
            .collect();
        let (start, end) = (time(0), time(grid.points.len() - 1));
        let per_second = (own.len() - 1) as f32 / (end - start);
        let is_on_time = |point: &usize| {
            let (time, frame) = (time(*point), own.binary_search(point));
            let allowed = JITTER + 2.0 * (time.next_up() - time) * per_second;
            frame.is_ok_and(|frame| ((time - start) * per_second - frame as f32).abs() <= allowed)
        };
        if keyed.iter().all(is_on_time) {
            Self { points: own, per_second }
        } else {
            Self { points: keyed, per_second: 0.0 }
        }
    }

    /// The index of an entry whose keys start at byte `start`.
    fn index(&self, layout: &KeyLayout<'_>, start: usize) -> Vec<KeyIndex> {
        let frame = |key: &usize| self.points.partition_point(|point| point < key);
        let keys: Vec<usize> = layout.entry.keys.iter().map(frame).collect();
        let block = |first: usize| {
            let [earlier, until] =
                [first, first + BLOCK_FRAMES].map(|end| keys.partition_point(|&key| key < end));
            let keyed =
                keys[earlier..until].iter().fold(0_u64, |bits, key| bits | 1 << (key - first));
            KeyIndex {
                keyed: bytemuck::cast(keyed),
                key_at: ((start + earlier * layout.size) as u32).wrapping_sub(layout.size as u32),
                before: keys[earlier.saturating_sub(1)] as u16,
                after: keys[until.min(keys.len() - 1)] as u16,
            }
        };
        // The last frame starts no span.
        (0..self.points.len() - 1).step_by(BLOCK_FRAMES).map(block).collect()
    }
}
