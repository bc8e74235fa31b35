//! Repeatedly halves a mesh's triangle count, by collapsing edges onto existing vertices.

use std::collections::HashMap;
use std::iter::once;

use glam::Vec3;
use optimesh::simplifier::{
    Attributes, SIMPLIFY_PERMISSIVE, SIMPLIFY_PRUNE, SIMPLIFY_SPARSE, SIMPLIFY_VERTEX_LOCK,
    SIMPLIFY_VERTEX_PROTECT, SimplifyTarget, VertexData, simplify_sloppy, simplify_with_attributes,
};
use skin_runtime::Mesh;

use super::outliers::Outliers;
use super::poses::Poses;
use crate::parallel;

const MIN_TRIANGLES: usize = 12;
/// A LOD must have at most this fraction of the previous one's triangles.
const MAX_KEPT_FRACTION: f32 = 0.75;
/// A LOD is made from the coarsest one that has this many times its triangles. That is nearly as
/// good as starting from the full mesh, and keeps the time linear.
const SOURCE_RATIO: usize = 8;
/// A LOD of more triangles is so close to the mesh that one try, from the previous LOD, is enough.
const MAX_RETRIED: usize = 8000;
/// Tries per LOD. Each locks the vertices that had most error in the try before.
const TRIES: usize = 3;
/// A try locks at most one vertex for this many triangles.
const TRIANGLES_PER_LOCK: usize = 16;
/// A more aggressive method is chosen only if its error is under this fraction of the more
/// conservative one's.
const AGGRESSIVE_ERROR_FRACTION: f32 = 0.8;
/// A LOD of more triangles is clustered only if edge collapses cannot reach it.
const MAX_CLUSTERED: usize = 400;
/// How many poses guide the collapses, so that joints and morphs keep their vertices.
const GUIDES: usize = 7;
/// The error that a change of 1 in an attribute counts as, as a fraction of the mesh's size.
const NORMAL_WEIGHT: f32 = 0.01;
const COLOR_WEIGHT: f32 = 0.05;
const UV_WEIGHT: f32 = 0.1;

/// A LOD's triangles, for each submesh.
pub struct Simplified {
    pub submeshes: Vec<Vec<[u32; 3]>>,
}

/// One try at a LOD, as wedge indices.
struct LodCandidate {
    indices: Vec<u32>,
    /// Its greatest distance from its source's vertices, in any of the poses.
    error: f32,
}

/// From the most conservative to the most aggressive.
#[derive(Clone, Copy)]
enum Method {
    /// Edges across a seam of UVs or materials stay.
    KeepSeams,
    CrossSeams,
    /// Vertices merge on a grid, ignoring topology.
    Cluster,
}

/// A vertex as one submesh uses it, which makes the border between two materials a seam.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Wedge {
    vertex: u32,
    submesh: usize,
}

pub struct Simplifier {
    wedges: Vec<Wedge>,
    /// The full mesh, as wedge indices.
    indices: Vec<u32>,
    submesh_count: usize,
    /// This and the next three fields hold data for each wedge.
    positions: Vec<[f32; 3]>,
    /// The same, and then the positions in each pose that a try is judged in.
    shapes: Vec<Vec<Vec3>>,
    attributes: Vec<f32>,
    seams: Vec<u8>,
    /// One for each of a wedge's attributes.
    weights: Vec<f32>,
}

