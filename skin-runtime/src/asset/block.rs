//! A block: a table of sections, and then their data. It is format 3.
//!
//! | words | what |
//! |---|---|
//! | 0 | [`VERSION`] |
//! | 1 | the number of sections |
//! | 3 for each section | its [`Section`] number, its first word, and its length in bytes |
//!
//! Sections lie in the table's order, and do not overlap. A reader skips an unknown section, unless
//! its number has the bit [`NEEDED`]. A missing section is empty, and a short [`Section::Info`] is
//! padded with zeros. So a new field needs no new version.

use bytemuck::Pod;

#[cfg(feature = "alloc")]
use super::{Checked, require};

/// The format of every block.
pub const VERSION: u32 = 3;
/// Marks a section without which the block would play wrongly.
pub const NEEDED: u32 = 1 << 31;

macro_rules! sections {
    ($($(#[$doc:meta])* $name:ident = $number:literal,)*) => {
        /// What a part of a block holds. A number keeps its meaning once it is released.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u32)]
        pub enum Section {
            $($(#[$doc])* $name = $number,)*
        }

        #[cfg(feature = "alloc")]
        const fn is_known(number: u32) -> bool {
            matches!(number, $($number)|*)
        }
    };
}

sections! {
    /// The block's name, in UTF-8.
    Name = 1,
    /// Its scalar fields: a `ClipInfo`, a `MeshInfo` and so on.
    Info = 2,
    /// The UTF-8 that the names in its rows point into.
    Text = 3,
    /// For each submesh or map, the index of its material or texture in the file.
    Links = 4,

    /// A skeleton's `JointRow`s.
    Joints = 16,
    /// A skeleton's or a clip's `Prop`s.
    Props = 17,
    /// A skeleton's `CurveRow`s, the morphs first.
    Curves = 18,
    /// A clip's packed tracks, or a skeleton's rest pose.
    Tracks = 19,
    /// A `BoneMatrix` for each bone.
    InverseBinds = 20,
    /// For each bone after the joints' own, its joint's index, or `u32::MAX` if it has no joint.
    ExtraBones = 21,
    /// For each bone, the centre and half size of its vertices' AABB. The size is negative if it
    /// has no vertices.
    Boxes = 22,
    /// A clip's `EventRow`s for instant events, in order of time.
    Events = 23,
    /// A clip's `EventRow`s for spans, in order of name.
    Spans = 24,
    /// A skeleton's `HitShapeRow`s, parents first.
    HitShapes = 25,
    /// A humanoid's hips, and then the hip, knee, ankle and ball of each leg.
    Legs = 26,
    /// A skeleton's `ExpressionRow`s.
    Expressions = 27,
    /// Their `ExpressionBind`s.
    ExpressionBinds = 28,
    /// A skeleton's `SpringRow`s, parents first.
    Springs = 29,
    /// Their `ColliderRow`s.
    Colliders = 30,
    /// Collider indices. Each spring has a range of them.
    ColliderLists = 31,

    /// A mesh's `Vertex`es.
    Vertices = 32,
    /// Three vertex indices for each triangle. `MeshInfo` gives their width.
    Indices = 33,
    /// Where each submesh ends among the indices.
    SubmeshEnds = 34,
    /// `Influences` for each vertex.
    ExtraInfluences = 35,
    /// A `[u16; 4]` for each vertex.
    Colors = 36,
    /// A `[f32; 2]` for each vertex.
    SecondUvs = 37,
    /// A `[f32; 4]` for each vertex.
    Tangents = 38,
    /// Where each vertex's run of deltas starts, and then where the last one ends.
    MorphStarts = 39,
    /// `MorphDelta`s.
    MorphDeltas = 40,
    /// The error of each LOD after LOD 0, ascending.
    LevelErrors = 41,
    /// Those LODs' indices, one LOD after another.
    LevelIndices = 42,
    /// For each of those LODs, where each submesh ends among its indices.
    LevelEnds = 43,
    /// The `CurveRef` of a mesh's visibility, and then 1 if it shows at rest or 0 if not.
    Visibility = 44,
    /// The bounding boxes of triangle clusters, for ray casts. `hit/triangles.rs` has the layout.
    Clusters = 45,

    /// A material's `Factors`.
    Factors = 48,
    /// Its `MapRow`s.
    Maps = 49,
    /// Its `Animated` properties.
    Animated = 50,
    /// A texture's image file.
    Image = 51,
    /// For each of a skeleton's joints, how far a vertex may move if the joint uses its parent's
    /// bone matrix. It is no less than any child's, and `f32::MAX` for a root. Zeros pad the last
    /// group of eight.
    LodErrors = 52,

    /// The joints whose subtrees make up a mask.
    Roots = 56,
    /// A mask's weight for each joint, in place of roots.
    Weights = 57,

    /// A file's skeleton, as a block.
    Skeleton = 64,
    /// One of a file's clips, as a block.
    Clip = 65,
    /// One of its meshes.
    Mesh = 66,
    /// One of its meshes that are never visible.
    HiddenMesh = 67,
    /// One of its materials.
    Material = 68,
    /// One of its textures.
    Texture = 69,
    /// One of its masks.
    Mask = 70,
    /// Its humanoid map.
    Humanoid = 71,
}

/// A range of bytes in a block's [`Section::Text`].
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Text {
    pub(super) start: u32,
    pub(super) len: u32,
}
crate::pod!(Text, 8);

/// The words of a block. Its readers panic on a block that is malformed, so one from a file is
/// checked first.
#[derive(Clone, Copy, Debug)]
pub struct Block<'a>(pub &'a [u32]);

impl<'a> Block<'a> {
    /// A block with no sections, which the items of formats 1 and 2 use.
    pub const EMPTY: Self = Self(&[VERSION, 0]);

    pub(super) const fn table(self) -> &'a [[u32; 3]] {
        self.0.split_at(2).1.as_chunks().0.split_at(self.0[1] as usize).0
    }

    pub(crate) const fn is_empty(self) -> bool {
        self.0[1] == 0
    }

    /// The words that hold a section, and how many of their bytes belong to it.
    pub(crate) const fn find(self, section: Section) -> Option<(&'a [u32], usize)> {
        let mut table = self.table();
        while let [[number, start, len], rest @ ..] = table {
            if *number & !NEEDED == section as u32 {
                return Some((slice(self.0, *start, len.div_ceil(4)), *len as usize));
            }
            table = rest;
        }
        None
    }

    /// The words of a section.
    #[must_use]
    pub const fn words(self, section: Section) -> &'a [u32] {
        match self.find(section) {
            Some((words, _)) => words,
            None => &[],
        }
    }

    /// The bytes of a section, which start on a word.
    #[must_use]
    pub const fn bytes(self, section: Section) -> &'a [u8] {
        let (words, len) = match self.find(section) {
            Some(found) => found,
            None => (self.0, 0),
        };
        bytemuck::must_cast_slice(words).split_at(len).0
    }

    /// A section of rows that are each `WORDS` long.
    pub(crate) const fn rows<T: Pod, const WORDS: usize>(self, section: Section) -> &'a [T] {
        const { assert!(size_of::<T>() == 4 * WORDS) };
        bytemuck::must_cast_slice(self.words(section).as_chunks::<WORDS>().0)
    }

    /// A section that is one value of `WORDS` words. Missing words are taken from `default`.
    pub(crate) const fn value<T: Pod, const WORDS: usize>(self, section: Section, default: T) -> T {
        let (mut value, stored): ([u32; WORDS], _) =
            (bytemuck::must_cast(default), self.words(section));
        let len = if stored.len() < WORDS { stored.len() } else { WORDS };
        value.split_at_mut(len).0.copy_from_slice(stored.split_at(len).0);
        bytemuck::must_cast(value)
    }

    /// Its [`Section::Info`], which is `WORDS` long.
    #[must_use]
    pub const fn info<T: Pod, const WORDS: usize>(self) -> T {
        self.value::<T, WORDS>(Section::Info, bytemuck::must_cast([0_u32; WORDS]))
    }

    pub(crate) const fn name(self) -> &'a str {
        utf8(self.bytes(Section::Name))
    }

    pub(crate) const fn text(self, text: Text) -> &'a str {
        utf8(slice(self.bytes(Section::Text), text.start, text.len))
    }
}

