//! A skeleton.

use crate::format::Tracks;
use crate::skeleton::{JointDef, MorphDef};

#[derive(Clone, Copy)]
pub struct Skeleton<'a> {
    /// A hash of the joints' names and parents, the scale and the up axis.
    pub id: u32,
    /// The index of the axis that points up.
    pub up: u8,
    pub joints: &'a [JointDef<'a>],
    pub morphs: &'a [MorphDef<'a>],
    /// The rest pose, packed as a clip.
    pub rest: &'a [u32],
    /// A `BoneMatrix` for each bone. The first bones are the joints, in order.
    pub inverse_binds: &'a [u32],
    /// For each further bone, its joint; `u32::MAX` for one that stands still.
    pub extra_bones: &'a [u32],
    /// For each bone, the centre and half size of its vertices' box; negative if it has none.
    pub boxes: &'a [u32],
}

impl<'a> Skeleton<'a> {
    pub const fn build(self) -> crate::Skeleton<'a> {
        let Self { id, up, joints, morphs, rest, inverse_binds, extra_bones, boxes } = self;
        crate::Skeleton {
            id,
            up,
            joints,
            morphs,
            rest: Tracks::Keys(rest),
            inverse_binds,
            extra_bones,
            boxes,
        }
    }
}
