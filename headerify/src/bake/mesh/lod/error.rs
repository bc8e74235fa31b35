//! Measures the two-sided distance between each LOD and the full mesh, in many poses.
//!
//! Each sample caches a nearby point on the other surface. While the two stay closer than the worst
//! error so far, no search is needed, so most poses cost one distance per sample.

use std::sync::Mutex;

use glam::Vec3;
use skin_runtime::Mesh;

use super::bvh::{Bvh, TrianglePoint};
use super::simplify::Simplified;
use crate::parallel;

const CENTRE: [f32; 3] = [1.0 / 3.0; 3];
/// The barycentric sample points on a LOD's triangles. Corners need none, since they lie on the
/// full mesh.
const LOD_SAMPLES: [[f32; 3]; 4] = [CENTRE, [0.5, 0.5, 0.0], [0.0, 0.5, 0.5], [0.5, 0.0, 0.5]];

/// The Hausdorff distance between a mesh and each of its LODs, over all the poses measured.
pub struct HausdorffMetric {
    full: Bvh,
    /// Each vertex, and each triangle's centre.
    samples: Vec<TrianglePoint>,
    lods: Vec<Mutex<LodError>>,
}

struct LodError {
    surface: Bvh,
    samples: Vec<TrianglePoint>,
    /// For each sample of the full mesh, a nearby point on this LOD; and the reverse.
    near_on_lod: Vec<TrianglePoint>,
    near_on_full: Vec<TrianglePoint>,
    /// The worst so far, squared.
    error: f32,
}

impl HausdorffMetric {
    pub fn new(mesh: &Mesh<'_>, lods: &[Simplified]) -> Self {
        let bind: Vec<Vec3> =
            mesh.vertices().iter().map(|vertex| vertex.position().into()).collect();
        let indices: Vec<u32> = mesh.indices().iter().collect();
        let full = Bvh::new(indices.as_chunks().0.to_vec(), &bind);
        let (mut samples, mut is_sampled) = (Vec::new(), vec![false; bind.len()]);
        for &corners in full.triangles() {
            samples.push(TrianglePoint { corners, weights: CENTRE });
            for vertex in corners {
                if !std::mem::replace(&mut is_sampled[vertex as usize], true) {
                    samples.push(TrianglePoint { corners: [vertex; 3], weights: [1.0, 0.0, 0.0] });
                }
            }
        }
        let lod = |lod: &Simplified| {
            let surface = Bvh::new(lod.submeshes.concat(), &bind);
            let on_triangle =
                |&corners| LOD_SAMPLES.map(|weights| TrianglePoint { corners, weights });
            let own: Vec<_> = surface.triangles().iter().flat_map(on_triangle).collect();
            Mutex::new(LodError {
                near_on_lod: vec![own[0]; samples.len()],
                near_on_full: vec![samples[0]; own.len()],
                surface,
                samples: own,
                error: 0.0,
            })
        };
        Self { lods: parallel::map(lods, lod), full, samples }
    }

    /// Measures one more pose of the mesh.
    pub fn measure(&mut self, positions: &[Vec3]) {
        let positions_of = |samples: &[TrianglePoint]| -> Vec<Vec3> {
            samples.iter().map(|sample| sample.position(positions)).collect()
        };
        let on_full = positions_of(&self.samples);
        self.full.refit(positions);
        parallel::map(&self.lods, |lod| {
            let lod = &mut *lod.lock().expect("only this thread takes it");
            lod.surface.refit(positions);
            let (on_lod, error) = (positions_of(&lod.samples), &mut lod.error);
            raise(error, &on_full, &mut lod.near_on_lod, &lod.surface, positions);
            raise(error, &on_lod, &mut lod.near_on_full, &self.full, positions);
        });
    }

    pub fn finish(self) -> Vec<f32> {
        self.lods
            .into_iter()
            .map(|lod| lod.into_inner().expect("no thread has panicked").error.sqrt())
            .collect()
    }
}

/// Raises the squared `error` to that of the point which is furthest from `surface`.
fn raise(
    error: &mut f32,
    points: &[Vec3],
    near: &mut [TrianglePoint],
    surface: &Bvh,
    positions: &[Vec3],
) {
    let mut last = near[0];
    for (point, anchor) in points.iter().zip(near) {
        *error = error.max(surface.closest_point(*point, anchor, last, *error, positions));
        last = *anchor;
    }
}
