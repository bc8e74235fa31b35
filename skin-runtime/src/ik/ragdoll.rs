//! Sets joints from model-space transforms.

use glam::{Quat, Vec3A, Vec4};

use crate::pose::joint::flip;
use crate::pose::{Pose, PoseView, PoseViewMut, Storage};
use crate::simd::unit;
use crate::{Joint, Transform};

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Sets each listed joint's position and rotation in model space, as a ragdoll's bodies have
    /// them. The joints may come in any order. Others keep their animated local transforms.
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

impl PoseViewMut<'_, '_> {
    #[track_caller]
    fn set_model_transforms(&mut self, joints: &[(Joint, Transform)], weight: f32) {
        for (joint, transform) in joints {
            let joint = self.state.skeleton.index_of(*joint);
            if weight > 0.0
                && let Some((rotation, translation)) =
                    self.view().local_goal(joint, transform, joints)
            {
                let old = self.view().rotation(joint);
                let signed = weight.copysign(old.dot(rotation));
                self.set_rotation(joint, old * (1.0 - weight) + rotation * signed);
                self.set_translation(
                    joint,
                    self.view().translation(joint).lerp(translation, weight),
                );
            }
        }
    }
}

/// Takes a point to `translation + rotation * (scale * point)`. A mirror negates all three scales.
#[derive(Clone, Copy)]
struct JointFrame {
    translation: Vec3A,
    rotation: Quat,
    scale: Vec3A,
}

impl JointFrame {
    /// A goal, for a joint whose scale in model space is `scale`. `None` if it is not finite.
    fn of_goal(goal: &Transform, scale: Vec3A) -> Option<Self> {
        let (rotation, translation) = (
            Quat::from_vec4(Vec4::from(goal.rotation).try_normalize()?),
            Vec3A::from(goal.translation),
        );
        // `BoneMatrix::to_transform` shows any mirror in x.
        let rotation = if scale.x < 0.0 { rotation * flip(Vec3A::NEG_X) } else { rotation };
        translation.is_finite().then_some(Self { translation, rotation, scale })
    }

    fn times(self, below: Self) -> Self {
        Self {
            translation: self.translation + self.rotation * (self.scale * below.translation),
            rotation: self.rotation * below.rotation,
            scale: self.scale * below.scale,
        }
    }
}

impl PoseView<'_, '_> {
    /// The local rotation and translation that `joint` has at full weight. It reads only scales and
    /// joints that are not listed, so it does not matter which of the others have been set.
    fn local_goal(
        &self,
        joint: usize,
        goal: &Transform,
        joints: &[(Joint, Transform)],
    ) -> Option<(Quat, Vec3A)> {
        let skeleton = self.state.skeleton;
        let mut parent = None::<JointFrame>;
        for above in skeleton.lineage(skeleton.parent_of(joint)) {
            let listed = joints.iter().find(|(joint, _)| skeleton.find(*joint) == Some(above));
            let placed =
                listed.and_then(|(_, goal)| JointFrame::of_goal(goal, self.model_scale(above)));
            let frame = placed.unwrap_or_else(|| self.local_frame(above));
            parent = Some(parent.map_or(frame, |below| frame.times(below)));
            if placed.is_some() {
                break;
            }
        }
        let parent = parent.unwrap_or(JointFrame {
            translation: Vec3A::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3A::ONE,
        });
        let (own_scale, inverse) = (self.scale(joint), parent.rotation.conjugate());
        let goal = JointFrame::of_goal(goal, parent.scale * unflipped(own_scale))?;
        let translation = inverse * (goal.translation - parent.translation) / parent.scale;
        translation
            .is_finite()
            .then(|| (inverse * goal.rotation * flip(own_scale).conjugate(), translation))
    }

    fn local_frame(&self, joint: usize) -> JointFrame {
        let scale = self.scale(joint);
        JointFrame {
            translation: self.translation(joint),
            rotation: self.rotation(joint) * flip(scale),
            scale: unflipped(scale),
        }
    }

    fn model_scale(&self, joint: usize) -> Vec3A {
        if self.state.is_rigid() {
            return Vec3A::ONE;
        }
        unflipped(self.state.skeleton.lineage(Some(joint)).map(|joint| self.scale(joint)).product())
    }
}

/// A scale with its [`flip`] rotation factored out.
fn unflipped(scale: Vec3A) -> Vec3A {
    if scale.is_negative_bitmask().count_ones() % 2 == 1 { -scale.abs() } else { scale.abs() }
}
