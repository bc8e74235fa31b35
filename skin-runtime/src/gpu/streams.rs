//! A mesh's optional streams, as tables. Shaders fetch them by vertex index: as vertex buffers they
//! would need a pipeline for each combination.

use core::fmt;
use core::ops::Range;
use std::string::String;
use std::vec;
use std::vec::Vec;

use super::{Blending, ROW, RecordLayout, Texel};
use crate::Mesh;
use crate::asset::curve::SHOWS_FROM;

/// The offset of a stream that the mesh lacks.
const ABSENT: u32 = u32::MAX;
/// A morph delta takes two whole texels, so that a morph at weight 0 costs one read.
const DELTA: usize = 2;

/// The optional streams for a run of a mesh's triangles: colours, second UVs, tangents, extra
/// influences and morph deltas.
pub struct Streams {
    texels: Vec<Texel>,
    layout: StreamLayout,
}

/// Which triangles some [`Streams`] serve, and where each stream is.
#[derive(Clone, Debug)]
pub struct StreamLayout {
    mesh: String,
    bone_count: usize,
    /// The skeleton's morph count, if any morph moves the mesh.
    morph_count: Option<usize>,
    indices: Range<u32>,
    vertices: Range<usize>,
    offsets: StreamOffsets,
    /// The index of its visibility curve, and the minimum value in a record at which it shows.
    visibility: Option<(u32, f32)>,
}

/// Each stream's offset in texels, or [`ABSENT`].
#[derive(Clone, Copy, Debug)]
struct StreamOffsets {
    extra_influences: u32,
    tangents: u32,
    colors: u32,
    second_uvs: u32,
    morph_starts: u32,
    morph_deltas: u32,
}

/// Triangles whose morph deltas fit one table.
struct Run {
    indices: Range<u32>,
    /// The vertices that no earlier run uses.
    vertices: Range<usize>,
}

impl Streams {
    /// Packs a mesh's streams into tables of at most `max_bytes`. Most meshes need one. A mesh with
    /// more morph deltas than fit gets one for each run of its triangles, and a draw for each.
    ///
    /// # Panics
    /// If the streams other than the morph deltas take over `max_bytes`, or over half of that in a
    /// mesh that needs several tables.
    #[track_caller]
    pub fn pack<'a>(mesh: &'a Mesh<'a>, max_bytes: usize) -> impl Iterator<Item = Self> + 'a {
        let shared = [mesh.extra_influences, mesh.tangents, mesh.colors, mesh.second_uvs];
        let shared = shared.iter().chain([&mesh.morph_starts]).map(|words| words.len().div_ceil(4));
        let shared: usize = shared.sum();
        let deltas = mesh.morph_starts.last().map_or(0, |&count| count as usize * DELTA);
        let limit = max_bytes / size_of::<Texel>();
        let runs = if shared + deltas <= limit {
            Some(vec![Run {
                indices: 0..all_indices(mesh).count() as u32,
                vertices: 0..mesh.vertex_count(),
            }])
        } else if shared <= limit / 2 {
            split(mesh, limit - shared)
        } else {
            None
        };
        let Some(runs) = runs else {
            panic!(
                "the optional streams of mesh `{}` take {} bytes, but this device binds at most \
                 {max_bytes}",
                mesh.name(),
                (shared + deltas) * size_of::<Texel>(),
            );
        };
        runs.into_iter().map(|run| Self::of_run(mesh, run))
    }

    fn of_run(mesh: &Mesh<'_>, run: Run) -> Self {
        let (mut morph_starts, mut deltas) = (Vec::new(), Vec::new());
        if mesh.has_morphs() {
            let mut used = vec![false; mesh.vertex_count()];
            let indices = all_indices(mesh).skip(run.indices.start as usize);
            indices.take(run.indices.len()).for_each(|vertex| used[vertex as usize] = true);
            used[run.vertices.clone()].fill(true);
            morph_starts.push(0);
            for (vertex, used) in used.into_iter().enumerate() {
                for delta in if used { mesh.morph_deltas(vertex) } else { &[] } {
                    let ([x, y, z], [nx, ny, nz]) =
                        (delta.position.map(f32::to_bits), delta.normal.map(f32::to_bits));
                    deltas.extend([[x, y, z, delta.morph], [nx, ny, nz, 0]]);
                }
                morph_starts.push((deltas.len() / DELTA) as u32);
            }
        }
        // The deltas are by far the largest, so the others are appended to them, and they are never
        // copied.
        let mut texels = deltas;
        let mut append = |words: &[u32]| {
            let start = texels.len();
            texels.resize(start + words.len().div_ceil(4), [0; 4]);
            texels[start..].as_flattened_mut()[..words.len()].copy_from_slice(words);
            if words.is_empty() { ABSENT } else { start as u32 }
        };
        let offsets = StreamOffsets {
            extra_influences: append(mesh.extra_influences),
            tangents: append(mesh.tangents),
            colors: append(mesh.colors),
            second_uvs: append(mesh.second_uvs),
            morph_starts: append(&morph_starts),
            morph_deltas: 0,
        };
        texels.resize(texels.len() + ROW, [0; 4]);
        let layout = StreamLayout {
            mesh: mesh.name().into(),
            bone_count: mesh.bone_count as usize,
            morph_count: mesh.has_morphs().then_some(mesh.morph_count as usize),
            indices: run.indices,
            vertices: run.vertices,
            offsets,
            visibility: mesh
                .visibility()
                .map(|curve| (curve.index, SHOWS_FROM - f32::from(mesh.shows_at_rest()))),
        };
        Self { texels, layout }
    }

