//! What the converter writes blocks with, and hooks for tests and benchmarks.
//!
//! No part of the API: any release may change it.

use fearless_simd::Level;

pub use crate::asset::block::{Block, Section};
pub use crate::asset::clip::{ClipInfo, EventRow, Gait, MAX_SPANS};
pub use crate::asset::curve::{CurveKind, CurveRef, CurveRow};
#[cfg(feature = "alloc")]
pub use crate::asset::file::{is_skin_file, seal};
pub use crate::asset::joint::JointRow;
pub use crate::asset::layout::{Identity, MAX_JOINTS, Prop};
pub use crate::asset::mesh::MeshInfo;
pub use crate::asset::skeleton::SkeletonInfo;
#[cfg(feature = "alloc")]
pub use crate::asset::writer::Writer;
pub use crate::asset::{hash, humanoid_layout as humanoid};
pub use crate::codec::dense::layout::{DENSE, KEY_REACH, KeyIndex, Window};
pub use crate::codec::{Channel, Entry, Header, LANES, Tracks, groups};
pub use crate::hit::shape::{HitShapeRow, MAX_SHAPES};
pub use crate::ik::TwoBones;
pub use crate::material::factors::Factors;
#[cfg(feature = "alloc")]
pub use crate::material::pixels::{Encoding, Pixels};
pub use crate::material::rows::{Animated, MapRow, MaterialInfo, Property};
pub use crate::pose::expression::{ExpressionBind, ExpressionRow};
pub use crate::retarget::rules as retarget_rules;
pub use crate::spring::avatar::{
    ColliderRow, MAX_COLLIDERS, SpringRow, slot_count as spring_slots,
};
use crate::{
    BoneMatrix, Clip, Humanoid, Mask, Material, Mesh, Pose, Skeleton, SkinnedVertex, Texture,
};
#[cfg(feature = "std")]
pub use crate::{mask::owned::OwnedMask, play::hosted, pose::shared::SharedSkeleton};

/// The model of a file with these sections, which the caller guarantees are valid.
#[cfg(feature = "alloc")]
#[must_use]
pub fn assemble(sections: Writer<'_>) -> crate::OwnedModel {
    crate::OwnedModel::of_sound(crate::asset::file::FileWords::write(sections))
}

/// A copy of a model, with more clips that fit it.
#[cfg(feature = "alloc")]
#[must_use]
pub fn append_clips(owned: &crate::OwnedModel, more: &[&Clip<'_>]) -> crate::OwnedModel {
    let clips = [owned.model().clips, more].concat();
    crate::OwnedModel::copy(&crate::Model { clips: &clips, ..owned.model() }, owned.hidden_meshes())
}

/// Every material and texture of a file, in the order that its links count them.
#[cfg(feature = "alloc")]
#[must_use]
pub const fn looks(model: &crate::OwnedModel) -> (&[Material<'_>], &[Texture<'_>]) {
    (model.materials, model.textures)
}

/// A clip of nothing but tracks, to measure them with.
#[must_use]
pub fn bare_clip<'a>(
    skeleton: &Skeleton<'a>,
    tracks: Tracks<'a>,
    duration: f32,
    additive: bool,
) -> Clip<'a> {
    Clip {
        layout: skeleton.layout,
        tracks,
        duration,
        additive,
        ..Clip::read(Block::EMPTY, &[], &[])
    }
}

/// The roots of a mask that is only whole subtrees. There are none for [`Mask::ALL`].
#[must_use]
pub const fn plain_roots<'m>(mask: &'m Mask<'_>) -> Option<&'m [crate::Joint]> {
    mask.plain_roots()
}

/// The value of each of a pose's curves.
#[must_use]
pub fn curve_values<'p>(pose: &'p Pose<'_>) -> &'p [f32] {
    pose.values()
}

