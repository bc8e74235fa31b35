//! A geometry's triangles, and the normals of their corners.

use std::cell::OnceCell;

use glam::Vec3;

use super::primitive::{Input, Primitive};
use crate::diagnostic::WarningKind;
use crate::read::common::{Adjacency, Facets, Site};

/// A geometry's primitives, cut into triangles.
pub struct GeometryFaces<'a> {
    pub primitives: Vec<Primitive<'a>>,
    /// For each primitive, triples of its corners.
    pub triangles: Vec<Vec<[u32; 3]>>,
    smoothing: OnceCell<(Adjacency, Facets)>,
}

/// The corner that a vertex was made from.
#[derive(Clone, Copy)]
pub struct Provenance {
    pub primitive: usize,
    pub corner: usize,
    /// Its index among the corners of all triangles.
    pub ordinal: usize,
}

impl<'a> GeometryFaces<'a> {
    pub fn new(primitives: Vec<Primitive<'a>>, triangles: Vec<Vec<[u32; 3]>>) -> Self {
        Self { primitives, triangles, smoothing: OnceCell::new() }
    }

    /// What it takes to compute normals.
    pub fn smoothing(&self) -> &(Adjacency, Facets) {
        self.smoothing.get_or_init(|| {
            let origins =
                self.primitives.iter().zip(&self.triangles).flat_map(|(primitive, triangles)| {
                    triangles
                        .iter()
                        .map(|triangle| triangle.map(|corner| primitive.origin(corner as usize)))
                });
            let adjacency = Adjacency::new(origins.collect());
            let facets = adjacency.facets(|row| self.primitives[0].positions.source.vector(row));
            (adjacency, facets)
        })
    }

    pub fn normal(&self, at: Provenance) -> Vec3 {
        let primitive = &self.primitives[at.primitive];
        let stated = primitive.normal(at.corner);
        if let Some(normal) = stated.filter(|normal| normal.length_squared() > 1e-200)
            && let Some(normal) = normal.try_normalize()
        {
            return normal.as_vec3();
        }
        if let (Some(_), Some(Input { source, .. })) = (stated, &primitive.normals) {
            source.element.warn(WarningKind::BadNormals, || {
                format!("a normal in {} is zero or not a number, and was computed", source.element)
            });
        }
        let (adjacency, facets) = self.smoothing();
        adjacency.normal(at.ordinal, facets, facets)
    }
}
