//! What makes an entity a character.

mod compiled;
mod spawn;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use skin_runtime::Model;

pub use self::compiled::{CompiledModel, CompiledModels};
pub use self::spawn::spawn;
use crate::{Animator, CharacterModel};

/// Makes an entity an animated character.
///
/// It gets a [`CharacterPose`](crate::CharacterPose), and a child for each [`Part`](crate::Part). Changing this
/// component replaces those, and removing it removes them. Its [`Animator`] and its other children stay.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone, Debug)]
#[require(Transform, Visibility, Animator)]
#[component(on_remove = remove)]
#[type_path = "skin_bevy"]
pub enum Character {
    /// From generated code.
    Compiled(CompiledModel),
    /// From a file. It appears once that has loaded, and follows its reloads.
    Loaded(Handle<CharacterModel>),
}

impl Character {
    /// For a generated `MODEL`. All its characters share its meshes, materials and images.
    #[must_use]
    pub const fn new(model: &Model<'static>) -> Self {
        Self::Compiled(CompiledModel::new(model))
    }
}

impl From<Handle<CharacterModel>> for Character {
    fn from(model: Handle<CharacterModel>) -> Self {
        Self::Loaded(model)
    }
}

/// Triggered on a character once it has its pose and its children, and again after each swap or reload.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CharacterReady {
    /// The character.
    pub entity: Entity,
}

fn remove(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.commands().queue(move |world: &mut World| spawn::clear(world, entity));
}
