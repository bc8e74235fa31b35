//! Hides the meshes that engines know by name and never draw: colliders, and lower LODs.

use std::collections::HashMap;

use crate::scene::{Scene, Target};

/// What Unreal's colliders start with, and what Godot's helpers end with.
const PREFIXES: [&str; 4] = ["ucx_", "ubx_", "usp_", "ucp_"];
const SUFFIXES: [&str; 4] = ["colonly", "convcolonly", "occonly", "navmesh"];

/// A mesh that the user has `named` exactly is shown, whatever its file says.
pub fn hide(scene: &mut Scene, named: &[String]) {
    let names: Vec<_> = scene.meshes.iter().map(|mesh| mesh.name.to_lowercase()).collect();
    let mut finest = HashMap::new();
    for (group, lod) in names
        .iter()
        .zip(&scene.meshes)
        .filter(|(_, mesh)| !mesh.is_hidden)
        .filter_map(|(name, _)| lod_of(name))
    {
        finest.entry(group).and_modify(|finest| *finest = lod.min(*finest)).or_insert(lod);
    }
    let is_coarser = |name: &str| {
        lod_of(name)
            .is_some_and(|(group, lod)| finest.get(&group).is_some_and(|&finest| finest < lod))
    };
    let has_body = !names.iter().all(|name| is_collider(name));
    let mut is_unseen: Vec<_> =
        names.iter().map(|name| has_body && is_collider(name) || is_coarser(name)).collect();
    for (mesh, is_unseen) in scene.meshes.iter_mut().zip(&mut is_unseen) {
        let is_named = named.contains(&mesh.name);
        *is_unseen &= !is_named;
        mesh.is_hidden |= *is_unseen;
    }
    let is_keyed =
        |index: usize| {
            scene.clips.iter().flat_map(|clip| &clip.curves).any(|track| {
                track.target == Target::Visibility(index) && track.curve.range().1 > 0.0
            })
        };
    for (index, mesh) in scene
        .meshes
        .iter_mut()
        .enumerate()
        .filter(|(_, mesh)| mesh.is_hidden && named.contains(&mesh.name))
    {
        mesh.is_hidden = is_keyed(index);
    }
    for clip in &mut scene.clips {
        clip.curves
            .retain(|track| !matches!(track.target, Target::Visibility(mesh) if is_unseen[mesh]));
    }
}

fn is_collider(name: &str) -> bool {
    let last = name
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
        .rsplit_once(['-', '_', '$']);
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || last.is_some_and(|(_, word)| SUFFIXES.contains(&word))
}

/// For a name such as `body_lod2`, the text on both sides of its number, and that number.
fn lod_of(name: &str) -> Option<((&str, &str), u32)> {
    let (before, after) = name.rsplit_once("lod")?;
    let digits = after.strip_prefix(['_', ' ']).unwrap_or(after);
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    Some(((before, rest), digits[..digits.len() - rest.len()].parse().ok()?))
}
