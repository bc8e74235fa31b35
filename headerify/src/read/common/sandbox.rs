//! Where a model may read from. A download must not bring a private file into a game.

use std::path::{Path, PathBuf};

/// What packs call a folder of textures, in lower case.
const TEXTURE_FOLDERS: [&str; 8] =
    ["textures", "texture", "images", "tex", "maps", "materials", "sourceimages", "sharedtextures"];

/// Every path here is canonical, except the last component of a texture folder's, so that a symlink
/// there counts as outside.
pub struct Sandbox {
    /// The model's own folder. A model that is a symlink has two.
    own: Vec<PathBuf>,
    named: Vec<PathBuf>,
    workspace: Option<PathBuf>,
    /// In the model's folder, and up to two levels above it, nearest first.
    pub texture_folders: Vec<PathBuf>,
}

impl Sandbox {
    /// `folder` holds `model`, or its archive. `named` are the user's folders.
    pub fn new(model: &Path, folder: &Path, named: &[PathBuf]) -> Self {
        let linked = real(model).and_then(|model| Some(model.parent()?.to_owned()));
        let mut own: Vec<_> = real(folder).into_iter().chain(linked).collect();
        own.dedup();
        let around = own.iter().flat_map(|folder| folder.ancestors().take(3));
        let inside = around.flat_map(|folder| {
            let mut paths: Vec<_> = folder
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path())
                .collect();
            paths.sort();
            paths
        });
        Self {
            workspace: own.first().and_then(|folder| workspace_of(folder)),
            texture_folders: inside
                .filter(|path| is_texture_folder(path) && path.is_dir())
                .collect(),
            named: named.iter().filter_map(|folder| real(folder)).collect(),
            own,
        }
    }

    /// Whether a buffer may come from this file. A model in an archive may not read the archive's
    /// folder, and no model may read a hidden file.
    #[cfg(feature = "gltf")]
    pub fn admits_data(&self, file: &Path, is_in_archive: bool) -> bool {
        let is_hidden =
            |inside: &Path| inside.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        let mut folders = self.own.iter().filter(|_| !is_in_archive).chain(&self.named);
        real(file).is_some_and(|file| {
            folders.any(|folder| file.strip_prefix(folder).is_ok_and(|inside| !is_hidden(inside)))
        })
    }

    /// Whether an image may come from this file or folder.
    pub fn admits_image(&self, path: &Path) -> bool {
        let mut folders =
            self.own.iter().chain(&self.named).chain(&self.workspace).chain(&self.texture_folders);
        real(path).is_some_and(|path| folders.any(|folder| path.starts_with(folder)))
    }
}

fn real(path: &Path) -> Option<PathBuf> {
    Path::new(".").join(path).canonicalize().ok()
}

fn is_texture_folder(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    TEXTURE_FOLDERS.contains(&&*name) || name.ends_with("textures")
}

/// The nearest workspace above a folder, or else the nearest package.
fn workspace_of(folder: &Path) -> Option<PathBuf> {
    let manifests: Vec<_> =
        folder.ancestors().filter(|above| above.join("Cargo.toml").is_file()).collect();
    let is_workspace = |above: &&&Path| {
        let text = std::fs::read_to_string(above.join("Cargo.toml")).unwrap_or_default();
        toml_span::parse(&text).is_ok_and(|manifest| manifest.pointer("/workspace").is_some())
    };
    manifests.iter().find(is_workspace).or(manifests.first()).map(|&above| above.to_owned())
}
