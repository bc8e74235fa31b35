//! Error sensitivity: how far a vertex moves per unit of error in each joint channel and each morph.

use glam::Vec4;
use skin_runtime::BoneMatrix;
use skin_runtime::internal::Channel;

use crate::bake::local::Local;
use crate::bake::rest::Rig;

#[derive(Clone, Debug)]
pub struct ErrorSensitivities {
    /// For each joint, a length for each [`Channel`].
    joints: Vec<[f32; 4]>,
    morphs: Vec<f32>,
}

impl ErrorSensitivities {
    /// Upper bounds for all of `poses`: each limb counts as fully extended.
    pub fn new<'a>(
        rig: &Rig,
        poses: impl Iterator<Item = (&'a [Local], &'a [BoneMatrix])>,
    ) -> Self {
        let count = rig.parents.len();
        let (mut stretch, mut offset) = (vec![0.0_f32; count], vec![0.0_f32; count]);
        let mut morphs = vec![0.0_f32; rig.curves.morph_count];
        for (pose, bones) in poses {
            for (sensitivity, reach) in morphs.iter_mut().zip(rig.morph_reaches(bones)) {
                *sensitivity = sensitivity.max(reach);
            }
            for (joint, local) in pose.iter().enumerate() {
                stretch[joint] = stretch[joint].max(local.stretch());
                offset[joint] = offset[joint].max(Vec4::from(local[Channel::Translation]).length());
            }
        }
        let mut reach = rig.radii.clone();
        for (joint, parent) in rig.parents.iter().enumerate().rev() {
            if let Some(parent) = *parent {
                reach[parent] = reach[parent].max(offset[joint] + stretch[joint] * reach[joint]);
            }
        }
        let (mut scales, mut sensitivities) =
            (Vec::with_capacity(count), Vec::with_capacity(count));
        for (joint, parent) in rig.parents.iter().enumerate() {
            let above = parent.map_or(1.0, |parent| scales[parent]);
            scales.push(above * stretch[joint]);
            // A quaternion changes by half the angle.
            sensitivities.push([
                2.0 * scales[joint] * reach[joint],
                above,
                above * reach[joint],
                above * reach[joint],
            ]);
        }
        Self { joints: sensitivities, morphs }
    }

    pub fn of(&self, joint: usize, channel: Channel) -> f32 {
        self.joints[joint][channel as usize]
    }

    pub fn of_morph(&self, morph: usize) -> f32 {
        self.morphs[morph]
    }
}
