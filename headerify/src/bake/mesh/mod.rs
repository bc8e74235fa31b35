//! Bakes a mesh into interleaved, welded vertices, ordered for the GPU's caches.

mod clusters;
mod influences;
pub mod lod;
mod order;
mod tangents;
mod weights;

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use glam::{Mat3, Vec3};
use skin_runtime::internal::{MeshInfo, Section, Writer};
use skin_runtime::{BoneMatrix, Influences, Vertex, v1};

use super::Block;
use super::extent::morph_offset_ranges;
use crate::scene::{MapKind, Material, Mesh};
pub use influences::{InfluenceReducer, Widths};

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct MeshOptions<'a> {
    /// Whether to keep eight influences a vertex, or four.
    pub wide: bool,
    /// `None` computes them only for a mesh with a normal map.
    pub tangents: Option<bool>,
    /// The skeleton's bone for each of the mesh's binds, and its morph for each of the mesh's.
    pub of_binds: &'a [u16],
    pub of_morphs: &'a [u32],
    pub morph_count: usize,
    /// The minimum and maximum weight of each of its morphs.
    pub weight_ranges: &'a [(f32, f32)],
    /// Its [`Section::Visibility`], if a clip shows or hides it.
    pub visibility: Option<[u32; 3]>,
}

/// The words of each per-vertex section.
#[derive(Default)]
struct VertexWords {
    vertices: Vec<u32>,
    extra_influences: Vec<u32>,
    colors: Vec<u32>,
    second_uvs: Vec<u32>,
    morph_starts: Vec<u32>,
    morph_deltas: Vec<u32>,
}

impl VertexWords {
    fn delta_count(&self) -> u32 {
        (size_of_val(&self.morph_deltas[..]) / size_of::<skin_runtime::MorphDelta>()) as u32
    }
}

/// Whether a mesh of so many vertices needs indices of 32 bits. In 16, the index 65,535 would restart a strip.
const fn has_wide_indices(vertices: usize) -> bool {
    vertices > u16::MAX as usize
}

fn with_indices<'a>(
    block: Writer<'a>,
    section: Section,
    indices: &'a [u32],
    vertices: usize,
) -> Writer<'a> {
    if has_wide_indices(vertices) {
        block.with(section, indices)
    } else {
        block.with_rows(section, indices.iter().map(|&index| index as u16))
    }
}

pub fn bake(
    mesh: Mesh,
    materials: &[Material],
    rest_bones: &[BoneMatrix],
    options: MeshOptions<'_>,
) -> Block {
    let mut triangles: Vec<[u32; 3]> =
        mesh.submeshes.iter().flat_map(|part| &part.triangles).copied().collect();
    let normal_maps: Vec<_> =
        mesh.submeshes.iter().map(|part| materials[part.material].maps[MapKind::Normal]).collect();
    let wants_tangents = options.tangents.unwrap_or(normal_maps.iter().any(Option::is_some));
    let tangents = (wants_tangents && !mesh.uvs.is_empty())
        .then(|| tangents::of_corners(&mesh, &triangles, &normal_maps));
    let packer = VertexPacker::new(&mesh, options);

    let mirrored = mirrored(&mesh, options.of_binds, rest_bones);
    let flips: Vec<bool> = triangles
        .iter()
        .map(|triangle| triangle.iter().filter(|&&v| mirrored[v as usize]).count() > 1)
        .collect();
    packer.weld(triangles.as_flattened_mut());
    let split = tangents.map(|tangents| split_by_tangent(triangles.as_flattened_mut(), tangents));
    triangles
        .iter_mut()
        .zip(flips)
        .filter(|(_, flip)| *flip)
        .for_each(|(triangle, _)| triangle.swap(1, 2));

    let (mut ends, mut start) = (Vec::new(), 0);
    let mut orderer =
        order::VertexOrderer::new(split.as_ref().map_or(mesh.positions.len(), Vec::len));
    for part in &mesh.submeshes {
        let end = start + part.triangles.len();
        orderer.order(&mut triangles[start..end]);
        ends.push(end as u32 * 3);
        start = end;
    }
    let kept = orderer.renumber(triangles.as_flattened_mut());
    drop(orderer);

    let (mut words, mut tangents) = (VertexWords::default(), Vec::new());
    words.vertices.reserve_exact(kept.len() * size_of::<Vertex>() / 4);
    for &vertex in &kept {
        let split = split.as_ref().map(|split| split[vertex as usize]);
        tangents.extend(split.map(|(_, tangent)| tangent));
        packer.push(split.map_or(vertex, |(whole, _)| whole) as usize, &mut words);
    }
    if !words.morph_starts.is_empty() {
        words.morph_starts.push(words.delta_count());
    }
    let morph_offsets = morph_offset_ranges(&mesh, options.weight_ranges);
    let corner = |&vertex: &u32| {
        let vertex = split.as_ref().map_or(vertex, |split| split[vertex as usize].0) as usize;
        let (position, (down, up)) = (
            Vec3::from(mesh.positions[vertex]),
            morph_offsets.get(vertex).copied().unwrap_or_default(),
        );
        let all = mesh.influences_of(vertex);
        clusters::Corner {
            low: position + down,
            high: position + up,
            bones: std::array::from_fn(|at| {
                options.of_binds[all.get(at).unwrap_or(&all[0]).bind as usize]
            }),
        }
    };
    let clusters = clusters::words(&triangles, &kept.iter().map(corner).collect::<Vec<_>>());
    drop(packer);
    let Mesh { name, submeshes, .. } = mesh;
    let info = MeshInfo {
        bone_count: rest_bones.len() as u32,
        morph_count: options.morph_count as u32,
        has_wide_indices: has_wide_indices(kept.len()).into(),
    };
    let block = Writer::named(&name)
        .with_rows(Section::Info, [info])
        .with(Section::Vertices, &words.vertices)
        .with(Section::SubmeshEnds, &ends)
        .with_rows(Section::Links, submeshes.into_iter().map(|part| part.material as u32))
        .with(Section::ExtraInfluences, &words.extra_influences)
        .with(Section::Colors, &words.colors)
        .with(Section::SecondUvs, &words.second_uvs)
        .with(Section::Tangents, &tangents)
        .with(Section::MorphStarts, &words.morph_starts)
        .with(Section::MorphDeltas, &words.morph_deltas)
        .with(Section::Clusters, &clusters)
        .with_rows(Section::Visibility, options.visibility);
    Block(with_indices(block, Section::Indices, triangles.as_flattened(), kept.len()).finish())
}

