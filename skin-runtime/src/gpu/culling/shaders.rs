//! The WGSL of a culled crowd, and the buffers that it reads and writes.

use core::ops::Range;
use std::format;
use std::string::String;
use std::vec;
use std::vec::Vec;

use super::{BANDS, Bands, Clock, MAX_VIEWS, State, View, view};
use crate::gpu::Backing;

/// Threads in a workgroup of `apply.wgsl` and `cull.wgsl`.
pub const WORKGROUP: usize = 64;

/// `skin` for a draw whose instances come from a list.
pub fn listed_wgsl(backing: Backing, group: u32) -> String {
    let list = match backing {
        Backing::Buffer => include_str!("list_buffer.wgsl"),
        Backing::Texture => include_str!("list_texture.wgsl"),
    };
    format!("{}{}{list}", backing.shared_wgsl(group), include_str!("listed.wgsl"))
}

pub const fn apply_wgsl() -> &'static str {
    concat!(include_str!("frame.wgsl"), include_str!("apply.wgsl"))
}

pub const fn cull_wgsl() -> &'static str {
    concat!(include_str!("frame.wgsl"), include_str!("cull.wgsl"))
}

/// `Frame` in `frame.wgsl`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Frame {
    now: Clock,
    member_count: u32,
    change_count: u32,
    view_count: u32,
    error_count: u32,
    padding: [u32; 2],
    errors: [f32; BANDS],
    views: [view::ViewWords; MAX_VIEWS],
}
crate::pod!(Frame, 800);

impl Frame {
    pub fn new(now: Clock, members: usize, changes: usize, views: &[View], bands: &Bands) -> Self {
        let mut frame = Self {
            now,
            member_count: members as u32,
            change_count: changes as u32,
            view_count: views.len() as u32,
            error_count: bands.errors.len() as u32,
            ..bytemuck::Zeroable::zeroed()
        };
        frame.errors[..bands.errors.len()].copy_from_slice(&bands.errors);
        frame.views.iter_mut().zip(views).for_each(|(words, view)| *words = view.words);
        frame
    }
}

/// `Change` in `apply.wgsl`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Change {
    member: [u32; 4],
    state: State,
}
crate::pod!(Change, 256);

impl Change {
    #[inline]
    pub const fn new(member: u32, state: State) -> Self {
        Self { member: [member, 0, 0, 0], state }
    }
}

/// Some triangles, and the bands whose members are drawn with them.
#[derive(Clone, Debug)]
pub struct Draw {
    pub indices: Range<u32>,
    /// Not empty.
    pub bands: Range<usize>,
}

/// The buffer that `cull.wgsl` counts in and writes its indirect commands to. In words:
///
/// - 4 for the dispatch that poses: its three sizes, and how many members show;
/// - for each view and band, how many members it has;
/// - for each view and draw, 8: the command's five, the draw's first and end band, and one spare;
/// - for each workgroup: its count for each view and band; and for each of its members a slot, and for each
///   view a band and a rank.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    pub views: usize,
    pub draws: usize,
}

impl Work {
    const DRAW: usize = 8;

    /// The bytes at its start that each frame must clear.
    pub const fn counter_bytes(self) -> u64 {
        (4 + self.views * BANDS) as u64 * 4
    }

    /// The byte offset of a view's indirect command for a draw.
    pub const fn command_at(self, view: usize, draw: usize) -> u64 {
        self.counter_bytes() + ((view * self.draws + draw) * Self::DRAW * 4) as u64
    }

    pub const fn bytes(self, members: usize) -> u64 {
        let workgroup = self.views * BANDS + WORKGROUP * (1 + self.views);
        self.command_at(self.views, 0) + (members.div_ceil(WORKGROUP) * workgroup * 4) as u64
    }

    /// The buffer's initial contents.
    pub fn words(self, draws: &[Draw]) -> Vec<u32> {
        let mut words = vec![0; self.counter_bytes() as usize / 4];
        for Draw { indices, bands } in (0..self.views).flat_map(|_| draws) {
            let count = indices.len() as u32;
            words.extend([count, 0, indices.start, 0, 0, bands.start as u32, bands.end as u32, 0]);
        }
        words
    }

    /// `Chunk` in `frame.wgsl`, for the chunk that holds the range `members`.
    pub fn chunk(self, members: &Range<usize>, members_per_workgroup: usize) -> [u32; 8] {
        [members.start, members.len(), self.views, self.draws, members_per_workgroup, 0, 0, 0]
            .map(|word| word as u32)
    }
}
