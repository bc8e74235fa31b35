//! Decides how each clip file reaches the model: exactly, or retargeted from some rest pose.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::clip_file::ByName;
use super::convention;
use super::hierarchy::Pairing;
use super::humanoid::{Humanoid, Purpose};
use super::morphs::MorphNames;
use super::overrides::{ClipSource, Retargeting, identity};
use super::retarget::Retargeter;
use super::same_rig::{BindTarget, is_same_rig};
use super::source_rig::{self, Model, Overrides};
use crate::config::settings::Filter;
use crate::diagnostic::{Error, Location, Log, WarningKind, short};
use crate::read::common::{File, Options, Result};
use crate::scene::{Binding, Clip, RestPose, Scene};
use crate::{limits, parallel};

/// A rig that `retarget_from` names.
pub struct NamedRig {
    /// As the user named it.
    pub path: PathBuf,
    pub file: File,
    pub scene: Scene,
}

/// A named rig, with what is computed once for all its clip files.
type SourceRig<'a> = (&'a NamedRig, OnceCell<Option<Humanoid>>, OnceCell<Retargeter<'a>>);

pub struct Binder<'a> {
    model: Model<'a>,
    overrides: &'a Retargeting,
    options: &'a Options,
    filter: Filter<'a>,
    rigs: Vec<SourceRig<'a>>,
}

impl<'a> Binder<'a> {
    pub fn new(
        model: Model<'a>,
        rigs: &'a [NamedRig],
        overrides: &'a Retargeting,
        options: &'a Options,
        filter: Filter<'a>,
    ) -> Self {
        let rigs = rigs.iter().map(|rig| (rig, OnceCell::new(), OnceCell::new())).collect();
        Self { model, overrides, options, filter, rigs }
    }

    /// Binds the clips of `file`, which the user named as `path`, to the model.
    pub fn bind(
        &self,
        file: &File,
        path: &Path,
        clip_source: &ClipSource,
        log: &mut Log,
    ) -> Result<Vec<Clip>> {
        let rig = clip_source.rig.as_deref().filter(|_| !clip_source.refuses_retargeting);
        if let Some(rig) = rig.filter(|rig| identity(rig) != identity(path))
            && let Some(clips) = self.by_named_rig(file, rig, log)?
        {
            return Ok(clips);
        }
        let by_name = ByName::read(file, self.target(), self.model.file, self.options, log)?;
        let has_pairs = self.overrides.tables_of(path).iter().any(|table| !table.pairs.is_empty());
        if !has_pairs && !by_name.moves_only_others() && by_name.is_same_rig(self.options) {
            if self.model.scene.meshes.is_empty() && !by_name.source.meshes.is_empty() {
                warn_of_lost_meshes(file, log);
            }
            return by_name.into_clips(Binding::SameRig, log);
        } else if clip_source.refuses_retargeting {
            return by_name.into_clips(Binding::ByName, log);
        }
        let mut own_log = Log::default();
        match self.by_own_rig(file, path, rig, !by_name.source.meshes.is_empty(), &mut own_log) {
            // A facial clip may come with a skeleton that the model does not use.
            Err(_) if by_name.has_morphs() => {
                by_name.without_joints().into_clips(Binding::ByName, log)
            }
            clips => clips.inspect(|_| log.append(own_log)),
        }
    }

