//! Entities that follow joints.

use bevy::prelude::*;
use skin_runtime::{Joint, Skeleton};

use crate::CharacterPose;

/// Makes a child of a character follow one of its joints, by overwriting its `Transform`.
///
/// When the character's model is swapped, it follows the joint of the same name. If there is none it stays where it
/// is, with an error in the log.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[require(Transform, Visibility)]
#[type_path = "skin_bevy"]
pub struct OnJoint {
    /// Empty until a joint that was given as a constant has been found.
    name: String,
    /// Where it is on the joint, along the joint's axes.
    pub offset: Transform,
    /// Whether it takes the joint's scale, which in many rigs is 100 or a hundredth. By default it keeps its
    /// true size, and its offset is in the character's units.
    pub inherits_scale: bool,
    #[reflect(ignore)]
    joint: Option<Joint>,
    #[reflect(ignore)]
    is_reported: bool,
}

impl OnJoint {
    /// Exactly on the joint.
    #[must_use]
    pub const fn new(joint: Joint) -> Self {
        Self {
            name: String::new(),
            offset: Transform::IDENTITY,
            inherits_scale: false,
            joint: Some(joint),
            is_reported: false,
        }
    }

    /// On the joint of this name, in a model that need not have loaded yet.
    #[must_use]
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..default() }
    }

    /// Sets its [`offset`](Self::offset).
    #[must_use]
    pub const fn with_offset(mut self, offset: Transform) -> Self {
        self.offset = offset;
        self
    }

    /// The joint that it follows. `None` while its name has not been found.
    #[must_use]
    pub const fn joint(&self) -> Option<Joint> {
        self.joint
    }

    /// Moves it to another joint.
    pub fn set_joint(&mut self, joint: Joint) {
        (self.name, self.joint, self.is_reported) = (String::new(), Some(joint), false);
    }

    fn find(&mut self, skeleton: &Skeleton<'_>) -> Option<Joint> {
        let known = self.joint.filter(|&joint| skeleton.has(joint));
        match known.map(|joint| skeleton.joint_name(joint)) {
            Some(name) if self.name.is_empty() => name.clone_into(&mut self.name),
            Some(name) if name == self.name => {}
            None if self.name.is_empty() => return None,
            _ => self.joint = skeleton.joint(&self.name),
        }
        self.joint
    }
}

pub fn place(
    mut followers: Query<(NameOrEntity, &mut OnJoint, &ChildOf, &mut Transform)>,
    characters: Query<(NameOrEntity, &CharacterPose)>,
) {
    followers.par_iter_mut().for_each(|(name, mut on, child_of, mut transform)| {
        let Ok((character, pose)) = characters.get(child_of.parent()) else { return };
        let on = on.bypass_change_detection();
        let found = on.find(pose.skeleton());
        let was_reported = std::mem::replace(&mut on.is_reported, found.is_none());
        match found.map(|joint| pose.joint_transform(joint)) {
            Some(joint) => {
                let joint = if on.inherits_scale { joint } else { joint.with_scale(Vec3::ONE) };
                transform.set_if_neq(joint * on.offset);
            }
            None if was_reported => {}
            None if on.name.is_empty() => {
                error!("{name}: its joint is of another skeleton than that of {character}.")
            }
            None => error!("{name}: its character, {character}, has no joint `{}`.", on.name),
        }
    });
}
