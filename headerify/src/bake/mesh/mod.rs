//! Bakes a mesh: interleaved, welded vertices, in the order that the GPU's caches like.

mod influences;
pub mod levels;
mod order;
mod tangents;
mod weights;

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use glam::Mat3;
use skin_runtime::{BoneMatrix, Influences, Vertex, v1};

use super::packed::{IndexBuffer, PackedMesh};
use crate::scene::{MapKind, Material, Mesh};
pub use influences::{InfluenceReducer, Widths};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether to keep eight influences a vertex, or four.
    pub wide: bool,
    /// `None` computes them only for a mesh with a normal map.
    pub tangents: Option<bool>,
    /// The skeleton's index for the mesh's first morph.
    pub first_morph: u32,
}

pub fn bake(
    mesh: Mesh,
    materials: &[Material],
    of_binds: &[u16],
    rest_bones: &[BoneMatrix],
    options: Options,
) -> PackedMesh {
    let mut triangles: Vec<[u32; 3]> =
        mesh.submeshes.iter().flat_map(|part| &part.triangles).copied().collect();
    let normal_maps: Vec<_> =
        mesh.submeshes.iter().map(|part| materials[part.material].maps[MapKind::Normal]).collect();
    let wants_tangents = options.tangents.unwrap_or(normal_maps.iter().any(Option::is_some));
    let tangents = (wants_tangents && !mesh.uvs.is_empty())
        .then(|| tangents::of_corners(&mesh, &triangles, &normal_maps));
    let streams = Streams::new(&mesh, of_binds, options);

    let mirrored = mirrored(&mesh, of_binds, rest_bones);
    let flips: Vec<bool> = triangles
        .iter()
        .map(|triangle| triangle.iter().filter(|&&v| mirrored[v as usize]).count() > 1)
        .collect();
    streams.weld(triangles.as_flattened_mut());
    let split = tangents.map(|tangents| split_by_tangent(triangles.as_flattened_mut(), tangents));
    triangles
        .iter_mut()
        .zip(flips)
        .filter(|(_, flip)| *flip)
        .for_each(|(triangle, _)| triangle.swap(1, 2));

    let (mut submeshes, mut start) = (Vec::new(), 0);
    let mut orderer =
        order::VertexOrderer::new(split.as_ref().map_or(mesh.positions.len(), Vec::len));
    for part in &mesh.submeshes {
        let end = start + part.triangles.len();
        orderer.order(&mut triangles[start..end]);
        submeshes.push((start as u32 * 3..end as u32 * 3, part.material));
        start = end;
    }
    let kept = orderer.renumber(triangles.as_flattened_mut());
    drop(orderer);

    let mut packed = PackedMesh {
        name: mesh.name.clone(),
        vertices: Vec::with_capacity(kept.len() * size_of::<Vertex>() / 4),
        indices: IndexBuffer::new(triangles.into_flattened(), kept.len()),
        submeshes,
        ..PackedMesh::default()
    };
    for mut vertex in kept {
        if let Some(split) = &split {
            let tangent;
            (vertex, tangent) = split[vertex as usize];
            packed.tangents.extend(tangent);
        }
        streams.push(vertex as usize, &mut packed);
    }
    if !packed.morph_starts.is_empty() {
        packed.morph_starts.push(
            (size_of_val(&packed.morph_deltas[..]) / size_of::<skin_runtime::MorphDelta>()) as u32,
        );
    }
    packed
}

/// A mesh's vertices in their packed form.
struct Streams<'a> {
    mesh: &'a Mesh,
    of_binds: &'a [u16],
    wide: bool,
    /// For each vertex; empty if no morph moves any.
    deltas: Vec<Vec<skin_runtime::MorphDelta>>,
}

impl<'a> Streams<'a> {
    fn new(mesh: &'a Mesh, of_binds: &'a [u16], options: Options) -> Self {
        let mut deltas = Vec::new();
        for (morph, source) in (options.first_morph..).zip(&mesh.morphs) {
            for delta in &source.deltas {
                deltas.resize(mesh.positions.len(), Vec::new());
                deltas[delta.vertex as usize].push(skin_runtime::MorphDelta {
                    morph,
                    position: delta.position,
                    normal: delta.normal,
                });
            }
        }
        Self { mesh, of_binds, wide: options.wide, deltas }
    }

