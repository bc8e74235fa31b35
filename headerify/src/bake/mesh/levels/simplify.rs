//! Halves a mesh's triangles again and again, by collapsing edges onto vertices that it has.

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

/// No level aims for fewer triangles than this.
const FEWEST_TRIANGLES: usize = 12;
/// A level must have at most this part of the last one's triangles.
const PROGRESS: f32 = 0.75;
/// A level is made from the coarsest one that has this many times its triangles. That is nearly as
/// good as from the whole mesh, and keeps the time linear.
const SOURCE_RATIO: usize = 8;
/// A level of more triangles is so close to the mesh that one try from the level before will do.
const MOST_RETRIED: usize = 8000;
/// Tries at a level. Each locks the vertices that the one before strayed furthest from.
const TRIES: usize = 3;
/// A try locks at most one vertex for this many triangles.
const TRIANGLES_A_LOCK: usize = 16;
/// A less careful method is taken if its error is under this part of the more careful one's.
const WORTH_LESS_CARE: f32 = 0.8;
/// A level of more triangles is clustered only if collapsing edges cannot reach it.
const MOST_CLUSTERED: usize = 400;
/// How many posed shapes guide the collapses, so that joints and morphs keep their vertices.
const GUIDES: usize = 7;
/// What a change of 1 in an attribute counts as, in sizes of the mesh.
const NORMAL_WEIGHT: f32 = 0.01;
const COLOR_WEIGHT: f32 = 0.05;
const UV_WEIGHT: f32 = 0.1;

/// A level's triangles, for each submesh.
pub struct Simplified {
    pub submeshes: Vec<Vec<[u32; 3]>>,
}

/// A try at a level, in wedges.
struct Candidate {
    indices: Vec<u32>,
    /// How far it is from its source's vertices, in any of the shapes.
    error: f32,
}

/// From the most careful to the least.
#[derive(Clone, Copy)]
enum Method {
    /// Edges across a seam of UVs or materials stay.
    KeepSeams,
    CrossSeams,
    /// Vertices merge on a grid, whatever joins them.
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
    /// The whole mesh, in wedges.
    indices: Vec<u32>,
    submesh_count: usize,
    /// The rest are for each wedge.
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
    pub fn levels(&self) -> Vec<Simplified> {
        let mut levels = vec![self.indices.clone()];
        let mut methods = &[Method::KeepSeams, Method::CrossSeams, Method::Cluster][..];
        loop {
            let last = levels[levels.len() - 1].len() / 3;
            let target = last / 2;
            if target < FEWEST_TRIANGLES {
                break;
            }
            let (finer, most) = (&levels[levels.len() - 1], (last as f32 * PROGRESS) as usize);
            let found = if target > MOST_RETRIED {
                let tries = methods
                    .iter()
                    .map(|&method| self.simplify(finer, target, method, &self.flags(method)));
                tries.enumerate().find(|(_, indices)| (1..=most).contains(&(indices.len() / 3)))
            } else {
                let source = levels.iter().rfind(|level| level.len() / 3 >= target * SOURCE_RATIO);
                self.best_method(source.unwrap_or(&levels[0]), target, most, methods)
            };
            let Some((index, level)) = found else { break };
            // Seams that one level has crossed are not there for the next to keep.
            if index > 0 {
                methods = &[Method::CrossSeams, Method::Cluster];
            }
            levels.push(level);
        }
        levels[1..].iter().map(|level| self.by_submesh(level)).collect()
    }

    /// The index of the best of `methods`, of which clustering is the last, and its level.
    fn best_method(
        &self,
        source: &[u32],
        target: usize,
        most: usize,
        methods: &[Method],
    ) -> Option<(usize, Vec<u32>)> {
        // With no seams, keeping them is crossing them.
        let count = if self.seams.iter().any(|&flag| flag != 0) { methods.len() - 1 } else { 1 };
        let tries =
            parallel::map(&methods[..count], |&method| self.best_try(source, target, most, method));
        let mut tries: Vec<_> =
            tries.into_iter().enumerate().filter_map(|(index, own)| Some((index, own?))).collect();
        // Clustering ruins a mesh's shading, which shows unless it is tiny on the screen.
        if tries.is_empty() || target <= MOST_CLUSTERED {
            tries.extend(
                self.best_try(source, target, most, Method::Cluster)
                    .map(|own| (methods.len() - 1, own)),
            );
        }
        let best = tries
            .into_iter()
            .reduce(|old, new| if new.1.error < old.1.error * WORTH_LESS_CARE { new } else { old });
        best.map(|(index, level)| (index, level.indices))
    }

    fn flags(&self, method: Method) -> Vec<u8> {
        match method {
            Method::KeepSeams => self.seams.clone(),
            _ => vec![0; self.wedges.len()],
        }
    }

    /// About `target` triangles, and no more than `most`.
    ///
    /// Collapses are ranked by mean squared error, which lets a thin part such as a finger lose its
    /// knuckles early. A game chooses a level by its worst error, so such vertices are locked.
    fn best_try(
        &self,
        source: &[u32],
        target: usize,
        most: usize,
        method: Method,
    ) -> Option<Candidate> {
        let mut flags = self.flags(method);
        let (outliers, mut best) = (Outliers::new(source, &self.shapes), None::<Candidate>);
        for _ in 0..TRIES {
            let indices = self.simplify(source, target, method, &flags);
            if !(1..=most).contains(&(indices.len() / 3)) {
                break;
            }
            let (error, furthest) = outliers.of(&indices, 1 + target / TRIANGLES_A_LOCK);
            if best.as_ref().is_none_or(|best| error < best.error) {
                best = Some(Candidate { indices, error });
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

    /// A triangle whose corners differ goes to the submesh that two of them are in.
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
    let look = |wedge: Wedge| {
        let vertex = wedge.vertex as usize;
        (wedge.submesh, mesh.vertices()[vertex].uv(), mesh.second_uvs().map(|uvs| uvs[vertex]))
    };
    let mut firsts = HashMap::new();
    let flag = |(&wedge, position): (&Wedge, &[f32; 3])| {
        let first = *firsts.entry(position.map(f32::to_bits)).or_insert(wedge);
        if look(first) == look(wedge) { 0 } else { SIMPLIFY_VERTEX_PROTECT }
    };
    wedges.iter().zip(positions).map(flag).collect()
}
