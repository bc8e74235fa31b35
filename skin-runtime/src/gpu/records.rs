//! A record is what the vertex shader reads of one character.

use core::fmt;
use std::vec::Vec;

use super::{ROW, Texel};
use crate::check_len;
use crate::{BoneMatrix, DualQuatBone, Pose, Skeleton};

/// The skinning method: how a vertex's bones are combined.
#[doc(alias = "SkinningMethod")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blending {
    /// As [`Mesh::skin`](crate::Mesh::skin).
    #[default]
    Linear,
    /// As [`Mesh::skin_dual_quat`](crate::Mesh::skin_dual_quat): twisted limbs keep their volume.
    DualQuat,
}

impl Blending {
    /// The method that a skeleton's skins were authored for.
    #[must_use]
    pub const fn of(skeleton: &Skeleton<'_>) -> Self {
        if skeleton.is_dual_quat() { Self::DualQuat } else { Self::Linear }
    }
}

/// The layout of one character's record: its placement, its bones and its curves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordLayout {
    pub(super) skeleton: u32,
    pub(super) bones: usize,
    pub(super) morphs: usize,
    /// The number of curves, morphs included. A record stores the others as differences from their
    /// defaults.
    pub(super) curves: usize,
    pub(super) blending: Blending,
}

impl RecordLayout {
    /// The layout for characters with `skeleton`.
    #[must_use]
    pub fn new(skeleton: &Skeleton<'_>, blending: Blending) -> Self {
        let (bones, morphs) = (skeleton.bone_count(), skeleton.morphs().len());
        Self {
            skeleton: skeleton.layout.id,
            bones,
            morphs,
            curves: skeleton.curves.len(),
            blending,
        }
    }

    /// How many bones a record has.
    #[must_use]
    pub const fn bone_count(self) -> usize {
        self.bones
    }

    /// How many texels a record takes.
    #[must_use]
    pub const fn texels(self) -> usize {
        self.morph_weights_at() + self.curves.div_ceil(4)
    }

    /// The placement and each bone take three texels.
    pub(super) const fn morph_weights_at(self) -> usize {
        3 + 3 * self.bones
    }
}

/// The records of characters that were posed on the CPU, ready to upload. Once it has grown, it
/// allocates nothing.
pub struct Records {
    layout: RecordLayout,
    texels: Vec<Texel>,
    len: usize,
}

impl Records {
    /// No records yet.
    #[must_use]
    pub const fn new(layout: RecordLayout) -> Self {
        Self { layout, texels: Vec::new(), len: 0 }
    }

    /// The layout of each record.
    #[must_use]
    pub const fn layout(&self) -> RecordLayout {
        self.layout
    }

    /// How many there are.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Removes them all.
    pub const fn clear(&mut self) {
        self.len = 0;
    }

    /// The records, one after another. Unless there are none, at least a [`ROW`] of padding
    /// follows, so that a texture can take whole rows from any record on.
    #[must_use]
    pub fn texels(&self) -> &[Texel] {
        &self.texels
    }

    /// Adds a character. `placement` takes it from model space to the world.
    ///
    /// # Panics
    /// If the pose is for another skeleton.
    #[track_caller]
    pub fn push(&mut self, pose: &Pose<'_>, placement: BoneMatrix) {
        assert!(
            pose.state.skeleton.layout.id == self.layout.skeleton,
            "the pose is for another skeleton than these characters"
        );
        check_len("bone matrices", pose.state.skeleton.bone_count(), self.layout.bones);
        let others = self.write(placement, pose.morph_weights(), |bones| pose.bone_matrices(bones));
        let curves =
            pose.values().iter().zip(pose.state.skeleton.curves).skip(pose.morph_weights().len());
        others
            .iter_mut()
            .zip(curves)
            .for_each(|(out, (value, curve))| *out = value - curve.default);
    }

    /// As [`push`](Self::push), for bone matrices that you already have. Meshes show as they do at rest.
    ///
    /// # Panics
    /// If `bones` or `morph_weights` is not of the skeleton's length.
    #[track_caller]
    pub fn push_bones(
        &mut self,
        bones: &[BoneMatrix],
        morph_weights: &[f32],
        placement: BoneMatrix,
    ) {
        check_len("bone matrices", bones.len(), self.layout.bones);
        self.write(placement, morph_weights, |out| out.copy_from_slice(bones));
    }

    /// Returns the curves that follow the morphs, which are at their defaults.
    #[track_caller]
    fn write(
        &mut self,
        placement: BoneMatrix,
        morph_weights: &[f32],
        write_bones: impl FnOnce(&mut [BoneMatrix]),
    ) -> &mut [f32] {
        check_len("morph weights", morph_weights.len(), self.layout.morphs);
        let texels = self.layout.texels();
        let needed = (self.len + 1) * texels + ROW;
        self.texels.resize(self.texels.len().max(needed), [0; 4]);
        let record = &mut self.texels[self.len * texels..][..texels];
        let (matrices, weights) = record.split_at_mut(self.layout.morph_weights_at());
        let matrices: &mut [BoneMatrix] = bytemuck::cast_slice_mut(matrices);
        matrices[0] = placement;
        write_bones(&mut matrices[1..]);
        if self.layout.blending == Blending::DualQuat {
            for bone in &mut matrices[1..] {
                *bone = bytemuck::must_cast(DualQuatBone::from(*bone));
            }
        }
        let (morphs, others) =
            bytemuck::must_cast_slice_mut(weights).split_at_mut(morph_weights.len());
        morphs.copy_from_slice(morph_weights);
        others.fill(0.0);
        self.len += 1;
        others
    }
}

impl fmt::Debug for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records")
            .field("len", &self.len)
            .field("layout", &self.layout)
            .finish_non_exhaustive()
    }
}
