//! The clips and masks that a crowd can play.

use core::sync::atomic::{AtomicU32, Ordering};
use std::vec;
use std::vec::Vec;

use crate::asset::clip::{clamp_time, wrap_time};
use crate::{Clip, Mask, Skeleton};

/// The clips and masks that a crowd can play. Adding one gives the id by which a
/// [`Member`](super::Member) names it.
#[derive(Debug)]
pub struct Library<'a> {
    pub(super) id: u32,
    pub(super) skeleton: &'a Skeleton<'a>,
    pub(in crate::gpu) clips: Vec<&'a Clip<'a>>,
    /// A weight for each joint, one mask after another.
    pub(super) masks: Vec<f32>,
}

/// A clip in a [`Library`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClipId {
    pub(in crate::gpu) library: u32,
    pub(in crate::gpu) index: u16,
    /// The bits of an `f32`, so that ids can be hashed.
    duration: u32,
    pub(in crate::gpu) is_looping: bool,
    pub(in crate::gpu) is_additive: bool,
}

/// A mask in a [`Library`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MaskId {
    pub(in crate::gpu) library: u32,
    pub(in crate::gpu) index: u16,
}

impl MaskId {
    /// The index of the mask that every library starts with.
    pub(in crate::gpu) const ALL: u16 = 0;
}

impl<'a> Library<'a> {
    /// An empty library for characters with `skeleton`.
    #[must_use]
    pub fn new(skeleton: &'a Skeleton<'a>) -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(1);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self { id, skeleton, clips: Vec::new(), masks: vec![1.0; skeleton.joint_count()] }
    }

    /// A number that no other library of this process has.
    #[must_use]
    pub const fn id(&self) -> u32 {
        self.id
    }

    /// The skeleton that its clips are for.
    #[must_use]
    pub const fn skeleton(&self) -> &'a Skeleton<'a> {
        self.skeleton
    }

    /// Adds a clip, which may be additive.
    ///
    /// # Panics
    /// If it is for another skeleton, or there are already 65,536.
    #[track_caller]
    pub fn add_clip(&mut self, clip: &'a Clip<'a>) -> ClipId {
        clip.check_fits(self.skeleton);
        let index = self.clips.len().try_into().expect("a library holds at most 65,536 clips");
        self.clips.push(clip);
        self.clip_id(index)
    }

    pub(super) fn clip_id(&self, index: u16) -> ClipId {
        let clip = self.clips[usize::from(index)];
        ClipId {
            is_looping: clip.is_looping(),
            is_additive: clip.is_additive(),
            ..ClipId::bare(self.id, index, clip.duration())
        }
    }

    /// Adds a mask, which may be feathered.
    ///
    /// # Panics
    /// If it is for another skeleton, or there are already 65,535.
    #[track_caller]
    pub fn add_mask(&mut self, mask: &Mask<'_>) -> MaskId {
        let fitted = mask.on(self.skeleton);
        if *mask == Mask::ALL {
            return MaskId { library: self.id, index: MaskId::ALL };
        }
        let count = self.masks.len() / self.skeleton.joint_count();
        let index = count.try_into().expect("a library holds at most 65,535 masks");
        self.masks.extend((0..self.skeleton.joint_count()).map(|joint| fitted.weight(joint)));
        MaskId { library: self.id, index }
    }
}

impl ClipId {
    /// An id with only the fields that a [`Member`](super::Member) needs.
    pub(in crate::gpu) const fn bare(library: u32, index: u16, duration: f32) -> Self {
        Self { library, index, duration: duration.to_bits(), is_looping: false, is_additive: false }
    }

    /// As [`Clip::duration`].
    #[must_use]
    pub const fn duration(self) -> f32 {
        f32::from_bits(self.duration)
    }

    /// As [`Clip::wrap`].
    #[inline]
    #[must_use]
    pub fn wrap(self, time: f32) -> f32 {
        wrap_time(time, self.duration())
    }

    #[inline]
    pub(in crate::gpu) fn clamp(self, time: f32) -> f32 {
        clamp_time(time, self.duration())
    }
}
