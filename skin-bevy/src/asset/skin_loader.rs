//! Loads `.skin` files, from any asset source.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use skin_runtime::OwnedModel;

use super::{CharacterModel, Store};

pub const EXTENSIONS: &[&str] = &["skin"];

#[derive(TypePath)]
#[type_path = "skin_bevy"]
pub struct SkinLoader(pub Option<Store>);

impl AssetLoader for SkinLoader {
    type Asset = CharacterModel;
    type Settings = ();
    type Error = Box<dyn std::error::Error + Send + Sync>;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<CharacterModel, Self::Error> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(CharacterModel::new(OwnedModel::from_bytes(&bytes)?, context.path(), self.0.as_ref()))
    }

    fn extensions(&self) -> &[&str] {
        EXTENSIONS
    }
}
