//! A model on the heap.

use alloc::vec::Vec;
use core::fmt;

use super::arena::Arena;
use super::{FileWords, HEADER_WORDS, LoadError, check, copy};
use crate::asset::block::{Block, Section};
use crate::asset::clip::{EventRow, event_at, span_at};
use crate::asset::curve::CurveDef;
use crate::asset::joint::JointRow;
use crate::asset::level::LevelDef;
use crate::{Clip, Mask, Material, Mesh, Model, Skeleton, Submesh, Texture, v1, v3};

/// A model that owns its data, and frees it when it is dropped. It comes from a `.skin` file, or from
/// `headerify` while a game runs.
///
/// Whatever plays its clips borrows it. [`leak`](Self::leak) one that is never unloaded. Otherwise an
/// [`Animator`](crate::Animator) that is stored beside it can play its clips by name with
/// [`update_with`](crate::Animator::update_with), or be kept as an [`AnimatorState`](crate::AnimatorState).
pub struct OwnedModel {
    /// These borrow from the arena.
    file: &'static [u32],
    model: Model<'static>,
    hidden_meshes: &'static [&'static Mesh<'static>],
    pub(crate) materials: &'static [Material<'static>],
    pub(crate) textures: &'static [Texture<'static>],
    _arena: Arena,
}

impl OwnedModel {
    /// Loads a `.skin` file, from bytes in any alignment. It copies them once, and unpacks nothing.
    ///
    /// The bytes need not be trusted: whatever is accepted can be played and drawn.
    ///
    /// # Errors
    /// If the file is cut short, damaged, or from a newer release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let file = FileWords::read(bytes)?;
        check::file(&file.words()[HEADER_WORDS..]).map_err(|fault| {
            if fault == Block::NEWER { LoadError::Newer } else { LoadError::Damaged(fault) }
        })?;
        Ok(Self::of_sound(file))
    }

    /// Copies a model.
    #[must_use]
    pub fn new(model: &Model<'_>) -> Self {
        Self::copy(model, &[])
    }

    pub(crate) fn copy(model: &Model<'_>, hidden_meshes: &[&Mesh<'_>]) -> Self {
        Self::of_sound(copy::file(model, hidden_meshes))
    }

    /// Borrows its skeleton, meshes and clips. It costs nothing.
    #[must_use]
    pub const fn model(&self) -> Model<'_> {
        self.model
    }

    /// The model, kept until the program ends, as generated code's is. Poses and animators of it can be
    /// stored anywhere.
    #[must_use]
    pub fn leak(self) -> Model<'static> {
        alloc::boxed::Box::leak(self.into()).model()
    }

    /// The meshes that its file never shows, such as colliders, which [`model`](Self::model) leaves out.
    #[must_use]
    pub const fn hidden_meshes(&self) -> &[&Mesh<'_>] {
        self.hidden_meshes
    }

    /// The model as a `.skin` file.
    #[must_use]
    pub const fn as_bytes(&self) -> &[u8] {
        bytemuck::must_cast_slice(self.file)
    }

    /// Despite its type, the reference is valid only while `self` lives.
    #[cfg(feature = "std")]
    pub(crate) const fn unbound_skeleton(&self) -> &'static Skeleton<'static> {
        self.model.skeleton
    }

    /// From a file that was checked, or was written by this process.
    pub(crate) fn of_sound(FileWords { lines, len }: FileWords) -> Self {
        let mut arena = Arena::default();
        let file = &bytemuck::must_cast_slice(arena.keep(lines))[..len];
        let root = Block(&file[HEADER_WORDS..]);
        let blocks = |section| root.all(section).map(Block);

        let skeleton = skeleton(&mut arena, Block(root.words(Section::Skeleton)));
        let textures = arena.list(blocks(Section::Texture).map(Texture::read));
        let materials = arena.list(blocks(Section::Material).map(|block| {
            let links = block.words(Section::Links).iter();
            Material::read(block, &links.map(|&link| &textures[link as usize]).collect::<Vec<_>>())
        }));
        let [meshes, hidden_meshes] = [Section::Mesh, Section::HiddenMesh].map(|section| {
            let meshes = blocks(section).map(|block| mesh(&mut arena, block, materials)).collect();
            let meshes = arena.keep(meshes);
            arena.list(meshes)
        });
        let clips = clips(&mut arena, blocks(Section::Clip));
        let masks = blocks(Section::Mask)
            .map(|block| (block.name(), mask(&mut arena, block, skeleton)))
            .collect();
        let humanoid = root.find(Section::Humanoid).map(|(words, _)| v3::humanoid(skeleton, words));
        let model = Model {
            skeleton,
            meshes,
            clips: arena.list(clips),
            masks: arena.keep(masks),
            humanoid,
        };
        Self { file, model, hidden_meshes, materials, textures, _arena: arena }
    }
}

fn skeleton(arena: &mut Arena, block: Block<'static>) -> &'static Skeleton<'static> {
    let rows = (0..).zip(block.rows::<JointRow, 3>(Section::Joints));
    let texts = block.texts();
    let name = |row: &JointRow| row.name.within(texts).expect("its names were checked");
    let joints =
        arena.list(rows.map(|(index, row)| v1::joint_def(index, name(row), row.parent, row.end)));
    let curves =
        arena.list((0..CurveDef::rows(block).len()).map(|index| CurveDef::read(block, index)));
    arena.one(Skeleton::read(block, joints, curves))
}

fn mesh(
    arena: &mut Arena,
    block: Block<'static>,
    materials: &'static [Material<'static>],
) -> Mesh<'static> {
    let ends = block.words(Section::SubmeshEnds);
    let parts = [&0].into_iter().chain(ends).zip(ends).zip(block.words(Section::Links));
    let submeshes = arena.list(parts.map(|((&first_index, &end_index), &link)| Submesh {
        first_index,
        end_index,
        material: &materials[link as usize],
    }));
    let levels =
        (0..block.words(Section::LevelErrors).len()).map(|index| LevelDef::read(block, index));
    Mesh::read(block, submeshes, arena.list(levels))
}

fn clips(
    arena: &mut Arena,
    blocks: impl Iterator<Item = Block<'static>>,
) -> &'static [Clip<'static>] {
    let clip = |block: Block<'static>| {
        let indices = |section| 0..block.rows::<EventRow, 4>(section).len();
        let events = arena.list(indices(Section::Events).map(|index| event_at(block, index)));
        Clip::read(
            block,
            events,
            arena.list(indices(Section::Spans).map(|index| span_at(block, index))),
        )
    };
    let clips = blocks.map(clip).collect();
    arena.keep(clips)
}

fn mask(arena: &mut Arena, block: Block<'static>, skeleton: &Skeleton<'_>) -> Mask<'static> {
    match (block.words(Section::Weights), block.words(Section::Roots)) {
        ([], []) => Mask::ALL,
        ([], roots) => {
            Mask::subtrees(arena.list(roots.iter().map(|&root| skeleton.joint_at(root as usize))))
        }
        (weights, _) => Mask::weights(bytemuck::must_cast_slice(weights)),
    }
}

impl Clone for OwnedModel {
    fn clone(&self) -> Self {
        Self::copy(&self.model(), self.hidden_meshes())
    }
}

impl fmt::Debug for OwnedModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OwnedModel").field(&self.model()).finish()
    }
}
