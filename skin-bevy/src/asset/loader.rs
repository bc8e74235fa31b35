//! Converts a model while the game runs.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use bevy::asset::io::file::FileAssetReader;
use bevy::asset::io::{AssetSourceId, Reader};
use bevy::asset::{AssetLoader, LoadContext};
use bevy::image::CompressedImageFormats;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use skin_runtime::{Model, OwnedModel};

use super::store::Store;
use super::{CharacterModel, Part};

/// Bevy's own loader keeps `.gltf` and `.glb`. Those reach this one by the handle's type.
pub const EXTENSIONS: &[&str] = &["dae", "zae", "fbx"];

#[derive(TypePath)]
pub struct Loader {
    /// The assets folder.
    root: PathBuf,
    formats: CompressedImageFormats,
    draws: bool,
    kept: Mutex<HashMap<PathBuf, Kept>>,
}

/// The skeleton and clips that a file gave last.
struct Kept {
    /// Of every file that was read for them.
    digest: u64,
    motion: Model<'static>,
}

impl AssetLoader for Loader {
    type Asset = CharacterModel;
    type Settings = ();
    type Error = Box<dyn std::error::Error + Send + Sync>;

    async fn load(
        &self,
        _: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<CharacterModel, Self::Error> {
        if *context.path().source() != AssetSourceId::Default {
            return Err("a character must be a file in the assets folder".into());
        }
        // Not through the reader, since a model names other files, and may be a zip.
        let root = self.root.canonicalize()?;
        let file = root.join(context.path().path());
        let baked = headerify::Config::new(&file).bake()?;
        for warning in baked.warnings() {
            warn!("{warning}");
        }

        let mut digest = DefaultHasher::new();
        for input in baked.inputs() {
            std::fs::read(input).ok().hash(&mut digest);
            let input = input.canonicalize().unwrap_or_default();
            if let Some(other) = input.strip_prefix(&root).ok().filter(|_| input != file) {
                // Bevy reloads an asset when a file changes that its loader has read.
                context.read_asset_bytes(other.to_owned()).await.ok();
            }
        }

        baked.with_model(|model| {
            let motion = self.keep(&file, digest.finish(), model)?;
            let mut store = Labels { context, formats: self.formats, count: 0 };
            let parts = if self.draws { Part::all_of(model, &mut store) } else { Vec::new() };
            Ok(CharacterModel { skeleton: motion.skeleton(), clips: motion.clips(), parts })
        })
    }

    fn extensions(&self) -> &[&str] {
        EXTENSIONS
    }
}

impl Loader {
    /// Call it once the renderer has said which compressed images it takes.
    pub fn register(app: &mut App) {
        let folder = &app.get_added_plugins::<AssetPlugin>()[0].file_path;
        let loader = Self {
            root: FileAssetReader::get_base_path().join(folder),
            formats: app.world().compressed_formats(),
            draws: app.world().contains_resource::<Assets<StandardMaterial>>(),
            kept: Mutex::default(),
        };
        app.register_asset_loader(loader);
    }

    /// The model's skeleton and clips, in memory that is never freed.
    fn keep(&self, file: &Path, digest: u64, model: &Model) -> Result<Model<'static>, String> {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(old) = kept.get(file) {
            if old.digest == digest {
                return Ok(old.motion);
            }
            // The game still holds the old model's joints, masks and clips.
            if !old.motion.skeleton().joints().eq(model.skeleton().joints()) {
                let cause = "its joints, `scale` or `up` have changed; start the game again";
                return Err(format!("{}: {cause}", file.display()));
            }
        }
        let motion = Box::leak(Box::new(OwnedModel::new(&model.without_meshes()))).model();
        kept.insert(file.to_owned(), Kept { digest, motion });
        Ok(motion)
    }
}

struct Labels<'a, 'c> {
    context: &'a mut LoadContext<'c>,
    formats: CompressedImageFormats,
    count: usize,
}

impl Store for Labels<'_, '_> {
    fn add<A: Asset>(&mut self, asset: A) -> Handle<A> {
        self.count += 1;
        let label = format!("Character/{}{}", A::short_type_path(), self.count);
        self.context.add_labeled_asset(label, asset)
    }

    fn compressed_formats(&self) -> CompressedImageFormats {
        self.formats
    }
}
