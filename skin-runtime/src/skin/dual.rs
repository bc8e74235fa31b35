//! Dual-quaternion skinning.

use glam::{Quat, Vec3, Vec4};

use crate::{DualQuatBone, Mesh, SkinnedVertex};

impl Mesh<'_> {
    /// As [`skin`](Self::skin), with dual quaternions: a twisted or bent limb keeps its volume.
    ///
    /// # Panics
    /// As [`skin`](Self::skin).
    #[doc(alias = "DQS")]
    #[track_caller]
    pub fn skin_dual_quat(
        &self,
        bones: &[DualQuatBone],
        morph_weights: &[f32],
        out: &mut [SkinnedVertex],
    ) {
        self.check_buffers(bones.len(), morph_weights, out.len());
        for (index, out) in out.iter_mut().enumerate() {
            let vertex = self.morphed(index, morph_weights);
            let heaviest = Vec4::from(bones[usize::from(vertex.influences.bones[0])].real);
            let (mut real, mut dual, mut scale) = (Vec4::ZERO, Vec4::ZERO, Vec4::ZERO);
            for (bone, weight) in self.weighted_bones(index) {
                let bone = &bones[bone];
                let signed = if heaviest.dot(bone.real.into()) < 0.0 { -weight } else { weight };
                real += Vec4::from(bone.real) * signed;
                dual += Vec4::from(bone.dual) * signed;
                scale += Vec4::from(bone.scale) * weight;
            }
            let (length, scale) = (real.length(), scale.truncate());
            let rotation = Quat::from_vec4(real / length);
            let translation = (Quat::from_vec4(dual / length) * rotation.conjugate()).xyz() * 2.0;
            let cofactors = Vec3::new(scale.y * scale.z, scale.z * scale.x, scale.x * scale.y);
            let normal =
                Vec3::from(vertex.normal) * cofactors * 1.0_f32.copysign(scale.element_product());
            *out = SkinnedVertex {
                position: (rotation * (Vec3::from(vertex.position) * scale) + translation).into(),
                normal: (rotation * normal).normalize_or_zero().into(),
            };
        }
    }
}
