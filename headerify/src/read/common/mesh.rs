//! Operations on a mesh once its vertices are read.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat3, DVec3, Vec3};

use super::quota::Quota;
use super::site::Site;
use super::{Result, is_usable};
use crate::limits;
use crate::scene::{Bind, Influence, Mesh, Submesh};

/// Binds every vertex to `node` alone.
pub fn bind_rigidly(mesh: &mut Mesh, node: usize) {
    mesh.influences = vec![Influence { bind: 0, weight: 1.0 }; mesh.positions.len()];
    mesh.influence_starts = (0..=mesh.positions.len() as u32).collect();
    mesh.binds = vec![Bind { joint: Some(node), inverse_bind: DAffine3::IDENTITY }];
}

/// Counts another instance of a mesh.
pub fn spend_on_copy(mesh: &Mesh, instance: &impl Site) -> Result<()> {
    Quota::Vertices.spend(mesh.positions.len(), instance)?;
    Quota::Triangles
        .spend(mesh.submeshes.iter().map(|part| part.triangles.len()).sum(), instance)?;
    let deltas = mesh.morphs.iter().map(|morph| morph.deltas.len() + morph.name.len());
    Quota::Deformations.spend(mesh.influences.len() + deltas.sum::<usize>(), instance)
}

/// Transforms a mesh's vertices and morphs, and keeps its faces outward.
pub fn transform_mesh(mesh: &mut Mesh, transform: DAffine3, geometry: impl Site) -> Result<()> {
    if transform == DAffine3::IDENTITY {
        return Ok(());
    }
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
    let mirrors = transform.matrix3.determinant() < 0.0;
    // The inverse transpose up to a positive factor. It exists even for a singular matrix.
    let cofactors =
        DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * if mirrors { -1.0 } else { 1.0 };
    let wide = |vector: [f32; 3]| Vec3::from(vector).as_dvec3();
    let narrow = |vector: DVec3| {
        if vector.to_array().into_iter().all(is_usable) {
            return Ok(vector.as_vec3().to_array());
        }
        let limit = limits::MAGNITUDE;
        Err(geometry.error(format!("{geometry} is moved or scaled past the limit of {limit:e}")))
    };
    for delta in mesh.morphs.iter_mut().flat_map(|morph| &mut morph.deltas) {
        let length = (cofactors * wide(mesh.normals[delta.vertex as usize])).length();
        delta.position = narrow(transform.matrix3 * wide(delta.position))?;
        let normal = cofactors * wide(delta.normal) / length;
        delta.normal = if normal.length() < limits::MAGNITUDE { narrow(normal)? } else { [0.0; 3] };
    }
    for (position, normal) in mesh.positions.iter_mut().zip(&mut mesh.normals) {
        *position = narrow(transform.transform_point3(wide(*position)))?;
        if let Some(transformed) = (cofactors * wide(*normal)).try_normalize() {
            *normal = transformed.as_vec3().to_array();
        }
    }
    mesh.transform_tangents(transform.matrix3);
    if mirrors {
        reverse_winding(mesh);
    }
    Ok(())
}

pub fn reverse_winding(mesh: &mut Mesh) {
    for triangle in mesh.submeshes.iter_mut().flat_map(|submesh| &mut submesh.triangles) {
        triangle.swap(1, 2);
    }
}

/// Leaves one submesh for each material, in order of first use.
pub fn merge_submeshes(mesh: &mut Mesh) {
    let mut indices = BTreeMap::new();
    let mut merged: Vec<Submesh> = Vec::new();
    for submesh in mesh.submeshes.drain(..) {
        let index = *indices.entry(submesh.material).or_insert(merged.len());
        match merged.get_mut(index) {
            Some(earlier) => earlier.triangles.extend(submesh.triangles),
            None => merged.push(submesh),
        }
    }
    mesh.submeshes = merged;
}

/// Blender writes vertex colours as it stores them, in sRGB, though its materials are linear.
pub fn decode_srgb_colors(mesh: &mut Mesh) {
    for part in mesh.colors.iter_mut().flat_map(|color| &mut color[..3]) {
        *part = decode_srgb(*part).min(1.0);
    }
}

pub fn decode_srgb(part: f32) -> f32 {
    if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) }
}