impl Simplifier {
    pub fn new(mesh: &Mesh<'_>, poses: &Poses) -> Self {
        let (wedges, indices) = wedges(mesh);
        let (rest, extremes) = (poses.rest(mesh), poses.extremes(mesh));
        let guides = &extremes[..extremes.len().min(GUIDES)];
        // Adding 0 turns -0 into 0, so that equal positions have equal bits.
        let position = |wedge: &Wedge| rest[wedge.vertex as usize].position.map(|part| part + 0.0);
        let positions: Vec<_> = wedges.iter().map(position).collect();
        let corners = || positions.iter().map(|&position| Vec3::from(position));
        let [low, high] =
            [Vec3::min, Vec3::max].map(|pick| corners().reduce(pick).unwrap_or_default());
        let size = (high - low).max_element().max(f32::MIN_POSITIVE);

        let mut weights = [&[NORMAL_WEIGHT; 3][..], &[UV_WEIGHT; 2]].concat();
        weights.extend(mesh.colors().map(|_| [COLOR_WEIGHT; 4]).into_iter().flatten());
        weights.extend(guides.iter().flat_map(|_| [1.0; 3]));
        let mut attributes = Vec::with_capacity(wedges.len() * weights.len());
        for vertex in wedges.iter().map(|wedge| wedge.vertex as usize) {
            attributes.extend(rest[vertex].normal);
            attributes.extend(mesh.vertices()[vertex].uv());
            if let Some(colors) = mesh.colors() {
                attributes.extend(colors[vertex].map(|part| f32::from(part) / 65535.0));
            }
            for guide in guides {
                attributes.extend(((guide[vertex] - guide[0]) / size).to_array());
            }
        }
        let seams = seams(mesh, &wedges, &positions);
        let submesh_count = mesh.submeshes().len();
        let posed = |guide: &Vec<Vec3>| wedges.iter().map(|at| guide[at.vertex as usize]).collect();
        let shapes = once(corners().collect()).chain(extremes.iter().map(posed)).collect();
        Self { wedges, indices, submesh_count, positions, shapes, attributes, seams, weights }
    }

    /// Each has about half the triangles of the one before.
    pub fn lods(&self) -> Vec<Simplified> {
        let mut lods = vec![self.indices.clone()];
        let mut methods = &[Method::KeepSeams, Method::CrossSeams, Method::Cluster][..];
        loop {
            let last = lods[lods.len() - 1].len() / 3;
            let target = last / 2;
            if target < MIN_TRIANGLES {
                break;
            }
            let (finer, max_triangles) =
                (&lods[lods.len() - 1], (last as f32 * MAX_KEPT_FRACTION) as usize);
            let found = if target > MAX_RETRIED {
                let tries = methods
                    .iter()
                    .map(|&method| self.simplify(finer, target, method, &self.flags(method)));
                tries
                    .enumerate()
                    .find(|(_, indices)| (1..=max_triangles).contains(&(indices.len() / 3)))
            } else {
                let source = lods.iter().rfind(|lod| lod.len() / 3 >= target * SOURCE_RATIO);
                self.best_method(source.unwrap_or(&lods[0]), target, max_triangles, methods)
            };
            let Some((index, lod)) = found else { break };
            // Once a LOD has crossed seams, later ones cannot keep them.
            if index > 0 {
                methods = &[Method::CrossSeams, Method::Cluster];
            }
            lods.push(lod);
        }
        lods[1..].iter().map(|lod| self.by_submesh(lod)).collect()
    }

    /// The index of the best of `methods`, which end with clustering, and the LOD that it gives.
    fn best_method(
        &self,
        source: &[u32],
        target: usize,
        max_triangles: usize,
        methods: &[Method],
    ) -> Option<(usize, Vec<u32>)> {
        // With no seams, `KeepSeams` and `CrossSeams` give the same result.
        let count = if self.seams.iter().any(|&flag| flag != 0) { methods.len() - 1 } else { 1 };
        let tries = parallel::map(&methods[..count], |&method| {
            self.best_try(source, target, max_triangles, method)
        });
        let mut tries: Vec<_> =
            tries.into_iter().enumerate().filter_map(|(index, own)| Some((index, own?))).collect();
        // Clustering ruins a mesh's shading, which shows unless it is tiny on the screen.
        if tries.is_empty() || target <= MAX_CLUSTERED {
            tries.extend(
                self.best_try(source, target, max_triangles, Method::Cluster)
                    .map(|own| (methods.len() - 1, own)),
            );
        }
        let best = tries.into_iter().reduce(|old, new| {
            if new.1.error < old.1.error * AGGRESSIVE_ERROR_FRACTION { new } else { old }
        });
        best.map(|(index, lod)| (index, lod.indices))
    }

    fn flags(&self, method: Method) -> Vec<u8> {
        match method {
            Method::KeepSeams => self.seams.clone(),
            _ => vec![0; self.wedges.len()],
        }
    }

