//! Levels of detail: ever fewer triangles over a mesh's own vertices, each with its measured error.

mod bvh;
mod error;
mod outliers;
mod poses;
mod simplify;

use std::convert::Infallible;

use skin_runtime::{Mesh, Model};

use super::order::VertexOrderer;
use crate::bake::packed::{IndexBuffer, PackedLevel};
use crate::parallel;
use error::ErrorMetric;
use poses::Poses;
use simplify::{Simplified, Simplifier};

/// The error is sampled at some points in some poses. This allows for what lies between them.
const MARGIN: f32 = 1.1;

/// For each of the model's meshes, its levels after the whole one.
pub fn bake(model: &Model<'_>) -> Vec<Vec<PackedLevel>> {
    let poses = Poses::of(model);
    let Ok(levels) =
        parallel::try_map(model.meshes(), |mesh| Ok::<_, Infallible>(of_mesh(mesh, &poses)));
    levels
}

fn of_mesh(mesh: &Mesh<'_>, poses: &Poses) -> Vec<PackedLevel> {
    let simplified = Simplifier::new(mesh, poses).levels();
    let mut metric = ErrorMetric::new(mesh, &simplified);
    if !simplified.is_empty() {
        poses.shapes(mesh).for_each(|shape| metric.measure(&shape));
    }
    let errors = metric.finish();

    // A level is no use if a later one has fewer triangles and no more error.
    let mut levels: Vec<PackedLevel> = Vec::new();
    let mut orderer = VertexOrderer::new(mesh.vertex_count());
    for (level, error) in simplified.into_iter().zip(errors).rev() {
        let error = error * MARGIN;
        if error < levels.last().map_or(f32::INFINITY, |coarser| coarser.error) {
            levels.push(pack(level, error, mesh, &mut orderer));
        }
    }
    levels.reverse();
    levels
}

fn pack(
    level: Simplified,
    error: f32,
    mesh: &Mesh<'_>,
    orderer: &mut VertexOrderer,
) -> PackedLevel {
    let (mut indices, mut submesh_ends) = (Vec::new(), Vec::new());
    for mut triangles in level.submeshes {
        orderer.order(&mut triangles);
        indices.extend(triangles.into_flattened());
        submesh_ends.push(indices.len() as u32);
    }
    PackedLevel { error, indices: IndexBuffer::new(indices, mesh.vertex_count()), submesh_ends }
}
