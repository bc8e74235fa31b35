//! Triangles, and the vertices that they use.

use core::fmt;
use core::ops::Range;

use crate::vertex::MorphDelta;
use crate::{Influences, Material, Vertex};

/// A mesh's triangles: three indices each, anticlockwise from outside.
#[derive(Clone, Copy, Debug)]
pub enum Indices<'a> {
    /// For a mesh of at most 65,535 vertices.
    U16(&'a [u16]),
    /// For a larger one.
    U32(&'a [u32]),
}

impl<'a> Indices<'a> {
    /// How many indices there are.
    #[must_use]
    pub const fn len(&self) -> usize {
        match self {
            Self::U16(indices) => indices.len(),
            Self::U32(indices) => indices.len(),
        }
    }

    /// Whether there are none.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every index, widened.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = u32> + Clone + use<'a> {
        let indices = *self;
        (0..self.len()).map(move |i| match indices {
            Self::U16(indices) => indices[i].into(),
            Self::U32(indices) => indices[i],
        })
    }

    /// The bytes of an index buffer.
    #[must_use]
    pub const fn as_bytes(&self) -> &'a [u8] {
        match *self {
            Self::U16(indices) => bytemuck::must_cast_slice(indices),
            Self::U32(indices) => bytemuck::must_cast_slice(indices),
        }
    }
}

/// The triangles of a mesh that share a material.
#[derive(Clone, Copy, Debug)]
pub struct Submesh<'a> {
    pub(crate) first_index: u32,
    pub(crate) end_index: u32,
    pub(crate) material: &'a Material<'a>,
}

impl<'a> Submesh<'a> {
    /// Its part of the mesh's indices, as `draw_indexed` takes it.
    #[must_use]
    pub const fn indices(&self) -> Range<u32> {
        self.first_index..self.end_index
    }

    /// Its material.
    #[must_use]
    pub const fn material(&self) -> &'a Material<'a> {
        self.material
    }
}

/// One mesh of a model. A rigid one, such as a prop, has one bone for all its vertices.
///
/// Each optional stream has an entry for every vertex.
pub struct Mesh<'a> {
    pub(crate) name: &'a str,
    pub(crate) bone_count: u32,
    /// How many morphs the skeleton has, over all meshes.
    pub(crate) morph_count: u32,
    /// `Vertex`.
    pub(crate) vertices: &'a [u32],
    pub(crate) indices: Indices<'a>,
    pub(crate) submeshes: &'a [Submesh<'a>],
    /// Optional `Influences`.
    pub(crate) extra_influences: &'a [u32],
    /// Optional `[u16; 4]`.
    pub(crate) colors: &'a [u32],
    /// Optional `[f32; 2]`.
    pub(crate) second_uvs: &'a [u32],
    /// Optional `[f32; 4]`.
    pub(crate) tangents: &'a [u32],
    /// Optional: where each vertex's run in `morph_deltas` starts, then where the last one ends.
    pub(crate) morph_starts: &'a [u32],
    /// `MorphDelta`.
    pub(crate) morph_deltas: &'a [u32],
    /// Its levels of detail after the whole mesh, with ascending errors.
    pub(crate) levels: &'a [LevelDef<'a>],
}

fn optional<T: bytemuck::Pod>(words: &[u32]) -> Option<&[T]> {
    (!words.is_empty()).then(|| bytemuck::cast_slice(words))
}

impl<'a> Mesh<'a> {
    /// Its name in the file.
    #[must_use]
    pub const fn name(&self) -> &'a str {
        self.name
    }

    /// How many vertices it has.
    #[must_use]
    pub const fn vertex_count(&self) -> usize {
        size_of_val(self.vertices) / size_of::<Vertex>()
    }

    /// Its vertices, in the order that its triangles first use them.
    #[must_use]
    pub fn vertices(&self) -> &'a [Vertex] {
        bytemuck::cast_slice(self.vertices)
    }

    /// Its triangles, ordered for the GPU's vertex cache.
    #[must_use]
    pub const fn indices(&self) -> Indices<'a> {
        self.indices
    }

    /// One for each material; at least one.
    #[must_use]
    pub const fn submeshes(&self) -> &'a [Submesh<'a>] {
        self.submeshes
    }

    /// The fifth to eighth bones, if four would break the error budget.
    #[must_use]
    pub fn extra_influences(&self) -> Option<&'a [Influences]> {
        optional(self.extra_influences)
    }

    /// Vertex colours: linear RGBA in 65,535ths.
    #[must_use]
    pub fn colors(&self) -> Option<&'a [[u16; 4]]> {
        optional(self.colors)
    }

    /// The second UV set, with V pointing down.
    #[must_use]
    pub fn second_uvs(&self) -> Option<&'a [[f32; 2]]> {
        optional(self.second_uvs)
    }

    /// MikkTSpace tangents, if the mesh has UVs, and has a normal map or they were asked for. The
    /// bitangent is `cross(normal, xyz) * w`, and points up the image, as glTF and Blender have it.
    #[must_use]
    pub fn tangents(&self) -> Option<&'a [[f32; 4]]> {
        optional(self.tangents)
    }

    /// Whether any morph target moves it.
    #[must_use]
    pub const fn has_morphs(&self) -> bool {
        !self.morph_starts.is_empty()
    }

    /// What the morphs add to one vertex, for a renderer that morphs it itself. Empty if none moves it.
    ///
    /// # Panics
    /// If there is no such vertex.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn morph_deltas(&self, vertex: usize) -> &'a [MorphDelta] {
        assert!(vertex < self.vertex_count(), "mesh `{}` has no vertex {vertex}", self.name());
        if !self.has_morphs() {
            return &[];
        }
        let starts = self.morph_starts;
        let deltas: &[MorphDelta] = bytemuck::cast_slice(self.morph_deltas);
        &deltas[starts[vertex] as usize..starts[vertex + 1] as usize]
    }
}

impl fmt::Debug for Mesh<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh")
            .field("name", &self.name())
            .field("vertices", &self.vertex_count())
            .finish_non_exhaustive()
    }
}

/// A simplified list of a mesh's triangles, as generated code stores it.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct LevelDef<'a> {
    pub(crate) error: f32,
    pub(crate) indices: Indices<'a>,
    /// Where each of the mesh's submeshes ends in `indices`.
    pub(crate) submesh_ends: &'a [u32],
}
