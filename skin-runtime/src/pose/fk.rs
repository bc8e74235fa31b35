//! Forward kinematics for a whole pose.

use fearless_simd::{dispatch, f32x4, f32x8, f32x16, prelude::*, u32x4, u32x16};

use super::mix::load;
use super::storage::Group;
use super::{Pose, Storage, View};
use crate::asset::joint::JointDef;
use crate::check_len;
use crate::codec::LANES;
use crate::simd::{spread, transpose};
use crate::{BoneMatrix, DualQuatBone};

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Writes what skinning takes: each joint's model-space matrix times its inverse bind.
    ///
    /// # Panics
    /// If `bones` is not [`Skeleton::bone_count`](crate::Skeleton::bone_count) long.
    #[inline]
    #[track_caller]
    pub fn bone_matrices(&self, bones: &mut [BoneMatrix]) {
        check_len("bone matrices", bones.len(), self.state.skeleton.bone_count());
        self.view().bone_matrices(bones);
    }

    /// As [`bone_matrices`](Self::bone_matrices), for dual-quaternion skinning.
    ///
    /// # Panics
    /// If `bones` is not [`Skeleton::bone_count`](crate::Skeleton::bone_count) long.
    #[track_caller]
    pub fn dual_quat_bones(&self, bones: &mut [DualQuatBone]) {
        check_len("bone matrices", bones.len(), self.state.skeleton.bone_count());
        self.view().dual_quat_bones(bones);
    }

    /// Writes every joint's [`model_matrix`](Self::model_matrix), in one pass.
    ///
    /// # Panics
    /// If `matrices` is not [`Skeleton::joint_count`](crate::Skeleton::joint_count) long.
    #[track_caller]
    pub fn model_matrices(&self, matrices: &mut [BoneMatrix]) {
        check_len("joint matrices", matrices.len(), self.state.skeleton.joint_count());
        self.view().model_matrices(matrices);
    }
}

impl View<'_, '_> {
    fn bone_matrices(&self, out: &mut [BoneMatrix]) {
        let skeleton = self.state.skeleton;
        let anchors = skeleton.layout.props.iter().map(|prop| usize::from(prop.anchor));
        let extras = skeleton.extra_bones.iter().map(|&joint| joint as usize);
        let unbound = anchors.chain(extras).fold(Unbound::NONE, Unbound::with);
        if unbound == Unbound::NONE {
            // With a constant, the walk tests nothing.
            dispatch!(self.state.level, simd => self.chain(simd, out, Unbound::NONE));
        } else {
            dispatch!(self.state.level, simd => {
                self.chain(simd, &mut out[..skeleton.joint_count()], unbound);
                self.bind_the_rest(simd, out, unbound);
            });
        }
    }

    /// `out` may end early.
    pub(crate) fn model_matrices(&self, out: &mut [BoneMatrix]) {
        dispatch!(self.state.level, simd => self.chain(simd, out, Unbound::ALL));
    }

    fn dual_quat_bones(&self, out: &mut [DualQuatBone]) {
        self.bone_matrices(bytemuck::must_cast_slice_mut(out));
        for bone in out {
            *bone = bytemuck::must_cast::<_, BoneMatrix>(*bone).into();
        }
    }

    /// Parents come first, so one forward loop does it.
    #[inline(always)]
    fn chain<S: Simd>(&self, simd: S, out: &mut [BoneMatrix], unbound: Unbound) {
        let joints = &self.state.skeleton.joints[..out.len()];
        let mut walk = Walk {
            unbound,
            joints,
            inverse_binds: &self.state.skeleton.inverse_binds()[..joints.len()],
            out,
            above: Factor::load(simd, &BoneMatrix::IDENTITY),
        };
        for (first, group) in (0..joints.len()).step_by(LANES).zip(self.groups) {
            let locals = local_matrices(simd, group, self.state.sheared);
            for half in 0..2 {
                for (index, rows) in (first + half * 4..).zip(&locals) {
                    if !walk.step(simd, index, [&rows[0][half], &rows[1][half], &rows[2][half]]) {
                        return;
                    }
                }
            }
        }
    }

