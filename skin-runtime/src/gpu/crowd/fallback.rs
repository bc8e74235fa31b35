//! Poses a crowd on the CPU, for devices with no compute shaders.

use core::fmt;
use std::vec::Vec;

use super::{Library, Member};
use crate::gpu::Records;
use crate::{Clip, Heap, Mask, Pose, v1};

/// Poses [`Member`]s on the CPU, to the same result as a [`PoseShader`](super::PoseShader). It keeps
/// a copy of their library.
pub struct CpuPoser {
    id: u32,
    joints: Vec<v1::JointDef<'static>>,
    morphs: Vec<v1::MorphDef<'static>>,
    rest: Vec<u32>,
    inverse_binds: Vec<u32>,
    extra_bones: Vec<u32>,
    /// Each clip with no words, and its words.
    clips: Vec<(v1::Clip<'static>, Vec<u32>)>,
    masks: Vec<f32>,
    /// A pose borrows its skeleton, so between frames only its memory is kept.
    storage: Option<Heap>,
}

impl CpuPoser {
    /// Copies the skeleton, the clips and the masks.
    #[must_use]
    pub fn new(library: Library<'_>) -> Self {
        let skeleton = library.skeleton;
        let clips = library.clips.iter().map(|clip| {
            let Clip { skeleton, duration, looping, additive, bounds, tracks, .. } = **clip;
            let (name, events) = ("", &[]);
            let bare = v1::Clip {
                name,
                skeleton,
                duration,
                looping,
                additive,
                bounds: [bounds.min, bounds.max],
                events,
                words: &[],
            };
            (bare, tracks.words().to_vec())
        });
        let joints = skeleton.joints.iter().map(|joint| v1::JointDef {
            name: "",
            parent: joint.parent,
            end: joint.end,
        });
        let morphs = skeleton.morphs.iter().map(|m| v1::morph_def("", m.id, m.default_weight));
        Self {
            id: skeleton.id,
            joints: joints.collect(),
            morphs: morphs.collect(),
            rest: skeleton.rest.words().to_vec(),
            inverse_binds: skeleton.inverse_binds.to_vec(),
            extra_bones: skeleton.extra_bones.to_vec(),
            clips: clips.collect(),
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
        // Posing uses neither the up axis nor the boxes.
        let skeleton = v1::Skeleton {
            id: self.id,
            up: 1,
            joints: &self.joints,
            morphs: &self.morphs,
            rest: &self.rest,
            inverse_binds: &self.inverse_binds,
            extra_bones: &self.extra_bones,
            boxes: &[],
        }
        .build();
        let clip = |index: u16| {
            let (bare, words) = &self.clips[usize::from(index)];
            v1::Clip { words, ..*bare }.build()
        };
        let mut pose = match self.storage.take() {
            Some(storage) => Pose::at_rest(&skeleton, storage),
            None => Pose::new(&skeleton),
        };
        let joints = self.joints.len();
        for Member { words: member } in members {
            pose.sample(&clip(member.clip), member.time);
            for layer in member.layers() {
                let weights = &self.masks[usize::from(layer.mask) * joints..][..joints];
                let mask = if layer.mask == super::MaskId::ALL {
                    Mask::ALL
                } else {
                    Mask::weights(weights)
                };
                pose.layer(&clip(layer.clip), layer.time, &mask, layer.weight);
            }
            records.push(&pose, member.placement);
        }
        self.storage = Some(pose.into_storage());
    }
}

impl fmt::Debug for CpuPoser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CpuPoser").field("clips", &self.clips.len()).finish_non_exhaustive()
    }
}
