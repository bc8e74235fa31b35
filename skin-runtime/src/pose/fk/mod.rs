//! Forward kinematics for a whole pose.

mod locals;
mod product;
mod walk;

use fearless_simd::{dispatch, prelude::*};

use super::lod::{lod_skips, skipped_lanes};
use super::{Pose, PoseView, Storage};
use crate::codec::{LANES, groups};
use crate::{BoneMatrix, DualQuatBone, check_len};
use locals::Locals;
use product::{Narrow, Rows, Wide, has_wide_vectors};
use walk::Unbound;

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Writes the skinning matrices: each joint's model-space matrix times its inverse bind.
    ///
    /// # Panics
    /// If `bones` is not [`Skeleton::bone_count`](crate::Skeleton::bone_count) long.
    #[doc(alias("skinning_matrices", "palette"))]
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
    #[doc(alias("local_to_model", "forward_kinematics"))]
    #[track_caller]
    pub fn model_matrices(&self, matrices: &mut [BoneMatrix]) {
        check_len("joint matrices", matrices.len(), self.state.skeleton.joint_count());
        self.view().model_matrices(matrices);
    }
}

impl PoseView<'_, '_> {
    fn bone_matrices(&self, out: &mut [BoneMatrix]) {
        let (skeleton, allowed) = (self.state.skeleton, self.state.allowed_error);
        if allowed == 0.0 {
            return self.all_bone_matrices(out);
        }
        dispatch!(self.state.level, simd => {
            let (count, mut skipped) = (skeleton.joint_count(), 0);
            for group in 0..groups(count) {
                skipped += skipped_lanes(simd, skeleton, group, allowed).count_ones() as usize;
            }
            // Stepping round joints costs more for each of the others, so it pays only if it skips many.
            if skipped * 4 > count { self.lod_bone_matrices(simd, out) } else { self.all_bone_matrices(out) }
            // A skipped joint is never a root, and its descendants are skipped too.
            for group in 0..groups(count) {
                let mut lanes = skipped_lanes(simd, skeleton, group, allowed);
                while lanes != 0 {
                    let index = group * LANES + lanes.trailing_zeros() as usize;
                    out[index] = out[usize::from(skeleton.joints[index].parent)];
                    lanes &= lanes - 1;
                }
            }
        });
    }

    fn all_bone_matrices(&self, out: &mut [BoneMatrix]) {
        let skeleton = self.state.skeleton;
        let anchors = skeleton.layout.props.iter().map(|prop| usize::from(prop.anchor));
        let extras = skeleton.extra_bones.iter().map(|&joint| joint as usize);
        let unbound = anchors.chain(extras).fold(Unbound::NONE, Unbound::with);
        self.walk(&mut out[..skeleton.joint_count()], unbound);
        if unbound != Unbound::NONE {
            dispatch!(self.state.level, simd => {
                self.write_extra_bones(simd, out);
                unbound.for_each(skeleton.joint_count(), #[inline(always)] |joint| {
                    bind(simd, &mut out[joint], &skeleton.inverse_binds()[joint]);
                });
            });
        }
    }

    /// `out` may be shorter than the skeleton.
    pub(crate) fn model_matrices(&self, out: &mut [BoneMatrix]) {
        self.walk(out, Unbound::ALL);
    }

    /// One joint's model-space matrix. Its ancestors mostly share a group or two, and a whole group's matrices cost
    /// about what one joint's does.
    pub(crate) fn model_matrix(&self, joint: usize) -> BoneMatrix {
        let (mut locals, mut group, mut model) =
            (Locals::default(), usize::MAX, BoneMatrix::IDENTITY);
        dispatch!(self.state.level, simd => {
            for above in self.state.skeleton.lineage(Some(joint)) {
                if group != above / LANES {
                    group = above / LANES;
                    locals.fill(simd, self, group);
                }
                let [x, y, z] = locals.of(above);
                let local = Narrow::load(simd, &BoneMatrix::from_rows([*x, *y, *z]));
                Narrow::child(&local.spread(), model.rows.each_ref()).store(&mut model);
            }
        });
        model
    }

    fn dual_quat_bones(&self, out: &mut [DualQuatBone]) {
        self.bone_matrices(bytemuck::must_cast_slice_mut(out));
        for bone in out {
            *bone = bytemuck::must_cast::<_, BoneMatrix>(*bone).into();
        }
    }

    fn walk(&self, out: &mut [BoneMatrix], unbound: Unbound) {
        dispatch!(self.state.level, simd => {
            if has_wide_vectors(simd) {
                walk::walk::<_, Wide<_>>(simd, *self, out, unbound);
            } else {
                walk::walk::<_, Narrow<_>>(simd, *self, out, unbound);
            }
        });
    }

    /// The bone matrices of the joints that skeleton LOD keeps.
    #[inline(always)]
    fn lod_bone_matrices<S: Simd>(&self, simd: S, out: &mut [BoneMatrix]) {
        let (skeleton, allowed) = (self.state.skeleton, self.state.allowed_error);
        let (joints, errors) = (skeleton.joints, skeleton.lod_errors().as_flattened());
        let mut locals = Locals::default();
        for (index, (joint, &error)) in joints.iter().zip(errors).enumerate() {
            if index % LANES == 0 && !lod_skips(simd, skeleton, index / LANES, allowed) {
                locals.fill(simd, self, index / LANES);
            }
            if error >= allowed {
                let parent =
                    out[..index].get(usize::from(joint.parent)).unwrap_or(&BoneMatrix::IDENTITY);
                Narrow::child(&Narrow::load(simd, parent).spread(), locals.of(index))
                    .store(&mut out[index]);
            }
        }
        self.write_extra_bones(simd, out);
        let rows = errors[..joints.len()].iter().zip(out).zip(skeleton.inverse_binds());
        for ((&error, model), inverse_bind) in rows {
            if error >= allowed {
                bind(simd, model, inverse_bind);
            }
        }
    }

    /// The joints' model-space matrices must be in `out` already.
    #[inline(always)]
    fn write_extra_bones<S: Simd>(&self, simd: S, out: &mut [BoneMatrix]) {
        let skeleton = self.state.skeleton;
        let (joints, extras) = out.split_at_mut(skeleton.joint_count());
        let inverse_binds = &skeleton.inverse_binds()[joints.len()..];
        for ((extra, &joint), inverse_bind) in
            extras.iter_mut().zip(skeleton.extra_bones).zip(inverse_binds)
        {
            let model = joints.get(joint as usize).unwrap_or(&BoneMatrix::IDENTITY);
            Narrow::bone(&Narrow::load(simd, model).spread(), inverse_bind).store(extra);
        }
    }
}

#[inline(always)]
fn bind<S: Simd>(simd: S, model: &mut BoneMatrix, inverse_bind: &BoneMatrix) {
    Narrow::bone(&Narrow::load(simd, model).spread(), inverse_bind).store(model);
}
