//! Retargets from one humanoid to another.

use glam::{DAffine3, DQuat, DVec3};

use super::Pair;
use super::feet::{FootSolver, LegPose, Placement};
use super::floor::{self, Floor};
use super::frame::{FramePose, Mapping, Slide, SourcePose};
use super::grip::{self, Hands};
use super::hull::{Hull, Region, Strand};
use super::links::{self, JointLink};
use super::smoothing::ramp;
use super::sole::{Sole, usual_ball};
use super::two_bones::TwoBones;
use crate::rig::humanoid::{Body, Humanoid, Limbs, Part, Side, arc};
use crate::scene::Scene;

/// Hip joints further apart than this many leg lengths are wider than any person's.
const WIDE_HIPS: f64 = 0.5;

pub struct HumanoidPair {
    hips: usize,
    strands: Vec<Strand>,
    ours: HumanoidRig,
    theirs: HumanoidRig,
    soles: [Sole; 2],
    /// For each of the model's joints, whether the hips carry it.
    is_in_body: Vec<bool>,
    /// The joints that lean with the model's trunk: all but the legs' and the root.
    upper_body: Vec<usize>,
}

struct HumanoidRig {
    limbs: Limbs,
    toes: [Option<usize>; 2],
    head: usize,
    hull: Hull,
    has_knees: bool,
    has_elbows: bool,
    /// From the ankles to the shoulders.
    stature: f64,
}

impl HumanoidRig {
    fn new(scene: &Scene, rig: &Humanoid) -> Self {
        let Humanoid { map, limbs, body } = rig;
        let [hips, shoulders] =
            [limbs.legs, limbs.arms].map(|pair| Limbs::middle(pair, 0, &body.rest));
        Self {
            limbs: *limbs,
            toes: Side::BOTH.map(|side| map.joint(Part::Toes.on(side))),
            head: map.trunk().pop().expect("a humanoid has hips"),
            hull: Hull::of_humanoid(scene, rig),
            has_knees: !limbs.legs.into_iter().any(|leg| rig.is_stiff(leg)),
            has_elbows: !limbs.arms.into_iter().any(|arm| rig.is_stiff(arm)),
            stature: body.size + hips.distance(shoulders),
        }
    }
}

/// The model at one instant, while its contacts are restored.
pub struct Posed<'a> {
    humanoids: &'a HumanoidPair,
    mapping: &'a Mapping,
    frame: FramePose,
    /// The scale of the root's travel.
    scale: f64,
    /// The point between the hips.
    hips: DVec3,
    /// Every joint in body space, kept up to date after each change.
    pub joints: Vec<DAffine3>,
}

impl HumanoidPair {
    pub fn new(scenes: [&Scene; 2], rigs: [&Humanoid; 2], pairs: &[Pair]) -> (Mapping, Self) {
        let ([model, source], [ours, theirs]) = (scenes, rigs);
        let mut links = links::by_role(ours, theirs);
        links::by_name(scenes, rigs, &mut links);
        links::through_twist_joints(ours, theirs, &mut links);
        let mut twists = links::twists(ours, theirs, &links);
        for &(joint, partner) in pairs {
            links[joint] = partner.map(JointLink::follow);
            twists.retain(|twist| twist.joint != joint);
        }
        let root = ours.map.joint(Part::Root).and_then(|joint| match links[joint] {
            Some(JointLink::Rotation { from, .. }) => {
                Some(Slide { joint, partner: from, anchor: None })
            }
            _ => None,
        });
        let mut mapping = Mapping::new(model, [ours.body.clone(), theirs.body.clone()], links);
        (mapping.twists, mapping.slides) = (twists, Vec::from_iter(root));

        let (person, hips) = (
            HumanoidRig::new(model, ours),
            ours.map.joint(Part::Hips).expect("a humanoid has hips"),
        );
        let is_in_body = ours.body.hierarchy.carried_by(hips);
        let in_legs = ours.limbs.legs.map(|[thigh, ..]| ours.body.hierarchy.carried_by(thigh));
        let is_upper = |&joint: &usize| is_in_body[joint] && in_legs.iter().all(|leg| !leg[joint]);
        let humanoids = Self {
            hips,
            strands: person.hull.strands(ours),
            soles: [0, 1].map(|side| {
                Sole::new(model, &ours.body, ours.limbs.legs[side][2], person.toes[side])
            }),
            upper_body: (0..is_in_body.len()).filter(is_upper).collect(),
            is_in_body,
            ours: person,
            theirs: HumanoidRig::new(source, theirs),
        };
        (mapping, humanoids)
    }

    /// Whether a joint may move though it has no partner.
    pub fn moves(&self, joint: usize) -> bool {
        self.hips == joint || self.strands.iter().any(|strand| strand.root == joint)
    }