/// A material's numbers, and the curves that change them, for a renderer that borrows nothing.
#[cfg(feature = "alloc")]
#[derive(Clone, Debug)]
pub struct DetachedMaterial(Material<'static>, alloc::vec::Vec<Animated>);

#[cfg(feature = "alloc")]
impl DetachedMaterial {
    /// Leaves out its name and its textures.
    #[must_use]
    pub fn new(material: &Material<'_>) -> Self {
        static BLANK: Texture<'_> = Texture::read(Block::EMPTY);
        let Material { shading, factors, alpha_mode, states_alpha_mode, double_sided, .. } =
            *material;
        let maps = material.maps.map(|map| map.map(|map| MapRow::of(&map).read(&BLANK)));
        let (name, block) = ("", Block::EMPTY);
        let own = Material {
            name,
            shading,
            factors,
            alpha_mode,
            states_alpha_mode,
            double_sided,
            maps,
            block,
        };
        Self(own, material.animated().to_vec())
    }

    /// As [`Pose::material`].
    #[must_use]
    pub fn at(&self, pose: &Pose<'_>) -> Material<'static> {
        pose.animate(self.0, &self.1)
    }
}

/// Whether its alpha mode is the file's or comes from its pixels. Formats 1 and 2 went by its images' headers.
#[must_use]
pub const fn is_alpha_settled(material: &Material<'_>) -> bool {
    material.states_alpha_mode || !material.block.is_empty()
}

/// All of a material's numbers.
#[must_use]
pub const fn factors(material: &Material<'_>) -> Factors {
    material.factors
}

/// The error that a skeleton's model was allowed. Formats 1 and 2 do not say, and give 0.
#[must_use]
pub const fn error_budget(skeleton: &Skeleton<'_>) -> f32 {
    skeleton.block.info::<SkeletonInfo, 7>().error_budget
}

/// What the clips and joints of one rig have in common.
#[must_use]
pub const fn rig_of(clip: &Clip<'_>) -> u32 {
    clip.layout.rig
}

/// How many curves of any kind a skeleton has.
#[must_use]
pub const fn curve_count(skeleton: &Skeleton<'_>) -> usize {
    skeleton.curves.len()
}

/// Each joint's parent and the end of its subtree, as generated code lists them.
pub fn joint_links<'a>(skeleton: &Skeleton<'a>) -> impl Iterator<Item = (u16, u16)> + use<'a> {
    skeleton.joints.iter().map(|joint| (joint.parent, joint.end))
}

/// An item that was read from a block.
pub trait Baked<'a> {
    /// Its block.
    fn block(&self) -> Block<'a>;
}

macro_rules! baked {
    ($($type:ident),*) => {$(
        impl<'a> Baked<'a> for $type<'a> {
            fn block(&self) -> Block<'a> {
                self.block
            }
        }
    )*};
}
baked!(Skeleton, Clip, Mesh, Material, Texture);

/// The index of one of the game's curves among all of its skeleton's.
#[must_use]
pub const fn curve_index(curve: crate::Curve) -> usize {
    curve.0.index as usize
}

/// The index of an expression among all of its skeleton's curves.
#[must_use]
pub const fn expression_index(expression: crate::Expression) -> usize {
    expression.0.index as usize
}

/// The words of a humanoid map.
#[must_use]
pub const fn humanoid_words<'a>(humanoid: &Humanoid<'a>) -> &'a [u32] {
    humanoid.words
}

/// Makes every later operation on `pose` use one instruction set.
pub fn set_level(pose: &mut Pose<'_>, level: Level) {
    pose.state.level = level;
}

/// The instruction set that every processor of this kind has. The converter measures with it, so that a file
/// gives the same bytes from the program, `build.rs` and the macro, and on every machine.
#[must_use]
pub fn baseline() -> Level {
    Level::baseline()
}

/// A rest pose that uses the [`baseline`].
#[cfg(feature = "alloc")]
#[must_use]
pub fn baseline_pose<'a>(skeleton: &'a Skeleton<'a>) -> Pose<'a, crate::Heap> {
    let mut pose = Pose::new(skeleton);
    set_level(&mut pose, baseline());
    pose
}

/// [`Mesh::skin`] with one instruction set.
pub fn skin(
    level: Level,
    mesh: &Mesh<'_>,
    bones: &[BoneMatrix],
    morph_weights: &[f32],
    out: &mut [SkinnedVertex],
) {
    mesh.skin_with(level, bones, morph_weights, out);
}

/// A culled crowd's two compute shaders.
#[cfg(feature = "std")]
#[must_use]
pub const fn culling_wgsl() -> [&'static str; 2] {
    [crate::gpu::culling::apply_wgsl(), crate::gpu::culling::cull_wgsl()]
}

/// The nodes of a humanoid map.
#[must_use]
pub fn humanoid_nodes<'a>(humanoid: &Humanoid<'a>) -> &'a [humanoid::Node] {
    humanoid.nodes()
}
