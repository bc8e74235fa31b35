//! Reads the files that make up a character, and hands each to what binds it.

use std::path::{Path, PathBuf};

use super::binder::{Binder, NamedRig};
use super::humanoid::{Ambiguity, Humanoid, Purpose};
use super::overrides::{Retargeting, identity};
use super::source_rig::{self, Model};
use super::{forward, outfit, prop};
use crate::cache::Cache;
use crate::config::settings::{Filter, Settings};
use crate::diagnostic::{Location, Log, WarningKind};
use crate::read::common::{File, Options, Result, with_subfolders};
use crate::read::{self, Pack, Package};
use crate::scene::{Clip, Scene};

/// A model, and the clip files that share an archive with it.
struct Character {
    file: File,
    scene: Scene,
    beside: Vec<File>,
}

/// Reads the model, which is the first of `files`, and binds the others' clips to it. With it comes
/// its humanoid map, or the reason that it has none.
pub fn load(
    files: &[PathBuf],
    settings: &Settings,
    overrides: &Retargeting,
    cache: &Cache,
    log: &mut Log,
) -> Result<(Scene, std::result::Result<Humanoid, Ambiguity>)> {
    let options = &settings.reading();
    let up = options.space.up.direction();
    let Character { file: model, mut scene, beside } = character(&files[0], options, cache, log)?;
    // The roles may name an outfit's joints, so only the final map has to resolve them all.
    let so_far = |scene: &Scene| {
        Humanoid::find(
            scene,
            overrides.roles.resolve(scene).unwrap_or_default(),
            Purpose::Model,
            up,
        )
        .ok()
    };
    for path in &settings.outfits {
        let (outfit, humanoid) = (character(path, options, cache, log)?.scene, so_far(&scene));
        outfit::wear(&mut scene, humanoid.as_ref(), outfit, path, up)?;
    }
    for held in &settings.props {
        let (prop, humanoid) = (character(&held.file, options, cache, log)?.scene, so_far(&scene));
        prop::hold(&mut scene, humanoid.as_ref(), prop, held, &model.path, up)?;
    }
    let mut humanoid = Humanoid::find(&scene, overrides.roles.resolve(&scene)?, Purpose::Model, up);

    let mut rigs: Vec<NamedRig> = Vec::new();
    for (path, clip_source) in files.iter().zip(&overrides.files) {
        let is_new = |rig: &&PathBuf| {
            rigs.iter()
                .map(|known| &known.path)
                .chain([path])
                .all(|known| identity(known) != identity(rig))
        };
        if let Some(rig) = clip_source.rig.as_ref().filter(is_new) {
            rigs.push(named_rig(rig, options, log)?);
        }
    }
    let filter = Filter { keep: &settings.keep_clips, drop: &settings.drop_clips };
    let target = Model { file: &model, scene: &scene, humanoid: humanoid.as_ref() };
    let binder = Binder::new(target, &rigs, overrides, options, filter);
    let bind = |file: &File, index: usize, log: &mut Log| {
        binder.bind(file, &files[index], &overrides.files[index], log)
    };

    let dropped_sources: Vec<_> =
        overrides.sources.iter().filter(|name| !filter.keeps(name)).collect();
    let of_model = scene.add_body_to(cache.key("clip file")).with_bytes(&model.bytes);
    let of_model =
        of_model.with(&scene.materials.iter().map(|material| &material.name).collect::<Vec<_>>());
    let of_model = of_model.with(&(options, &overrides.roles, &overrides.tables));
    let of_model = of_model.with(&(filter.keep, filter.drop, dropped_sources));
    let of_model = rigs
        .iter()
        .fold(of_model, |key, rig| rig.scene.add_body_to(key).with_bytes(&rig.file.bytes));
    let key =
        |index: usize, path: &PathBuf| of_model.clone().with(&overrides.files[index]).with(path);

    let mut clips = Vec::new();
    for file in beside {
        let bound = cache.get_or_read(&key(0, &file.path), log, |log| {
            log.depends_on(read::on_disk(&files[0]).unwrap_or(&files[0]));
            bind(&file, 0, log)
        });
        // The user did not name these files, so one that is not a clip file is only a warning.
        match bound {
            Ok(bound) => clips.extend(bound.into_iter().map(|clip| Clip { file: 0, ..clip })),
            Err(error) => log.warn(WarningKind::SkippedAnimation, &file.path, || {
                let report = error.to_string();
                let cause = report.lines().next().unwrap_or_default();
                (Location::file(&file.path), format!("this is left out: {cause}"))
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
    drop(binder);
    scene.clips.append(&mut clips);
    forward::face(&mut scene, humanoid.as_mut().ok(), settings.forward, up);
    if cfg!(debug_assertions) {
        scene.assert_invariants();
    }
    Ok((scene, humanoid))
}

fn character(path: &Path, options: &Options, cache: &Cache, log: &mut Log) -> Result<Character> {
    match Package::open(path, log)? {
        Package::One(file) => {
            let key = cache.key("model").with(&file.path).with_bytes(&file.bytes);
            let key = key.with(&(options, with_subfolders(&options.texture_folders)));
            // Do not cache a model that is mostly images, which are quicker to copy again, or one
            // with a missing image, which may appear anywhere.
            let is_slow = |scene: &Scene| {
                scene.images.iter().all(|image| image.fault.is_none())
                    && 2 * scene.images.iter().map(|image| image.bytes.len()).sum::<usize>()
                        < file.bytes.len()
            };
            let read = |log: &mut Log| read::read(&file, None, options, log);
            let scene = cache.get_or_read_if(&key, log, read, is_slow)?;
            Ok(Character { file, scene, beside: Vec::new() })
        }
        Package::Several(pack) => {
            character_in(&pack, options, log)?.ok_or_else(|| pack.ambiguity())
        }
    }
}

/// In a pack with only clip files, each of them has the rig.
fn named_rig(path: &Path, options: &Options, log: &mut Log) -> Result<NamedRig> {
    let (options, quiet) = (&Options { images: false, ..options.clone() }, &mut Log::default());
    let file = match Package::open(path, quiet)? {
        Package::One(file) => file,
        Package::Several(pack) => match character_in(&pack, options, quiet)? {
            Some(character) => character.file,
            None => pack.file(&pack.models[0])?,
        },
    };
    let scene = source_rig::read(&file, true, options, quiet)?;
    quiet.inputs.iter().for_each(|input| log.depends_on(input));
    Ok(NamedRig { file, scene, path: path.to_owned() })
}

/// Mixamo's packs hold one file with a mesh, which is the model, and a clip file for each clip.
/// `None` if no file has a mesh.
fn character_in(pack: &Pack, options: &Options, log: &mut Log) -> Result<Option<Character>> {
    let (mut model, mut beside) = (None, Vec::new());
    for path in &pack.models {
        let (file, mut trial) = (pack.file(path)?, log.clone());
        let scene = read::read(&file, None, options, &mut trial);
        match scene.ok().filter(|scene| !scene.meshes.is_empty()) {
            Some(_) if model.is_some() => return Err(pack.ambiguity()),
            Some(scene) => (model, *log) = (Some((file, scene)), trial),
            None => beside.push(file),
        }
    }
    if model.is_none() {
        // A missing reader feature is a more useful error than a list of names.
        beside.iter().try_for_each(read::check_feature)?;
    }
    Ok(model.map(|(file, scene)| Character { file, scene, beside }))
}
