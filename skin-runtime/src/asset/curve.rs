//! Named numbers that clips animate: morph weights, visibility, material values and a game's own.

use super::block::{Block, Section, Text};

/// One morph target of a model. It moves every mesh that has a target of its name. Generated code has
/// a constant for each, in `morphs`.
#[doc(alias("BlendShape", "ShapeKey", "MorphTarget"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Morph(pub(crate) CurveRef);

impl Morph {
    /// Its index in [`Pose::morph_weights`](crate::Pose::morph_weights).
    #[must_use]
    pub const fn index(self) -> usize {
        self.0.index as usize
    }
}

/// A number that clips animate for the game, such as how tightly a hand grips. Read it with
/// [`Pose::curve`](crate::Pose::curve). Generated code has a constant for each, in `curves`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Curve(pub(crate) CurveRef);

/// A VRM avatar's expression, such as `happy` or `blink`: a weight that sets morphs and material values.
/// Generated code has a constant for each, in `expressions`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Expression(pub(crate) CurveRef);

/// Identifies a curve in any model that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct CurveRef {
    /// A hash of its kind and name.
    pub id: u32,
    /// Its index in its own model, which is tried before a search by id.
    pub index: u32,
}
crate::pod!(CurveRef, 8);

impl CurveRef {
    /// A flag in a track's `index`: the track also drives other meshes' morphs of the same name.
    pub const WITH_NAMESAKES: u32 = 1 << 31;
}

/// What a curve drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CurveKind {
    /// A morph's weight.
    Morph,
    /// A mesh's visibility.
    Visibility,
    /// A property of a material.
    Material,
    /// A value that the game reads.
    Game,
    /// An expression's weight.
    Expression,
}

/// One of a skeleton's curves.
#[derive(Clone, Copy, Debug)]
pub struct CurveDef<'a> {
    pub(crate) name: &'a str,
    pub(crate) id: u32,
    pub(crate) default: f32,
    pub(crate) kind: CurveKind,
    pub(crate) namesakes: u16,
}

/// One curve in a block.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct CurveRow {
    /// Its name in the source file.
    pub name: Text,
    /// As in a [`CurveRef`].
    pub id: u32,
    /// Its value at rest.
    pub default: f32,
    /// A [`CurveKind`].
    pub kind: u16,
    /// How many of the next curves are other meshes' morphs of this name, which some clip animates
    /// separately.
    pub namesakes: u16,
}
crate::pod!(CurveRow, 20);

impl<'a> CurveDef<'a> {
    pub(crate) const fn rows(block: Block<'a>) -> &'a [CurveRow] {
        block.rows::<_, 5>(Section::Curves)
    }

    pub(crate) const fn read(block: Block<'a>, index: usize) -> Self {
        let CurveRow { name, id, default, kind, namesakes } = Self::rows(block)[index];
        let kind = match kind {
            0 => CurveKind::Morph,
            1 => CurveKind::Visibility,
            3 => CurveKind::Game,
            4 => CurveKind::Expression,
            _ => CurveKind::Material,
        };
        Self { name: block.text(name), id, default, kind, namesakes }
    }
}

/// The minimum value of a visibility curve at which a mesh shows. It is a little under a half, so
/// that in an even blend of two clips, rounding cannot hide both of two alternating meshes.
pub const SHOWS_FROM: f32 = 0.4999;
