//! Turns a geometry's corners, each with attributes of its own, into shared vertices.

use std::collections::HashMap;

use glam::Vec3;

use super::faces::FbxFaces;
use crate::diagnostic::WarningKind;
use crate::read::common::{
    CornerAttributes, Quota, Result, Site, Streams, Welder, decode_srgb_colors, is_usable,
};
use crate::read::fbx::document::FbxDocument;
use crate::read::fbx::math::vector;
use crate::scene::{Mesh, Submesh};

/// A mesh in its geometry's own space, with no weights.
pub struct WeldedMesh<'a> {
    pub mesh: Mesh,
    pub faces: FbxFaces<'a>,
    /// For each vertex, the index of its position in the file.
    pub origins: Vec<u32>,
    /// For each vertex, the index of its first corner among those of all triangles.
    pub ordinals: Vec<u32>,
    /// For each submesh, the index of its material among a node's.
    pub slots: Vec<usize>,
}

impl<'a> WeldedMesh<'a> {
    /// `None` if it has no faces. `uv_sets` are the one or two to keep.
    pub fn read(
        geometry: &'a ufbx::Mesh,
        uv_sets: &[usize],
        document: &FbxDocument<'a>,
    ) -> Result<Option<Self>> {
        let site = document.object(&geometry.element);
        let faces = FbxFaces::read(geometry, site)?;
        if faces.triangles.is_empty() {
            site.warn(WarningKind::SkippedGeometry, || {
                format!("{site} is left out: it has no faces")
            });
            return Ok(None);
        }
        // Normals are listed for each corner, so their indices must not be used to split vertices.
        let streams =
            Streams { uv_sets: uv_sets.len(), colors: geometry.vertex_color.exists, morphs: false };
        let mut welder = Welder::new(geometry.vertices.len(), streams);
        let (mut ordinals, mut slots, mut submeshes) = (Vec::new(), Vec::new(), HashMap::new());
        let mut ordinal = 0;
        for (corners, &slot) in faces.triangles.iter().zip(&faces.slots) {
            let mut triangle = [0; 3];
            for (vertex, &corner) in triangle.iter_mut().zip(corners) {
                let uv =
                    |at: usize| uv_sets.get(at).map_or([0.0; 2], |&set| uv(&faces, set, corner));
                let wanted = CornerAttributes {
                    normal: normal(&faces, corner, ordinal),
                    uvs: [uv(0), uv(1)],
                    color: color(&faces, corner),
                    normal_index: 0,
                };
                let origin = faces.origin(corner);
                *vertex = welder.vertex(origin, &wanted, || {
                    Quota::Vertices.spend(1, site)?;
                    ordinals.push(ordinal);
                    Ok(faces.position(origin as usize).as_vec3().into())
                })?;
                ordinal += 1;
            }
            let submesh = *submeshes.entry(slot).or_insert_with(|| {
                welder.mesh.submeshes.push(Submesh { material: 0, triangles: Vec::new() });
                slots.push(slot as usize);
                slots.len() - 1
            });
            welder.mesh.submeshes[submesh].triangles.push(triangle);
        }
        let Welder { mut mesh, origins, .. } = welder;
        if document.is_from_blender {
            decode_srgb_colors(&mut mesh);
        }
        Ok(Some(Self { mesh, faces, origins, ordinals, slots }))
    }
}

/// A corner's value of an attribute, if it has one.
fn value<T: Copy>(values: &[T], indices: &[u32], corner: u32) -> Option<T> {
    values.get(*indices.get(corner as usize)? as usize).copied()
}

fn normal(faces: &FbxFaces, corner: u32, ordinal: u32) -> Vec3 {
    let (geometry, site) = (faces.geometry, faces.site);
    // Where the file has no normals, ufbx computes them from its smoothing. With none of that
    // either, it would make every face flat.
    let has_smoothing = !geometry.face_smoothing.is_empty() || !geometry.edge_smoothing.is_empty();
    if !geometry.generated_normals || has_smoothing {
        let normals = &geometry.vertex_normal;
        let stated = value(&normals.values, &normals.indices, corner).map(vector);
        let stated = stated.filter(|normal| normal.length_squared() > 1e-200);
        if let Some(normal) = stated.and_then(|normal| normal.try_normalize()) {
            return normal.as_vec3();
        }
        if !geometry.generated_normals {
            site.warn(WarningKind::BadNormals, || {
                format!("a normal of {site} is missing, zero or not a number, and was computed")
            });
        }
    }
    let (adjacency, facets) = faces.smoothing();
    adjacency.normal(ordinal as usize, facets, facets)
}

/// V points down. A face that was never unwrapped has none, which is not an error.
fn uv(faces: &FbxFaces, set: usize, corner: u32) -> [f32; 2] {
    let uvs = &faces.geometry.uv_sets[set].vertex_uv;
    let stated = value(&uvs.values, &uvs.indices, corner).map(|uv| [uv.x, uv.y]);
    let [u, v] = usable_or(stated, [0.0; 2], faces);
    [u as f32, (1.0 - v) as f32]
}

fn color(faces: &FbxFaces, corner: u32) -> [f32; 4] {
    let colors = &faces.geometry.vertex_color;
    let stated = value(&colors.values, &colors.indices, corner).map(|c| [c.x, c.y, c.z, c.w]);
    usable_or(stated, [1.0; 4], faces).map(|part| part.clamp(0.0, 1.0) as f32)
}

fn usable_or<const N: usize>(
    stated: Option<[f64; N]>,
    default: [f64; N],
    faces: &FbxFaces,
) -> [f64; N] {
    let (stated, site) = (stated.unwrap_or(default), faces.site);
    if stated.into_iter().all(is_usable) {
        return stated;
    }
    site.warn(WarningKind::BadValue, || {
        format!("a UV or a colour of {site} is not a number, and was reset")
    });
    default
}
