//! Local-to-model and the inverse binds, in one pass down a skeleton.

use fearless_simd::prelude::*;

use super::locals::Locals;
use super::product::Rows;
use crate::BoneMatrix;
use crate::codec::LANES;
use crate::pose::PoseView;

/// The joints whose inverse binds are applied after the walk, since props or extra bones need their
/// model-space matrices. Bit `i` stands for every joint whose index is `i` modulo 64.
#[derive(Clone, Copy, PartialEq)]
pub struct Unbound(u64);

impl Unbound {
    const PERIOD: usize = u64::BITS as usize;
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u64::MAX);

    pub fn with(self, joint: usize) -> Self {
        Self(self.0 | 1 << (joint % Self::PERIOD))
    }

    #[inline(always)]
    pub fn for_each(self, joint_count: usize, mut each: impl FnMut(usize)) {
        let mut bits = self.0;
        while bits != 0 {
            let mut joint = bits.trailing_zeros() as usize;
            while joint < joint_count {
                each(joint);
                joint += Self::PERIOD;
            }
            bits &= bits - 1;
        }
    }

    #[inline(always)]
    fn has(self, joint: usize) -> bool {
        self.0 >> (joint % Self::PERIOD) & 1 == 1
    }
}

/// Writes each joint's bone matrix, or its model-space matrix if it is `unbound`. `out` may be
/// shorter than the skeleton.
///
/// A first child finds its parent in registers. A joint with more children keeps its model-space
/// matrix in `out` until the last of them has read it. Down a chain, each step starts the next
/// joint's product before it applies the last one's inverse bind, since later steps depend on that
/// product.
#[inline(always)]
pub fn walk<S: Simd, R: Rows<S>>(
    simd: S,
    pose: PoseView<'_, '_>,
    out: &mut [BoneMatrix],
    unbound: Unbound,
) {
    let (len, skeleton) = (out.len(), pose.state.skeleton);
    let (joints, inverse_binds) = (&skeleton.joints[..len], &skeleton.inverse_binds()[..len]);
    if len == 0 {
        return;
    }
    let (mut locals, identity) = (Locals::default(), R::load(simd, &BoneMatrix::IDENTITY));
    let (mut model, mut end) = (identity, joints[0].end);
    for group in 0..len.div_ceil(LANES) {
        locals.fill(simd, &pose, group);
        if group == 0 {
            model = R::child(&identity.spread(), locals.of(0));
        }
        for next in (group * LANES).max(1)..len.min(group * LANES + LANES) {
            let (last, above, joint, local) =
                (next - 1, model.spread(), &joints[next], locals.of(next));
            if joint.end == end && !unbound.has(last) {
                model = R::child(&above, local);
                R::bone(&above, &inverse_binds[last]).store(&mut out[last]);
            } else if joint.end <= end {
                model.store(&mut out[last]);
                model = R::child(&above, local);
            } else {
                if unbound.has(last) { model } else { R::bone(&above, &inverse_binds[last]) }
                    .store(&mut out[last]);
                let parent = usize::from(joint.parent);
                if parent < next {
                    let fork = R::load(simd, &out[parent]).spread();
                    model = R::child(&fork, local);
                    if joints[parent].end == joint.end && !unbound.has(parent) {
                        R::bone(&fork, &inverse_binds[parent]).store(&mut out[parent]);
                    }
                } else {
                    model = R::child(&identity.spread(), local);
                }
            }
            end = joint.end;
        }
    }
    if !unbound.has(len - 1) {
        model = R::bone(&model.spread(), &inverse_binds[len - 1]);
    }
    model.store(&mut out[len - 1]);
}
