//! Reads a packed clip of any format at one time.

use fearless_simd::{f32x8, prelude::*};

use super::v1::decode::{KeyTime, find_frame, floats, frames};
use super::v1::{Entry, Header};
use super::v2::decode::Place;
use super::v2::{DENSE, Window};
use super::{Channel, Curve, LANES, Tracks};
use crate::Morph;

/// A clip's words, and where a time falls in them.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    clip: &'a [u32],
    /// The words from the start of the time's window. A clip of format 1 is one window.
    window: &'a [u32],
    time: f32,
    place: Place<'a>,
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
        let place = match found.filter(|found| found.frames_per_second > 0.0) {
            Some(Window { start, frames_per_second, .. }) => {
                let time = (time - start) * frames_per_second;
                // The last frame starts no span.
                Place {
                    frame: (time as u32).min(Header::of(window).frame_count - 2),
                    frames: &[],
                    time,
                }
            }
            None => {
                let frames = frames(window);
                Place { frame: find_frame(frames, time) as u32, frames, time }
            }
        };
        Self { clip, window, time, place }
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
        if row == 0 {
            for (value, identity) in value.iter_mut().zip(channel.identity()) {
                *value = f32x8::splat(simd, identity);
            }
        } else if width == 0 {
            let rows = self.window.as_chunks::<LANES>().0;
            for (value, row) in value.iter_mut().zip(&rows[row..row + C]) {
                *value = floats(simd, row);
            }
        } else if width <= DENSE {
            value = KeyTime::new(self.place.frames, self.place.frame).channel(
                simd,
                self.window,
                entry,
                self.time,
            );
        } else {
            value = self.place.channel(simd, self.window, entry);
        }
        value
    }

    /// The weight of each morph that the clip animates.
    pub fn morphs(&self) -> impl Iterator<Item = (Morph, f32)> {
        let header = Header::of(self.clip);
        let tracks = &self.clip[header.morphs_at as usize..][..header.morph_count as usize * 4];
        tracks.as_chunks().0.iter().map(|&[id, index, at, count]| {
            (Morph { id, index }, Curve::<2>::new(self.clip, at, count).at(self.time)[1])
        })
    }
}
