//! Poses the model from one pose of the source, by rotations alone.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::links::{JointLink, Twist};
use crate::rig::humanoid::{Body, arc, rotation_of, twist_about};
use crate::scene::Scene;

/// Two bodies, and which of the source's joints move which of the model's.
pub struct Mapping {
    pub ours: Body,
    pub theirs: Body,
    /// For each of the model's joints.
    pub links: Vec<Option<JointLink>>,
    pub twists: Vec<Twist>,
    pub slides: Vec<Slide>,
    /// Each of the model's joints at rest, relative to its carrier.
    offsets: Vec<DAffine3>,
    /// Undoes each source joint's rotation in the reference pose.
    from_reference: Vec<DQuat>,
}

/// A joint of the model that takes its partner's translation too.
#[derive(Clone, Copy)]
pub struct Slide {
    pub joint: usize,
    pub partner: usize,
    /// The source's joint that the translation is relative to. `None` is the ground.
    pub anchor: Option<usize>,
}

/// The source at one instant, in its body space.
pub struct SourcePose<'a> {
    pub joints: Vec<DAffine3>,
    from_reference: &'a [DQuat],
}

/// The model at one instant.
#[derive(Clone)]
pub struct FramePose {
    /// The rotation of each joint from its reference, where it has one of its own.
    pub rotations: Vec<Option<DQuat>>,
    /// The joints that move relative to their parents, each with its change from rest in its own space.
    changes: Vec<(usize, DAffine3)>,
    /// How far each slide's partner has moved.
    translations: Vec<DVec3>,
}

impl SourcePose<'_> {
    /// Relative to the reference pose.
    pub fn rotation(&self, joint: usize) -> DQuat {
        rotation_of(&self.joints[joint].matrix3) * self.from_reference[joint]
    }

    pub fn at(&self, joint: usize) -> DVec3 {
        self.joints[joint].translation
    }
}

impl FramePose {
    /// Adds a rotation, in body space, to a joint that has one of its own.
    pub fn rotate(&mut self, joint: usize, added: DQuat) {
        self.rotations[joint] = self.rotations[joint].map(|rotation| added * rotation);
    }
}

impl Mapping {
    pub fn new(model: &Scene, [ours, theirs]: [Body; 2], links: Vec<Option<JointLink>>) -> Self {
        let offset =
            |(joint, &carrier): (usize, &Option<usize>)| match (carrier, model.joints.get(joint)) {
                (None, _) => ours.rest[joint],
                (_, Some(own)) if carrier == own.parent => own.rest,
                (Some(carrier), _) => ours.rest[carrier].inverse() * ours.rest[joint],
            };
        let offsets = ours.hierarchy.carriers.iter().enumerate().map(offset).collect();
        let from_reference = (0..theirs.rest.len())
            .map(|joint| rotation_of(&theirs.reference(joint)).inverse())
            .collect();
        Self {
            ours,
            theirs,
            links,
            twists: Vec::new(),
            slides: Vec::new(),
            offsets,
            from_reference,
        }
    }

    pub fn source_pose(&self, joints: Vec<DAffine3>) -> SourcePose<'_> {
        SourcePose { joints, from_reference: &self.from_reference }
    }

    pub fn frame(&self, source: &SourcePose) -> FramePose {
        let (mut rotations, mut changes) = (vec![None; self.links.len()], Vec::new());
        let carried = |carrier: usize, joint: usize| {
            source.joints[carrier] * self.theirs.rest[carrier].inverse() * self.theirs.rest[joint]
        };
        for (joint, link) in self.links.iter().enumerate() {
            match *link {
                None => {}
                Some(JointLink::Rotation { from, fraction: 0.0, .. }) => {
                    rotations[joint] = Some(source.rotation(from))
                }
                Some(JointLink::Rotation { from, to, fraction }) => {
                    rotations[joint] =
                        Some(source.rotation(from).slerp(source.rotation(to), fraction));
                }
                Some(JointLink::Span { top, end, axis }) => {
                    let own = source.rotation(top);
                    rotations[joint] = Some(arc(own * axis, source.at(end) - source.at(top)) * own);
                }
                Some(JointLink::Local { source: node, change, slides }) => {
                    let Some(carrier) = self.theirs.hierarchy.carriers[node] else { continue };
                    let change = DAffine3::from_mat3(change);
                    let mut moved = change.inverse()
                        * carried(carrier, node).inverse()
                        * source.joints[node]
                        * change;
                    if !slides {
                        moved = DAffine3::from_quat(rotation_of(&moved.matrix3));
                    }
                    changes.extend(moved.is_finite().then_some((joint, moved)));
                }
            }
        }
        let translation = |&Slide { partner, anchor, .. }: &Slide| {
            let still = anchor.map_or(self.theirs.rest[partner], |anchor| carried(anchor, partner));
            Some(source.at(partner) - still.translation)
                .filter(|moved| moved.is_finite())
                .unwrap_or_default()
        };
        FramePose {
            rotations,
            changes,
            translations: self.slides.iter().map(translation).collect(),
        }
    }

    /// Spreads each wrist's roll over its forearm, once the arms are posed.
    pub fn spread_roll(&self, FramePose { rotations, .. }: &mut FramePose) {
        for &Twist { joint, forearm, hand, fraction } in &self.twists {
            if let (Some(forearm), Some(hand)) = (rotations[forearm], rotations[hand]) {
                let roll = twist_about(forearm.inverse() * hand, DVec3::X);
                // Rolls of 180 degrees either way are the same, so fade the twist out before it flips.
                let fade = ((std::f64::consts::PI - roll.abs()) * 2.0).min(1.0);
                rotations[joint] = Some(forearm * DQuat::from_rotation_x(roll * fraction * fade));
            }
        }
    }

    /// Every joint of the model in body space, with the slides' translations times `scale`.
    pub fn pose(&self, frame: &FramePose, scale: f64) -> Vec<DAffine3> {
        let Body { rest, hierarchy, to_reference, .. } = &self.ours;
        let (mut pose, mut slid) = (self.offsets.clone(), vec![None; rest.len()]);
        for &(joint, change) in &frame.changes {
            pose[joint] *= change;
        }
        for (slide, &translation) in self.slides.iter().zip(&frame.translations) {
            slid[slide.joint] = Some((slide.anchor, translation * scale));
        }
        for &joint in &hierarchy.order {
            if let Some(carrier) = hierarchy.carriers[joint] {
                pose[joint] = pose[carrier] * pose[joint];
            }
            if let Some(rotation) = frame.rotations[joint] {
                pose[joint].matrix3 =
                    DMat3::from_quat(rotation * to_reference[joint]) * rest[joint].matrix3;
            }
            match slid[joint] {
                Some((None, translation)) => {
                    pose[joint].translation = rest[joint].translation + translation
                }
                Some((Some(_), translation)) => pose[joint].translation += translation,
                None => {}
            }
        }
        pose
    }

    /// How far a posed joint of the model has rotated from its reference.
    pub fn rotation_in(&self, pose: &[DAffine3], joint: usize) -> DQuat {
        rotation_of(&pose[joint].matrix3) * rotation_of(&self.ours.reference(joint)).inverse()
    }
}
