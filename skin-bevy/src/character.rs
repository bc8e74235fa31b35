//! Gives a character its pose and its meshes.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use skin_runtime::{Model, Pose};

use crate::asset::Part;
use crate::skinning::{Bones, PartBones, PartMorphs, PartOf, Parts};
use crate::{Animator, CharacterModel, CharacterPose, Inertialize};

/// Makes an entity an animated character.
///
/// It gets a [`CharacterPose`], and a child for each submesh, with the mesh's `Name`. Replacing this
/// component replaces those, and removing it removes them. For a model with other joints, replace
/// the [`Animator`] too.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility, Animator)]
pub struct Character(Source);

#[derive(Clone, Debug)]
enum Source {
    Compiled(Model<'static>),
    Asset(Handle<CharacterModel>),
}

impl Character {
    /// For a generated `MODEL`. All its characters share its meshes, materials and images.
    #[must_use]
    pub const fn new(model: &Model<'static>) -> Self {
        Self(Source::Compiled(*model))
    }
}

impl From<Handle<CharacterModel>> for Character {
    /// It appears once the model has loaded, and follows its reloads.
    fn from(model: Handle<CharacterModel>) -> Self {
        Self(Source::Asset(model))
    }
}

/// Triggered on a character once it has its pose and its children, and again after each reload.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CharacterReady {
    /// The character.
    pub entity: Entity,
}

/// The parts of each compiled-in model that has been spawned, by the address of its list of meshes.
#[derive(Resource, Default)]
pub struct Compiled(HashMap<usize, Vec<Part>>);

/// Marks a character whose model has not loaded yet.
#[derive(Component)]
pub struct Waiting;

type NeedsSpawning = Or<(Changed<Character>, With<Waiting>)>;

pub fn spawn(
    new: Query<Entity, NeedsSpawning>,
    ready: Query<(Entity, &Character, &CharacterPose)>,
    models: Option<Res<Assets<CharacterModel>>>,
    mut commands: Commands,
) {
    let mut entities: Vec<_> = new.iter().collect();
    if let Some(models) = models.filter(|models| models.is_changed()) {
        let listed: HashSet<_> = entities.iter().copied().collect();
        entities.extend(ready.iter().filter_map(|(entity, character, pose)| {
            let Source::Asset(handle) = &character.0 else { return None };
            let is_stale = !std::ptr::eq(models.get(handle)?.skeleton(), pose.skeleton());
            (is_stale && !listed.contains(&entity)).then_some(entity)
        }));
    }
    for entity in entities {
        commands.queue(move |world: &mut World| build(world, entity));
    }
}

pub fn remove(removed: On<Remove, Character>, mut commands: Commands) {
    commands.entity(removed.entity).queue_silenced(|mut character: EntityWorldMut| {
        character.despawn_related::<Parts>().remove::<(CharacterPose, Bones, Waiting)>();
    });
}

fn build(world: &mut World, entity: Entity) {
    let Some(Character(source)) = world.get::<Character>(entity).cloned() else { return };
    let (skeleton, overrides, parts) = match source {
        Source::Compiled(model) => (model.skeleton(), &[][..], compiled_parts(world, &model)),
        Source::Asset(handle) => {
            let Some(model) = world.resource::<Assets<CharacterModel>>().get(&handle) else {
                // Its animator may hold the new model's clips already, so the old pose must go.
                let mut character = world.entity_mut(entity);
                character.despawn_related::<Parts>().remove::<(CharacterPose, Bones)>();
                character.insert(Waiting);
                return;
            };
            (model.skeleton(), model.clips(), model.parts.clone())
        }
    };

    let mut character = world.entity_mut(entity);
    character.despawn_related::<Parts>().remove::<Waiting>();
    character
        .insert((CharacterPose { pose: Pose::new(skeleton), overrides }, Bones::new(skeleton)));
    if let Some(mut inertia) = character.get_mut::<Inertialize>() {
        inertia.0 = None;
    }
    for part in parts {
        spawn_part(world, entity, part);
    }
    world.trigger(CharacterReady { entity });
}

fn compiled_parts(world: &mut World, model: &Model<'static>) -> Vec<Part> {
    if model.meshes().is_empty() || !world.contains_resource::<Assets<StandardMaterial>>() {
        return Vec::new();
    }
    world.resource_scope(|world, mut compiled: Mut<Compiled>| {
        let parts = compiled.0.entry(model.meshes().as_ptr().addr());
        parts.or_insert_with(|| Part::all_of(model, world)).clone()
    })
}

fn spawn_part(world: &mut World, character: Entity, part: Part) {
    // This only makes Bevy reserve room for the bone matrices. With no inverse bind poses, it
    // looks at no joint entities, and `extract_bones` fills the room.
    let joints = vec![Entity::PLACEHOLDER; part.bones.len()];
    let mut child = world.spawn((
        part.name,
        (ChildOf(character), PartOf(character)),
        (Mesh3d(part.mesh), MeshMaterial3d(part.material)),
        (SkinnedMesh { inverse_bindposes: Handle::default(), joints }, PartBones(part.bones)),
        (Aabb::default(), NoAutoAabb),
    ));
    if !part.morphs.is_empty() {
        let weights = vec![0.0; part.morphs.len()];
        child.insert((MeshMorphWeights::Value { weights }, PartMorphs(part.morphs)));
    }
}
