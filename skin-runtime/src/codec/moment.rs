//! Reads a packed clip of either codec at one time.

use fearless_simd::{f32x8, prelude::*};

use super::bytewise::decode::{KeyTime, find_frame, floats, frames};
use super::dense::decode::FrameTime;
use super::dense::layout::{DENSE, Window};
use super::{Channel, Entry, Header, Keys, LANES, Tracks};
use crate::asset::curve::CurveRef;

/// A clip's words, and where a time falls in them.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    clip: &'a [u32],
    /// The words from the start of the time's window.
    window: &'a [u32],
    time: f32,
    frame_time: FrameTime<'a>,
}

impl<'a> Moment<'a> {
    /// `time` must lie inside the clip.
    #[inline(always)]
    pub fn new(tracks: Tracks<'a>, time: f32) -> Self {
        let clip = tracks.words();
        let found = match tracks {
            Tracks::Keys(_) => None,
            Tracks::Windows(_) => Some(Window::find(clip, time)),
        };
        let window = found.map_or(clip, |found| &clip[found.at as usize..]);
        let frame_time = match found.filter(|found| found.frames_per_second > 0.0) {
            Some(Window { start, frames_per_second, .. }) => {
                let time = (time - start) * frames_per_second;
                // No interval starts at the last frame.
                FrameTime {
                    frame: (time as u32).min(Header::of(window).frame_count - 2),
                    frames: &[],
                    time,
                }
            }
            None => {
                let frames = frames(window);
                FrameTime { frame: find_frame(frames, time) as u32, frames, time }
            }
        };
        Self { clip, window, time, frame_time }
    }

    #[inline(always)]
    pub fn is_sheared(&self) -> bool {
        Header::of(self.clip).sheared != 0
    }

    /// Each group's entries, in the order of [`Channel`].
    #[inline(always)]
    pub fn entries(&self, groups: usize) -> &'a [[Entry; 4]] {
        bytemuck::must_cast_slice(&self.window.as_chunks::<LANES>().0[1..=groups])
    }

    /// One channel of one group. A rotation is not of unit length.
    #[inline(always)]
    pub fn channel<S: Simd, const C: usize>(
        &self,
        simd: S,
        entries: &[Entry; 4],
        channel: Channel,
    ) -> [f32x8<S>; C] {
        let entry = entries[channel as usize];
        let (row, width) = (entry.row_and_width as usize / 8, entry.row_and_width % 8);
        let mut value = [f32x8::splat(simd, 0.0); C];
        if entry.is_identity() {
            for (value, identity) in value.iter_mut().zip(channel.identity()) {
                *value = f32x8::splat(simd, identity);
            }
        } else if width == 0 {
            let rows = self.window.as_chunks::<LANES>().0;
            for (value, row) in value.iter_mut().zip(&rows[row..row + C]) {
                *value = floats(simd, row);
            }
        } else if width <= DENSE {
            value = KeyTime::new(self.frame_time.frames, self.frame_time.frame).channel(
                simd,
                self.window,
                entry,
                self.time,
            );
        } else {
            value = self.frame_time.channel(simd, self.window, entry);
        }
        value
    }

    /// The value of each curve that the clip animates.
    pub fn curves(&self) -> impl Iterator<Item = (CurveRef, f32)> {
        Header::curve_tracks(self.clip).iter().map(|&[id, index, at, count]| {
            (CurveRef { id, index }, Keys::<2>::new(self.clip, at, count).at(self.time)[1])
        })
    }
}