    pub fn source_limbs(&self) -> Limbs {
        self.theirs.limbs
    }

    /// Passes `record` the model's pose for each of the source's.
    pub fn play<'a>(
        &self,
        mapping: &Mapping,
        times: &[f64],
        sources: impl Iterator<Item = SourcePose<'a>>,
        mut record: impl FnMut(&[DAffine3]),
    ) {
        let (mut frames, mut legs, mut hands) = (Vec::new(), Vec::new(), Vec::new());
        for source in sources {
            let mut frame = mapping.frame(&source);
            self.level_wide_hips(mapping, &mut frame);
            legs.push(self.leg_poses(mapping, &source, &mapping.pose(&frame, 0.0)));
            hands.push(Hands::of(&source, self.theirs.limbs));
            let lowest = |regions: &[Region]| self.theirs.hull.lowest(&source.joints, regions);
            let hands =
                Side::BOTH.map(|side| lowest(&[Region::Hand(side), Region::UpperArm(side)]));
            frames.push((frame, lowest(&[Region::Trunk, Region::Head]), hands));
        }
        let feet = FootSolver { model: &mapping.ours, source: &mapping.theirs, soles: &self.soles };
        let scale = mapping.ours.size / feet.source_size(&legs);
        let (placements, smoother) = feet.solve(times, &legs);
        let grips = smoother.envelope(&grip::holds(times, &hands));

        for (at, ((frame, source_lowest, source_hands), placement)) in
            frames.into_iter().zip(&placements).enumerate()
        {
            let mut posed = Posed {
                humanoids: self,
                mapping,
                frame,
                scale,
                hips: placement.hips,
                joints: Vec::new(),
            };
            posed.refresh();
            let source_floor = placement.source_ground - mapping.theirs.sole_depth;
            let floor = Floor {
                hull: &self.ours.hull,
                height: placement.ground - mapping.ours.sole_depth,
                size: mapping.ours.size,
                source_clearance: (source_lowest - source_floor) * scale,
                source_hands: source_hands.map(|lowest| (lowest - source_floor) * scale),
            };
            self.stand(&mut posed, &floor, &feet, placement, &legs[at]);
            if grips[at] > 0.0 && self.ours.has_elbows && self.theirs.has_elbows {
                grip::close(
                    &mut posed,
                    hands[at].gap * self.ours.stature / self.theirs.stature,
                    grips[at],
                );
            }
            Side::BOTH.into_iter().for_each(|side| floor::clear_arm(&mut posed, &floor, side));
            self.strands.iter().for_each(|strand| floor::clear_strand(&mut posed, &floor, strand));
            mapping.spread_roll(&mut posed.frame);
            posed.refresh();
            record(&posed.joints);
        }
    }

    /// A wide pelvis that rolls as far as a much narrower one would lift one short leg off the
    /// ground and fold the other. So the slight roll of a stride is reduced, and that of a tumble
    /// is kept.
    fn level_wide_hips(&self, mapping: &Mapping, frame: &mut FramePose) {
        let width = |person: &HumanoidRig, body: &Body| {
            let [[left, ..], [right, ..]] = person.limbs.legs;
            body.rest[left].translation.distance(body.rest[right].translation) / body.size
        };
        let excess = 1.0
            - width(&self.theirs, &mapping.theirs).max(WIDE_HIPS)
                / width(&self.ours, &mapping.ours);
        let Some(left) = frame.rotations[self.hips].map(|rotation| rotation * DVec3::X) else {
            return;
        };
        let fraction = excess.max(0.0) * (1.0 - ramp(0.2..0.8, left.y.abs()));
        frame.rotate(self.hips, DQuat::IDENTITY.slerp(arc(left, left.with_y(0.0)), fraction));
    }

    /// Puts the trunk and the legs on the floor.
    fn stand(
        &self,
        posed: &mut Posed,
        floor: &Floor,
        feet: &FootSolver,
        placement: &Placement,
        legs: &[LegPose; 2],
    ) {
        if !self.ours.has_knees {
            let lowest = floor.clearance(posed, &[Region::Legs, Region::Feet]);
            let lift = placement.lower_foot.max(0.0) - lowest;
            posed.raise(if lift.is_finite() { lift } else { 0.0 });
            floor::clear_trunk(posed, floor);
            return posed.raise((-floor.clearance(posed, &[Region::Legs, Region::Feet])).max(0.0));
        }
        floor::clear_trunk(posed, floor);
        let (free, centre) = (posed.frame.clone(), posed.hips);
        let legs = [0, 1].map(|side| LegPose {
            hip: posed.at(self.ours.limbs.legs[side][0]) - centre,
            ..legs[side]
        });
        // A knee that is under the floor raises the hips, and then the feet must be put back.
        for _ in 0..3 {
            posed.frame.clone_from(&free);
            let added = feet.rotations(placement, &legs, posed.hips.y - placement.hips.y);
            for (side, added) in added.into_iter().enumerate() {
                let joints = self.ours.limbs.legs[side].into_iter().chain(self.ours.toes[side]);
                joints.zip(added).for_each(|(joint, added)| posed.frame.rotate(joint, added));
            }
            posed.refresh();
            let depth = floor::depth_of_legs(posed, floor);
            if depth <= 0.0 {
                break;
            }
            posed.raise(depth);
        }
    }

    fn leg_poses(&self, mapping: &Mapping, source: &SourcePose, pose: &[DAffine3]) -> [LegPose; 2] {
        [0, 1].map(|side| {
            let (ours, theirs) = (self.ours.limbs.legs[side], self.theirs.limbs.legs[side]);
            let [source_hip, source_knee, source_ankle] = theirs.map(|joint| source.at(joint));
            let source_rotation = source.rotation(theirs[2]);
            let to_toes =
                |toes: usize| source_rotation.inverse() * (source.at(toes) - source_ankle);
            LegPose {
                source_hip,
                source_ankle,
                source_length: source_hip.distance(source_knee)
                    + source_knee.distance(source_ankle),
                source_ball: self.theirs.toes[side]
                    .map_or(usual_ball(&mapping.theirs, theirs[2]), to_toes),
                source_rotation,
                hip: pose[ours[0]].translation - Limbs::middle(self.ours.limbs.legs, 0, pose),
                leg: two_bones(mapping, pose, ours, DVec3::X),
                foot: mapping.rotation_in(pose, ours[2]),
                toes: mapping.rotation_in(pose, self.ours.toes[side].unwrap_or(ours[2])),
            }
        })
    }
}

