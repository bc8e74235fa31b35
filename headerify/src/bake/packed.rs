//! A baked model's arrays.

use std::ops::Range;

use skin_runtime::v2::Tracks;
use skin_runtime::{Bounds, Indices};

use super::humanoid::PackedHumanoid;
use crate::plan::{MaskPlan, Span};
use crate::record::record;
use crate::scene::{Image, Material};

/// It owns what a generated file holds in statics. `skin_runtime::v1` describes the words.
#[derive(Debug, Default)]
pub struct Packed {
    pub skeleton: PackedSkeleton,
    pub meshes: Vec<PackedMesh>,
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    pub clips: Vec<PackedClip>,
    pub masks: Vec<MaskPlan>,
    pub budget: f32,
    /// `None` for a skeleton that is not known to be a person's.
    pub humanoid: Option<PackedHumanoid>,
}

#[derive(Debug, Default)]
pub struct PackedSkeleton {
    pub id: u32,
    pub up: u8,
    pub joints: Vec<PackedJoint>,
    pub morphs: Vec<PackedMorph>,
    pub rest: Vec<u32>,
    pub inverse_binds: Vec<u32>,
    pub extra_bones: Vec<u32>,
    pub boxes: Vec<u32>,
}

#[derive(Debug)]
pub struct PackedJoint {
    pub name: String,
    /// A root is its own parent.
    pub parent: u16,
    /// The first joint after its subtree.
    pub end: u16,
}

#[derive(Debug)]
pub struct PackedMorph {
    pub name: String,
    pub id: u32,
    pub default_weight: f32,
}

#[derive(Debug)]
pub struct PackedClip {
    pub name: String,
    pub duration: f32,
    pub looping: bool,
    pub additive: bool,
    pub bounds: Bounds,
    pub events: Vec<(f32, String)>,
    pub spans: Vec<Span>,
    pub tracks: PackedTracks,
    pub error: f32,
}

#[derive(Debug)]
pub struct PackedTracks {
    pub words: Vec<u32>,
    /// Whether the words are in format 2's layout, or in format 1's.
    pub windowed: bool,
}

impl PackedTracks {
    pub fn view(&self) -> Tracks<'_> {
        if self.windowed { Tracks::Windows(&self.words) } else { Tracks::Keys(&self.words) }
    }
}

#[derive(Debug, Default)]
pub struct PackedMesh {
    pub name: String,
    pub vertices: Vec<u32>,
    pub indices: IndexBuffer,
    /// Each one's indices and material.
    pub submeshes: Vec<(Range<u32>, usize)>,
    pub extra_influences: Vec<u32>,
    pub colors: Vec<u32>,
    pub second_uvs: Vec<u32>,
    pub tangents: Vec<u32>,
    pub morph_starts: Vec<u32>,
    pub morph_deltas: Vec<u32>,
    /// After the whole mesh, with ascending errors.
    pub levels: Vec<PackedLevel>,
}

#[derive(Debug)]
pub struct PackedLevel {
    pub error: f32,
    pub indices: IndexBuffer,
    pub submesh_ends: Vec<u32>,
}

#[derive(Debug)]
pub enum IndexBuffer {
    U16(Vec<u16>),
    U32(Vec<u32>),
}

impl Default for IndexBuffer {
    fn default() -> Self {
        Self::U16(Vec::new())
    }
}

impl IndexBuffer {
    /// As narrow as the count of vertices allows.
    pub fn new(indices: Vec<u32>, vertices: usize) -> Self {
        // 65,535 itself would restart a strip.
        if vertices <= usize::from(u16::MAX) {
            Self::U16(indices.iter().map(|&index| index as u16).collect())
        } else {
            Self::U32(indices)
        }
    }

    pub fn view(&self) -> Indices<'_> {
        match self {
            Self::U16(indices) => Indices::U16(indices),
            Self::U32(indices) => Indices::U32(indices),
        }
    }
}

impl PackedMesh {
    pub fn bytes(&self) -> usize {
        let Self {
            vertices,
            extra_influences,
            colors,
            second_uvs,
            tangents,
            morph_starts,
            morph_deltas,
            ..
        } = self;
        let streams =
            [vertices, extra_influences, colors, second_uvs, tangents, morph_starts, morph_deltas];
        let indices = self.levels.iter().map(|level| &level.indices).chain([&self.indices]);
        indices.map(|indices| indices.view().as_bytes().len()).sum::<usize>()
            + streams.iter().map(|words| size_of_val(&words[..])).sum::<usize>()
    }
}

impl PackedSkeleton {
    pub fn bone_count(&self) -> usize {
        self.joints.len() + self.extra_bones.len()
    }
}

record!(PackedClip { name, duration, looping, additive, bounds, events, spans, tracks, error });
record!(PackedTracks { words, windowed });
record!(Span { name, begin, end });
record!(PackedMesh {
    name,
    vertices,
    indices,
    submeshes,
    extra_influences,
    colors,
    second_uvs,
    tangents,
    morph_starts,
    morph_deltas,
    levels
});
record!(PackedLevel { error, indices, submesh_ends });
record!(
    enum IndexBuffer {
        U16(indices),
        U32(indices),
    }
);
