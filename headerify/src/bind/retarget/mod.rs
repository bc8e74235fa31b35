//! Makes a clip for the model from one that was made for another rig.
//!
//! Both rigs are seen in their own body space. Each of the model's joints turns from its reference
//! pose as its partner does, the hips travel in proportion to the legs, and IK puts the feet back.

mod animal;
mod contacts;
mod feet;
mod keys;
mod leg;
mod links;
mod smoothing;
mod sole;
mod timing;

use std::sync::Arc;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use self::feet::{Feet, LegPose};
use self::keys::Recorder;
use self::leg::Leg;
use self::links::{Link, Twist};
use self::sole::Sole;
use super::humanoid::{Body, Humanoid, Part, Side, rotation_of, twist_about};
use crate::limits;
use crate::scene::{Clip, Scene, Track};

/// A joint of the model, and the source's that it follows; or none, for it to follow its parent.
pub type Pair = (usize, Option<usize>);

pub struct Retargeter<'a> {
    model: &'a Scene,
    source: &'a Scene,
    ours: Body,
    theirs: Body,
    /// For each of the model's joints.
    links: Vec<Option<Link>>,
    twists: Vec<Twist>,
    /// The model's joints that travel as their partners do, with those partners.
    roots: Vec<(usize, usize)>,
    legs: Option<Legs>,
}

struct Legs {
    hips: usize,
    ours: [LegJoints; 2],
    theirs: [LegJoints; 2],
    soles: [Sole; 2],
}

#[derive(Clone, Copy)]
struct LegJoints {
    limb: [usize; 3],
    toes: Option<usize>,
}

/// The model at one instant, before its feet are placed.
struct Frame {
    /// The turn of each joint from its reference, where it has one of its own.
    turns: Vec<Option<DQuat>>,
    /// The joints that move on their parents, each with its change from rest in its own space.
    changes: Vec<(usize, DAffine3)>,
    /// How far each root's partner is from its rest.
    travels: Vec<DVec3>,
}

