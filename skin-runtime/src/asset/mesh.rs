//! Triangles, and the vertices that they use.

use core::fmt;
use core::ops::Range;

use super::block::{Block, Section, slice};
use super::curve::CurveRef;
use super::level::LevelDef;
use crate::{Influences, Material, MorphDelta, Vertex};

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

    /// `len` indices from `start` in a section of a mesh's block.
    pub(super) const fn read(block: Block<'a>, section: Section, start: u32, len: u32) -> Self {
        let words = block.words(section);
        if block.info::<MeshInfo, 3>().has_wide_indices != 0 {
            Self::U32(slice(words, start, len))
        } else {
            Self::U16(slice(bytemuck::must_cast_slice(words), start, len))
        }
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
    pub(crate) indices: Indices<'a>,
    pub(crate) submeshes: &'a [Submesh<'a>],
    /// Each stream has the layout of its [`Section`].
    pub(crate) vertices: &'a [u32],
    pub(crate) extra_influences: &'a [u32],
    pub(crate) colors: &'a [u32],
    pub(crate) second_uvs: &'a [u32],
    pub(crate) tangents: &'a [u32],
    pub(crate) morph_starts: &'a [u32],
    pub(crate) morph_deltas: &'a [u32],
    /// Its LODs after LOD 0, with ascending errors.
    pub(crate) levels: &'a [LevelDef<'a>],
    pub(crate) block: Block<'a>,
}

/// A mesh's [`Section::Info`].
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct MeshInfo {
    /// How many bones its skeleton has.
    pub bone_count: u32,
    /// How many morphs its skeleton has.
    pub morph_count: u32,
    /// 1 if an index has 32 bits, and 0 if it has 16.
    pub has_wide_indices: u32,
}
crate::pod!(MeshInfo, 12);

fn optional<T: bytemuck::Pod>(words: &[u32]) -> Option<&[T]> {
    (!words.is_empty()).then(|| bytemuck::cast_slice(words))
}

impl<'a> Mesh<'a> {
    pub(crate) const fn read(
        block: Block<'a>,
        submeshes: &'a [Submesh<'a>],
        levels: &'a [LevelDef<'a>],
    ) -> Self {
        let info = block.info::<MeshInfo, 3>();
        let index_count =
            block.bytes(Section::Indices).len() / if info.has_wide_indices != 0 { 4 } else { 2 };
        Self {
            name: block.name(),
            bone_count: info.bone_count,
            morph_count: info.morph_count,
            indices: Indices::read(block, Section::Indices, 0, index_count as u32),
            submeshes,
            vertices: block.words(Section::Vertices),
            extra_influences: block.words(Section::ExtraInfluences),
            colors: block.words(Section::Colors),
            second_uvs: block.words(Section::SecondUvs),
            tangents: block.words(Section::Tangents),
            morph_starts: block.words(Section::MorphStarts),
            morph_deltas: block.words(Section::MorphDeltas),
            levels,
            block,
        }
    }

    pub(crate) const fn visibility(&self) -> Option<CurveRef> {
        self.block.rows::<_, 2>(Section::Visibility).first().copied()
    }

    #[cfg(feature = "std")]
    pub(crate) const fn shows_at_rest(&self) -> bool {
        !matches!(self.block.words(Section::Visibility), [_, _, 0, ..])
    }

    /// Whether any clip animates its visibility, which [`Pose::shows`](crate::Pose::shows) then
    /// gives.
    #[must_use]
    pub const fn has_visibility(&self) -> bool {
        self.visibility().is_some()
    }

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

    /// Each vertex's fifth to eighth bones, if four would exceed the error budget.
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
