//! Reads the files that make up a character, and hands each to what binds it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::clip_file::clips_from;
use super::morphs::MorphNames;
use super::overrides::{JointName, Retargeting, identity};
use super::source_rig::SourceRig;
use super::{JointNames, outfit, proportions};
use crate::cache::Cache;
use crate::diagnostic::{Log, Place, WarningKind};
use crate::formats::{self, Pack, Package};
use crate::import::{File, Options, Result, with_subfolders};
use crate::scene::{Clip, Scene};
use crate::settings::{Filter, Replacement, Settings};

/// A model, and the clip files that share an archive with it.
struct Character {
    file: File,
    scene: Scene,
    beside: Vec<File>,
}

/// Reads the model, which is the first of `files`, and binds the others' clips to it.
pub fn load(
    files: &[PathBuf],
    settings: &Settings,
    told: &Retargeting,
    cache: &Cache,
    log: &mut Log,
) -> Result<Scene> {
    let options = &settings.reading();
    let Character { file: model, mut scene, beside } = character(&files[0], options, cache, log)?;
    for path in &settings.outfits {
        outfit::wear(&mut scene, character(path, options, cache, log)?.scene, None, path)?;
    }
    for Replacement { name, file } in &settings.props {
        let socket = JointName { name: name.clone(), place: Place::file(&model.path) };
        let socket = socket.find(&JointNames::of(&scene))?;
        outfit::wear(&mut scene, character(file, options, cache, log)?.scene, Some(socket), file)?;
    }

    let (mut rigs, mut rig_of_file, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    for path in &told.rigs {
        let index = path.as_ref().map(|path| *known.entry(identity(path)).or_insert(rigs.len()));
        if let Some(path) = path.as_ref().filter(|_| index == Some(rigs.len())) {
            rigs.push(source_rig(path, options, log)?);
        }
        rig_of_file.push(index);
    }
    let up = options.space.up.direction();
    let retargeters = rigs.iter().map(|rig| {
        (!rig.is_rig_of(&scene, told))
            .then(|| rig.retargeter(&scene, &model.path, told, up))
            .transpose()
    });
    let retargeters: Vec<_> = retargeters.collect::<Result<_>>()?;

    let filter = Filter { keep: &settings.keep_clips, drop: &settings.drop_clips };
    let morphs = MorphNames::of(&scene);
    let bind = |file: &File, index: usize, log: &mut Log| {
        let retargeting =
            rig_of_file[index].and_then(|rig| Some((&rigs[rig], retargeters[rig].as_ref()?)));
        let Some((rig, retargeter)) = retargeting else {
            let bound = clips_from(file, &model, &scene, false, options, log)?;
            proportions::check(&scene, &bound, &file.path, log);
            return Ok(bound);
        };
        let own = clips_from(file, &rig.file, &rig.scene, true, options, log)?;
        // A pack holds many clips, and those that will be left out need only their names.
        let retarget = |clip: &Clip| {
            if own.len() == 1 || filter.keeps(&clip.name) || told.sources.contains(&clip.name) {
                return rig.retarget(clip, &file.path, retargeter, &morphs);
            }
            Ok(Clip { tracks: Vec::new(), weights: Vec::new(), ..clip.clone() })
        };
        own.iter().map(retarget).collect::<Result<Vec<_>>>()
    };

    let spared: Vec<_> = told.sources.iter().filter(|name| !filter.keeps(name)).collect();
    let of_model = scene.add_body_to(cache.key("clip file")).with_bytes(&model.bytes);
    let of_model = of_model.with_text_of(&(options, &told.roles, &told.tables));
    let of_model = of_model.with_text_of(&(filter.keep, filter.drop, spared));
    let of_rig = |rig: &SourceRig| {
        rig.scene.add_body_to(of_model.clone()).with_bytes(&rig.file.bytes).with(&rig.path)
    };
    let of_rigs: Vec<_> = rigs.iter().map(of_rig).collect();
    let key = |index: usize, path: &PathBuf| {
        rig_of_file[index].map_or(&of_model, |rig| &of_rigs[rig]).clone().with(path)
    };

    let mut clips = Vec::new();
    for file in beside {
        let bound = cache.get_or_read(&key(0, &file.path), log, |log| {
            log.depends_on(formats::on_disk(&files[0]).unwrap_or(&files[0]));
            bind(&file, 0, log)
        });
        // Nobody named these files, so one that is no clip file does not spoil the rest.
        match bound {
            Ok(bound) => clips.extend(bound.into_iter().map(|clip| Clip { file: 0, ..clip })),
            Err(error) => log.warn(WarningKind::SkippedAnimation, &file.path, || {
                let report = error.to_string();
                let cause = report.lines().next().unwrap_or_default();
                (Place::file(&file.path), format!("this is left out: {cause}"))
            }),
        }
    }
    for (index, path) in files.iter().enumerate().skip(1) {
        let read = |log: &mut Log| match Package::open(path, log)? {
            Package::One(file) => bind(&file, index, log),
            Package::Several(pack) => pack.models.iter().try_fold(Vec::new(), |mut all, path| {
                all.extend(bind(&pack.file(path)?, index, log)?);
                Ok(all)
            }),
        };
        let bound = cache.get_or_read(&key(index, path), log, read)?;
        clips.extend(bound.into_iter().map(|clip| Clip { file: index, ..clip }));
    }
    scene.clips.append(&mut clips);
    if cfg!(debug_assertions) {
        scene.assert_invariants();
    }
    Ok(scene)
}

fn character(path: &Path, options: &Options, cache: &Cache, log: &mut Log) -> Result<Character> {
    match Package::open(path, log)? {
        Package::One(file) => {
            let key = cache.key("model").with(&file.path).with_bytes(&file.bytes);
            let key = key.with_text_of(&(options, with_subfolders(&options.texture_folders)));
            // Images are only copied, which is quicker than checking a stored copy.
            let is_slow = |scene: &Scene| {
                let images = scene.images.iter().flat_map(|image| &image.bytes);
                2 * images.map(Vec::len).sum::<usize>() < file.bytes.len()
            };
            let read = |log: &mut Log| formats::read(&file, None, options, log);
            let scene = cache.get_or_read_if(&key, log, read, is_slow)?;
            Ok(Character { file, scene, beside: Vec::new() })
        }
        Package::Several(pack) => {
            character_in(&pack, options, log)?.ok_or_else(|| pack.ambiguity())
        }
    }
}

/// Only a rig's skeleton is used, so what is amiss with its meshes and materials is not reported. A
/// pack of clips alone has its rig in each of them.
fn source_rig(path: &Path, options: &Options, log: &mut Log) -> Result<SourceRig> {
    let (options, quiet) = (&Options { images: false, ..options.clone() }, &mut Log::default());
    let file = match Package::open(path, quiet)? {
        Package::One(file) => file,
        Package::Several(pack) => match character_in(&pack, options, quiet)? {
            Some(character) => character.file,
            None => pack.file(&pack.models[0])?,
        },
    };
    let scene = formats::read(&file, None, options, quiet)?;
    quiet.inputs.iter().for_each(|input| log.depends_on(input));
    Ok(SourceRig { file, scene, path: path.to_owned() })
}

/// Mixamo's packs hold one file with a mesh, which is the model, and a clip file for each clip.
/// `None` if no file has a mesh.
fn character_in(pack: &Pack, options: &Options, log: &mut Log) -> Result<Option<Character>> {
    let (mut model, mut beside) = (None, Vec::new());
    for path in &pack.models {
        let (file, mut trial) = (pack.file(path)?, log.clone());
        let scene = formats::read(&file, None, options, &mut trial);
        match scene.ok().filter(|scene| !scene.meshes.is_empty()) {
            Some(_) if model.is_some() => return Err(pack.ambiguity()),
            Some(scene) => (model, *log) = (Some((file, scene)), trial),
            None => beside.push(file),
        }
    }
    if model.is_none() {
        // A reader that this build lacks says more than a list of names does.
        beside.iter().try_for_each(formats::check_feature)?;
    }
    Ok(model.map(|(file, scene)| Character { file, scene, beside }))
}