impl<'a> Retargeter<'a> {
    /// `scenes` and `rigs` are the model's and the source's. `pairs` override the humanoid maps.
    pub fn of_humanoids(scenes: [&'a Scene; 2], rigs: [&Humanoid; 2], pairs: &[Pair]) -> Self {
        let ([model, source], [ours, theirs]) = (scenes, rigs);
        let mut links = links::by_role(ours, theirs);
        links::by_name(scenes, rigs, &mut links);
        links::through_twist_joints(ours, theirs, &mut links);
        let mut twists = links::twists(ours, theirs, &links);
        for &(joint, partner) in pairs {
            links[joint] = partner.map(Link::follow);
            twists.retain(|twist| twist.joint != joint);
        }
        let [our_legs, their_legs] = rigs.map(|rig| {
            Side::BOTH.map(|side| LegJoints {
                limb: rig.legs[side as usize],
                toes: rig.map.joint(Part::Toes.on(side)),
            })
        });
        let soles = our_legs.map(|leg| Sole::new(model, &ours.body, leg.limb[2], leg.toes));
        let legs = ours.map.joint(Part::Hips).map(|hips| Legs {
            hips,
            ours: our_legs,
            theirs: their_legs,
            soles,
        });
        let root = ours.map.joint(Part::Root).and_then(|root| match links[root] {
            Some(Link::Turn { from, .. }) => Some((root, from)),
            _ => None,
        });
        let (ours, theirs) = (ours.body.clone(), theirs.body.clone());
        Self { model, source, ours, theirs, links, twists, roots: Vec::from_iter(root), legs }
    }

    /// `partners` has the source's joint for each of the model's.
    pub fn of_animals(
        [model, source]: [&'a Scene; 2],
        partners: &[Option<usize>],
        up: DVec3,
    ) -> Self {
        let [ours, theirs] = animal::bodies(model, source, partners, up);
        let links = partners.iter().map(|partner| partner.map(Link::follow)).collect();
        // Whatever is above the first fork carries the animal: a root, and hips below it.
        let paired_children = |joint: usize| {
            let below = (joint + 1..partners.len()).filter(|&j| partners[j].is_some());
            below.filter(move |&j| {
                model.ancestors(j).find(|&above| partners[above].is_some()) == Some(joint)
            })
        };
        let tops = (0..partners.len()).filter(|&joint| {
            partners[joint].is_some()
                && model.ancestors(joint).all(|above| partners[above].is_none())
        });
        let mut roots = Vec::new();
        for top in tops {
            let trunk = std::iter::successors(Some(top), |&joint| {
                let mut children = paired_children(joint);
                children.next().filter(|_| children.next().is_none())
            });
            let trunk: Vec<_> = trunk.take(4).collect();
            let forks = paired_children(trunk[trunk.len() - 1]).count() > 1;
            let carrying = &trunk[..if forks { trunk.len() } else { 1 }];
            roots.extend(carrying.iter().filter_map(|&joint| Some((joint, partners[joint]?))));
        }
        Self { model, source, ours, theirs, links, twists: Vec::new(), roots, legs: None }
    }

    /// The model's tracks for a clip of the source. `None` if they would be past the limit on keys.
    pub fn tracks(&self, clip: &Clip) -> Option<Vec<Track>> {
        let joints = self.model.joints.len().max(self.source.joints.len());
        let instants = timing::instants(clip, limits::BAKED_KEYS / 3 / joints)?;
        let times: Arc<[f64]> = instants.iter().map(|instant| instant.time).collect();
        let into = DAffine3::from_mat3(self.theirs.frame.transpose());
        let unturn: Vec<_> = (0..self.source.joints.len())
            .map(|joint| rotation_of(&self.theirs.reference(joint)).inverse())
            .collect();
        let offsets = self.offsets();

        let (mut frames, mut leg_poses) = (Vec::new(), Vec::new());
        for instant in instants {
            let mut source = self.source.pose_in_model_space(clip, instant.time, instant.side);
            source.iter_mut().for_each(|joint| *joint = into * *joint);
            let turn = |joint: usize| rotation_of(&source[joint].matrix3) * unturn[joint];
            let frame = self.frame(&source, &turn);
            if let Some(legs) = &self.legs {
                let pose = self.pose(&frame, &offsets, 0.0);
                leg_poses.push(self.leg_poses(legs, &source, &turn, &pose));
            }
            frames.push(frame);
        }

        let mut scale = self.ours.size / self.theirs.size;
        let placements = self.legs.as_ref().map(|legs| {
            let feet = Feet { model: &self.ours, source: &self.theirs, soles: &legs.soles };
            scale = self.ours.size / feet.source_size(&leg_poses);
            (legs, self.ours.hierarchy.carried_by(legs.hips), feet.place(&times, &leg_poses))
        });
        let mut recorder = Recorder::new(self.model, self.ours.frame, |joint| self.can_move(joint));
        for (at, mut frame) in frames.into_iter().enumerate() {
            let Some((legs, in_body, placements)) = &placements else {
                recorder.record(&self.pose(&frame, &offsets, scale), self.ours.size);
                continue;
            };
            for (leg, added) in legs.ours.iter().zip(placements[at].turns) {
                for (joint, added) in leg.limb.into_iter().chain(leg.toes).zip(added) {
                    frame.turns[joint] = frame.turns[joint].map(|turn| added * turn);
                }
            }
            let mut pose = self.pose(&frame, &offsets, scale);
            let shift = placements[at].hips - between_hips(&legs.ours, &pose);
            pose.iter_mut()
                .zip(in_body)
                .filter(|(_, is)| **is)
                .for_each(|(joint, _)| joint.translation += shift);
            recorder.record(&pose, self.ours.size);
        }
        Some(recorder.finish(&times))
    }

    fn can_move(&self, joint: usize) -> bool {
        self.links[joint].is_some()
            || self.twists.iter().any(|twist| twist.joint == joint)
            || self.legs.as_ref().is_some_and(|legs| legs.hips == joint)
            || self.ours.hierarchy.carriers[joint] != self.model.joints[joint].parent
    }

    /// Each of the model's joints at rest, relative to its carrier.
    fn offsets(&self) -> Vec<DAffine3> {
        let Body { rest, hierarchy, .. } = &self.ours;
        let offset = |(joint, &carrier): (usize, &Option<usize>)| match carrier {
            None => rest[joint],
            _ if carrier == self.model.joints[joint].parent => self.model.joints[joint].rest,
            Some(carrier) => rest[carrier].inverse() * rest[joint],
        };
        hierarchy.carriers.iter().enumerate().map(offset).collect()
    }

    /// `turn` gives a source joint's turn from its reference.
    fn frame(&self, source: &[DAffine3], turn: &dyn Fn(usize) -> DQuat) -> Frame {
        let (mut turns, mut changes) = (vec![None; self.links.len()], Vec::new());
        for (joint, link) in self.links.iter().enumerate() {
            match *link {
                None => {}
                Some(Link::Turn { from, share: 0.0, .. }) => turns[joint] = Some(turn(from)),
                Some(Link::Turn { from, to, share }) => {
                    turns[joint] = Some(turn(from).slerp(turn(to), share))
                }
                Some(Link::Local { source: node, change, slides }) => {
                    let Some(carrier) = self.theirs.hierarchy.carriers[node] else { continue };
                    let still = source[carrier]
                        * self.theirs.rest[carrier].inverse()
                        * self.theirs.rest[node];
                    let change = DAffine3::from_mat3(change);
                    let mut moved = change.inverse() * still.inverse() * source[node] * change;
                    if !slides {
                        moved = DAffine3::from_quat(rotation_of(&moved.matrix3));
                    }
                    changes.extend(moved.is_finite().then_some((joint, moved)));
                }
            }
        }
        for &Twist { joint, forearm, hand, share } in &self.twists {
            if let (Some(forearm), Some(hand)) = (turns[forearm], turns[hand]) {
                let roll = twist_about(forearm.inverse() * hand, DVec3::X);
                // A roll of half a turn either way is one roll, so the share fades before it flips.
                let fade = ((std::f64::consts::PI - roll.abs()) * 2.0).min(1.0);
                turns[joint] = Some(forearm * DQuat::from_rotation_x(roll * share * fade));
            }
        }
        let travel = |&(_, root): &(usize, usize)| {
            source[root].translation - self.theirs.rest[root].translation
        };
        Frame { turns, changes, travels: self.roots.iter().map(travel).collect() }
    }

    /// Every joint of the model in body space, with the roots' travel times `scale`.
    fn pose(&self, frame: &Frame, offsets: &[DAffine3], scale: f64) -> Vec<DAffine3> {
        let Body { rest, hierarchy, to_reference, .. } = &self.ours;
        let mut pose = offsets.to_vec();
        for &(joint, change) in &frame.changes {
            pose[joint] *= change;
        }
        for &joint in &hierarchy.order {
            if let Some(carrier) = hierarchy.carriers[joint] {
                pose[joint] = pose[carrier] * pose[joint];
            }
            if let Some(turn) = frame.turns[joint] {
                pose[joint].matrix3 =
                    DMat3::from_quat(turn * to_reference[joint]) * rest[joint].matrix3;
            }
            if let Some(root) = self.roots.iter().position(|&(root, _)| root == joint) {
                pose[joint].translation = rest[joint].translation + frame.travels[root] * scale;
            }
        }
        pose
    }

    fn leg_poses(
        &self,
        legs: &Legs,
        source: &[DAffine3],
        turn: &dyn Fn(usize) -> DQuat,
        pose: &[DAffine3],
    ) -> [LegPose; 2] {
        let own_turn = |joint: usize| {
            rotation_of(&pose[joint].matrix3) * rotation_of(&self.ours.reference(joint)).inverse()
        };
        [0, 1].map(|side| {
            let (ours, theirs) = (legs.ours[side], legs.theirs[side]);
            let [source_hip, source_knee, source_ankle] =
                theirs.limb.map(|joint| source[joint].translation);
            let [hip, knee, ankle] = ours.limb.map(|joint| pose[joint].translation);
            LegPose {
                source_hip,
                source_ankle,
                source_length: source_hip.distance(source_knee)
                    + source_knee.distance(source_ankle),
                source_toes: theirs.toes.map(|toes| source[toes].translation - source_ankle),
                source_turn: turn(theirs.limb[2]),
                hip: hip - between_hips(&legs.ours, pose),
                leg: Leg { thigh: knee - hip, shin: ankle - knee, turn: own_turn(ours.limb[0]) },
                foot: own_turn(ours.limb[2]),
                toes: own_turn(ours.toes.unwrap_or(ours.limb[2])),
            }
        })
    }
}

/// From an ankle to the ball of its foot, in the reference pose.
pub fn ball_of_foot(scene: &Scene, body: &Body, foot: usize, toes: Option<usize>) -> DVec3 {
    toes.map_or_else(|| Sole::new(scene, body, foot, None).to_ball, |toes| body.bone(foot, toes))
}

fn between_hips(legs: &[LegJoints; 2], pose: &[DAffine3]) -> DVec3 {
    pose[legs[0].limb[0]].translation.midpoint(pose[legs[1].limb[0]].translation)
}
