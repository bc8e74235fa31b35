//! The lists of the members that each view draws, and how the CPU makes them.
//!
//! They start with a header: for each view and band, the word offset of its entries. Each view then
//! has capacity for every member. An entry has the slot of a member's record in its high half, and
//! the member's index in its low half.

use core::ops::Range;
use std::vec::Vec;

use super::{BANDS, Bands, Clock, State, View};
use crate::gpu::{Member, ROW, Texel};

/// The maximum number of members that share lists, since an entry indexes them in 16 bits.
pub const MAX_MEMBERS: usize = u16::MAX as usize;
/// The maximum number of views of one crowd. `frame.wgsl` has it too.
pub const MAX_VIEWS: usize = 8;
const HIDDEN: u8 = u8::MAX;

/// The size of the lists for so many views and members.
pub const fn list_words(views: usize, members: usize) -> usize {
    views * (BANDS + members)
}

/// Lists that the CPU made, as `cull.wgsl` makes them.
#[derive(Default)]
pub struct Lists {
    words: Vec<u32>,
    /// For each view and band, where its entries end.
    ends: Vec<u32>,
    /// For each visible member, its index, and its band in each view.
    shown: Vec<(u32, [u8; MAX_VIEWS])>,
    members: Vec<Member>,
}

impl Lists {
    pub fn fill(&mut self, states: &[State], views: &[View], bands: &Bands, now: Clock) {
        self.shown.clear();
        self.members.clear();
        let mut counts = [[0; BANDS]; MAX_VIEWS];
        for (index, state) in (0..).zip(states) {
            let (mut found, mut least_allowed) = ([HIDDEN; MAX_VIEWS], f32::MAX);
            for (view, camera) in views.iter().enumerate() {
                if let Some(allowed) = state.allowed_error(camera, now) {
                    let band = bands.of_error(allowed);
                    least_allowed = least_allowed.min(allowed);
                    found[view] = band as u8;
                    counts[view][band] += 1;
                }
            }
            if found != [HIDDEN; MAX_VIEWS] {
                self.shown.push((index, found));
                self.members.extend(
                    state
                        .resident(now)
                        .map(|resident| resident.to_member().with_allowed_error(least_allowed)),
                );
            }
        }

        // Unlike the shader's, these lists leave no gap between views, so that less is uploaded.
        let counts = counts[..views.len()].as_flattened();
        let mut end = counts.len() as u32;
        self.words.clear();
        self.words.extend(counts.iter().map(|count| {
            end += count;
            end - count
        }));
        self.ends.clone_from(&self.words);
        self.words.resize((end as usize).next_multiple_of(4) + ROW * 4, 0);
        for (slot, (index, found)) in (0_u32..).zip(&self.shown) {
            for (view, &band) in found.iter().enumerate().filter(|&(_, &band)| band != HIDDEN) {
                let end = &mut self.ends[view * BANDS + usize::from(band)];
                self.words[*end as usize] = slot << 16 | index;
                *end += 1;
            }
        }
    }

    /// The members to pose, in the order of their slots.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The lists, and then a [`ROW`] of padding.
    pub fn texels(&self) -> &[Texel] {
        self.words.as_chunks().0
    }

    /// How many members one view draws in a range of bands, which must not be empty.
    pub fn count(&self, view: usize, bands: &Range<usize>) -> u32 {
        self.ends[view * BANDS + bands.end - 1] - self.words[view * BANDS + bands.start]
    }
}
