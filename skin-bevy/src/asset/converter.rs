//! Converts a model while the game runs, and again when one of its files is saved.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use bevy::asset::AssetPath;
use bevy::asset::io::AssetSourceId;
use bevy::asset::io::file::FileAssetReader;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;
use headerify::internal::Watcher;
use skin_runtime::{Joint, OwnedModel};

use super::loader::LoadError;
use super::{CharacterModel, ConverterSettings};

pub struct Converter {
    assets: PathBuf,
    /// `None` unless Bevy watches for changes.
    watched: Option<Watched>,
}

/// Bevy watches only what a load that succeeded has read through it, and a model may name any file.
#[derive(Resource, Clone, Default)]
struct Watched(Arc<Mutex<HashMap<AssetPath<'static>, Arc<Mutex<Files>>>>>);

#[derive(Default)]
struct Files {
    watcher: Watcher,
    /// Those of the first model that they gave. The game may hold any of them.
    joints: Vec<Joint>,
}

impl Converter {
    pub fn new(app: &mut App) -> Self {
        let assets = FileAssetReader::get_base_path()
            .join(&app.get_added_plugins::<AssetPlugin>()[0].file_path);
        let watched =
            app.world().resource::<AssetServer>().watching_for_changes().then(Watched::default);
        if let Some(watched) = watched.clone() {
            app.insert_resource(watched)
                .add_systems(First, reload_saved.run_if(on_real_timer(Duration::from_millis(150))));
        }
        Self { assets, watched }
    }

    pub fn convert(
        &self,
        path: &AssetPath<'static>,
        settings: &ConverterSettings,
    ) -> Result<OwnedModel, LoadError> {
        if *path.source() != AssetSourceId::Default {
            return Err("only a file in the assets folder can be converted; load a `.skin` file from any other source".into());
        }
        // Not through Bevy's reader, since a model names other files, and may be a zip.
        let config = settings.config(&self.assets, path.path())?;
        let baked = match &self.watched {
            Some(Watched(all)) => {
                let files = all
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .entry(path.clone())
                    .or_default()
                    .clone();
                files.lock().unwrap_or_else(PoisonError::into_inner).bake(&config)?
            }
            None => config.bake()?,
        };
        for warning in baked.warnings() {
            warn!("{warning}");
        }
        Ok(baked.into_model())
    }
}

impl Files {
    fn bake(&mut self, config: &headerify::Config) -> Result<headerify::Baked, LoadError> {
        let baked = self.watcher.bake(config)?;
        baked.with_model(|model| {
            if !self.joints.iter().all(|&joint| model.skeleton().has(joint)) {
                return Err("its joints, `scale` or `up` have changed; start the game again");
            }
            self.joints = model.skeleton().joints().collect();
            Ok(())
        })?;
        Ok(baked)
    }
}

fn reload_saved(watched: Res<Watched>, server: Res<AssetServer>) {
    watched.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|path, files| {
        // One that is locked is being converted.
        if files.try_lock().is_ok_and(|mut files| files.watcher.were_saved()) {
            server.reload(path);
        }
        server.get_handle::<CharacterModel>(path).is_some()
    });
}