    /// About `target` triangles, and no more than `max_triangles`.
    ///
    /// Collapses are ranked by mean squared error, which lets a thin part such as a finger lose its
    /// knuckles early. A game chooses a LOD by its worst error, so such vertices are locked.
    fn best_try(
        &self,
        source: &[u32],
        target: usize,
        max_triangles: usize,
        method: Method,
    ) -> Option<LodCandidate> {
        let mut flags = self.flags(method);
        let (outliers, mut best) = (Outliers::new(source, &self.shapes), None::<LodCandidate>);
        for _ in 0..TRIES {
            let indices = self.simplify(source, target, method, &flags);
            if !(1..=max_triangles).contains(&(indices.len() / 3)) {
                break;
            }
            let (error, furthest) = outliers.of(&indices, 1 + target / TRIANGLES_PER_LOCK);
            if best.as_ref().is_none_or(|best| error < best.error) {
                best = Some(LodCandidate { indices, error });
            }
            furthest.into_iter().for_each(|wedge| flags[wedge as usize] |= SIMPLIFY_VERTEX_LOCK);
        }
        best
    }

    fn simplify(
        &self,
        indices: &[u32],
        triangles: usize,
        method: Method,
        flags: &[u8],
    ) -> Vec<u32> {
        let vertices = VertexData {
            positions: self.positions.as_flattened(),
            count: self.wedges.len(),
            stride: size_of::<[f32; 3]>(),
        };
        let attributes = Attributes {
            data: &self.attributes,
            stride: size_of_val(&self.weights[..]),
            weights: &self.weights,
            count: self.weights.len(),
        };
        // Otherwise it prepares every vertex of the whole mesh.
        let is_sparse = indices.len() < self.indices.len();
        let target = SimplifyTarget {
            target_index_count: triangles * 3,
            target_error: 1.0,
            options: SIMPLIFY_PERMISSIVE
                | SIMPLIFY_PRUNE
                | if is_sparse { SIMPLIFY_SPARSE } else { 0 },
        };
        let mut kept = vec![0; indices.len()];
        let (count, _) = match method {
            Method::Cluster => {
                simplify_sloppy(&mut kept, indices, &vertices, Some(flags), triangles * 3, 1.0)
            }
            _ => simplify_with_attributes(
                &mut kept,
                indices,
                &vertices,
                &attributes,
                Some(flags),
                &target,
            ),
        };
        kept.truncate(count);
        kept
    }

    /// A triangle whose corners are in different submeshes goes to the one that has two of them.
    fn by_submesh(&self, indices: &[u32]) -> Simplified {
        let mut submeshes = vec![Vec::new(); self.submesh_count];
        for triangle in indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|wedge| self.wedges[wedge as usize]);
            let submesh = if b.submesh == c.submesh { b.submesh } else { a.submesh };
            submeshes[submesh].push([a.vertex, b.vertex, c.vertex]);
        }
        Simplified { submeshes }
    }
}

/// The mesh's wedges, and its indices into them.
fn wedges(mesh: &Mesh<'_>) -> (Vec<Wedge>, Vec<u32>) {
    let (mut wedges, mut numbers) = (Vec::new(), HashMap::new());
    let parts = mesh.submeshes().iter().enumerate();
    let submeshes = parts.flat_map(|(submesh, part)| part.indices().map(move |_| submesh));
    let indices = mesh.indices().iter().zip(submeshes).map(|(vertex, submesh)| {
        *numbers.entry(Wedge { vertex, submesh }).or_insert_with_key(|&wedge| {
            wedges.push(wedge);
            wedges.len() as u32 - 1
        })
    });
    let indices = indices.collect();
    (wedges, indices)
}

/// Flags the wedges that share a position with one of other UVs or another material. A crease,
/// where only the normals differ, is no such seam: a flat-shaded mesh would be all seams.
fn seams(mesh: &Mesh<'_>, wedges: &[Wedge], positions: &[[f32; 3]]) -> Vec<u8> {
    let seam_key = |wedge: Wedge| {
        let vertex = wedge.vertex as usize;
        (wedge.submesh, mesh.vertices()[vertex].uv(), mesh.second_uvs().map(|uvs| uvs[vertex]))
    };
    let mut firsts = HashMap::new();
    let flag = |(&wedge, position): (&Wedge, &[f32; 3])| {
        let first = *firsts.entry(position.map(f32::to_bits)).or_insert(wedge);
        if seam_key(first) == seam_key(wedge) { 0 } else { SIMPLIFY_VERTEX_PROTECT }
    };
    wedges.iter().zip(positions).map(flag).collect()
}
