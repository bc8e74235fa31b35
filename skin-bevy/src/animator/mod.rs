//! Plays each character's clips.

mod animate;
mod events;
mod layer;
mod reload;
mod root_motion;
mod saved;

use std::ops::{Index, IndexMut};

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use skin_runtime::{Event, Mask, RootMotion};

pub use self::animate::animate;
pub use self::events::{ClipEvent, ClipFinished};
pub use self::layer::Layer;
pub use self::reload::{Reloads, follow_reloads};
pub use self::root_motion::{ApplyRootMotion, deal_fixed_motion, show_frame_motion};
pub use self::saved::restore;
use crate::{SharedMask, SharedSource};

/// Plays clips on layers, with fades. Index it for a [`Layer`]; an index past the last panics.
///
/// It follows Bevy's virtual time, so it pauses and slows with the game. By default it has one layer
/// for the whole body. A clip or mask of another skeleton than the character's is left out, with an error in the log.
///
/// It serialises with serde or in a scene, and then goes on where it was, once the clips that it names are there.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(opaque, Component, Clone, Debug, Default, Serialize, Deserialize)]
#[type_path = "skin_bevy"]
pub struct Animator {
    layers: Vec<Layer>,
    speed: f32,
    motion: root_motion::Motion,
    /// A saved state whose clips have yet to be found.
    restoring: Option<Box<saved::Restoring>>,
}

impl Animator {
    /// One layer for each mask, with nothing playing.
    #[must_use]
    pub fn new(masks: impl IntoIterator<Item = impl Into<SharedMask>>) -> Self {
        let layers = masks.into_iter().map(|mask| Layer::new(mask.into())).collect();
        Self { layers, speed: 1.0, motion: default(), restoring: None }
    }

    /// One layer for the whole body, which plays a clip or a blend.
    #[must_use]
    pub fn playing(source: impl Into<SharedSource>) -> Self {
        let mut animator = Self::default();
        animator[0].play(source, 0.0);
        animator
    }

    /// Adds a layer over the others, and returns its index.
    pub fn add_layer(&mut self, mask: impl Into<SharedMask>) -> usize {
        self.layers.push(Layer::new(mask.into()));
        self.layers.len() - 1
    }

    /// Its layers, from the lowest.
    #[must_use]
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// How fast time passes for all its layers. It starts at 1.
    #[must_use]
    pub const fn speed(&self) -> f32 {
        self.speed
    }

    /// Sets the [`speed`](Self::speed), for slow motion, or to 0 for a hit stop. One that is not finite is 0.
    pub const fn set_speed(&mut self, speed: f32) {
        self.speed = if speed.is_finite() { speed } else { 0.0 };
    }

    /// Whether a span with this name has begun on any layer and not ended.
    #[must_use]
    pub fn is_open(&self, span: Event<'_>) -> bool {
        self.layers.iter().any(|layer| layer.is_open(span))
    }

    /// How far the character moved and turned, for a physics engine to apply: in the last frame, or in
    /// `FixedUpdate`, in that step's share of the time.
    #[must_use]
    pub const fn root_motion(&self) -> RootMotion {
        self.motion.shown
    }
}

impl Default for Animator {
    fn default() -> Self {
        Self::new([Mask::ALL])
    }
}

impl Index<usize> for Animator {
    type Output = Layer;

    #[track_caller]
    fn index(&self, layer: usize) -> &Layer {
        &self.layers[layer]
    }
}

impl IndexMut<usize> for Animator {
    #[track_caller]
    fn index_mut(&mut self, layer: usize) -> &mut Layer {
        &mut self.layers[layer]
    }
}

/// Makes every layer of a character [inertial](Layer::set_inertial).
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[component(on_remove = cross_fade_again)]
#[type_path = "skin_bevy"]
pub struct Inertialize;

fn cross_fade_again(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut animator) = world.get_mut::<Animator>(context.entity) {
        animator.layers.iter_mut().for_each(|layer| layer.set_inertial(false));
    }
}
