//! A rig that clips were made for, and how it is matched with the model.

use std::path::Path;

use glam::DVec3;

use super::JointNames;
use super::humanoid::{Ambiguity, Humanoid, Purpose, RoleMap, list, quoted};
use super::names::match_joints;
use super::overrides::{RigTable, Roles};
use super::retarget::{Pair, Retargeter};
use crate::diagnostic::{Error, Location, Log, WarningKind};
use crate::read;
use crate::read::common::{ClipRequest, File, Options, Result, Selection};
use crate::scene::{Clip, Scene};

/// The model, with its humanoid map or the reason that it has none.
#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub file: &'a File,
    pub scene: &'a Scene,
    pub humanoid: std::result::Result<&'a Humanoid, &'a Ambiguity>,
}

/// Reads a file's skeleton and clips. `has_meshes` if it may have a skin, which gives its bind pose
/// and its thickness. Warnings about meshes and materials are dropped.
pub fn read(file: &File, has_meshes: bool, options: &Options, log: &mut Log) -> Result<Scene> {
    let (options, mut own_log) = (&Options { images: false, ..options.clone() }, Log::default());
    let whole = has_meshes.then(|| read::read(file, None, options, &mut own_log).ok()).flatten();
    let scene = match whole
        .filter(|scene| scene.joints.iter().any(|joint| joint.is_bone) || scene.joints.len() > 4)
    {
        Some(mut scene) => {
            match &mut scene.clips[..] {
                [] => scene.clips.push(Clip::new(file.stem(), 0.0, 0.0)),
                [only] if read::names_lone_clip_after_file(file) => only.name = file.stem(),
                _ => {}
            }
            Ok(scene)
        }
        None => {
            own_log = Log::default();
            read::read(
                file,
                Some(ClipRequest { select: &skeleton_of, model: file }),
                options,
                &mut own_log,
            )
        }
    };
    own_log.warnings.retain(|warning| {
        matches!(warning.kind(), WarningKind::BadKeys | WarningKind::SkippedAnimation)
    });
    own_log.absent.clear();
    log.append(own_log);
    scene
}

/// The bones with what is above and below them, or every node of a file that marks no bone.
fn skeleton_of(scene: &Scene) -> Selection {
    let has_bones = scene.joints.iter().any(|joint| joint.is_bone);
    let mut joints: Vec<bool> = Vec::new();
    for joint in &scene.joints {
        joints
            .push(joint.is_bone || !has_bones || joint.parent.is_some_and(|parent| joints[parent]));
    }
    for (index, joint) in scene.joints.iter().enumerate().rev() {
        if let Some(parent) = joint.parent {
            joints[parent] |= joints[index];
        }
    }
    Selection {
        joints,
        morphs: scene.meshes.iter().map(|mesh| vec![true; mesh.morphs.len()]).collect(),
    }
}

/// A manifest's settings for a rig, with joint names resolved to indices.
#[derive(Default)]
pub struct Overrides {
    pub roles: RoleMap,
    pub pairs: Vec<Pair>,
}

impl Overrides {
    pub fn resolve(tables: &[&RigTable], model: &Scene, source: &Scene) -> Result<Self> {
        let (mut roles, mut pairs) = (Roles::default(), Vec::new());
        for table in tables {
            let [our_names, their_names] = [model, source].map(JointNames::of);
            roles.0.extend(table.roles.0.iter().cloned());
            for (joint, partner) in &table.pairs {
                let partner = partner.as_ref().map(|name| name.find(&their_names)).transpose()?;
                pairs.push((joint.find(&our_names)?, partner));
            }
        }
        Ok(Self { roles: roles.resolve(source)?, pairs })
    }
}

