//! The layout of a clip with windows. The CPU and the compute shader read the same words.
//!
//! A clip is cut in time into *windows*, and most clips have one. It starts with a
//! [`Header`](crate::codec::Header) that points to its curves and root motion, and whose
//! `frame_count` and `frames_at` give the table of [`Window`]s.
//!
//! A window is laid out as `bytewise` describes, with offsets counted from its own start, and with no
//! curves or root motion. Its animated channels are either all bytewise, or all *dense*.
//!
//! # Dense channels
//!
//! A group's eight joints have linear keys at the same frames. But a key holds three
//! components a joint, each with its own bit rate, end to end. A joint that is still takes no bits.
//!
//! An entry's width is [`DENSE`] plus its number of *passes*, 1 to 3. A pass reads up to 32 bits of
//! each joint, and each component is in one pass. These are the entry's rows.
//!
//! | rows | what |
//! |---|---|
//! | 4 a pass | the masks of x and y together; those of y and z; the steps of x and y; the step of z and two one-byte offsets |
//! | then 2 of a rotation | the base's x and y; its z and w; all in 32,768ths |
//! | or 3 of a vector | the base's x, y and z, as `f32` |
//!
//! - Where a word holds two things, the first is in its high half. A step is the high half of an `f32`.
//! - A joint's bits are in the four bytes of the key that start at the sum of its two offsets. The
//!   high offset is shared by each four joints, and the low one is at most 12.
//! - A component is `((bits & mask) as i32 - mask as i32 / 2) * step`, in floats. It needs no shift.
//! - A vector is the base plus its components.
//! - A rotation is the base times the quaternion `(v, 1 - |v|² / 3)`, where `v` is its components.
//!   That makes `v` very nearly half the rotation vector, so a steady rotation about a hinge is a
//!   straight line, and decoding takes no sine or square root.
//!
//! The high byte of an entry's `index_at` is the size of a key in bytes. The rest is the word
//! offset of its index, which has a [`KeyIndex`] for every 64 frames. The first and the last frame
//! have keys. A reader may load [`KEY_REACH`] bytes from any offset in a key.

/// A dense entry's width is this plus its number of passes.
pub const DENSE: u32 = 4;
/// How many bytes must be readable from any offset in a dense key. The entry's own rows provide
/// them.
pub const KEY_REACH: usize = 176;

/// A part of a clip, which lasts until the next one starts.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Window {
    /// Seconds from the clip's start.
    pub start: f32,
    /// The window's first word, which starts a row.
    pub at: u32,
    /// If this is not 0, the frames are evenly spaced and their times are not stored.
    pub frames_per_second: f32,
}
crate::pod!(Window, 12);

/// Which of 64 frames have a key in a dense channel.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct KeyIndex {
    /// A bit for each frame, from the low word's low bit.
    pub keyed: [u32; 2],
    /// The byte offset of the last key before these frames, or where such a key would be.
    pub key_at: u32,
    /// The frame of that key.
    pub before: u16,
    /// The frame of the first key after these frames.
    pub after: u16,
}
crate::pod!(KeyIndex, 16);
