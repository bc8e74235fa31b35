//! From a file's text to a checked model, a warning or an error.

use std::path::{Path, PathBuf};

use glam::Vec3;
use headerify::{Baked, Config, Error, WarningKind};
use skin_runtime::Model;

/// A temporary folder.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }
}

/// Converts, and checks what every model guarantees.
pub fn try_bake(config: &Config) -> Result<Baked, Error> {
    config.bake().inspect(|baked| baked.with_model(assert_sound))
}

fn assert_sound(model: &Model) {
    for mesh in model.meshes() {
        assert!(mesh.indices().iter().all(|index| (index as usize) < mesh.vertex_count()));
        let covered: usize = mesh.submeshes().iter().map(|part| part.indices().len()).sum();
        assert_eq!(covered, mesh.indices().len());
        for (index, vertex) in mesh.vertices().iter().enumerate() {
            assert!(Vec3::from(vertex.position()).is_finite());
            assert!(Vec3::from(vertex.normal()).is_normalized());
            let extra = mesh.extra_influences().map(|extra| extra[index]);
            let sets = || std::iter::once(vertex.influences()).chain(extra);
            assert!((sets().flat_map(|set| set.weights()).sum::<f32>() - 1.0).abs() < 1e-6);
            let bones = model.skeleton().bone_count();
            assert!(sets().flat_map(|set| set.bones()).all(|bone| usize::from(bone) < bones));
        }
    }
}

/// Converts `file`, saved as `model.dae`.
pub fn convert(
    file: impl AsRef<[u8]>,
    options: impl FnOnce(Config) -> Config,
) -> Result<Baked, Error> {
    let folder = Folder::new();
    try_bake(&options(Config::new(folder.write("model.dae", file))))
}

/// The model of a file that gives no warning.
#[track_caller]
pub fn bake(file: impl AsRef<[u8]>) -> Baked {
    bake_with(file, |config| config)
}

#[track_caller]
pub fn bake_with(file: impl AsRef<[u8]>, options: impl FnOnce(Config) -> Config) -> Baked {
    convert(file, |config| options(config).deny_warnings(true)).unwrap()
}

/// For a test that compares with the file's own poses.
pub fn keeping_travel(config: Config) -> Config {
    config.root_motion(headerify::RootMotionKind::Keep)
}

/// The model of a file that gives just this warning.
#[track_caller]
pub fn bake_warned(file: impl AsRef<[u8]>, kind: WarningKind) -> Baked {
    let baked = convert(file, |config| config).unwrap();
    assert_eq!(warning_kinds(&baked), [kind]);
    baked
}

pub fn warning_kinds(baked: &Baked) -> Vec<WarningKind> {
    baked.warnings().iter().map(|warning| warning.kind()).collect()
}

/// The error for a file, which holds each of `words` and fits a terminal.
#[track_caller]
pub fn refused(file: impl AsRef<[u8]>, words: &[&str]) -> Error {
    let error = convert(file, |config| config).unwrap_err();
    assert!(error.file().ends_with("model.dae"));
    assert_says(&error, words);
    error
}

#[track_caller]
pub fn assert_says(message: &impl ToString, words: &[&str]) {
    let message = message.to_string();
    assert!(message.len() < 1000, "a message of {} bytes", message.len());
    for word in words {
        assert!(message.contains(word), "`{word}` is not in: {message}");
    }
}

pub trait Edit {
    /// Replaces every `from`, of which there must be one.
    fn edit(&self, from: &str, to: &str) -> String;
    /// The line, from 1, where `part` first stands.
    fn line_of(&self, part: &str) -> Option<usize>;
}

impl Edit for str {
    #[track_caller]
    fn edit(&self, from: &str, to: &str) -> String {
        assert!(self.contains(from), "`{from}` is not in: {self}");
        self.replace(from, to)
    }

    fn line_of(&self, part: &str) -> Option<usize> {
        Some(1 + self.lines().position(|line| line.contains(part)).unwrap())
    }
}
