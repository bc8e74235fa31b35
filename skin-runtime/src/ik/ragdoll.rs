//! Sets joints from model-space transforms.

use glam::{Affine3A, Mat3A, Quat, Vec3A, Vec4};

use crate::pose::{Pose, Storage, View, ViewMut};
use crate::simd::unit;
use crate::{BoneMatrix, Joint, Transform};

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Puts each listed joint at a position and rotation in model space, as a ragdoll's bodies have
    /// them. The joints may come in any order. Others ride on their parents, as they are animated.
    ///
    /// Scales are ignored, since physics has none: each joint keeps its own. For a joint's body, start
    /// from `model_matrix(joint).to_transform()`. A transform that is not finite is ignored.
    ///
    /// `weight` blends local transforms, from the pose as it was at 0, so limbs keep their lengths
    /// all the way. The result is exact unless a joint above a listed one is scaled non-uniformly.
    ///
    /// # Panics
    /// If a joint is from another skeleton.
    #[track_caller]
    pub fn set_model_transforms(&mut self, joints: &[(Joint, Transform)], weight: f32) {
        self.view_mut().set_model_transforms(joints, unit(weight));
    }
}

impl ViewMut<'_, '_> {
    #[track_caller]
    fn set_model_transforms(&mut self, joints: &[(Joint, Transform)], weight: f32) {
        for (joint, transform) in joints {
            let joint = self.state.skeleton.index_of(*joint);
            if weight > 0.0
                && let Some(goal) = self.view().local_goal(joint, transform, joints)
            {
                let rotation = self.view().rotation(joint).slerp(goal.0, weight);
                let translation = self.view().local(joint).translation.lerp(goal.1, weight);
                self.set_rotation(joint, rotation);
                self.set_translation(joint, translation);
            }
        }
    }
}

impl View<'_, '_> {
    /// The local rotation and translation that `joint` has at full weight. It reads only scales and
    /// joints that are not listed, so it does not matter which of the others have been set.
    fn local_goal(
        &self,
        joint: usize,
        transform: &Transform,
        joints: &[(Joint, Transform)],
    ) -> Option<(Quat, Vec3A)> {
        let skeleton = self.state.skeleton;
        let mut parent = Affine3A::IDENTITY;
        for above in skeleton.lineage(skeleton.parent_of(joint)) {
            let listed = joints.iter().find(|(joint, _)| skeleton.find(*joint) == Some(above));
            if let Some(goal) = listed.and_then(|(_, goal)| self.model_goal(above, goal)) {
                parent = goal * parent;
                break;
            }
            parent = self.local(above) * parent;
        }
        let local = parent.inverse() * self.model_goal(joint, transform)?;
        let unscaled = local.matrix3 * Mat3A::from_diagonal(self.scale(joint).recip().into());
        let rotation = BoneMatrix::from_affine(Affine3A::from_mat3(unscaled.into())).to_transform();
        let finite = unscaled.is_finite() && local.translation.is_finite();
        finite.then(|| (Quat::from_array(rotation.rotation), local.translation))
    }

    /// `transform`, with the scale that the joint has in model space.
    fn model_goal(&self, joint: usize, transform: &Transform) -> Option<Affine3A> {
        let rotation = Quat::from_vec4(Vec4::from(transform.rotation).try_normalize()?);
        let lineage = self.state.skeleton.lineage(Some(joint));
        let scale: Vec3A = lineage.map(|joint| self.scale(joint)).product();
        // `BoneMatrix::to_transform` shows any mirror in x.
        let scale = scale.abs() * Vec3A::new(scale.signum().element_product(), 1.0, 1.0);
        let translation = transform.translation.into();
        Some(Affine3A::from_scale_rotation_translation(scale.into(), rotation, translation))
            .filter(Affine3A::is_finite)
    }
}
