//! Gives a character its pose and its parts.

use bevy::prelude::*;
use skin_runtime::{Heap, Pose};

use super::{Character, CharacterReady, CompiledModels};
use crate::asset::{self, Looks};
use crate::body::Body;
use crate::effects::Effects;
use crate::shared::SharedModel;
use crate::{Animator, CharacterModel, CharacterPose, Expressions, Part};

/// Marks a character whose model is not there yet.
#[derive(Component)]
pub struct Waiting;

type MayBeNew = Or<(Changed<Character>, With<Waiting>)>;

pub fn spawn(
    new: Query<Entity, MayBeNew>,
    ready: Query<(Entity, &Character, &CharacterPose)>,
    models: Option<Res<Assets<CharacterModel>>>,
    mut commands: Commands,
) {
    let mut entities: Vec<_> = new.iter().collect();
    if let Some(models) = models.filter(|models| models.is_changed()) {
        entities.extend(ready.iter().filter_map(|(entity, character, pose)| {
            let Character::Loaded(handle) = character else { return None };
            (!models.get(handle)?.shared.has_owner_of(&pose.model)).then_some(entity)
        }));
    }
    for entity in entities {
        commands.queue(move |world: &mut World| build(world, entity));
    }
}

/// Takes away what [`build`] gave. A scene or a clone may have brought another character's parts.
pub fn clear(world: &mut World, entity: Entity) {
    let children =
        world.get::<Children>(entity).map_or_else(Vec::new, |children| children.to_vec());
    let own = world.get::<Body>(entity).map_or_else(Vec::new, |body| body.parts.clone());
    for child in children.iter().chain(&own).copied() {
        if world.get::<Part>(child).is_some() {
            world.despawn(child);
        }
    }
    if let Ok(mut character) = world.get_entity_mut(entity) {
        character.remove::<(CharacterPose, Body, Effects, Waiting)>();
    }
}

fn build(world: &mut World, entity: Entity) {
    let Some(character) = world.get::<Character>(entity).cloned() else { return };
    let was_waiting = world.get::<Waiting>(entity).is_some();
    let Some((model, rest, looks)) = find(world, &character) else {
        if !was_waiting {
            clear(world, entity);
            world.entity_mut(entity).insert(Waiting);
            if let Character::Compiled(_) = character {
                error!(
                    "{}: its saved model is unknown; give that `MODEL` to `CompiledModels::register`.",
                    name(world, entity)
                );
            }
        }
        return;
    };
    // Both of this system's runs in a frame see one change, and a game may set the model that is there.
    if world.get::<Body>(entity).is_some_and(|body| body.looks.is(&looks)) {
        return;
    }
    clear(world, entity);
    asset::receive(world);
    let mut pose = CharacterPose::new(model.clone(), rest, name(world, entity));
    let body = Body::spawn(world, entity, &pose, looks);
    if let Some(animator) = world.get::<Animator>(entity) {
        pose.show(animator, world.get::<Expressions>(entity), true, &name(world, entity));
    }
    let mut built = world.entity_mut(entity);
    if let Some(mut saved) = built.get_mut::<Character>().filter(|_| model.owner.is_none()) {
        *saved.bypass_change_detection() = Character::new(&model.value);
    }
    built.insert((Effects::new(pose.skeleton()), pose, body));
    world.trigger(CharacterReady { entity });
}

fn find(
    world: &mut World,
    character: &Character,
) -> Option<(SharedModel, Pose<'static, Heap>, Looks)> {
    match character {
        Character::Compiled(model) => {
            asset::open_store(world);
            let mut compiled = world.resource_mut::<CompiledModels>();
            let model = compiled.find(model)?;
            Some((model.into(), Pose::new(model.skeleton()), compiled.looks(&model)))
        }
        Character::Loaded(handle) => {
            let model = world.get_resource::<Assets<CharacterModel>>()?.get(handle)?;
            Some((model.shared.clone(), model.skeleton.rest_pose(), model.looks.clone()))
        }
    }
}

fn name(world: &World, entity: Entity) -> String {
    world.get::<Name>(entity).map_or_else(|| entity.to_string(), Name::to_string)
}
