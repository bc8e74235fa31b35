//! Records a sequence of poses as a clip's tracks.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::scene::{Interpolation, Keys, Motion, Scene, Track, Trs};

/// A joint's translations, rotations and scales, as changes from its rest.
#[derive(Clone, Default)]
struct RecordedKeys {
    values: [Vec<[f32; 4]>; 3],
    moves: bool,
}

pub struct Recorder<'a> {
    scene: &'a Scene,
    /// For each joint that can move, the inverse of its rest transform, and its keys.
    joints: Vec<Option<(DAffine3, RecordedKeys)>>,
    /// The transform from body space to model space.
    frame: DAffine3,
}

impl<'a> Recorder<'a> {
    pub fn new(scene: &'a Scene, frame: DMat3, can_move: impl Fn(usize) -> bool) -> Self {
        let joints = scene.joints.iter().enumerate().map(|(index, joint)| {
            let inverse_rest = Some(joint.rest.inverse())
                .filter(|inverse_rest| inverse_rest.is_finite() && can_move(index));
            inverse_rest.map(|inverse_rest| (inverse_rest, RecordedKeys::default()))
        });
        Self { scene, joints: joints.collect(), frame: DAffine3::from_mat3(frame) }
    }

    /// `pose` is every joint in body space. `size` is the body's, and sets the threshold for
    /// rounding noise.
    pub fn record(&mut self, pose: &[DAffine3], size: f64) {
        for (joint, slot) in self.joints.iter_mut().enumerate() {
            let Some((inverse_rest, channels)) = slot else { continue };
            let into = self.scene.joints[joint].parent.map_or(self.frame, |p| pose[p].inverse());
            let change = Some(*inverse_rest * into * pose[joint]).filter(DAffine3::is_finite);
            let change = change.unwrap_or_default();
            let (mut scale, mut rotation) = (DVec3::ZERO, DQuat::IDENTITY);
            if change.matrix3.determinant().is_normal() {
                (scale, rotation, _) = change.to_scale_rotation_translation();
            }
            // Rounding would otherwise animate every channel.
            let mut translation = change.translation;
            if (pose[joint].matrix3 * translation).length() < 1e-6 * size {
                translation = DVec3::ZERO;
            }
            if scale.abs_diff_eq(DVec3::ONE, 1e-5) {
                scale = DVec3::ONE;
            }
            channels.moves |=
                translation != DVec3::ZERO || scale != DVec3::ONE || rotation.xyz().length() > 1e-6;
            let values = [translation.extend(0.0), rotation.into(), scale.extend(0.0)];
            for (keys, value) in channels.values.iter_mut().zip(values) {
                keys.push(value.as_vec4().to_array());
            }
        }
    }

    pub fn finish(self, times: &Arc<[f64]>) -> Vec<Track> {
        let track = |(joint, slot): (usize, Option<(DAffine3, RecordedKeys)>)| {
            let (_, channels) = slot.filter(|(_, channels)| channels.moves)?;
            let [translation, rotation, scale] = (channels.values)
                .map(|values| Keys::new(Arc::clone(times), values.into(), Interpolation::Linear));
            let mut motion = Motion::fixed(self.scene.joints[joint].rest);
            motion.push_keys(Trs { translation, rotation, scale }, &DAffine3::IDENTITY);
            Some(Track { joint, motion })
        };
        self.joints.into_iter().enumerate().filter_map(track).collect()
    }
}
