//! Levels of detail.

use core::fmt;

use super::block::{Block, Section, slice};
use crate::{Indices, Mesh, Submesh};

/// One level of detail of a [`Mesh`]. Every level uses the mesh's own vertices, so only the indices
/// differ.
#[doc(alias = "LOD")]
#[derive(Clone, Copy)]
pub struct Level<'a> {
    error: f32,
    indices: Indices<'a>,
    /// The submeshes of LOD 0.
    submeshes: &'a [Submesh<'a>],
    /// `None` for LOD 0.
    submesh_ends: Option<&'a [u32]>,
}

impl<'a> Level<'a> {
    /// The maximum distance of its surface from the full mesh's, in the model's units, as measured
    /// at rest, in the model's clips and under its morphs. It is 0 for level 0.
    #[must_use]
    pub const fn error(&self) -> f32 {
        self.error
    }

    /// Its triangles. The indices have the same width as the mesh's own.
    #[must_use]
    pub const fn indices(&self) -> Indices<'a> {
        self.indices
    }

    /// Its part of each of the mesh's submeshes, as a range of this level's indices. A small
    /// submesh may have no triangles left.
    pub fn submeshes(&self) -> impl ExactSizeIterator<Item = Submesh<'a>> + Clone + use<'a> {
        let ends = self.submesh_ends;
        self.submeshes.iter().enumerate().map(move |(index, &whole)| match ends {
            Some(ends) => Submesh {
                first_index: index.checked_sub(1).map_or(0, |before| ends[before]),
                end_index: ends[index],
                ..whole
            },
            None => whole,
        })
    }
}

impl<'a> Mesh<'a> {
    /// Its levels of detail, with ever fewer triangles and larger errors. Level 0 is the whole
    /// mesh, and the only one unless the model was converted with `levels`.
    #[doc(alias = "lods")]
    pub fn levels(&self) -> impl ExactSizeIterator<Item = Level<'a>> + Clone + use<'a> {
        let (indices, submeshes, coarser) = (self.indices, self.submeshes, self.levels);
        (0..coarser.len() + 1).map(move |level| match level.checked_sub(1) {
            Some(index) => {
                let LevelDef { error, indices, submesh_ends } = coarser[index];
                Level { error, indices, submeshes, submesh_ends: Some(submesh_ends) }
            }
            None => Level { error: 0.0, indices, submeshes, submesh_ends: None },
        })
    }

    /// The index of the coarsest level whose [error](Level::error) is at most `error`.
    #[doc(alias("select_lod", "LOD"))]
    #[must_use]
    pub fn level_within(&self, error: f32) -> usize {
        self.levels.partition_point(|level| level.error <= error)
    }
}

impl fmt::Debug for Level<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Level")
            .field("triangles", &(self.indices.len() / 3))
            .field("error", &self.error)
            .finish_non_exhaustive()
    }
}

/// A simplified list of a mesh's triangles.
#[derive(Clone, Copy, Debug)]
pub struct LevelDef<'a> {
    pub(crate) error: f32,
    pub(crate) indices: Indices<'a>,
    /// Where each of the mesh's submeshes ends in `indices`.
    pub(crate) submesh_ends: &'a [u32],
}

impl<'a> LevelDef<'a> {
    pub(crate) const fn read(block: Block<'a>, index: usize) -> Self {
        let (ends, submeshes) =
            (block.words(Section::LevelEnds), block.words(Section::SubmeshEnds).len());
        let (mut start, mut earlier) = (0, 0);
        while earlier < index {
            earlier += 1;
            start += ends[earlier * submeshes - 1];
        }
        let submesh_ends = slice(ends, (index * submeshes) as u32, submeshes as u32);
        Self {
            error: f32::from_bits(block.words(Section::LevelErrors)[index]),
            indices: Indices::read(
                block,
                Section::LevelIndices,
                start,
                submesh_ends[submeshes - 1],
            ),
            submesh_ends,
        }
    }
}
