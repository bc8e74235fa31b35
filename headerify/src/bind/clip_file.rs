//! Binds a clip file's clips, by joint name, to the skeleton that they were made for.

use std::path::Path;

use super::convention;
use super::hierarchy::Pairing;
use super::morphs::MorphNames;
use crate::diagnostic::{Error, Log, Place, WarningKind, nearest, short};
use crate::import::{ClipRequest, File, Mismatch, Options, Result, Selection};
use crate::scene::{Clip, Scene};
use crate::{formats, limits};

/// The clips of a clip file, of which there is at least one, as the model plays them. The model
/// may be the rig that they are then retargeted from.
pub fn clips_from(
    file: &File,
    model_file: &File,
    model: &Scene,
    is_source_rig: bool,
    options: &Options,
    log: &mut Log,
) -> Result<Vec<Clip>> {
    let morphs = MorphNames::of(model);
    let select = |source: &Scene| select(model, is_source_rig, &morphs, source);
    let request = ClipRequest { select: &select, model: model_file };
    let mut noticed = Log::default();
    let source = formats::read(file, Some(request), options, &mut noticed);
    if let Ok(source) = &source {
        check_rig(model, source, &file.path, log);
    }
    log.append(noticed);
    let source = source?;
    let place = || Place::file(&file.path);
    if source.clips.is_empty() {
        let help = "export it from the same rig as the model, with its animation".to_owned();
        return Err(Error::new(place(), "nothing in this clip file moves the model").help(help));
    }
    if !is_source_rig && model.meshes.is_empty() && !source.meshes.is_empty() {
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

/// Two rigs often share a few names, such as `Head`. That says more than the first joint that is
/// not found, so it is logged ahead of that.
fn check_rig(model: &Scene, source: &Scene, file: &Path, log: &mut Log) {
    let used = Pairing::by_name(model, source).used_nodes();
    let shared =
        source.joints.iter().zip(used).filter(|(joint, used)| joint.is_bone && *used).count();
    let [ours, theirs] =
        [model, source].map(|scene| scene.joints.iter().filter(|joint| joint.is_bone).count());
    if shared > 0 && 2 * shared < ours.min(theirs) {
        log.warn(WarningKind::UnmatchedJoint, file, || {
            let message = format!(
                "only {shared} of this clip file's {theirs} bones are found; if it was made for \
                 another rig, name that with `--retarget-from` (`retarget_from`)"
            );
            (Place::file(file), message)
        });
    }
}

/// The joints and morphs of a clip file that bear on the model.
fn select(
    model: &Scene,
    is_source_rig: bool,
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
    let (owner, help) = if is_source_rig {
        ("the rig that `retarget_from` names", "name this file's own rig, or the file itself")
    } else {
        (
            "the model",
            "export it from the same rig as the model, or name its own with `--retarget-from` (`retarget_from`)",
        )
    };
    Err(Mismatch {
        joint,
        cause: format!("{owner} has no joint `{}`, nor any other of this clip file", short(name)),
        help: near.map_or_else(|| help.to_owned(), |near| format!("{near} If not, {help}")),
    })
}
