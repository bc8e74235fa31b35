//! The layout of a window of bytewise keys, which can also be a whole clip. The CPU and the compute
//! shader read the same words.
//!
//! A *row* is 8 words, one for each joint of a *group* of 8 neighbours in the skeleton.
//!
//! | where | what |
//! |---|---|
//! | row 0 | the [`Header`] |
//! | row 1 + group | an [`Entry`] for each [`Channel`](crate::codec::Channel) |
//! | `frames_at` | the frames' times, ascending, at least two; a discontinuity is two frames at one time |
//! | `curves_at` | for each curve: id, likely index, word of its keys, number of keys; a key is time, value |
//! | `root_at` | root motion keys: time, x, y, z, yaw |
//!
//! A channel with `C` components is one of three things.
//!
//! - The identity: no data.
//! - Constant: `C` rows of `f32`.
//! - Animated: `C` rows of offsets, `C` rows of steps and `C` rows of bit masks, then `width` rows
//!   a key. Component `c` is `(word & mask) as i32 as f32 * step + offset`, with the word from the
//!   key's row `c * width / C`. So each joint spends its bits where its own range needs them, and
//!   decoding takes no shift.
//!
//! An animated channel has keys at some of the frames, always including the first and last. Its
//! index has two words for every 32 frames: a bit for each frame that has a key, and the number of
//! keys before these frames. The keys' times follow. One search for the frame serves every channel.

/// The first row of a clip. Offsets count words from the clip's start.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Header {
    pub frame_count: u32,
    pub frames_at: u32,
    pub curve_count: u32,
    pub curves_at: u32,
    pub root_count: u32,
    pub root_at: u32,
    /// The joint that root motion is taken from, times 4, plus the index of the up axis.
    pub root_joint_and_up: u32,
    /// 1 if any group's shear is not the identity.
    pub sheared: u32,
}
crate::pod!(Header, 32);

impl Header {
    #[inline(always)]
    pub(crate) fn of(words: &[u32]) -> &Self {
        bytemuck::must_cast_ref(words.first_chunk::<8>().expect("a clip starts with its header"))
    }

    pub(crate) fn curve_tracks(clip: &[u32]) -> &[[u32; 4]] {
        let header = Self::of(clip);
        &clip[header.curves_at as usize..].as_chunks().0[..header.curve_count as usize]
    }
}

/// Locates one channel of one group.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Entry {
    /// The first row times 8, plus the width: 0 if constant, else 1 to 4. All 0 for the identity.
    pub row_and_width: u32,
    /// The word offset of an animated channel's index.
    pub index_at: u32,
}
crate::pod!(Entry, 8);

impl Entry {
    #[inline(always)]
    pub(crate) const fn is_identity(self) -> bool {
        self.row_and_width < 8
    }
}
