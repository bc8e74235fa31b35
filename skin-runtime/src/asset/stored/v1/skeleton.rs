//! A skeleton, its joints and its morph targets.

use crate::asset::block::Block;
use crate::asset::curve::{CurveDef, CurveKind, CurveRef};
use crate::asset::hash;
use crate::asset::joint::JointDef;
use crate::asset::layout::Layout;
use crate::codec::Tracks;

/// One joint's row in a skeleton. `end` is the first joint after this one's subtree.
pub const fn joint_def(index: u16, name: &str, parent: u16, end: u16) -> JointDef<'_> {
    assert!(parent <= index && index < end, "a joint must come after its parent");
    JointDef { name, id: hash(&[name.as_bytes()]), parent, end }
}

pub const fn joint(skeleton: u32, index: u16, end: u16) -> crate::Joint {
    crate::Joint { skeleton, id: 0, index, end, anchor: index, rig_len: u16::MAX }
}

pub const fn morph_def(name: &str, id: u32, default_weight: f32) -> CurveDef<'_> {
    CurveDef { name, id, default: default_weight, kind: CurveKind::Morph, namesakes: 0 }
}

pub const fn morph(id: u32, index: u32) -> crate::Morph {
    crate::Morph(CurveRef { id, index })
}

#[derive(Clone, Copy)]
pub struct Skeleton<'a> {
    /// A hash of the joints' names and parents, the scale and the up axis.
    pub id: u32,
    /// The index of the axis that points up.
    pub up: u8,
    pub joints: &'a [JointDef<'a>],
    pub morphs: &'a [CurveDef<'a>],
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
            layout: Layout::stored(id, joints.len() as u16),
            block: Block::EMPTY,
            up,
            joints,
            curves: morphs,
            morph_count: morphs.len(),
            rest: Tracks::Keys(rest),
            inverse_binds,
            extra_bones,
            boxes,
            lod_errors: &[],
        }
    }
}
