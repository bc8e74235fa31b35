//! A model as Bevy's assets.

mod images;
#[cfg(feature = "loader")]
mod loader;
mod material;
mod mesh;
mod part;
mod store;

use bevy::prelude::*;
use skin_runtime::{Clip, Skeleton};

#[cfg(feature = "loader")]
pub use loader::{EXTENSIONS, Loader};
pub use part::Part;

/// A model that was converted while the game runs. It needs the `loader` feature.
///
/// Load one with `assets.load::<CharacterModel>("hero.glb")`, and make a
/// [`Character`](crate::Character) from its handle.
///
/// Its meshes, materials and images are freed with it. Its skeleton and clips stay until the game
/// ends, since any animator may hold them. Loading the same files again reuses those.
#[derive(Asset, TypePath, Clone)]
pub struct CharacterModel {
    skeleton: &'static Skeleton<'static>,
    clips: &'static [&'static Clip<'static>],
    pub(crate) parts: Vec<Part>,
}

impl CharacterModel {
    /// Its skeleton, which finds joints and morphs by name.
    #[must_use]
    pub const fn skeleton(&self) -> &'static Skeleton<'static> {
        self.skeleton
    }

    /// Its clips.
    #[must_use]
    pub const fn clips(&self) -> &'static [&'static Clip<'static>] {
        self.clips
    }

    /// The first clip with exactly this name.
    #[must_use]
    pub fn clip(&self, name: &str) -> Option<&'static Clip<'static>> {
        self.clips.iter().copied().find(|clip| clip.name() == name)
    }
}
