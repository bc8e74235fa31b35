//! A clip's packed tracks, in whichever layout they have.

use super::{Header, Keys};

/// The words that hold a clip's joint, curve and root motion tracks.
#[derive(Clone, Copy, Debug)]
pub enum Tracks<'a> {
    /// One window of bytewise keys, with no table of windows.
    Keys(&'a [u32]),
    /// A table of windows, each of dense or of bytewise keys.
    Windows(&'a [u32]),
}

/// The root motion that was extracted from a clip.
#[derive(Clone, Copy)]
pub(crate) struct RootTrack<'a> {
    /// Time, x, y, z and yaw, from the clip's start. `None` if the clip has no root motion.
    pub curve: Option<Keys<'a, 5>>,
    /// The joint whose mask weight scales the motion.
    pub joint: usize,
    /// The index of the axis that the yaw is about.
    pub up: usize,
}

impl<'a> Tracks<'a> {
    #[inline]
    pub(crate) const fn words(self) -> &'a [u32] {
        match self {
            Self::Keys(words) | Self::Windows(words) => words,
        }
    }

    #[inline]
    pub(crate) fn is_sheared(self) -> bool {
        Header::of(self.words()).sheared != 0
    }

    #[inline]
    pub(crate) fn root(self) -> RootTrack<'a> {
        let words = self.words();
        let Header { root_count, root_at, root_joint_and_up, .. } = *Header::of(words);
        RootTrack {
            curve: (root_count != 0).then(|| Keys::new(words, root_at, root_count)),
            joint: root_joint_and_up as usize / 4,
            up: root_joint_and_up as usize % 4,
        }
    }
}
