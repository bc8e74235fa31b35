//! The manifest: a TOML file that names a model, and says what to make of its clips.

mod feet;
mod field;
mod lists;
mod lookup;
mod mirror;
mod parse;
mod props;
mod resolve;
mod rigs;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use glam::DVec3;

use crate::config::settings::Settings;
use crate::diagnostic::{Location, Log};
use crate::plan::{GroundSpeed, Plan};
use crate::rig::{Humanoid, RigTable, Roles, identity};
use crate::scene::Scene;
use crate::{Error, RootMotionKind};
use feet::FeetSetting;
use field::Located;
use mirror::MirrorEntry;

#[derive(Debug, Default)]
pub struct Manifest {
    /// `None` only in a list of clips.
    model: Option<PathBuf>,
    clips_from: Vec<PathBuf>,
    /// The clip files that were given outside the manifest.
    more_clips: Vec<PathBuf>,
    /// Clip files that came from a list, each with the list's rig.
    source_rigs: Vec<(PathBuf, PathBuf)>,
    roles: Roles,
    rigs: Vec<RigTable>,
    mirrors: Vec<MirrorEntry>,
    settings: Settings,
    feet: Option<FeetSetting>,
    clips: Vec<ClipEntry>,
    masks: Vec<MaskEntry>,
}

/// Times and values.
type CurveKeys = Vec<(Located<f64>, f64)>;

/// All its times are in seconds.
#[derive(Debug)]
struct ClipEntry {
    name: Located<String>,
    file: Option<PathBuf>,
    retarget_from: Option<Located<PathBuf>>,
    retarget: Option<Located<bool>>,
    source: Option<Located<String>>,
    range: Option<Located<[f64; 2]>>,
    looping: Option<bool>,
    root_motion: Option<RootMotionKind>,
    /// Degrees about the up axis.
    heading: Option<f64>,
    root_joint: Option<Located<String>>,
    additive: Option<Additive>,
    events: Vec<(String, Located<f64>)>,
    spans: Vec<(String, Located<[f64; 2]>)>,
    curves: Vec<(String, CurveKeys)>,
    vertical_motion: bool,
    ground_speed: Option<GroundSpeed>,
    /// Whether footsteps are detected in this clip.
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
    /// Reads `path` if it is a manifest. A model stands for a manifest that names only it. `more` are
    /// further clip files.
    pub fn of(path: &Path, more: &[PathBuf], log: &mut Log) -> Result<Self, Error> {
        let mut manifest = if lists::is_manifest(path) {
            Self::read(path, log)?
        } else {
            Self { model: Some(path.to_owned()), ..Self::default() }
        };
        if manifest.model.is_none() {
            let help = "start it with `model = \"hero.dae\"`, or list it after a model";
            return Err(Error::new(Location::file(path), "the manifest names no model")
                .help(help.to_owned()));
        }
        manifest.merge_lists(more, &mut vec![identity(path)], log)?;
        Ok(manifest)
    }

    fn read(path: &Path, log: &mut Log) -> Result<Self, Error> {
        log.depends_on(path);
        let bytes = std::fs::read(path).map_err(|error| {
            Error::new(Location::file(path), format!("cannot be read: {error}"))
        })?;
        parse::manifest(path, &encoding_rs::UTF_8.decode(&bytes).0)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The model, and then each clip file once. With no clip file, `retarget_from` serves as one.
    pub fn files(&self, settings: &Settings) -> Vec<PathBuf> {
        let of_clips = self.clips.iter().filter_map(|clip| clip.file.as_ref());
        let mut clip_files =
            self.clips_from.iter().chain(of_clips).chain(&self.more_clips).peekable();
        let rig = settings.retarget_from.as_ref().filter(|_| clip_files.peek().is_none());
        let mut seen = HashSet::new();
        let all = self.model.iter().chain(clip_files).chain(rig);
        all.filter(|file| seen.insert(identity(file))).cloned().collect()
    }

    /// Adds the mirrored clips to a plan of all the others.
    pub fn add_mirrors(
        &self,
        scene: &mut Scene,
        plan: &mut Plan,
        humanoid: Option<&Humanoid>,
        up: DVec3,
    ) -> Result<(), Error> {
        mirror::add(&self.mirrors, scene, plan, humanoid, up)
    }
}
