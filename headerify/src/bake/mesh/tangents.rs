//! MikkTSpace tangents, which is what normal maps are baked against.

use std::iter::repeat_n;

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::Vec3;

use crate::scene::{Map, Mesh};

struct Corners<'a> {
    mesh: &'a Mesh,
    triangles: &'a [[u32; 3]],
    /// For each triangle, its material's.
    normal_maps: Vec<Option<&'a Map>>,
    tangents: Vec<[f32; 4]>,
}

/// A tangent for each corner of each triangle: the file's own, if it has one. Where the UVs give none, any will do.
///
/// `normal_maps` has each submesh's. Tangents follow the UVs that such a map is sampled at.
pub fn of_corners(
    mesh: &Mesh,
    triangles: &[[u32; 3]],
    normal_maps: &[Option<Map>],
) -> Vec<[f32; 4]> {
    let own = |&vertex: &u32| {
        mesh.tangents
            .get(vertex as usize)
            .copied()
            .filter(|tangent| Vec3::from_slice(tangent).is_normalized())
    };
    if let Some(all) = triangles.as_flattened().iter().map(own).collect() {
        return all;
    }
    let any = |&vertex: &u32| {
        Vec3::from(mesh.normals[vertex as usize]).any_orthonormal_vector().extend(1.0).into()
    };
    let parts = mesh.submeshes.iter().zip(normal_maps);
    let normal_maps = parts.flat_map(|(part, map)| repeat_n(map.as_ref(), part.triangles.len()));
    let tangents = triangles.as_flattened().iter().map(any).collect();
    let mut corners = Corners { mesh, triangles, normal_maps: normal_maps.collect(), tangents };
    // It cannot fail at present, and a failure in a later version would still leave usable tangents.
    let _ = bevy_mikktspace::generate_tangents(&mut corners);
    corners
        .tangents
        .into_iter()
        .zip(triangles.as_flattened())
        .map(|(computed, vertex)| own(vertex).unwrap_or(computed))
        .collect()
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.triangles[face][corner] as usize]
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.triangles[face][corner] as usize]
    }

    /// With V pointing up again, as the tool that baked the map had it.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let (vertex, map) = (self.triangles[face][corner] as usize, self.normal_maps[face]);
        let second =
            self.mesh.second_uvs.get(vertex).filter(|_| map.is_some_and(|map| map.uv_set == 1));
        let uv = *second.unwrap_or(&self.mesh.uvs[vertex]);
        let [u, v] = map.map_or(uv, |map| map.transform.transform_point2(uv.into()).into());
        [u, 1.0 - v]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        if let Some(space) = space.filter(|space| Vec3::from(space.tangent()).is_normalized()) {
            self.tangents[face * 3 + corner] = space.tangent_encoded();
        }
    }
}
