//! Plays each character's clips.

use std::any::Any;
use std::ops::{Index, IndexMut};

use bevy::prelude::*;
use bevy::utils::Parallel;
use skin_runtime::{
    Clip, EventKind, FiredEvent, Heap, Inertializer, Layer, Mask, Pose, RootMotion,
};

use crate::CharacterPose;
use crate::skinning::{Bones, Parts};

/// Plays clips on layers, with fades. Index it for a [`Layer`], as a [`skin_runtime::Animator`].
///
/// It follows Bevy's virtual time, so it pauses and slows with the game. By default it has one
/// layer for the whole body. A clip or mask of another skeleton than the character's panics.
#[derive(Component)]
pub struct Animator {
    layers: Box<dyn Layers>,
    root_motion: RootMotion,
}

impl Animator {
    /// One layer for each mask, with nothing playing.
    #[must_use]
    pub fn new<const LAYERS: usize>(masks: [Mask<'static>; LAYERS]) -> Self {
        skin_runtime::Animator::new(masks).into()
    }

    /// How far the character moved and turned in the last frame, for a physics engine to apply.
    #[must_use]
    pub const fn root_motion(&self) -> RootMotion {
        self.root_motion
    }

    /// The runtime's animator, to save it or ask for its open spans. `None` if it has another
    /// number of layers.
    #[must_use]
    pub fn get<const LAYERS: usize>(&self) -> Option<&skin_runtime::Animator<'static, LAYERS>> {
        (&*self.layers as &dyn Any).downcast_ref()
    }

    /// As [`get`](Self::get), to restore it.
    pub fn get_mut<const LAYERS: usize>(
        &mut self,
    ) -> Option<&mut skin_runtime::Animator<'static, LAYERS>> {
        (&mut *self.layers as &mut dyn Any).downcast_mut()
    }
}

impl Default for Animator {
    fn default() -> Self {
        Self::new([Mask::ALL])
    }
}

impl Clone for Animator {
    fn clone(&self) -> Self {
        Self { layers: self.layers.boxed_clone(), root_motion: self.root_motion }
    }
}

impl<const LAYERS: usize> From<skin_runtime::Animator<'static, LAYERS>> for Animator {
    fn from(animator: skin_runtime::Animator<'static, LAYERS>) -> Self {
        Self { layers: Box::new(animator), root_motion: RootMotion::NONE }
    }
}

impl Index<usize> for Animator {
    type Output = Layer<'static>;

    #[track_caller]
    fn index(&self, layer: usize) -> &Layer<'static> {
        &self.layers[layer]
    }
}

impl IndexMut<usize> for Animator {
    #[track_caller]
    fn index_mut(&mut self, layer: usize) -> &mut Layer<'static> {
        &mut self.layers[layer]
    }
}

/// Makes a character's root motion move and turn its `Transform`.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct ApplyRootMotion;

/// Smooths the cuts of a character's [inertial](Layer::set_inertial) layers.
#[derive(Component, Clone, Default)]
pub struct Inertialize(pub(crate) Option<Box<Inertializer<Pose<'static, Heap>>>>);

/// An event, or the edge of a span, that a character's clip passed.
///
/// It is both written as a message and triggered on the character, for observers.
#[derive(Message, EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ClipEvent {
    /// The character.
    pub entity: Entity,
    /// Its name, to match against the constants in `events`.
    pub event: skin_runtime::Event<'static>,
    /// Whether it is a moment, or a span's begin or end.
    pub kind: EventKind,
    /// The clip that holds it.
    pub clip: &'static Clip<'static>,
    /// The animator's layer.
    pub layer: usize,
    /// The clip's weight, as in [`FiredEvent`].
    pub weight: f32,
}

/// An animator with any number of layers, so that one component and one system serve them all.
trait Layers: Any + Send + Sync + IndexMut<usize, Output = Layer<'static>> {
    fn play(&mut self, pose: &mut CharacterPose, dt: f32, events: Events) -> Played;
    fn boxed_clone(&self) -> Box<dyn Layers>;
}

struct Events<'a> {
    entity: Entity,
    queue: &'a mut Vec<ClipEvent>,
}

struct Played {
    root_motion: RootMotion,
    inertial_fade: f32,
}

impl<const LAYERS: usize> Layers for skin_runtime::Animator<'static, LAYERS> {
    fn play(&mut self, pose: &mut CharacterPose, dt: f32, events: Events) -> Played {
        let overrides = pose.overrides;
        let step = self.update_with(overrides, dt);
        self.apply_with(overrides, &mut **pose, ..);
        step.fired().for_each(|FiredEvent { event, kind, clip, layer, weight, .. }| {
            events.queue.push(ClipEvent {
                entity: events.entity,
                event,
                kind,
                clip,
                layer,
                weight,
            });
        });
        Played { root_motion: step.root_motion(), inertial_fade: step.inertial_fade() }
    }

    fn boxed_clone(&self) -> Box<dyn Layers> {
        Box::new(self.clone())
    }
}

type Animated = (
    Entity,
    &'static mut Animator,
    &'static mut CharacterPose,
    &'static mut Transform,
    Option<&'static mut Inertialize>,
    Has<ApplyRootMotion>,
    Option<(&'static mut Bones, &'static Parts)>,
);

pub fn animate(
    time: Res<Time>,
    mut characters: Query<Animated>,
    mut queues: Local<Parallel<Vec<ClipEvent>>>,
    mut messages: MessageWriter<ClipEvent>,
    mut commands: Commands,
) {
    let dt = time.delta_secs();
    characters.par_iter_mut().for_each_init(
        || queues.borrow_local_mut(),
        |queue, (entity, mut animator, mut pose, mut transform, inertia, moves, drawn)| {
            let played = animator.layers.play(&mut pose, dt, Events { entity, queue });
            animator.root_motion = played.root_motion;
            if let Some(mut inertia) = inertia {
                let inertia = inertia.0.get_or_insert_with(|| Box::new(Inertializer::new(&pose)));
                inertia.begin(played.inertial_fade);
                inertia.apply(&mut **pose, dt);
            }
            if let Some((mut bones, _)) = drawn {
                bones.write_early(&pose);
            }
            if moves && played.root_motion != RootMotion::NONE {
                advance(&mut transform, played.root_motion);
            }
        },
    );

    // Threads take characters in no fixed order. The sort is stable, so each one's events keep theirs.
    let mut events: Vec<_> = queues.drain().collect();
    events.sort_by_key(|event| event.entity);
    for event in events {
        messages.write(event);
        commands.trigger(event);
    }
}

fn advance(transform: &mut Transform, motion: RootMotion) {
    let mut place = skin_runtime::Transform {
        translation: transform.translation.into(),
        rotation: transform.rotation.into(),
        scale: transform.scale.into(),
    };
    place.advance(motion);
    transform.translation = place.translation.into();
    transform.rotation = Quat::from_array(place.rotation);
}
