//! `EXT_mesh_gpu_instancing`: many copies of a mesh on one node.

use glam::{DAffine3, Vec3, Vec4};

use super::accessor::{Accessor, check_usable};
use super::graph::GltfGraph;
use crate::read::common::{Quota, Result, bind_rigidly, spend_on_copy, transform_mesh};
use crate::scene::{Mesh, MorphDelta};

/// Makes a node's rigid mesh hold all its copies.
pub fn expand(mesh: &mut Mesh, graph: &GltfGraph, node: usize) -> Result<()> {
    let (json, site) = (graph.nodes[node].json, graph.site(node).join("EXT_mesh_gpu_instancing"));
    let read = |name: &str, blank: [f32; 4]| {
        let Some(&index) = json.extensions.instancing.attributes.get(name) else {
            return Ok(Vec::new());
        };
        let accessor = Accessor::read(graph.document, index, &site)?.at_least(0, 3, &site)?;
        Quota::Nodes.check(accessor.count, &site)?;
        let rows = accessor.floats(blank)?;
        rows.iter().enumerate().try_for_each(|(at, row)| check_usable(row, at, &accessor.site))?;
        Result::Ok(rows)
    };
    let (translations, rotations, scales) =
        (read("TRANSLATION", [0.0; 4])?, read("ROTATION", [0.0; 4])?, read("SCALE", [1.0; 4])?);
    let count = translations.len().max(rotations.len()).max(scales.len());
    if count == 0 || json.skin.is_some() {
        return Ok(());
    }
    let original = mesh.clone();
    for at in 0..count {
        Quota::Steps.spend(100 * (1 + original.morphs.len() + original.submeshes.len()), &site)?;
        spend_on_copy(&original, &site)?;
        let vector = |rows: &[[f32; 4]], default: Vec3| {
            rows.get(at).map_or(default, |row| Vec3::from_slice(row)).as_dvec3()
        };
        let rotation = glam::Quat::from_vec4(
            rotations
                .get(at)
                .map_or(Vec4::W, |&rotation| Vec4::from(rotation).normalize_or(Vec4::W)),
        );
        let transform = DAffine3::from_scale_rotation_translation(
            vector(&scales, Vec3::ONE),
            rotation.as_dquat().normalize(),
            vector(&translations, Vec3::ZERO),
        );
        let mut copy = original.clone();
        transform_mesh(&mut copy, graph.document.convert(transform), &site)?;
        if at == 0 { *mesh = copy } else { append(mesh, copy) }
    }
    bind_rigidly(mesh, node);
    Ok(())
}

/// Both have the same attributes, submeshes and morphs.
fn append(mesh: &mut Mesh, copy: Mesh) {
    let first = mesh.positions.len() as u32;
    mesh.positions.extend(copy.positions);
    mesh.normals.extend(copy.normals);
    mesh.uvs.extend(copy.uvs);
    mesh.second_uvs.extend(copy.second_uvs);
    mesh.colors.extend(copy.colors);
    mesh.tangents.extend(copy.tangents);
    for (own, more) in mesh.submeshes.iter_mut().zip(copy.submeshes) {
        own.triangles
            .extend(more.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
    }
    for (own, more) in mesh.morphs.iter_mut().zip(copy.morphs) {
        own.deltas.extend(
            more.deltas.iter().map(|delta| MorphDelta { vertex: first + delta.vertex, ..*delta }),
        );
    }
}
