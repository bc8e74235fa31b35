//! Makes one scene of a model and its clip files, whatever their formats.

mod axes;
mod convention;
mod hierarchy;
mod joint_names;
mod morphs;
mod names;
mod review;
mod trim;

use std::path::PathBuf;

use self::hierarchy::Pairing;
pub use self::joint_names::JointNames;
use self::morphs::MorphNames;
pub use self::review::review;
pub use self::trim::trim;
use crate::diagnostic::{Error, Log, Place, WarningKind, nearest, short};
use crate::formats::{self, Pack, Package};
use crate::import::{ClipRequest, File, Mismatch, Options, Result, Selection};
use crate::limits;
use crate::scene::{Clip, Scene};

/// Reads the model, which is the first of `files`, and binds the others' clips to it.
pub fn load(files: &[PathBuf], options: &Options, log: &mut Log) -> Result<Scene> {
    let (model, mut scene, beside) = match Package::open(&files[0], log)? {
        Package::One(file) => {
            let scene = formats::read(&file, None, options, log)?;
            (file, scene, Vec::new())
        }
        Package::Several(pack) => character_in(&pack, options, log)?,
    };
    let mut add = |file: &File, index: usize, log: &mut Log| {
        let clips = clips_from(file, &model, &scene, options, log)?;
        scene.clips.extend(clips.into_iter().map(|clip| Clip { file: index, ..clip }));
        Result::Ok(())
    };
    for file in beside {
        // Nobody named these files, so one that is no clip file does not spoil the rest.
        if let Err(error) = add(&file, 0, log) {
            let report = error.to_string();
            let message =
                format!("this is left out: {}", report.lines().next().unwrap_or_default());
            log.warn(WarningKind::SkippedAnimation, &file.path, || {
                (Place::file(&file.path), message)
            });
        }
    }
    for (index, path) in files.iter().enumerate().skip(1) {
        match Package::open(path, log)? {
            Package::One(file) => add(&file, index, log)?,
            Package::Several(pack) => {
                pack.models.iter().try_for_each(|path| add(&pack.file(path)?, index, log))?;
            }
        }
    }
    if cfg!(debug_assertions) {
        scene.assert_invariants();
    }
    Ok(scene)
}

/// Mixamo's packs hold one file with a mesh, which is the model, and a clip file for each clip.
fn character_in(pack: &Pack, options: &Options, log: &mut Log) -> Result<(File, Scene, Vec<File>)> {
    let (mut model, mut clip_files) = (None, Vec::new());
    for path in &pack.models {
        let (file, mut trial) = (pack.file(path)?, log.clone());
        let scene = formats::read(&file, None, options, &mut trial);
        match scene.ok().filter(|scene| !scene.meshes.is_empty()) {
            Some(_) if model.is_some() => return Err(pack.ambiguity()),
            Some(scene) => (model, *log) = (Some((file, scene)), trial),
            None => clip_files.push(file),
        }
    }
    let Some((file, scene)) = model else {
        // A reader that this build lacks says more than a list of names does.
        clip_files.iter().try_for_each(formats::check_feature)?;
        return Err(pack.ambiguity());
    };
    Ok((file, scene, clip_files))
}

/// The clips of a clip file, of which there is at least one, as the model plays them.
fn clips_from(
    file: &File,
    model_file: &File,
    model: &Scene,
    options: &Options,
    log: &mut Log,
) -> Result<Vec<Clip>> {
    let morphs = MorphNames::of(model);
    let select = |source: &Scene| select(model, &morphs, source);
    let request = ClipRequest { select: &select, model: model_file };
    let source = formats::read(file, Some(request), options, log)?;
    let place = || Place::file(&file.path);
    if source.clips.is_empty() {
        let help = "export it from the same rig as the model, with its animation".to_owned();
        return Err(Error::new(place(), "nothing in this clip file moves the model").help(help));
    }
    if model.meshes.is_empty() && !source.meshes.is_empty() {
        let message = "a clip file's meshes are left out, and the model has none; if this file is \
                       the model, name it first";
        log.warn(WarningKind::SkippedGeometry, &file.path, || (place(), message.to_owned()));
    }

    let (pairing, up) = (Pairing::by_name(model, &source), options.space.up.direction());
    let routes = convention::routes(model, &source, pairing, up);
    let bind = |clip: &Clip| {
        let tracks: Vec<_> = routes.iter().filter_map(|route| route.track(&source, clip)).collect();
        if let Some(track) = tracks.iter().find(|track| !track.motion.is_moderate()) {
            let (name, limit) = (short(&model.joints[track.joint].name), limits::MAGNITUDE);
            let cause = format!("a clip moves or scales `{name}` past the limit of {limit:e}");
            return Err(Error::new(place(), cause));
        }
        let weights = morphs.tracks(&source, clip);
        Ok(Clip { name: clip.name.clone(), tracks, weights, ..*clip })
    };
    source.clips.iter().map(bind).collect()
}

/// The joints and morphs of a clip file that bear on the model.
fn select(
    model: &Scene,
    morphs: &MorphNames,
    source: &Scene,
) -> std::result::Result<Selection, Mismatch> {
    let joints = Pairing::by_name(model, source).used_nodes();
    let morphs = morphs.select(source);
    if joints.contains(&true) || morphs.iter().flatten().any(|&is_known| is_known) {
        return Ok(Selection { joints, morphs });
    }
    let joint = source.joints.iter().position(|joint| joint.is_bone).unwrap_or(0);
    let name = &source.joints[joint].name;
    let near = nearest(name, model.joints.iter().map(|joint| joint.name.as_str()));
    Err(Mismatch {
        joint,
        cause: format!("the model has no joint `{}`, nor any other of this clip file", short(name)),
        help: near.unwrap_or_else(|| "export it from the same rig as the model".to_owned()),
    })
}