    /// Turns the model-space matrices that were left into bones, and into the bones that follow the joints.
    #[inline(always)]
    fn bind_the_rest<S: Simd>(&self, simd: S, out: &mut [BoneMatrix], unbound: Unbound) {
        let skeleton = self.state.skeleton;
        let (joints, extras) = out.split_at_mut(skeleton.joint_count());
        for (extra, &joint) in extras.iter_mut().zip(skeleton.extra_bones) {
            *extra = joints.get(joint as usize).copied().unwrap_or_default();
        }
        let (inverse_binds, mut bits) = (skeleton.inverse_binds(), unbound.0);
        while bits != 0 {
            for joint in
                (bits.trailing_zeros() as usize..skeleton.joint_count()).step_by(Unbound::PERIOD)
            {
                bind(simd, &mut out[joint], &inverse_binds[joint]);
            }
            bits &= bits - 1;
        }
        for (bone, inverse_bind) in out.iter_mut().zip(inverse_binds).skip(skeleton.joint_count()) {
            bind(simd, bone, inverse_bind);
        }
    }
}

#[inline(always)]
fn bind<S: Simd>(simd: S, bone: &mut BoneMatrix, inverse_bind: &BoneMatrix) {
    store(Factor::load(simd, bone).times(simd, inverse_bind.rows.each_ref()), bone);
}

/// The joints whose model-space matrices are needed after their subtrees, by props and by extra bones. One bit
/// stands for every 64th joint.
#[derive(Clone, Copy, PartialEq)]
struct Unbound(u64);

impl Unbound {
    const PERIOD: usize = u64::BITS as usize;
    const NONE: Self = Self(0);
    const ALL: Self = Self(u64::MAX);

    fn with(self, joint: usize) -> Self {
        Self(self.0 | 1 << (joint % Self::PERIOD))
    }

    #[inline(always)]
    fn has(self, joint: usize) -> bool {
        self.0 >> (joint % Self::PERIOD) & 1 == 1
    }
}

/// Multiplies down a skeleton, and by the inverse binds.
///
/// A first child finds its parent in registers. A joint with more children waits in `out`, unbound,
/// until the last of them has read it.
struct Walk<'w, S: Simd> {
    unbound: Unbound,
    joints: &'w [JointDef<'w>],
    inverse_binds: &'w [BoneMatrix],
    out: &'w mut [BoneMatrix],
    /// The model-space matrix of the next joint's parent.
    above: Factor<S>,
}

impl<S: Simd> Walk<'_, S> {
    /// Returns whether another joint follows.
    #[inline(always)]
    fn step(&mut self, simd: S, index: usize, local: [&[f32; 4]; 3]) -> bool {
        let (end, next) = (self.joints[index].end, self.joints.get(index + 1));
        let model = self.above.times(simd, local);
        self.above = Factor::new(simd, model);
        if self.unbound.has(index) || next.is_some_and(|child| child.end < end) {
            store(model, &mut self.out[index]);
        } else {
            self.bind(simd, index);
        }
        let Some(next) = next else { return false };
        if next.end > end {
            let parent = usize::from(next.parent);
            if parent > index {
                self.above = Factor::load(simd, &BoneMatrix::IDENTITY);
            } else {
                self.above = Factor::load(simd, &self.out[parent]);
                if self.joints[parent].end == next.end && !self.unbound.has(parent) {
                    self.bind(simd, parent);
                }
            }
        }
        true
    }

    #[inline(always)]
    fn bind(&mut self, simd: S, joint: usize) {
        let bone = self.above.times(simd, self.inverse_binds[joint].rows.each_ref());
        store(bone, &mut self.out[joint]);
    }
}

/// Row `r` of the matrix of a group's joint `j` is at `[j % 4][r][j / 4]`.
type Locals = [[[[f32; 4]; 2]; 3]; 4];

