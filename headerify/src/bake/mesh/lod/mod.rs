//! Mesh LODs: index lists with ever fewer triangles over a mesh's own vertices, each with its
//! measured error.

mod bvh;
mod error;
mod outliers;
mod poses;
mod simplify;

use std::sync::OnceLock;

use skin_runtime::internal::{Baked, Section, Writer};
use skin_runtime::{Mesh, Model};

use super::order::VertexOrderer;
use super::with_indices;
use crate::bake::Block;
use crate::cache::{Cache, CacheKey};
use crate::{Error, parallel};
use error::HausdorffMetric;
use poses::Poses;
use simplify::{Simplified, Simplifier};

/// A safety factor, since the error is only sampled at some points in some poses.
const MARGIN: f32 = 1.1;

/// Each mesh's block, with its LODs added.
pub fn bake(model: &Model<'_>, cache: &Cache) -> Result<Vec<Vec<u32>>, Error> {
    let with_block = |key: CacheKey, words: &[u32]| key.with_bytes(bytemuck::cast_slice(words));
    let key = with_block(cache.key("levels"), model.skeleton().block().0);
    let (key, poses) =
        (model.clips().iter().map(|clip| clip.block().0).fold(key, with_block), OnceLock::new());
    parallel::try_map(model.meshes(), |mesh| {
        let bake = || Ok(Block(of_mesh(mesh, poses.get_or_init(|| Poses::of(model)))));
        Ok(cache.get_or(&with_block(key.clone(), mesh.block().0), bake)?.0)
    })
}

fn of_mesh(mesh: &Mesh<'_>, poses: &Poses) -> Vec<u32> {
    let simplified = Simplifier::new(mesh, poses).lods();
    let mut metric = HausdorffMetric::new(mesh, &simplified);
    if !simplified.is_empty() {
        poses.shapes(mesh).for_each(|shape| metric.measure(&shape));
    }
    let errors = metric.finish();

    // Drop a LOD if a coarser one has hardly more error.
    let mut lods: Vec<(Simplified, f32)> = Vec::new();
    for (lod, error) in simplified.into_iter().zip(errors).rev() {
        if error * MARGIN < lods.last().map_or(f32::INFINITY, |coarser| coarser.1 * 0.99) {
            lods.push((lod, error * MARGIN));
        }
    }
    let (mut indices, mut ends, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    let mut orderer = VertexOrderer::new(mesh.vertex_count());
    for (lod, error) in lods.into_iter().rev() {
        let first = indices.len();
        for mut triangles in lod.submeshes {
            orderer.order(&mut triangles);
            indices.extend(triangles.into_flattened());
            ends.push((indices.len() - first) as u32);
        }
        errors.push(error);
    }
    let block = Writer::copy_of(mesh.block())
        .with(Section::LevelErrors, &errors)
        .with(Section::LevelEnds, &ends);
    with_indices(block, Section::LevelIndices, &indices, mesh.vertex_count()).finish()
}
