//! A model as Bevy's assets.

#[cfg(feature = "loader")]
mod converter;
mod images;
mod influences;
mod looks;
mod material;
mod mesh;
mod model;
#[cfg(feature = "loader")]
mod settings;
mod skin_loader;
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

pub fn add_loaders(app: &mut App) {
    app.init_asset::<CharacterModel>().register_asset_reflect::<CharacterModel>();
    app.preregister_asset_loader::<skin_loader::SkinLoader>(skin_loader::EXTENSIONS);
    #[cfg(feature = "loader")]
    app.preregister_asset_loader::<converter::Converter>(converter::EXTENSIONS);
}

/// By now the renderer has said which compressed images it takes.
pub fn finish(app: &mut App) {
    if app.is_plugin_added::<VisibilityPlugin>() {
        app.insert_resource(crate::body::Culling);
    }
    let store = open_store(app.world_mut());
    if app.is_plugin_added::<AssetPlugin>() {
        #[cfg(feature = "loader")]
        converter::register(app, store.clone());
        app.register_asset_loader(skin_loader::SkinLoader(store));
    }
}
