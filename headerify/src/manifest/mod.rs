//! The manifest: a TOML file that names a model, and says what to make of its clips.

mod feet;
mod field;
mod lookup;
mod parse;
mod resolve;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::diagnostic::{Log, Place};
use crate::plan::{GroundSpeed, RootMode};
use crate::settings::Settings;
use feet::Feet;
use field::Located;

#[derive(Debug, Default)]
pub struct Manifest {
    model: PathBuf,
    clips_from: Vec<PathBuf>,
    settings: Settings,
    feet: Option<Feet>,
    clips: Vec<ClipEntry>,
    masks: Vec<MaskEntry>,
}

/// All its times are in seconds.
#[derive(Debug)]
struct ClipEntry {
    name: Located<String>,
    file: Option<PathBuf>,
    source: Option<Located<String>>,
    range: Option<Located<[f64; 2]>>,
    looping: Option<bool>,
    root_motion: Option<RootMode>,
    root_joint: Option<Located<String>>,
    additive: Option<Additive>,
    events: Vec<(String, Located<f64>)>,
    spans: Vec<(String, Located<[f64; 2]>)>,
    vertical_motion: bool,
    ground_speed: Option<GroundSpeed>,
    /// Whether the manifest's feet are looked at in this clip.
    feet: bool,
}

#[derive(Debug)]
enum Additive {
    Rest,
    Start,
    Clip { name: Located<String>, time: Option<Located<f64>> },
}

#[derive(Debug)]
struct MaskEntry {
    name: String,
    from: Vec<Located<String>>,
    except: Vec<Located<String>>,
    weights: Vec<(Located<String>, f32)>,
}

impl Manifest {
    /// Reads `path` if it is a manifest. A model stands for a manifest that names only it.
    pub fn of(path: &Path, log: &mut Log) -> Result<Self, Error> {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            return Ok(Self { model: path.to_owned(), ..Self::default() });
        }
        log.depends_on(path);
        let bytes = std::fs::read(path)
            .map_err(|error| Error::new(Place::file(path), format!("cannot be read: {error}")))?;
        parse::manifest(path, &encoding_rs::UTF_8.decode(&bytes).0)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The model, and then each clip file once: the manifest's, and `more`.
    pub fn files(&self, more: &[PathBuf]) -> Vec<PathBuf> {
        let of_clips = self.clips.iter().filter_map(|clip| clip.file.as_ref());
        let all = [&self.model].into_iter().chain(&self.clips_from).chain(of_clips).chain(more);
        let mut seen = HashSet::new();
        all.filter(|file| seen.insert(identity(file))).cloned().collect()
    }
}

/// The same for `run.dae` and `./run.dae`. A file that is not there is reported when it is read.
fn identity(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| file.to_owned())
}