    fn target(&self) -> BindTarget<'a> {
        BindTarget { scene: self.model.scene, humanoid: self.model.humanoid.ok() }
    }

    /// `None` if the file does not use the rig at `path`, or the model does too.
    fn by_named_rig(&self, file: &File, path: &Path, log: &mut Log) -> Result<Option<Vec<Clip>>> {
        let named = self.rigs.iter().find(|(rig, ..)| identity(&rig.path) == identity(path));
        let (rig, humanoid, retargeter) = named.expect("every named rig was read");
        let (model, up) = (self.model.scene, self.options.space.up.direction());
        let overrides = Overrides::resolve(&self.overrides.tables_of(path), model, &rig.scene)?;
        let routes = convention::routes(model, &rig.scene, Pairing::by_name(model, &rig.scene), up);
        if overrides.pairs.is_empty() && is_same_rig(self.target(), &rig.scene, &routes, up) {
            return Ok(None);
        }
        let humanoid = humanoid.get_or_init(|| {
            Humanoid::find(&rig.scene, overrides.roles.clone(), Purpose::Source, up).ok()
        });
        let target = BindTarget { scene: &rig.scene, humanoid: humanoid.as_ref() };
        let by_name = ByName::read(file, target, &rig.file, self.options, log).ok();
        let Some(by_name) = by_name.filter(|by_name| by_name.is_same_rig(self.options)) else {
            return Ok(None);
        };
        let retargeter = match retargeter.get() {
            Some(known) => known,
            None => {
                let new = source_rig::retargeter(self.model, &rig.scene, path, overrides, up)?;
                retargeter.get_or_init(|| new)
            }
        };
        let clips = by_name.into_clips(Binding::SameRig, log)?;
        self.retarget(&clips, &rig.scene, retargeter, RestPose::OfNamedRig, &file.path).map(Some)
    }

    /// The manifest's tables for the named `rig` apply to this file too if it has those joints, as
    /// another performer's takes do.
    fn by_own_rig(
        &self,
        file: &File,
        path: &Path,
        rig: Option<&Path>,
        has_meshes: bool,
        log: &mut Log,
    ) -> Result<Vec<Clip>> {
        let source = source_rig::read(file, has_meshes, self.options, log)?;
        let resolve =
            |path| Overrides::resolve(&self.overrides.tables_of(path), self.model.scene, &source);
        let overrides = match rig.filter(|_| self.overrides.tables_of(path).is_empty()) {
            Some(rig) => resolve(rig).unwrap_or_default(),
            None => resolve(path)?,
        };
        let retargeter = source_rig::retargeter(
            self.model,
            &source,
            path,
            overrides,
            self.options.space.up.direction(),
        )?;
        self.retarget(&source.clips, &source, &retargeter, RestPose::OfClipFile, &file.path)
    }

    fn retarget(
        &self,
        clips: &[Clip],
        source: &Scene,
        retargeter: &Retargeter,
        rest: RestPose,
        file: &Path,
    ) -> Result<Vec<Clip>> {
        let morphs = MorphNames::of(self.model.scene);
        let binding = if retargeter.is_of_humanoids() {
            Binding::Humanoid(rest)
        } else {
            Binding::Paired(rest)
        };
        let (filter, sources) = (self.filter, &self.overrides.sources);
        let is_wanted = |clip: &Clip| {
            clips.len() == 1 || filter.keeps(&clip.name) || sources.contains(&clip.name)
        };
        let retarget = |clip: &Clip| {
            // A pack holds many clips, and those that will be left out need only their names.
            if !is_wanted(clip) {
                return Ok(Clip { binding, ..Clip::new(clip.name.clone(), clip.start, clip.end) });
            }
            let clip_error = |cause| {
                Error::new(
                    Location::file(file),
                    format!("retargeting `{}` {cause}", short(&clip.name)),
                )
            };
            let own = retargeter.clip(clip).ok_or_else(|| {
                clip_error(format!(
                    "needs more than {} baked keys, which is the limit",
                    limits::BAKED_KEYS
                ))
                .help("export it in shorter takes".to_owned())
            })?;
            if !own.tracks.iter().all(|track| track.motion.is_moderate()) {
                return Err(clip_error(format!(
                    "moves a joint past the limit of {:e}",
                    limits::MAGNITUDE
                )));
            }
            Ok(Clip {
                weights: morphs.tracks(source, clip),
                curves: morphs.curves(source, clip),
                binding,
                ..own
            })
        };
        let bound = parallel::try_map(clips, retarget)?;
        let moving = clips.iter().filter(|clip| is_wanted(clip)).flat_map(|clip| &clip.tracks);
        let mut moving: Vec<_> =
            moving.filter(|track| !track.motion.is_fixed()).map(|track| track.joint).collect();
        moving.retain(|&joint| source.joints[joint].is_bone);
        if bound.is_empty() || !moving.is_empty() && !bound.iter().any(Clip::moves) {
            return Err(source_rig::moves_nothing(source, &moving, file));
        }
        Ok(bound)
    }
}

fn warn_of_lost_meshes(file: &File, log: &mut Log) {
    let message = "a clip file's meshes are left out, and the model has none; if this file is the model, name it first";
    log.warn(WarningKind::SkippedGeometry, &file.path, || {
        (Location::file(&file.path), message.to_owned())
    });
}