/// `hinge` is the limb's in the reference pose.
fn two_bones(mapping: &Mapping, pose: &[DAffine3], limb: [usize; 3], hinge: DVec3) -> TwoBones {
    let [top, middle, end] = limb.map(|joint| pose[joint].translation);
    TwoBones {
        upper: middle - top,
        lower: end - middle,
        hinge: mapping.rotation_in(pose, limb[0]) * hinge,
    }
}

impl Posed<'_> {
    fn refresh(&mut self) {
        self.joints = self.mapping.pose(&self.frame, self.scale);
        self.translate(self.hips - Limbs::middle(self.humanoids.ours.limbs.legs, 0, &self.joints));
    }

    fn translate(&mut self, by: DVec3) {
        let body = self.joints.iter_mut().zip(&self.humanoids.is_in_body).filter(|(_, is)| **is);
        body.for_each(|(joint, _)| joint.translation += by);
    }

    pub fn at(&self, joint: usize) -> DVec3 {
        self.joints[joint].translation
    }

    pub fn raise(&mut self, lift: f64) {
        self.hips.y += lift;
        self.translate(DVec3::Y * lift);
    }

    /// From the point between the hips to the head.
    pub fn trunk(&self) -> DVec3 {
        self.at(self.humanoids.ours.head) - self.hips
    }

    /// Rotates all that is above the legs about the hips.
    pub fn lean(&mut self, rotation: DQuat) {
        self.humanoids.upper_body.iter().for_each(|&joint| self.frame.rotate(joint, rotation));
        self.refresh();
    }

    pub fn shoulder(&self, side: Side) -> DVec3 {
        self.at(self.humanoids.ours.limbs.arms[side as usize][0])
    }

    pub fn arm(&self, side: Side) -> TwoBones {
        let limb = self.humanoids.ours.limbs.arms[side as usize];
        two_bones(self.mapping, &self.joints, limb, DVec3::NEG_Y * side.sign())
    }

    /// Rotates any joint, with what follows it.
    pub fn rotate(&mut self, joint: usize, rotation: DQuat) {
        self.frame.rotations[joint] =
            Some(rotation * self.mapping.rotation_in(&self.joints, joint));
        self.refresh();
    }

    /// Brings a wrist to `goal`, or as near as the arm allows.
    pub fn reach(&mut self, side: Side, goal: DVec3) {
        let (arm, goal) = (self.arm(side), goal - self.shoulder(side));
        let bent = self.humanoids.ours.has_elbows.then(|| arm.reach(goal, arm.span()));
        self.rotate_arm(side, bent.unwrap_or([arc(arm.span(), goal); 2]));
    }

    pub fn has_elbows(&self) -> bool {
        self.humanoids.ours.has_elbows
    }

    /// Adds a rotation to the upper arm and one to the forearm. The hand keeps its own.
    pub fn rotate_arm(&mut self, side: Side, rotations: [DQuat; 2]) {
        let joints = self.humanoids.ours.limbs.arms[side as usize].into_iter();
        joints.zip(rotations).for_each(|(joint, rotation)| self.frame.rotate(joint, rotation));
        self.refresh();
    }
}
