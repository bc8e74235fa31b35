//! What a character's clips pass.

use bevy::ecs::intern::Interner;
use bevy::prelude::*;
use skin_runtime::{Event, EventKind};

use crate::SharedClip;

/// An event, or the edge of a span, that a character's clip passed.
///
/// It is both written as a message and triggered on the character, for observers.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ClipEvent {
    /// The character.
    pub entity: Entity,
    /// Its name, to match against the constants in `events`.
    pub event: Event<'static>,
    /// Whether it is a moment, or a span's begin or end.
    pub kind: EventKind,
    /// The clip that holds it.
    pub clip: SharedClip,
    /// The animator's layer.
    pub layer: usize,
    /// The clip's weight, as in [`FiredEvent`](skin_runtime::FiredEvent).
    pub weight: f32,
}

/// A one-shot came to its end, or a clip that does not loop. It is sent as a [`ClipEvent`] is.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ClipFinished {
    /// The character.
    pub entity: Entity,
    /// The clip.
    pub clip: SharedClip,
    /// The animator's layer.
    pub layer: usize,
}

pub enum Passed {
    Event(ClipEvent),
    End(ClipFinished),
}

impl Passed {
    pub const fn entity(&self) -> Entity {
        match self {
            Self::Event(ClipEvent { entity, .. }) | Self::End(ClipFinished { entity, .. }) => {
                *entity
            }
        }
    }

    pub fn send(self, world: &mut World) {
        match self {
            Self::Event(event) => {
                world.write_message(event.clone());
                world.trigger(event);
            }
            Self::End(finished) => {
                world.write_message(finished.clone());
                world.trigger(finished);
            }
        }
    }
}

/// An event may outlive its clip. So each distinct name is kept once, as Bevy keeps its labels.
pub fn lasting(event: Event<'_>) -> Event<'static> {
    static NAMES: Interner<str> = Interner::new();
    Event::new(NAMES.intern(event.name()).0)
}