#[inline(always)]
fn local_matrices<S: Simd>(simd: S, group: &Group, sheared: bool) -> Locals {
    let [x, y, z, w] = load(simd, &group.rotation);
    let (x2, y2, z2) = (x + x, y + y, z + z);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    let one = f32x8::splat(simd, 1.0);
    let (not_x, not_y) = ((-x).mul_add(x2, one), (-y).mul_add(y2, one));
    let rotation = [
        [(-z).mul_add(z2, not_y), x.mul_sub(y2, wz), x.mul_add(z2, wy)],
        [x.mul_add(y2, wz), (-z).mul_add(z2, not_x), y.mul_sub(z2, wx)],
        [x.mul_sub(z2, wy), y.mul_add(z2, wx), (-y).mul_add(y2, not_x)],
    ];
    let (translation, scale) = (load(simd, &group.translation), load(simd, &group.scale));
    let mut matrices = Locals::default();
    for (r, [a, b, c]) in rotation.into_iter().enumerate() {
        let mut row = [a * scale[0], b * scale[1], c * scale[2], translation[r]];
        if sheared {
            let [xy, xz, yz] = load(simd, &group.shear);
            row[1] = a.mul_add(xy, row[1]);
            row[2] = a.mul_add(xz, b.mul_add(yz, row[2]));
        }
        for (rows, pair) in matrices.iter_mut().zip(transpose(row)) {
            pair.store_slice(rows[r].as_flattened_mut());
        }
    }
    matrices
}

/// The left side of a matrix product: each of three columns spread along the rows, and the
/// translation alone. A vector holds a row in each block of four lanes; the last block is unused.
#[derive(Clone, Copy)]
struct Factor<S: Simd>([f32x16<S>; 4]);

impl<S: Simd> Factor<S> {
    #[inline(always)]
    fn new(simd: S, rows: f32x16<S>) -> Self {
        let last = u32x16::block_splat(u32x4::load_array(simd, [0, 0, 0, u32::MAX]));
        let translation = (rows.bitcast::<u32x16<S>>() & last).bitcast();
        Self([
            spread::<S, 0>(simd, rows),
            spread::<S, 1>(simd, rows),
            spread::<S, 2>(simd, rows),
            translation,
        ])
    }

    #[inline(always)]
    fn load(simd: S, matrix: &BoneMatrix) -> Self {
        let upper = f32x8::from_slice(simd, &matrix.rows.as_flattened()[..8]);
        let lower = f32x4::load_array_ref(simd, &matrix.rows[2]);
        Self::new(simd, upper.combine(f32x8::block_splat(lower)))
    }

    #[inline(always)]
    fn times(self, simd: S, rows: [&[f32; 4]; 3]) -> f32x16<S> {
        let [x, y, z, translation] = self.0;
        let [a, b, c] = rows;
        if !has_wide_vectors(simd) {
            // Only the first three blocks. Some processors take twice as long over eight lanes as over four.
            let [a, b, c] = [
                f32x4::load_array_ref(simd, a),
                f32x4::load_array_ref(simd, b),
                f32x4::load_array_ref(simd, c),
            ];
            let ((x, x2), (y, y2), (z, z2), (t, t2)) =
                (x.split(), y.split(), z.split(), translation.split());
            let upper = x.mul_add(f32x8::block_splat(a), t)
                + y.mul_add(f32x8::block_splat(b), z * f32x8::block_splat(c));
            let lower =
                x2.split().0.mul_add(a, t2.split().0) + y2.split().0.mul_add(b, z2.split().0 * c);
            return upper.combine(lower.combine(f32x4::splat(simd, 0.0)));
        }
        let a = f32x16::block_splat(f32x4::load_array_ref(simd, a));
        let b = f32x16::block_splat(f32x4::load_array_ref(simd, b));
        let c = f32x16::block_splat(f32x4::load_array_ref(simd, c));
        x.mul_add(a, translation) + y.mul_add(b, z * c)
    }
}

#[inline(always)]
fn has_wide_vectors<S: Simd>(_: S) -> bool {
    size_of::<S::f32s>() >= size_of::<[f32; 16]>()
}

#[inline(always)]
fn store<S: Simd>(rows: f32x16<S>, matrix: &mut BoneMatrix) {
    let (upper, lower) = rows.split();
    upper.store_slice(&mut matrix.rows.as_flattened_mut()[..8]);
    lower.split().0.store_array(&mut matrix.rows[2]);
}
