//! Loads `.skin` files from any asset source, and hands other files to the converter.
//!
//! It is one loader, since Bevy chooses by a handle's type only where that has a single one. So a `.glb` file can
//! load as a character here, and as a scene through Bevy's own loader.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use skin_runtime::OwnedModel;

use super::{CharacterModel, Store};

#[cfg(feature = "loader")]
pub const EXTENSIONS: &[&str] = &["skin", "dae", "zae", "fbx", "vrm", "vrma", "bvh", "toml"];
#[cfg(not(feature = "loader"))]
pub const EXTENSIONS: &[&str] = &["skin"];

pub type LoadError = Box<dyn std::error::Error + Send + Sync>;

#[derive(TypePath)]
#[type_path = "skin_bevy"]
pub struct Loader {
    pub store: Option<Store>,
    #[cfg(feature = "loader")]
    pub converter: super::converter::Converter,
}

impl AssetLoader for Loader {
    type Asset = CharacterModel;
    #[cfg(feature = "loader")]
    type Settings = super::ConverterSettings;
    #[cfg(not(feature = "loader"))]
    type Settings = ();
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        #[cfg_attr(not(feature = "loader"), expect(unused_variables))] settings: &Self::Settings,
        context: &mut LoadContext<'_>,
    ) -> Result<CharacterModel, LoadError> {
        let (path, store) = (context.path(), self.store.as_ref());
        #[cfg(feature = "loader")]
        if !headerify::internal::is_skin_name(path.path()) {
            return Ok(CharacterModel::new(self.converter.convert(path, settings)?, path, store));
        }
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(CharacterModel::new(OwnedModel::from_bytes(&bytes)?, path, store))
    }

    fn extensions(&self) -> &[&str] {
        EXTENSIONS
    }
}
