//! Spawns and animates Headerify's characters in Bevy.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use skin_bevy::{Animator, Character, SkinPlugin};
//!
//! fn main() {
//!     App::new().add_plugins((DefaultPlugins, SkinPlugin)).add_systems(Startup, spawn).run();
//! }
//!
//! fn spawn(mut commands: Commands) {
//!     let mut animator = Animator::default();
//!     animator[0].play(&hero::clips::RUN, 0.0);
//!     commands.spawn((Character::new(&hero::MODEL), animator));
//! }
//! ```
//!
//! - A [`Character`] gets a child for each submesh, with Bevy's own `Mesh` and `StandardMaterial`.
//!   Joints are no entities. An entity can follow one with [`OnJoint`].
//! - Its [`Animator`] plays clips into its [`CharacterPose`], and sends each [`ClipEvent`].
//! - IK goes into [`SkinSystems::Adjust`].
//!
//! # Features
//!
//! - `loader`: loads a model file or a manifest as a [`CharacterModel`] asset, with hot reload.
//! - `fbx`: the loader reads FBX too. This compiles C.

mod animator;
mod asset;
mod character;
mod pose;
mod skinning;

/// The manual's page, so that its code is compiled.
#[cfg(all(doctest, feature = "loader"))]
#[doc = include_str!("../../docs/bevy.md")]
mod manual {}

use bevy::app::SpawnScene;
use bevy::camera::visibility::VisibilitySystems;
use bevy::pbr::extract_skins;
use bevy::prelude::*;
use bevy::render::RenderApp;

pub use animator::{Animator, ApplyRootMotion, ClipEvent, Inertialize};
pub use asset::CharacterModel;
pub use character::{Character, CharacterReady};
pub use pose::{CharacterPose, OnJoint};

/// Spawns, animates and skins every [`Character`]. Add it after `DefaultPlugins`.
///
/// With only `MinimalPlugins`, as on a server, characters are animated and have no meshes.
#[derive(Clone, Copy, Debug, Default)]
pub struct SkinPlugin;

/// The steps of a frame, in order. They run in `PostUpdate`, before transforms are propagated.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SkinSystems {
    /// Advances each [`Animator`], applies its root motion, sends its events and writes its pose.
    Animate,
    /// For the game's own IK, springs and ragdolls, which change the [`CharacterPose`].
    Adjust,
    /// Turns each pose into bone matrices and morph weights, and places each [`OnJoint`].
    Apply,
}

impl Plugin for SkinPlugin {
    fn build(&self, app: &mut App) {
        use SkinSystems::{Adjust, Animate, Apply};
        app.add_message::<ClipEvent>()
            .init_resource::<character::Compiled>()
            .add_observer(character::remove)
            .add_systems(SpawnScene, character::spawn)
            .configure_sets(
                PostUpdate,
                (Animate, Adjust, Apply).chain().before(TransformSystems::Propagate),
            )
            .add_systems(
                PostUpdate,
                (
                    animator::animate.in_set(Animate),
                    (skinning::write_bones, skinning::write_morphs, pose::place_on_joints)
                        .in_set(Apply),
                    skinning::write_bounds.after(Apply).in_set(VisibilitySystems::CalculateBounds),
                ),
            );
        if app.is_plugin_added::<AssetPlugin>() {
            app.init_asset::<CharacterModel>();
            #[cfg(feature = "loader")]
            app.preregister_asset_loader::<asset::Loader>(asset::EXTENSIONS);
        }
        if let Some(render) = app.get_sub_app_mut(RenderApp) {
            render.add_systems(ExtractSchedule, skinning::extract_bones.after(extract_skins));
        }
    }

    #[cfg(feature = "loader")]
    fn finish(&self, app: &mut App) {
        if app.is_plugin_added::<AssetPlugin>() {
            asset::Loader::register(app);
        }
    }
}
