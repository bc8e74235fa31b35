//! Blend shapes, as sparse deltas from the base mesh.
//!
//! Exporters leave a shape's normals out or write zeros, so normal deltas are always computed.

use glam::{DVec3, Vec3};

use super::surface::WeldedMesh;
use crate::read::common::{Facets, Quota, Result, Site, is_usable, unusable};
use crate::read::fbx::blend::FbxBlendChannel;
use crate::read::fbx::document::{FbxDocument, Object};
use crate::read::fbx::math::vector;
use crate::scene::{Morph, MorphDelta};

/// A change in a unit normal below this is rounding.
const NORMAL_NOISE: f32 = 1e-4;

/// A morph for each target of each channel, in order.
pub fn read(
    channels: &[FbxBlendChannel],
    surface: &WeldedMesh,
    document: &FbxDocument,
) -> Result<Vec<Morph>> {
    if channels.is_empty() {
        return Ok(Vec::new());
    }
    let (mut builder, mut morphs) = (MorphBuilder::new(surface), Vec::new());
    for channel in channels {
        for (target, weight) in channel.targets.iter().zip(channel.weights(channel.fbx.weight)) {
            let site = channel.site;
            if !is_usable(weight) {
                return Err(site.error(format!("the weight of {site} is {}", unusable(weight))));
            }
            let deltas = builder.deltas(target.shape, document.object(&target.shape.element))?;
            morphs.push(Morph { name: target.name.clone(), default_weight: weight as f32, deltas });
        }
    }
    Ok(morphs)
}

/// Takes time in proportion to the part of the mesh that a shape moves.
struct MorphBuilder<'a> {
    surface: &'a WeldedMesh<'a>,
    /// The vertices, in order of their positions in the file.
    by_origin: Vec<u32>,
    /// How far the current shape moves each position. Between shapes it is all zero.
    offsets: Vec<DVec3>,
    /// The faces of the current shape. Between shapes they are the base's.
    morphed: Facets,
}

impl<'a> MorphBuilder<'a> {
    fn new(surface: &'a WeldedMesh<'a>) -> Self {
        let mut by_origin: Vec<_> = (0..surface.origins.len() as u32).collect();
        by_origin.sort_by_key(|&vertex| surface.origins[vertex as usize]);
        let offsets = vec![DVec3::ZERO; surface.faces.geometry.vertices.len()];
        Self { surface, by_origin, offsets, morphed: surface.faces.smoothing().1.clone() }
    }

    fn deltas(&mut self, shape: &ufbx::BlendShape, site: Object) -> Result<Vec<MorphDelta>> {
        let WeldedMesh { faces, origins, ordinals, .. } = self.surface;
        let (adjacency, base) = faces.smoothing();
        let moved = self.set_offsets(shape, site)?;
        let position = |origin: usize| faces.position(origin) + self.offsets[origin];
        let touched = adjacency.reshape(&mut self.morphed, &moved, position);

        let mut deltas = Vec::new();
        for &origin in &touched {
            let origin_of = |vertex: &u32| origins[*vertex as usize];
            let first = self.by_origin.partition_point(|vertex| origin_of(vertex) < origin);
            for &vertex in self.by_origin[first..].iter().take_while(|v| origin_of(v) == origin) {
                Quota::Steps.spend(4, site)?;
                let corner = ordinals[vertex as usize] as usize;
                let change = adjacency.normal(corner, base, &self.morphed)
                    - adjacency.normal(corner, base, base);
                let normal = if change.length() > NORMAL_NOISE { change } else { Vec3::ZERO };
                let position = self.offsets[origin as usize].as_vec3();
                if position != Vec3::ZERO || normal != Vec3::ZERO {
                    deltas.push(MorphDelta {
                        vertex,
                        position: position.into(),
                        normal: normal.into(),
                    });
                }
            }
        }
        Quota::Deformations.spend(deltas.len(), site)?;
        deltas.sort_unstable_by_key(|delta| delta.vertex);

        moved.iter().for_each(|&origin| self.offsets[origin as usize] = DVec3::ZERO);
        adjacency.reshape(&mut self.morphed, &moved, |origin| faces.position(origin));
        Ok(deltas)
    }

    /// Fills in `offsets`, and returns the positions that move.
    fn set_offsets(&mut self, shape: &ufbx::BlendShape, site: Object) -> Result<Vec<u32>> {
        Quota::Numbers.spend(4 * shape.position_offsets.len(), site)?;
        let mut moved = Vec::new();
        for (at, (&origin, &offset)) in
            shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate()
        {
            // Blender writes a shape key's vertex group as a weight for each offset.
            let offset = vector(offset) * shape.offset_weights.get(at).unwrap_or(&1.0);
            if let Some(part) = offset.to_array().into_iter().find(|&part| !is_usable(part)) {
                return Err(site.error(format!("an offset of {site} holds {}", unusable(part))));
            }
            if let Some(total) = self.offsets.get_mut(origin as usize)
                && offset != DVec3::ZERO
            {
                *total += offset;
                moved.push(origin);
            }
        }
        moved.dedup();
        Ok(moved)
    }
}