    fn push(&self, vertex: usize, out: &mut PackedMesh) {
        let mesh = self.mesh;
        let [heavy, light] = self.influences(vertex);
        let uv = mesh.uvs.get(vertex).copied().unwrap_or_default();
        let packed = v1::vertex(
            mesh.positions[vertex],
            mesh.normals[vertex],
            uv,
            heavy.bones(),
            heavy.weights(),
        );
        out.vertices.extend_from_slice(v1::flatten(&[packed]));
        if self.wide {
            out.extra_influences.extend(bytemuck::cast::<_, [u32; 4]>(light));
        }
        if let Some(color) = mesh.colors.get(vertex) {
            out.colors.extend(bytemuck::cast::<_, [u32; 2]>(
                color.map(|part| (part * 65535.0).round() as u16),
            ));
        }
        out.second_uvs.extend_from_slice(v1::flatten(
            mesh.second_uvs.get(vertex..=vertex).unwrap_or_default(),
        ));
        if let Some(deltas) = self.deltas.get(vertex) {
            out.morph_starts.push(
                (size_of_val(&out.morph_deltas[..]) / size_of::<skin_runtime::MorphDelta>()) as u32,
            );
            out.morph_deltas.extend_from_slice(v1::flatten(deltas));
        }
    }

    /// Points each index at the first vertex that packs alike.
    fn weld(&self, indices: &mut [u32]) {
        let count = self.mesh.positions.len();
        // Keeping the words themselves as keys would take twice the room of the packed mesh.
        let mut firsts = HashMap::with_capacity(count);
        let [mut own, mut other] = <[PackedMesh; 2]>::default();
        let first_alike = |vertex: u32| {
            let words = self.words(vertex, &mut own);
            let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(words);
            let first = *firsts.entry([hash as u32, (hash >> 32) as u32]).or_insert(vertex);
            if first == vertex || self.words(first, &mut other) == words { first } else { vertex }
        };
        let welded: Vec<u32> = (0..count as u32).map(first_alike).collect();
        indices.iter_mut().for_each(|index| *index = welded[*index as usize]);
    }

    /// All that is stored of one vertex.
    fn words<'s>(&self, vertex: u32, scratch: &'s mut PackedMesh) -> &'s [u32] {
        scratch.vertices.clear();
        scratch.morph_starts.clear();
        self.push(vertex as usize, scratch);
        let PackedMesh { vertices, extra_influences, colors, second_uvs, morph_deltas, .. } =
            scratch;
        for stream in [extra_influences, colors, second_uvs, morph_deltas] {
            vertices.append(stream);
        }
        vertices
    }

    /// The heaviest four, and the next four.
    fn influences(&self, vertex: usize) -> [Influences; 2] {
        let all = self.mesh.influences_of(vertex);
        let heaviest = self.of_binds[all[0].bind as usize];
        let (mut bones, mut weights) = ([[heaviest; 4]; 2], [[0.0; 4]; 2]);
        let packed = weights::packed_weights(all, if self.wide { 8 } else { 4 });
        for (place, (influence, weight)) in all.iter().zip(packed).enumerate() {
            bones[place / 4][place % 4] = self.of_binds[influence.bind as usize];
            weights[place / 4][place % 4] = weight;
        }
        [v1::influences(bones[0], weights[0]), v1::influences(bones[1], weights[1])]
    }
}

/// Points `indices` into a list of each vertex with each tangent that its corners have.
fn split_by_tangent(indices: &mut [u32], tangents: Vec<[f32; 4]>) -> Vec<(u32, [u32; 4])> {
    let (mut pairs, mut places) = (Vec::new(), HashMap::new());
    for (index, tangent) in indices.iter_mut().zip(tangents) {
        *index = *places.entry((*index, tangent.map(f32::to_bits))).or_insert_with_key(|&pair| {
            pairs.push(pair);
            pairs.len() as u32 - 1
        });
    }
    pairs
}

/// For each vertex, whether its heaviest bone mirrors it at rest. Its faces must then turn over to
/// stay outward.
fn mirrored(mesh: &Mesh, of_binds: &[u16], rest_bones: &[BoneMatrix]) -> Vec<bool> {
    let mirrors = |&bone: &u16| {
        Mat3::from_cols_array_2d(
            &rest_bones[usize::from(bone)].to_rows().map(|[x, y, z, _]| [x, y, z]),
        )
        .determinant()
            < 0.0
    };
    let mirrors: Vec<bool> = of_binds.iter().map(mirrors).collect();
    (0..mesh.positions.len())
        .map(|vertex| mirrors[mesh.influences_of(vertex)[0].bind as usize])
        .collect()
}
