//! The tracks of one layer, each fading in over those before it.

use super::save::{Catalog, Reader, RestoreError, Writer};
use super::track::{Shares, Track};

/// The maximum number of tracks that overlap.
pub const SLOTS: usize = 8;
/// The seconds in which a track fades out, to free its slot for a waiting one.
const EVICTION_FADE: f32 = 0.1;

#[derive(Clone, Debug)]
// So that the first track follows its layer's own fields in memory.
#[repr(C)]
pub struct Stack<'a> {
    /// The number of tracks that play.
    len: usize,
    /// Packed at the front: the lasting tracks and then the one-shots, each oldest first.
    tracks: [Option<Track<'a>>; SLOTS],
    /// Tracks that wait for a free slot.
    waiting_lasting: Option<Track<'a>>,
    waiting_one_shot: Option<Track<'a>>,
}

impl<'a> Stack<'a> {
    pub const EMPTY: Self =
        Self { len: 0, tracks: [None; SLOTS], waiting_lasting: None, waiting_one_shot: None };

    pub const fn len(&self) -> usize {
        self.len
    }

    /// The tracks that play, from the lowest.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Track<'a>> {
        self.tracks[..self.len].iter().flatten()
    }

    pub fn with_waiting(&self) -> impl Iterator<Item = &Track<'a>> {
        self.iter().chain(&self.waiting_lasting).chain(&self.waiting_one_shot)
    }

    pub fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Track<'a>> {
        self.tracks[..self.len].iter_mut().flatten()
    }

    /// The last one-shot or lasting track that was pushed, unless it is being stopped.
    pub fn current(&self, one_shot: bool) -> Option<&Track<'a>> {
        let waiting = if one_shot { &self.waiting_one_shot } else { &self.waiting_lasting };
        let newest = waiting.as_ref().or_else(|| self.tracks[self.newest(one_shot)?].as_ref());
        newest.filter(|track| !track.is_leaving())
    }

    pub fn current_lasting_mut(&mut self) -> Option<&mut Track<'a>> {
        let mut tracks = self.tracks.iter_mut().chain([&mut self.waiting_lasting]).flatten();
        tracks.rfind(|track| !track.is_one_shot()).filter(|track| !track.is_leaving())
    }

    /// If no slot is free, the track waits for one. With `cut`, another track is dropped at once.
    pub fn push(&mut self, track: Track<'a>, cut: bool) {
        if cut && self.len() == SLOTS {
            self.evict_weakest(0.0);
        }
        let waiting = if track.is_one_shot() {
            &mut self.waiting_one_shot
        } else {
            &mut self.waiting_lasting
        };
        *waiting = Some(track);
        self.prune();
    }

    /// Fades out the tracks that are `chosen`.
    pub fn stop(&mut self, fade: f32, chosen: impl Fn(&Track<'_>) -> bool) {
        for waiting in [&mut self.waiting_lasting, &mut self.waiting_one_shot] {
            waiting.take_if(|track| chosen(track));
        }
        self.iter_mut().filter(|track| chosen(track)).for_each(|track| track.leave_in(fade));
    }

    pub fn save(&self, out: &mut Writer<'_>) {
        out.put(self.len() as u8);
        out.put_flags([self.waiting_lasting.is_some(), self.waiting_one_shot.is_some()]);
        for track in self.with_waiting() {
            track.save(out);
        }
    }

    pub fn restore(from: &mut Reader<'_>, catalog: &Catalog<'a, '_>) -> Result<Self, RestoreError> {
        let (len, [lasting, one_shot]) = (usize::from(from.get::<u8>()?), from.get_flags()?);
        from.require(len <= SLOTS)?;
        let mut stack = Self { len, ..Self::EMPTY };
        let waiting = [
            lasting.then_some(&mut stack.waiting_lasting),
            one_shot.then_some(&mut stack.waiting_one_shot),
        ];
        for slot in stack.tracks[..len].iter_mut().chain(waiting.into_iter().flatten()) {
            *slot = Some(Track::restore(from, catalog)?);
        }
        Ok(stack)
    }

    /// Drops the tracks that can never show again, and gives free slots to waiting ones.
    pub fn prune(&mut self) {
        let (mut hidden, mut one_shots_hidden) = (false, false);
        for slot in self.tracks.iter_mut().rev() {
            let Some(track) = slot else { continue };
            let gone = hidden || track.is_over() || (one_shots_hidden && track.is_one_shot());
            *(if track.is_one_shot() { &mut one_shots_hidden } else { &mut hidden }) |=
                track.has_entered();
            slot.take_if(|_| gone);
        }
        let mut len = 0;
        for slot in 0..SLOTS {
            if self.tracks[slot].is_some() {
                self.tracks.swap(len, slot);
                len += 1;
            }
        }
        for waiting in [&mut self.waiting_lasting, &mut self.waiting_one_shot] {
            let Some(track) = waiting.take_if(|_| len < SLOTS) else { continue };
            let stays_over = |other: &&Track<'_>| !track.is_one_shot() && other.is_one_shot();
            let index = len - self.tracks.iter().flatten().rev().take_while(stays_over).count();
            self.tracks[len] = Some(track);
            self.tracks[index..=len].rotate_right(1);
            len += 1;
        }
        self.len = len;
        if self.waiting_lasting.is_some() || self.waiting_one_shot.is_some() {
            self.evict_weakest(EVICTION_FADE);
        }
    }

    fn evict_weakest(&mut self, seconds: f32) {
        let weights = self.weights();
        let leaving = |slot: usize| self.tracks[slot].is_some_and(|track| track.is_leaving());
        // Keep the oldest track, which the others fade in over, and the newest, which the game
        // asked for.
        let keep = [false, true].map(|one_shot| self.newest(one_shot));
        let evictable = (1..SLOTS).filter(|&slot| !keep.contains(&Some(slot)));
        let weakest = evictable
            .min_by(|&a, &b| leaving(b).cmp(&leaving(a)).then(weights[a].total_cmp(&weights[b])));
        if let Some(track) = weakest.and_then(|slot| self.tracks[slot].as_mut()) {
            track.leave_in(seconds);
        }
    }

    fn newest(&self, one_shot: bool) -> Option<usize> {
        self.tracks
            .iter()
            .rposition(|track| track.is_some_and(|track| track.is_one_shot() == one_shot))
    }

    /// Each track's final weight. The remaining weight goes to the lower layers.
    fn weights(&self) -> [f32; SLOTS] {
        let (mut weights, mut shares) = ([0.0; SLOTS], Shares::of(1.0));
        for (weight, track) in weights.iter_mut().zip(&self.tracks).rev() {
            *weight = track.as_ref().map_or(0.0, |track| shares.take(track, track.opacity()));
        }
        weights
    }
}
