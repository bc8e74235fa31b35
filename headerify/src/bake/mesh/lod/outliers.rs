//! Finds the original vertices that are furthest from a simplified surface.

use glam::Vec3;

use super::bvh::{Bvh, TrianglePoint};

/// A vertex is an outlier if its distance is at least this fraction of the greatest.
const OUTLIER_FRACTION: f32 = 0.5;

pub struct Outliers<'a> {
    /// The positions at rest, and then in some poses.
    shapes: &'a [Vec<Vec3>],
    /// The vertices of the original surface, ordered so that consecutive ones are mostly close
    /// together.
    vertices: Vec<u32>,
}

impl<'a> Outliers<'a> {
    pub fn new(indices: &[u32], shapes: &'a [Vec<Vec3>]) -> Self {
        let mut is_listed = vec![false; shapes[0].len()];
        let is_new = |&vertex: &u32| !std::mem::replace(&mut is_listed[vertex as usize], true);
        Self { shapes, vertices: indices.iter().copied().filter(is_new).collect() }
    }

    /// The greatest distance of a vertex from these triangles, and up to `max_count` outliers. Only
    /// the furthest of a cluster of outliers is listed.
    pub fn of(&self, indices: &[u32], max_count: usize) -> (f32, Vec<u32>) {
        let rest = &self.shapes[0][..];
        let mut surface = Bvh::new(indices.as_chunks().0.to_vec(), rest);
        let first = TrianglePoint { corners: surface.triangles()[0], weights: [1.0, 0.0, 0.0] };
        let mut anchors = vec![first; self.vertices.len()];

        // Distances are squared.
        let (mut worst, mut far) = (0.0_f32, Vec::new());
        for positions in self.shapes {
            surface.refit(positions);
            let mut last = first;
            for (&vertex, anchor) in self.vertices.iter().zip(&mut anchors) {
                let (point, near) =
                    (positions[vertex as usize], worst * OUTLIER_FRACTION * OUTLIER_FRACTION);
                let distance = surface.closest_point(point, anchor, last, near, positions);
                if distance > near {
                    far.push((distance, vertex));
                }
                (last, worst) = (*anchor, worst.max(distance));
            }
        }
        far.retain(|&(distance, _)| distance > worst * OUTLIER_FRACTION * OUTLIER_FRACTION);
        far.sort_by(|a, b| b.0.total_cmp(&a.0));

        let mut tips = Vec::new();
        for (distance, vertex) in far {
            let point = rest[vertex as usize];
            let is_apart = |&tip: &u32| rest[tip as usize].distance_squared(point) > distance;
            if tips.len() < max_count && tips.iter().all(is_apart) {
                tips.push(vertex);
            }
        }
        (worst.sqrt(), tips)
    }
}
