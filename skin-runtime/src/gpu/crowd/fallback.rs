//! Poses a crowd on the CPU, for devices with no compute shaders.

use core::fmt;
use std::vec::Vec;

use super::{Library, MaskId, Member};
use crate::gpu::Records;
use crate::{Heap, Mask, Model, OwnedModel, Pose};

/// Poses [`Member`]s on the CPU, to the same result as a [`PoseShader`](super::PoseShader). It keeps
/// a copy of their library.
pub struct CpuPoser {
    model: OwnedModel,
    masks: Vec<f32>,
    /// A pose borrows its skeleton, so between frames only its memory is kept.
    storage: Option<Heap>,
}

impl CpuPoser {
    /// Copies the skeleton, the clips and the masks.
    #[must_use]
    pub fn new(library: Library<'_>) -> Self {
        let model = Model::new(library.skeleton, &[], &library.clips);
        Self {
            model: OwnedModel::new(&model),
            masks: library.masks,
            storage: Some(Pose::new(library.skeleton).into_storage()),
        }
    }

    /// Adds a record for each member, all of which must be of this poser's library.
    ///
    /// # Panics
    /// If the records are for another skeleton.
    #[track_caller]
    pub fn pose(&mut self, members: &[Member], records: &mut Records) {
        let Model { skeleton, clips, .. } = self.model.model();
        let clip = |index: u16| clips[usize::from(index)];
        let mut pose = match self.storage.take() {
            Some(storage) => Pose::at_rest(skeleton, storage),
            None => Pose::new(skeleton),
        };
        let joints = skeleton.joint_count();
        for Member { words: member } in members {
            pose.set_allowed_error(member.allowed_error());
            pose.sample(clip(member.clip), member.time);
            for layer in member.layers() {
                let weights = &self.masks[usize::from(layer.mask) * joints..][..joints];
                let mask =
                    if layer.mask == MaskId::ALL { Mask::ALL } else { Mask::weights(weights) };
                pose.layer(clip(layer.clip), layer.time, &mask, layer.weight);
            }
            records.push(&pose, member.placement);
        }
        self.storage = Some(pose.into_storage());
    }
}

impl fmt::Debug for CpuPoser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CpuPoser")
            .field("clips", &self.model.model().clips().len())
            .finish_non_exhaustive()
    }
}
