//! A geometry's polygons, cut into triangles.

use std::cell::OnceCell;

use glam::DVec3;

use crate::diagnostic::WarningKind;
use crate::read::common::{
    Adjacency, Facets, Quota, Result, Site, is_usable, triangulate, unusable,
};
use crate::read::fbx::document::Object;
use crate::read::fbx::math::vector;

/// A corner is an index into the file's `PolygonVertexIndex`, and its origin is the position index
/// there.
pub struct FbxFaces<'a> {
    pub geometry: &'a ufbx::Mesh,
    pub site: Object<'a>,
    /// Triples of corners, whose positions exist and are usable.
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, the index of its material among a node's.
    pub slots: Vec<u32>,
    smoothing: OnceCell<(Adjacency, Facets)>,
}

impl<'a> FbxFaces<'a> {
    pub fn read(geometry: &'a ufbx::Mesh, site: Object<'a>) -> Result<Self> {
        Quota::Numbers.spend(3 * geometry.vertices.len() + geometry.vertex_indices.len(), site)?;
        Quota::Triangles.spend(geometry.num_triangles, site)?;
        let (triangles, slots) = (Vec::new(), Vec::new());
        let mut faces = Self { geometry, site, triangles, slots, smoothing: OnceCell::new() };
        let mut points = Vec::new();
        for (index, face) in geometry.faces.iter().enumerate() {
            if geometry.face_hole.get(index) == Some(&true) {
                continue;
            } else if face.num_indices < 3 {
                site.warn(WarningKind::SkippedGeometry, || {
                    format!("the points and lines of {site} are left out")
                });
                continue;
            }
            let (first, slot) = (face.index_begin, geometry.face_material.get(index).copied());
            points.clear();
            for corner in first..first + face.num_indices {
                points.push(faces.checked_position(corner, index)?);
            }
            let mut add = |triangle: [usize; 3]| {
                faces.add(triangle.map(|at| first + at as u32), slot.unwrap_or(0));
            };
            match points.len() {
                3 => add([0, 1, 2]),
                _ => triangulate(&points, &[], site)?.into_iter().for_each(add),
            }
        }
        Ok(faces)
    }

    /// Skips a triangle that repeats a position, since it has no area in any pose.
    fn add(&mut self, corners: [u32; 3], slot: u32) {
        let [a, b, c] = corners.map(|corner| self.origin(corner));
        if a != b && b != c && c != a {
            self.triangles.push(corners);
            self.slots.push(slot);
        }
    }

    fn checked_position(&self, corner: u32, polygon: usize) -> Result<DVec3> {
        let (site, origin) = (self.site, self.origin(corner) as usize);
        let count = self.geometry.vertices.len();
        if origin >= count {
            let cause = format!("polygon {polygon} of {site} names a vertex outside its {count}");
            return Err(site.error(cause));
        }
        let position = self.position(origin);
        match position.to_array().into_iter().find(|&part| !is_usable(part)) {
            Some(part) => {
                Err(site.error(format!("vertex {origin} of {site} holds {}", unusable(part))))
            }
            None => Ok(position),
        }
    }

    pub fn origin(&self, corner: u32) -> u32 {
        self.geometry.vertex_indices[corner as usize]
    }

    pub fn position(&self, origin: usize) -> DVec3 {
        vector(self.geometry.vertices[origin])
    }

    /// What it takes to compute normals.
    pub fn smoothing(&self) -> &(Adjacency, Facets) {
        self.smoothing.get_or_init(|| {
            let origins = self.triangles.iter().map(|corners| corners.map(|at| self.origin(at)));
            let adjacency = Adjacency::new(origins.collect());
            let facets = adjacency.facets(|origin| self.position(origin));
            (adjacency, facets)
        })
    }
}
