//! Makes a clip for the model from one that was made for another rig.
//!
//! Both rigs are seen in their own body space. Each of the model's joints rotates from its reference
//! pose as its partner does, the hips travel in proportion to the legs, and IK restores the contacts.

mod animal;
mod feet;
mod floor;
mod frame;
mod grip;
mod hull;
mod keys;
mod links;
mod person;
mod smoothing;
mod sole;
mod take;
mod timing;
mod two_bones;

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use self::animal::Animals;
pub use self::animal::{Posture, bodies as paired_bodies};
use self::frame::Mapping;
use self::keys::Recorder;
use self::person::HumanoidPair;
use self::sole::Sole;
use super::humanoid::{Body, Humanoid};
use crate::limits;
use crate::scene::{Clip, Scene};

/// A joint of the model, and the source's that it follows; or none, for it to follow its parent.
pub type Pair = (usize, Option<usize>);

pub struct Retargeter<'a> {
    model: &'a Scene,
    source: &'a Scene,
    mapping: Mapping,
    kind: RigKind,
}

enum RigKind {
    Humanoids(Box<HumanoidPair>),
    Animals(Animals),
}

impl<'a> Retargeter<'a> {
    /// `scenes` and `rigs` are the model's and the source's. `pairs` override the humanoid maps.
    pub fn of_humanoids(scenes: [&'a Scene; 2], rigs: [&Humanoid; 2], pairs: &[Pair]) -> Self {
        let (mapping, humanoids) = HumanoidPair::new(scenes, rigs, pairs);
        Self {
            model: scenes[0],
            source: scenes[1],
            mapping,
            kind: RigKind::Humanoids(Box::new(humanoids)),
        }
    }

    /// `partners` has the source's joint for each of the model's.
    pub fn of_animals(scenes: [&'a Scene; 2], partners: &[Option<usize>], up: DVec3) -> Self {
        let (mapping, animals) = Animals::new(scenes, partners, up);
        Self { model: scenes[0], source: scenes[1], mapping, kind: RigKind::Animals(animals) }
    }

    pub fn is_of_humanoids(&self) -> bool {
        matches!(self.kind, RigKind::Humanoids(_))
    }

    /// A clip of the source with the model's tracks, and no morphs. `None` if they would be past the
    /// limit on keys.
    pub fn clip(&self, clip: &Clip) -> Option<Clip> {
        let (mapping, figure) = (&self.mapping, self.mapping.theirs.figure(self.source));
        let mut into = DAffine3::from_mat3(mapping.theirs.frame.transpose());
        let mut lead_in = 0.0;
        if let RigKind::Humanoids(humanoids) = &self.kind {
            let take = take::MocapTake { figure, limbs: humanoids.source_limbs(), clip, into };
            lead_in = take.lead_in();
            if self.source.stated.is_motion_capture {
                into = take.to_origin(clip.start + lead_in, mapping.theirs.base) * into;
            }
        }
        let joints = self.model.joints.len().max(self.source.joints.len());
        let instants =
            timing::instants(clip, clip.start + lead_in, limits::BAKED_KEYS / 3 / joints)?;
        let times: Arc<[f64]> = instants.iter().map(|instant| instant.time).collect();
        let sources = instants.iter().map(|instant| {
            let mut joints = figure.pose(clip, instant.time, instant.side);
            joints.iter_mut().for_each(|joint| *joint = into * *joint);
            mapping.source_pose(joints)
        });

        let mut recorder =
            Recorder::new(self.model, mapping.ours.frame, |joint| self.can_move(joint));
        let record = |pose: &[DAffine3]| recorder.record(pose, mapping.ours.size);
        match &self.kind {
            RigKind::Humanoids(humanoids) => humanoids.play(mapping, &times, sources, record),
            RigKind::Animals(animals) => animals.play(mapping, sources, record),
        }
        let tracks = recorder.finish(&times);
        Some(Clip {
            name: clip.name.clone(),
            tracks,
            weights: Vec::new(),
            curves: Vec::new(),
            lead_in,
            ..*clip
        })
    }

    fn can_move(&self, joint: usize) -> bool {
        let Mapping { links, twists, ours, .. } = &self.mapping;
        links[joint].is_some()
            || twists.iter().any(|twist| twist.joint == joint)
            || matches!(&self.kind, RigKind::Humanoids(humanoids) if humanoids.moves(joint))
            || ours.hierarchy.carriers[joint] != self.model.joints[joint].parent
    }
}

/// From an ankle to the ball of its foot, in the reference pose.
pub fn ball_of_foot(scene: &Scene, body: &Body, foot: usize, toes: Option<usize>) -> DVec3 {
    toes.map_or_else(|| Sole::new(scene, body, foot, None).to_ball, |toes| body.bone(foot, toes))
}
