//! One joint of a skeleton.

use super::block::Text;

/// One joint of a [`Skeleton`](crate::Skeleton). Generated code has a constant for each, in `joints`.
///
/// A joint of a rig is the same on every character that has that rig. A prop's works on those that
/// carry a prop of its name.
#[doc(alias("Bone", "Socket"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Joint {
    /// The id of its rig, or in formats 1 and 2 of its skeleton.
    pub(crate) skeleton: u32,
    /// The hash of its name; 0 in formats 1 and 2.
    pub(crate) id: u32,
    pub(crate) index: u16,
    /// The first joint after this one's subtree. A rig's subtrees leave out the props.
    pub(crate) end: u16,
    /// Its own index, or a prop's anchor.
    pub(crate) anchor: u16,
    pub(crate) rig_len: u16,
}

impl Joint {
    /// Its index in the skeleton, and so in bone matrices and a mask's weights. Props come after the
    /// rig, and a prop's index holds only for its own model.
    #[must_use]
    pub const fn index(self) -> usize {
        self.index as usize
    }

    /// Whether `other` is this joint or below it.
    #[must_use]
    pub const fn contains(self, other: Self) -> bool {
        self.skeleton == other.skeleton && (self.covers(other.index) || self.covers(other.anchor))
    }

    pub(crate) const fn covers(self, index: u16) -> bool {
        self.index <= index && index < self.end
    }

    pub(crate) const fn is_prop(self) -> bool {
        self.index >= self.rig_len
    }
}

/// One joint's row in a skeleton.
#[derive(Clone, Copy, Debug)]
pub struct JointDef<'a> {
    pub(crate) name: &'a str,
    pub(crate) id: u32,
    /// A root is its own parent.
    pub(crate) parent: u16,
    pub(crate) end: u16,
}

/// A [`JointDef`] in a block.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct JointRow {
    /// Its name in the source file.
    pub name: Text,
    /// A root is its own parent.
    pub parent: u16,
    /// The first joint after its subtree, which for a joint of the rig leaves out the props.
    pub end: u16,
}
crate::pod!(JointRow, 12);
