//! A clip as its file has it, with the root motion still in it.

use glam::DAffine3;

use crate::bake::rest::Rig;
use crate::plan::ClipPlan;
use crate::scene::{Clip, KeySide, Scene};

#[derive(Clone, Copy)]
pub struct RawClip<'a> {
    pub rig: &'a Rig,
    pub plan: &'a ClipPlan,
    pub scene: &'a Scene,
    pub clip: &'a Clip,
}

impl RawClip<'_> {
    /// The joints that have a track.
    pub fn tracked(&self) -> impl Iterator<Item = usize> + Clone {
        self.clip.tracks.iter().map(|track| track.joint)
    }

    /// Every joint's local matrix at `time` on the file's time line.
    pub fn matrices(&self, time: f64, side: KeySide) -> Vec<DAffine3> {
        let mut matrices: Vec<_> = self.scene.joints.iter().map(|joint| joint.rest).collect();
        for track in &self.clip.tracks {
            matrices[track.joint] = track.motion.at(time, side);
        }
        matrices
    }
}
