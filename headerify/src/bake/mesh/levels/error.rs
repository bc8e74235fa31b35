//! Measures how far each level's surface is from the whole mesh's, both ways and in many poses.
//!
//! Each sample point remembers a near point on the other surface. While the two stay closer than the
//! worst error so far, nothing needs searching, so most poses cost one distance a sample.

use std::sync::Mutex;

use glam::Vec3;
use skin_runtime::Mesh;

use super::bvh::{Anchor, Bvh};
use super::simplify::Simplified;
use crate::parallel;

const CENTRE: [f32; 3] = [1.0 / 3.0; 3];
/// Where a level's triangles are sampled. Their corners are on the whole mesh.
const ON_LEVEL: [[f32; 3]; 4] = [CENTRE, [0.5, 0.5, 0.0], [0.0, 0.5, 0.5], [0.5, 0.0, 0.5]];

/// The Hausdorff distance between a mesh and each of its levels, over the shapes that it is shown.
pub struct ErrorMetric {
    whole: Bvh,
    /// Each vertex, and each triangle's centre.
    samples: Vec<Anchor>,
    levels: Vec<Mutex<LevelError>>,
}

struct LevelError {
    surface: Bvh,
    samples: Vec<Anchor>,
    /// For each of the whole mesh's samples a near point on this level, and the other way about.
    near_on_level: Vec<Anchor>,
    near_on_whole: Vec<Anchor>,
    /// The worst so far, squared.
    error: f32,
}

impl ErrorMetric {
    pub fn new(mesh: &Mesh<'_>, levels: &[Simplified]) -> Self {
        let bind: Vec<Vec3> =
            mesh.vertices().iter().map(|vertex| vertex.position().into()).collect();
        let indices: Vec<u32> = mesh.indices().iter().collect();
        let whole = Bvh::new(indices.as_chunks().0.to_vec(), &bind);
        let (mut samples, mut is_sampled) = (Vec::new(), vec![false; bind.len()]);
        for &corners in whole.triangles() {
            samples.push(Anchor { corners, weights: CENTRE });
            for vertex in corners {
                if !std::mem::replace(&mut is_sampled[vertex as usize], true) {
                    samples.push(Anchor { corners: [vertex; 3], weights: [1.0, 0.0, 0.0] });
                }
            }
        }
        let level = |level: &Simplified| {
            let surface = Bvh::new(level.submeshes.concat(), &bind);
            let on_triangle = |&corners| ON_LEVEL.map(|weights| Anchor { corners, weights });
            let own: Vec<_> = surface.triangles().iter().flat_map(on_triangle).collect();
            Mutex::new(LevelError {
                near_on_level: vec![own[0]; samples.len()],
                near_on_whole: vec![samples[0]; own.len()],
                surface,
                samples: own,
                error: 0.0,
            })
        };
        Self { levels: parallel::map(levels, level), whole, samples }
    }

    /// Takes in one more shape of the mesh.
    pub fn measure(&mut self, positions: &[Vec3]) {
        let place = |samples: &[Anchor]| -> Vec<Vec3> {
            samples.iter().map(|sample| sample.position(positions)).collect()
        };
        let on_whole = place(&self.samples);
        self.whole.refit(positions);
        parallel::map(&self.levels, |level| {
            let level = &mut *level.lock().expect("only this thread takes it");
            level.surface.refit(positions);
            let (on_level, error) = (place(&level.samples), &mut level.error);
            raise(error, &on_whole, &mut level.near_on_level, &level.surface, positions);
            raise(error, &on_level, &mut level.near_on_whole, &self.whole, positions);
        });
    }

    pub fn finish(self) -> Vec<f32> {
        self.levels
            .into_iter()
            .map(|level| level.into_inner().expect("no thread has panicked").error.sqrt())
            .collect()
    }
}

/// Raises the squared `error` to that of the point which is furthest from `surface`.
fn raise(error: &mut f32, points: &[Vec3], near: &mut [Anchor], surface: &Bvh, positions: &[Vec3]) {
    let mut last = near[0];
    for (point, anchor) in points.iter().zip(near) {
        *error = error.max(surface.follow(*point, anchor, last, *error, positions));
        last = *anchor;
    }
}
