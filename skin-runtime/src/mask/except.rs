//! What a mask leaves out.

use super::any_covers;
use crate::Joint;

/// The subtrees that calls of `except` have excluded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exceptions<'a> {
    pub lists: [&'a [Joint]; 2],
    /// A bit for each joint of the rig that was excluded once both lists were full.
    pub bits: [u8; BITS / 8],
}

const BITS: usize = 256;

impl<'a> Exceptions<'a> {
    pub const NONE: Self = Self { lists: [&[]; 2], bits: [0; BITS / 8] };

    pub const fn and(mut self, roots: &'a [Joint]) -> Self {
        let [first, second] = self.lists;
        if first.is_empty() || second.is_empty() {
            self.lists[!first.is_empty() as usize] = roots;
        } else if !self.add_bits(roots) {
            let freed = if self.add_bits(first) { 0 } else { 1 };
            assert!(
                freed == 0 || self.add_bits(second),
                "only two calls of `except` can name props, or joints past the first 256"
            );
            self.lists[freed] = roots;
        }
        self
    }

    /// Returns whether the bits could hold all of `roots`.
    const fn add_bits(&mut self, mut roots: &[Joint]) -> bool {
        while let [root, rest @ ..] = roots {
            if root.is_prop() || root.end as usize > BITS {
                return false;
            }
            let mut joint = root.index();
            while joint < root.end as usize {
                self.bits[joint / 8] |= 1 << (joint % 8);
                joint += 1;
            }
            roots = rest;
        }
        true
    }

    pub const fn is_empty(&self) -> bool {
        self.lists[0].is_empty() && self.lists[1].is_empty()
    }

    pub fn roots(&self) -> impl Iterator<Item = &'a Joint> + Clone + use<'a> {
        self.lists[0].iter().chain(self.lists[1])
    }

    pub const fn has_bit(&self, joint: u16) -> bool {
        (joint as usize) < BITS && self.bits[joint as usize / 8] >> (joint % 8) & 1 == 1
    }

    pub const fn covers(&self, index: u16, anchor: u16) -> bool {
        any_covers(self.lists[0], index, anchor)
            || any_covers(self.lists[1], index, anchor)
            || self.has_bit(anchor)
    }
}
