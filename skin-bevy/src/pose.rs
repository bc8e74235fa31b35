//! A character's pose, and the entities that follow its joints.

use std::ops::{Deref, DerefMut};

use bevy::prelude::*;
use skin_runtime::{Clip, Heap, Joint, Pose};

/// A character's [`Pose`], which it has once it is [ready](crate::CharacterReady).
///
/// Its animator overwrites it in every frame. Change it in [`SkinSystems::Adjust`](crate::SkinSystems).
/// Its model space is the space of the character's `Transform`.
#[derive(Component, Clone, Debug)]
pub struct CharacterPose {
    pub(crate) pose: Pose<'static, Heap>,
    /// A loaded model's newest clips, which play in place of those with their names.
    pub(crate) overrides: &'static [&'static Clip<'static>],
}

impl Deref for CharacterPose {
    type Target = Pose<'static, Heap>;

    fn deref(&self) -> &Self::Target {
        &self.pose
    }
}

impl DerefMut for CharacterPose {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.pose
    }
}

/// Makes a child of a character follow one of its joints, by overwriting its `Transform`.
///
/// A joint of another skeleton than the character's panics.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform, Visibility)]
pub struct OnJoint {
    joint: Joint,
    offset: Transform,
}

impl OnJoint {
    /// Exactly on the joint.
    #[must_use]
    pub const fn new(joint: Joint) -> Self {
        Self { joint, offset: Transform::IDENTITY }
    }

    /// Places it in the joint's own space.
    #[must_use]
    pub const fn with_offset(mut self, offset: Transform) -> Self {
        self.offset = offset;
        self
    }
}

pub fn place_on_joints(
    mut followers: Query<(&OnJoint, &ChildOf, &mut Transform)>,
    poses: Query<&CharacterPose>,
) {
    followers.par_iter_mut().for_each(|(on, child_of, mut transform)| {
        if let Ok(pose) = poses.get(child_of.parent()) {
            let joint = pose.model_matrix(on.joint).to_transform();
            let joint = Transform {
                translation: joint.translation.into(),
                rotation: Quat::from_array(joint.rotation),
                scale: joint.scale.into(),
            };
            transform.set_if_neq(joint * on.offset);
        }
    });
}