    /// The table, and then a [`ROW`] of padding, so that a texture can take whole rows.
    #[must_use]
    pub fn texels(&self) -> &[Texel] {
        &self.texels
    }

    /// What must be kept once the table is uploaded.
    #[must_use]
    pub fn into_layout(self) -> StreamLayout {
        self.layout
    }
}

/// The indices of every LOD, one after another.
fn all_indices<'a>(mesh: &Mesh<'a>) -> impl Iterator<Item = u32> + use<'a> {
    mesh.levels().flat_map(|level| level.indices().iter())
}

/// Runs whose deltas take at most `capacity` texels each; `None` if one triangle's take more.
fn split(mesh: &Mesh<'_>, capacity: usize) -> Option<Vec<Run>> {
    let indices: Vec<u32> = all_indices(mesh).collect();
    let size = |&vertex: &u32| mesh.morph_deltas(vertex as usize).len() * DELTA;
    // For each vertex, the last run that counted it.
    let mut counted_in = vec![usize::MAX; mesh.vertex_count()];
    let (mut runs, mut taken) = (Vec::new(), 0);
    let mut run = Run { indices: 0..0, vertices: 0..0 };
    for triangle in indices.as_chunks::<3>().0 {
        let worst_case: usize = triangle.iter().map(size).sum();
        if worst_case > capacity {
            return None;
        }
        if taken + worst_case > capacity {
            let (index, vertex) = (run.indices.end, run.vertices.end);
            runs.push(run);
            (run, taken) = (Run { indices: index..index, vertices: vertex..vertex }, 0);
        }
        for vertex in triangle {
            if core::mem::replace(&mut counted_in[*vertex as usize], runs.len()) != runs.len() {
                taken += size(vertex);
            }
            // Vertices are in the order of their first use, so a run's new ones are a range.
            run.vertices.end = run.vertices.end.max(*vertex as usize + 1);
        }
        run.indices.end += 3;
    }
    runs.push(run);
    Some(runs)
}

impl StreamLayout {
    /// The indices that must be drawn with this table bound. They count through all of the mesh's
    /// [levels](Mesh::levels), one after another.
    #[must_use]
    pub fn indices(&self) -> Range<u32> {
        self.indices.clone()
    }

    /// The vertices that a compute shader skins with this table bound. A mesh's tables partition
    /// its vertices.
    #[must_use]
    pub fn vertices(&self) -> Range<usize> {
        self.vertices.clone()
    }

    /// The uniform that binds this table to a table of records, whose first record is that of the
    /// instance `first_character`.
    ///
    /// # Panics
    /// If the mesh's skeleton has another number of bones or morphs.
    #[must_use]
    #[track_caller]
    pub fn uniform(&self, records: RecordLayout, first_character: u32) -> [u32; 12] {
        self.check_fits(records);
        let is_there = |&(curve, _): &(u32, f32)| (curve as usize) < records.curves;
        let (visibility, shows_from) = self.visibility.filter(is_there).unwrap_or((ABSENT, 0.0));
        // `SkinLayout` in `skin.wgsl`.
        [
            first_character,
            records.texels() as u32,
            records.morph_weights_at() as u32,
            (records.blending == Blending::DualQuat).into(),
            self.offsets.extra_influences,
            self.offsets.tangents,
            self.offsets.colors,
            self.offsets.second_uvs,
            self.offsets.morph_starts,
            self.offsets.morph_deltas,
            visibility,
            shows_from.to_bits(),
        ]
    }

    /// Checks that the mesh can be drawn with such records.
    ///
    /// # Panics
    /// If the mesh's skeleton has another number of bones or morphs.
    #[track_caller]
    pub fn check_fits(&self, records: RecordLayout) {
        let morphs = self.morph_count.unwrap_or(records.morphs);
        assert!(
            (self.bone_count, morphs) == (records.bones, records.morphs),
            "mesh `{}` is for a skeleton of {} bones and {morphs} morphs, but these characters have \
             {} and {}",
            self.mesh,
            self.bone_count,
            records.bones,
            records.morphs,
        );
    }
}

impl fmt::Debug for Streams {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Streams").field("layout", &self.layout).finish_non_exhaustive()
    }
}
