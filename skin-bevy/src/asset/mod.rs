//! A model as Bevy's assets.

#[cfg(feature = "loader")]
mod converter;
mod images;
mod influences;
mod loader;
mod looks;
mod material;
mod mesh;
mod model;
#[cfg(feature = "loader")]
mod settings;
mod store;

use bevy::camera::visibility::VisibilityPlugin;
use bevy::prelude::*;

pub use self::influences::Bone;
pub use self::looks::{Looks, PartAsset, Skin};
pub use self::material::{set_factors, uv_transform};
pub use self::model::CharacterModel;
#[cfg(feature = "loader")]
pub use self::settings::ConverterSettings;
pub use self::store::{Store, open_store, receive};

pub fn add_loader(app: &mut App) {
    app.init_asset::<CharacterModel>().register_asset_reflect::<CharacterModel>();
    app.preregister_asset_loader::<loader::Loader>(loader::EXTENSIONS);
}

/// By now the renderer has said which compressed images it takes.
pub fn finish(app: &mut App) {
    if app.is_plugin_added::<VisibilityPlugin>() {
        app.insert_resource(crate::body::Culling);
    }
    let store = open_store(app.world_mut());
    if app.is_plugin_added::<AssetPlugin>() {
        let loader = loader::Loader {
            store,
            #[cfg(feature = "loader")]
            converter: converter::Converter::new(app),
        };
        app.register_asset_loader(loader);
    }
}