/// A mesh's vertices in their packed form.
struct VertexPacker<'a> {
    mesh: &'a Mesh,
    of_binds: &'a [u16],
    wide: bool,
    /// For each vertex; empty if no morph moves any.
    deltas: Vec<Vec<skin_runtime::MorphDelta>>,
}

impl<'a> VertexPacker<'a> {
    fn new(mesh: &'a Mesh, options: MeshOptions<'a>) -> Self {
        let mut deltas = Vec::new();
        for (&morph, source) in options.of_morphs.iter().zip(&mesh.morphs) {
            for delta in &source.deltas {
                deltas.resize(mesh.positions.len(), Vec::new());
                deltas[delta.vertex as usize].push(skin_runtime::MorphDelta {
                    morph,
                    position: delta.position,
                    normal: delta.normal,
                });
            }
        }
        Self { mesh, of_binds: options.of_binds, wide: options.wide, deltas }
    }

    fn push(&self, vertex: usize, out: &mut VertexWords) {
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
            out.morph_starts.push(out.delta_count());
            out.morph_deltas.extend_from_slice(v1::flatten(deltas));
        }
    }

    /// Points each index at the first vertex with identical packed data.
    fn weld(&self, indices: &mut [u32]) {
        let count = self.mesh.positions.len();
        // Keyed by hash, since the words themselves would take twice the memory of the packed mesh.
        let mut firsts = HashMap::with_capacity(count);
        let [mut own, mut other] = <[VertexWords; 2]>::default();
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
    fn words<'s>(&self, vertex: u32, scratch: &'s mut VertexWords) -> &'s [u32] {
        scratch.vertices.clear();
        scratch.morph_starts.clear();
        self.push(vertex as usize, scratch);
        let VertexWords { vertices, extra_influences, colors, second_uvs, morph_deltas, .. } =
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
        for (slot, (influence, weight)) in all.iter().zip(packed).enumerate() {
            bones[slot / 4][slot % 4] = self.of_binds[influence.bind as usize];
            weights[slot / 4][slot % 4] = weight;
        }
        [v1::influences(bones[0], weights[0]), v1::influences(bones[1], weights[1])]
    }
}

/// Splits vertices by their corners' tangents. Returns the pairs of vertex and tangent, and points
/// `indices` at them.
fn split_by_tangent(indices: &mut [u32], tangents: Vec<[f32; 4]>) -> Vec<(u32, [u32; 4])> {
    let (mut pairs, mut pair_indices) = (Vec::new(), HashMap::new());
    for (index, tangent) in indices.iter_mut().zip(tangents) {
        *index =
            *pair_indices.entry((*index, tangent.map(f32::to_bits))).or_insert_with_key(|&pair| {
                pairs.push(pair);
                pairs.len() as u32 - 1
            });
    }
    pairs
}

/// For each vertex, whether its heaviest bone mirrors it at rest. Its triangles' winding must then
/// be flipped.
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
