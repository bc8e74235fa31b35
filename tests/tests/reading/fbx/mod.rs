//! What is read from an FBX file. Nearly every input is converted both as ASCII and as binary.

mod animation;
mod clip_files;
mod curves;
mod errors;
mod materials;
mod meshes;
mod morphs;
mod nodes;
mod writer;

use headerify::{Baked, Config, Error, WarningKind};

use self::writer::*;
use crate::support::{Folder, TRIANGLE, assert_says, try_bake, warning_kinds};

const TRANSLATION: &str = "Lcl Translation";
const ROTATION: &str = "Lcl Rotation";
const SCALING: &str = "Lcl Scaling";

/// A file whose one node, `prop`, carries [`TRIANGLE`].
struct Prop {
    fbx: Fbx,
    node: Id,
    geometry: Id,
}

fn prop(properties: Vec<Record>) -> Prop {
    let mut fbx = Fbx::new();
    let node = fbx.node("prop", ROOT, properties);
    let geometry = fbx.geometry(node, &TRIANGLE, &[[0, 1, 2]]);
    Prop { fbx, node, geometry }
}

/// Converts `file`, saved as `model.fbx`.
fn convert_fbx(file: impl AsRef<[u8]>, options: impl Fn(Config) -> Config) -> Result<Baked, Error> {
    let folder = Folder::new();
    try_bake(&options(Config::new(folder.write("model.fbx", file))))
}

impl Fbx {
    /// The model, which is the same from both encodings, and gives just these warnings.
    #[track_caller]
    fn baked_with(&self, options: impl Fn(Config) -> Config, warnings: &[WarningKind]) -> Baked {
        let baked = convert_fbx(self.binary(), &options).unwrap();
        assert_eq!(warning_kinds(&baked), warnings, "{:?}", baked.warnings());
        assert!(baked.to_source() == convert_fbx(self.ascii(), &options).unwrap().to_source());
        baked
    }

    #[track_caller]
    fn baked(&self) -> Baked {
        self.baked_with(|config| config, &[])
    }

    /// The model of a file that gives one warning, which holds each of `words`.
    #[track_caller]
    fn warned(&self, kind: WarningKind, words: &[&str]) -> Baked {
        let baked = self.baked_with(|config| config, &[kind]);
        assert_says(&baked.warnings()[0], words);
        baked
    }

    #[track_caller]
    fn assert_refused(&self, words: &[&str]) {
        for file in [self.binary(), self.ascii().into_bytes()] {
            let error = convert_fbx(file, |config| config).unwrap_err();
            assert!(error.file().ends_with("model.fbx"));
            assert_says(&error, words);
        }
    }
}