/// Two humanoids are matched by their maps, and any others by their joints' names. `path` is the
/// source's file as the user named it.
pub fn retargeter<'a>(
    model: Model<'a>,
    source: &'a Scene,
    path: &Path,
    overrides: Overrides,
    up: DVec3,
) -> Result<Retargeter<'a>> {
    let (scenes, theirs) =
        ([model.scene, source], Humanoid::find(source, overrides.roles, Purpose::Source, up));
    let table = table_name(path);
    let (ambiguity, scene, file, heading) = match (model.humanoid, &theirs) {
        (Ok(ours), Ok(theirs)) => {
            return Ok(Retargeter::of_humanoids(scenes, [ours, theirs], &overrides.pairs));
        }
        (Err(ambiguity), _) => (ambiguity, model.scene, &*model.file.path, "humanoid".to_owned()),
        (_, Err(ambiguity)) => (ambiguity, source, path, format!("{table}.humanoid")),
    };
    let mut partners = match_joints(&model.scene.joints, &source.joints);
    if !overrides.pairs.is_empty() || are_alike(scenes, &partners) {
        overrides.pairs.into_iter().for_each(|(joint, partner)| partners[joint] = partner);
        return Ok(Retargeter::of_animals(scenes, &partners, up));
    } else if ambiguity.has_guess() {
        return Err(ambiguity.error(scene, file, &heading));
    }

    let unpaired = |scene: &Scene, is_paired: &dyn Fn(usize) -> bool| {
        let mut joints: Vec<_> =
            (0..scene.joints.len()).filter(|&joint| !is_paired(joint)).collect();
        joints.sort_by_key(|&joint| !scene.joints[joint].is_bone);
        joints
    };
    let ours = unpaired(model.scene, &|joint| partners[joint].is_some());
    let theirs = unpaired(source, &|node| partners.contains(&Some(node)));
    let whose = if model.humanoid.is_err() { "the model" } else { "its skeleton" };
    let names = match theirs[..] {
        [] => "their joints hang together otherwise".to_owned(),
        _ => format!("the model has no joint like {}", list(source, &theirs)),
    };
    let cause = format!(
        "its clips cannot move the model: {names}, and {whose} is not known to be a humanoid, since {}",
        ambiguity.cause
    );
    let pair =
        |&joint: &usize| format!("{} = \"JOINT_OF_CLIP\"", quoted(&model.scene.joints[joint].name));
    let mut lines = vec![format!("[{table}.pairs]")];
    lines.extend(ours.iter().chain(ours.is_empty().then_some(&0)).take(4).map(pair));
    let as_humanoid = ambiguity.lines(scene, &heading);
    lines.extend((!as_humanoid.is_empty()).then(|| "# Or, if it is a humanoid:".to_owned()));
    lines.extend(as_humanoid);
    let help = "pair the joints in a manifest; `headerify inspect` lists each file's".to_owned();
    Err(Error::new(Location::file(path), cause).help(help).example(lines))
}

/// The error for a file none of whose `moving` joints has a partner.
pub fn moves_nothing(source: &Scene, moving: &[usize], file: &Path) -> Error {
    let Some(&first) = moving.first() else {
        let help = "export it with its skeleton and its animation".to_owned();
        return Error::new(Location::file(file), "nothing in this clip file moves the model")
            .help(help);
    };
    let mut moving = moving.to_vec();
    moving.sort_unstable();
    moving.dedup();
    let cause = format!(
        "its clips move only {}, which no joint of the model follows",
        list(source, &moving)
    );
    let lines = [
        format!("[{}.pairs]", table_name(file)),
        format!("JOINT_OF_MODEL = {}", quoted(&source.joints[first].name)),
    ];
    Error::new(Location::file(file), cause)
        .help("pair the joints in a manifest".to_owned())
        .example(lines)
}

/// The manifest's table for a rig, if the manifest is beside its file.
fn table_name(path: &Path) -> String {
    format!("rigs.{}", quoted(&path.file_name().unwrap_or_default().to_string_lossy()))
}

/// Numbered names, such as `Bone.007`, match by chance, so the hierarchies must match too.
fn are_alike([model, source]: [&Scene; 2], partners: &[Option<usize>]) -> bool {
    let agrees = |&joint: &usize| {
        let above = model.ancestors(joint).take(4).find_map(|parent| partners[parent]);
        (partners[joint].zip(above))
            .is_some_and(|(node, above)| source.ancestors(node).take(4).any(|j| j == above))
    };
    let bones = |scene: &Scene| match scene.joints.iter().filter(|joint| joint.is_bone).count() {
        0 => scene.joints.len(),
        bones => bones,
    };
    let agreeing = (0..partners.len()).filter(agrees).count();
    agreeing > 0 && 3 * (agreeing + 1) >= 2 * bones(model).min(bones(source))
}
