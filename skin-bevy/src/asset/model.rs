//! A model that is loaded while the game runs.

use bevy::asset::AssetPath;
use bevy::prelude::*;
use skin_runtime::internal::SharedSkeleton;
use skin_runtime::{Model, OwnedModel, Skeleton};

use super::{Looks, Store};
use crate::shared::SharedModel;
use crate::{SharedClip, SharedMask};

/// A character, or a pack of clips, from a `.skin` file. With the feature `loader`, it may come from any file that
/// `headerify` converts.
///
/// Load one with `assets.load::<CharacterModel>("hero.skin")`, and make a [`Character`](crate::Character) from its
/// handle. It is freed once it has no handle, no character, and no clip that an animator plays or the game holds.
#[derive(Asset, Clone, Reflect)]
#[reflect(opaque, Clone)]
#[type_path = "skin_bevy"]
pub struct CharacterModel {
    pub(crate) shared: SharedModel,
    pub(crate) skeleton: SharedSkeleton,
    pub(crate) looks: Looks,
}

impl CharacterModel {
    pub(super) fn new(model: OwnedModel, path: &AssetPath<'static>, store: Option<&Store>) -> Self {
        let shared = SharedModel::own(model, Some(path.clone()));
        Self {
            skeleton: SharedSkeleton::new(shared.value.skeleton()),
            looks: Looks::loaded(&shared.value, store),
            shared,
        }
    }

    /// Lends the runtime's model, with its meshes and its humanoid map.
    #[must_use]
    pub const fn get(&self) -> Model<'_> {
        self.shared.value
    }

    /// Its skeleton, which finds joints and morphs by name.
    #[must_use]
    pub const fn skeleton(&self) -> &Skeleton<'_> {
        self.shared.value.skeleton()
    }

    /// Its clips.
    pub fn clips(&self) -> impl ExactSizeIterator<Item = SharedClip> {
        self.shared.clips()
    }

    /// The first clip with exactly this name. It plays on every character that has this rig.
    #[must_use]
    pub fn clip(&self, name: &str) -> Option<SharedClip> {
        self.shared.clip(name)
    }

    /// Its manifest's mask with exactly this name.
    #[must_use]
    pub fn mask(&self, name: &str) -> Option<SharedMask> {
        Some(SharedMask::copy(&self.get().mask(name)?))
    }
}