#[cfg(feature = "alloc")]
impl<'a> Block<'a> {
    /// The error for a block that needs a later release.
    pub(super) const NEWER: &'static str = "it is in a newer format";

    /// Checks the table and the name.
    pub(super) fn checked(words: &'a [u32]) -> Checked<Self> {
        let [version, count, rest @ ..] = words else { return Err("a block has no header") };
        require(*version <= VERSION, Self::NEWER)?;
        require(*version == VERSION && *count as usize <= rest.len() / 3, "a block has no table")?;
        let (block, mut end) = (Self(words), 2 + 3 * u64::from(*count));
        for &[number, start, len] in block.table() {
            require(number & NEEDED == 0 || is_known(number & !NEEDED), Self::NEWER)?;
            require(end <= start.into(), "sections overlap")?;
            end = u64::from(start) + u64::from(len.div_ceil(4));
        }
        require(end <= words.len() as u64, "a section runs past its block")?;
        require(str::from_utf8(block.bytes(Section::Name)).is_ok(), "a name is not UTF-8")?;
        Ok(block)
    }

    /// Its whole text section, validated once for many look-ups. Empty if it is not UTF-8.
    pub(super) fn texts(self) -> &'a str {
        str::from_utf8(self.bytes(Section::Text)).unwrap_or_default()
    }

    /// The words of each section of one kind.
    pub(super) fn all(self, section: Section) -> impl Iterator<Item = &'a [u32]> + Clone {
        let found =
            self.table().iter().filter(move |[number, ..]| number & !NEEDED == section as u32);
        found.map(move |&[_, start, len]| slice(self.0, start, len.div_ceil(4)))
    }
}

#[cfg(feature = "alloc")]
impl Text {
    /// The maximum length of a name in bytes. It bounds the time to read many names.
    const MAX_LEN: u32 = 1 << 14;

    /// Finds it in `texts`, its block's text section.
    pub(super) fn within(self, texts: &str) -> Checked<&str> {
        let text = texts.get(self.start as usize..).and_then(|rest| rest.get(..self.len as usize));
        text.filter(|_| self.len <= Self::MAX_LEN).ok_or("a name is cut or too long")
    }
}

pub(super) const fn slice<T>(items: &[T], start: u32, len: u32) -> &[T] {
    items.split_at(start as usize).1.split_at(len as usize).0
}

const fn utf8(bytes: &[u8]) -> &str {
    match str::from_utf8(bytes) {
        Ok(text) => text,
        Err(_) => panic!("a block's names are UTF-8"),
    }
}
