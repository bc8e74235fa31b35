//! Checks a model for the defects that a file of any format can have.

use std::path::Path;

use glam::DMat3;

use crate::diagnostic::{Location, Log, WarningKind, short};
use crate::scene::{Mesh, Scene, is_moderate};

/// It runs on the meshes that are kept, so leaving a mesh out ends its warnings.
pub fn review(scene: &mut Scene, model: &Path, log: &mut Log) {
    let worlds = scene.rest_in_model_space();
    let mut warn =
        |kind, message: String| log.warn(kind, model, || (Location::file(model), message));
    for mesh in &mut scene.meshes {
        let name = short(&mesh.name).into_owned();
        if let doubled @ 1.. = doubled_triangles(mesh) {
            warn(
                WarningKind::DoubledTriangles,
                format!(
                    "{doubled} triangles of the mesh `{name}` repeat others, which can flicker; merge them by distance"
                ),
            );
        }
        for bind in mesh.binds.iter_mut().filter(|bind| bind.inverse_bind.matrix3 == DMat3::ZERO) {
            let Some(joint) = bind.joint else { continue };
            bind.inverse_bind =
                Some(worlds[joint].inverse()).filter(is_moderate).unwrap_or_default();
            let joint = short(&scene.joints[joint].name);
            warn(
                WarningKind::BadValue,
                format!(
                    "the inverse bind of `{joint}` is zero, which would collapse `{name}`; the rest pose stands in"
                ),
            );
        }
    }
}

/// How many triangles have the corners and the winding of an earlier one. A face and its back
/// are not doubles, and nor are faces that other joints or a morph may move apart.
fn doubled_triangles(mesh: &Mesh) -> usize {
    let mix =
        |hash: u64, word: u64| (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let of_numbers = |hash, numbers: &[f32]| {
        numbers.iter().fold(hash, |hash, n| mix(hash, (n + 0.0).to_bits().into()))
    };
    let mut corners: Vec<u64> = (mesh.positions.iter().enumerate())
        .map(|(vertex, position)| of_numbers(mesh.influences_of(vertex)[0].bind.into(), position))
        .collect();
    for delta in mesh
        .morphs
        .iter()
        .flat_map(|morph| &morph.deltas)
        .filter(|delta| delta.position != [0.0; 3])
    {
        corners[delta.vertex as usize] =
            of_numbers(corners[delta.vertex as usize], &delta.position);
    }
    let triangles = mesh.submeshes.iter().flat_map(|submesh| &submesh.triangles);
    let mut hashes: Vec<u64> = triangles
        .map(|&[a, b, c]| [corners[a as usize], corners[b as usize], corners[c as usize]])
        .filter(|[a, b, c]| a != b && b != c && c != a)
        .map(|[a, b, c]| [a, b, c].min([b, c, a]).min([c, a, b]).into_iter().fold(1, mix))
        .collect();
    hashes.sort_unstable();
    hashes.array_windows().filter(|[a, b]| a == b).count()
}
