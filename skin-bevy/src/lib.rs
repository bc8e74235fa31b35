//! Spawns and animates Headerify's characters in Bevy.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use skin_bevy::prelude::*;
//!
//! fn main() {
//!     App::new().add_plugins((DefaultPlugins, SkinPlugin)).add_systems(Startup, spawn).run();
//! }
//!
//! fn spawn(mut commands: Commands) {
//!     commands.spawn((Character::new(&hero::MODEL), Animator::playing(&hero::clips::RUN)));
//! }
//! ```
//!
//! - A [`Character`] gets a child for each [`Part`], with Bevy's own `Mesh` and `StandardMaterial`.
//!   Joints are no entities. An entity can follow one with [`OnJoint`].
//! - Its [`Animator`] plays clips into its [`CharacterPose`], and sends each [`ClipEvent`].
//! - IK goes into [`SkinSystems::Adjust`].
//! - A `.skin` file loads as a [`CharacterModel`].
//!
//! # Features
//!
//! - `loader`: loads a model file or a manifest too, by converting it, with hot reload.
//! - `fbx`: the loader reads FBX too. This compiles C.
//! - `pbr_transmission_textures`: Bevy's feature of that name, and the maps that it draws.

mod animator;
mod asset;
mod body;
mod character;
mod convert;
mod effects;
mod picking;
mod plugin;
mod pose;
mod prefetch;
mod ray_cast;
mod shared;
mod socket;

/// The manual's page, so that its code is compiled.
#[cfg(all(doctest, feature = "loader"))]
#[doc = include_str!("../../docs/bevy.md")]
mod manual {}

/// The last release's, which `scripts/promises` unpacks.
#[cfg(all(doctest, released_manual))]
#[doc = include_str!(concat!(env!("RELEASED_MANUAL"), "/docs/bevy.md"))]
mod released {}

pub use animator::{Animator, ApplyRootMotion, ClipEvent, ClipFinished, Inertialize, Layer};
pub use asset::CharacterModel;
#[cfg(feature = "loader")]
pub use asset::ConverterSettings;
pub use body::{LodSettings, Part};
pub use character::{Character, CharacterReady, CompiledModel, CompiledModels};
pub use convert::{ToBevy, ToSkin};
pub use effects::{Expressions, PlaceFeet};
pub use plugin::{SkinPlugin, SkinSystems};
pub use pose::CharacterPose;
pub use ray_cast::{CharacterHit, CharacterRayCast};
pub use shared::{
    Shared, SharedBlendSpace, SharedClip, SharedLocomotion, SharedMask, SharedPlayhead,
    SharedSource,
};
pub use socket::OnJoint;

/// What most games use, from this crate and from `skin-runtime`. None of it clashes with Bevy's prelude.
pub mod prelude {
    pub use skin_runtime::{BlendSpace, EventKind, Joint, Locomotion, Mask, Playhead};

    pub use crate::{
        Animator, ApplyRootMotion, Character, CharacterModel, CharacterPose, CharacterRayCast,
        CharacterReady, ClipEvent, ClipFinished, CompiledModels, Expressions, Inertialize, OnJoint,
        Part, PlaceFeet, SharedBlendSpace, SharedClip, SharedLocomotion, SkinPlugin, SkinSystems,
        ToBevy, ToSkin,
    };
}
