//! Leaves out the meshes and maps that a game does not want, and swaps textures.

use std::path::Path;

use super::unseen;
use crate::config::settings::{Filter, Replacement, Settings};
use crate::diagnostic::{Error, Location, Log, WarningKind, nearest, short};
use crate::read::common::{Result, is_image, read_bytes};
use crate::scene::{CurveTrack, Image, Map, MapKind, Material, Scene, retain};

/// The skeleton stays whole, so that a dropped weapon's joint still serves as a socket.
pub fn trim(scene: &mut Scene, settings: &Settings, model: &Path, log: &mut Log) -> Result<()> {
    let filter = Filter { keep: &settings.keep_meshes, drop: &settings.drop_meshes };
    let kept = filter.apply("mesh", scene.meshes.iter().map(|mesh| &*mesh.name), model)?;
    let meshes = retain(&mut scene.meshes, &kept);
    for clip in &mut scene.clips {
        clip.weights.retain(|track| kept[track.mesh]);
        clip.weights.iter_mut().for_each(|track| track.mesh = meshes[track.mesh]);
        let renumber =
            |track: &CurveTrack| track.renumbered(|mesh| kept[mesh].then_some(meshes[mesh]), Some);
        clip.curves = clip.curves.iter().filter_map(renumber).collect();
    }
    scene.avatar.renumber(|mesh| kept[mesh].then_some(meshes[mesh]), Some);
    unseen::hide(scene, &settings.keep_meshes);
    for replacement in &settings.replace_texture {
        replace(scene, replacement, settings.reading().images, model, log)?;
    }
    if !settings.keep_maps.is_empty() {
        scene.materials.iter_mut().for_each(|material| keep_maps(material, &settings.keep_maps));
    }
    drop_unused(scene);
    for material in &mut scene.materials {
        let lost: Vec<_> = material
            .maps
            .iter()
            .filter(|(_, map)| scene.images[map.image].fault.is_some())
            .map(|(kind, _)| kind)
            .collect();
        for kind in lost {
            material.lose(kind);
            // An opacity map with no image would only cause an opaque surface to be blended.
            material.maps[kind].take_if(|_| kind == MapKind::Opacity);
        }
    }
    for (location, message) in scene.images.iter_mut().filter_map(|image| image.fault.take()) {
        log.warn(WarningKind::MissingTexture, &location.file.clone(), || (location, message));
    }
    Ok(())
}

fn drop_unused(scene: &mut Scene) {
    let mut used = vec![false; scene.materials.len()];
    let mut submeshes: Vec<_> =
        scene.meshes.iter_mut().flat_map(|mesh| &mut mesh.submeshes).collect();
    submeshes.iter().for_each(|submesh| used[submesh.material] = true);
    let materials = retain(&mut scene.materials, &used);
    submeshes.iter_mut().for_each(|submesh| submesh.material = materials[submesh.material]);
    for clip in &mut scene.clips {
        let renumber = |track: &CurveTrack| {
            track.renumbered(Some, |material| used[material].then_some(materials[material]))
        };
        clip.curves = clip.curves.iter().filter_map(renumber).collect();
    }

    scene.avatar.renumber(Some, |material| used[material].then_some(materials[material]));

    let mut used = vec![false; scene.images.len()];
    let mut maps: Vec<_> = scene.materials.iter_mut().flat_map(|m| m.maps.iter_mut()).collect();
    maps.iter().for_each(|map| used[map.image] = true);
    let images = retain(&mut scene.images, &used);
    maps.iter_mut().for_each(|map| map.image = images[map.image]);
}

fn keep_maps(material: &mut Material, kept: &[MapKind]) {
    for &kind in MapKind::ALL.iter().filter(|kind| !kept.contains(kind)) {
        if material.maps[kind].take().is_some() {
            material.lose(kind);
        }
    }
}

/// Replaces the textures of that name, with or without its extension. Packs often ship a material
/// with no texture at all, so a material's name gives it a diffuse map.
fn replace(
    scene: &mut Scene,
    Replacement { name, file }: &Replacement,
    embed: bool,
    model: &Path,
    log: &mut Log,
) -> Result<()> {
    log.depends_on(file);
    let fault = |cause| Error::new(Location::file(file), cause);
    let bytes =
        read_bytes(file).map_err(|error| fault(format!("cannot read the file: {error}")))?;
    let file_name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if !is_image(&bytes, &file_name) {
        return Err(fault(format!("this is no image, so it cannot replace `{}`", short(name))));
    }
    let is_replaced = |image: &Image| {
        let stem = image.name.rsplit_once('.').map_or("", |(stem, _)| stem);
        [&*image.name, stem].iter().any(|known| known.eq_ignore_ascii_case(name))
    };
    let (new, mut found) = (scene.images.len(), false);
    let is_texture = scene.images.iter().any(is_replaced);
    for material in &mut scene.materials {
        if is_texture {
            let maps = material.maps.iter_mut().filter(|map| is_replaced(&scene.images[map.image]));
            maps.for_each(|map| map.image = new);
        } else if material.name == *name {
            if material.maps[MapKind::Diffuse].is_none() {
                (material.diffuse, material.base_color) = ([1.0; 3], [1.0; 3]);
            }
            material.maps[MapKind::Diffuse].get_or_insert(Map::of(new)).image = new;
            found = true;
        }
    }
    if !is_texture && !found {
        let names = scene.images.iter().map(|image| &*image.name);
        let help = nearest(name, names.chain(scene.materials.iter().map(|m| &*m.name)));
        let cause = format!("there is no texture or material `{}` to replace", short(name));
        return Err(Error::new(Location::file(model), cause)
            .help(help.unwrap_or_else(|| "`headerify inspect` lists them".to_owned())));
    }
    scene.images.push(Image {
        name: file_name,
        bytes: if embed { bytes } else { Vec::new() },
        fault: None,
    });
    Ok(())
}
