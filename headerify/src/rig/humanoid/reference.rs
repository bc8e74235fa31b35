//! Brings a humanoid into the T-pose that retargeting measures rotations from.
//!
//! Limbs and fingers are straightened, so that the same rotation points them the same way on any
//! rig. The spine, neck, head, collarbones, thumbs and feet stay as the character stands: its
//! posture is its own, and matching collarbones' directions is what hunches shoulders.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::ambiguity::{Ambiguity, list};
use super::body::{Body, Hierarchy, arc, rotation_of};
use super::implied::Figure;
use super::stance::{Limbs, Purpose, StandingPose, facing};
use crate::rig::skin;
use crate::scene::Scene;
use crate::scene::role::{Part, RoleMap, Side};

pub fn body(
    figure: Figure,
    map: &RoleMap,
    limbs: Limbs,
    purpose: Purpose,
    up: DVec3,
) -> Result<Body, Ambiguity> {
    check(figure, limbs, up)?;
    let toes = Side::BOTH.map(|side| map.joint(Part::Toes.on(side)));
    let stance = StandingPose::find(figure, limbs, toes, purpose, up);
    let mut body = Body::at_rest(figure, map, stance.frame);
    let mut poser = Poser { hierarchy: &body.hierarchy, pose: body.rest.clone() };
    if !stance.is_rest {
        let is_posed = |&&joint: &&usize| map.role_of(joint).is_some_and(|r| r.part != Part::Root);
        for &joint in body.hierarchy.order.iter().filter(is_posed) {
            poser.set(joint, rotation_of(&stance.pose[joint].matrix3));
        }
    }
    if stance.frames.is_some() {
        poser.straighten_trunk(map, limbs);
    }
    for side in Side::BOTH {
        let (leg, arm) = (limbs.legs[side as usize], limbs.arms[side as usize]);
        let flat = poser.rotation(leg[2]);
        poser.straighten_limb(leg, DVec3::NEG_Y, DVec3::NEG_Z);
        poser.set(leg[2], flat);
        if let Some(frames) = &stance.frames {
            poser.flatten_foot(leg[2], toes[side as usize], limbs, frames);
        }
        poser.straighten_limb(arm, DVec3::X * side.sign(), DVec3::Z);
        poser.straighten_hand(map, side, arm);
    }

    let pose = poser.pose;
    let rotation = |(posed, rest): (&DAffine3, &DAffine3)| {
        rotation_of(&posed.matrix3) * rotation_of(&rest.matrix3).inverse()
    };
    body.to_reference = pose.iter().zip(&body.rest).map(rotation).collect();
    body.size = limbs.leg_length(&body.rest);
    let (hips, ankles) =
        (Limbs::middle(limbs.legs, 0, &body.rest), Limbs::middle(limbs.legs, 2, &body.rest));
    // A rig with its hips at the origin plays its clips on a ground at the origin.
    let is_sunk = ankles.y < -0.5 * body.size;
    let is_standing = stance.is_rest && !is_sunk;
    let ([[_, _, left_foot], _], [left_toes, _]) = (limbs.legs, toes);
    let over_origin = Some(ankles.y).filter(|y| is_standing && (0.0..0.4 * body.size).contains(y));
    let by_toes = left_toes.map(|toes| 0.02 * body.size - body.bone(left_foot, toes).y);
    body.sole_depth = (sole_depth(figure.scene, &body, left_foot).or(over_origin).or(by_toes))
        .unwrap_or(if body.is_implied(left_foot) { 0.0 } else { 0.1 * body.size });
    body.usual_ankle_height = if is_standing { ankles.y } else { body.sole_depth };
    body.has_rest_pose = stance.frames.is_none();
    body.base =
        if stance.is_rest { hips.with_y(ankles.y) } else { DVec3::Y * body.usual_ankle_height };
    Ok(body)
}

fn check(figure: Figure, limbs: Limbs, up: DVec3) -> Result<(), Ambiguity> {
    let rest = figure.rest();
    let list = |joints: [usize; 2]| list(figure.scene, &joints.map(|joint| figure.real(joint)));
    let [left, right] = limbs.legs;
    let limb_bones =
        limbs.legs.into_iter().chain(limbs.arms).flat_map(|[a, b, c]| [[a, b], [b, c]]);
    let is_degenerate = |&[a, b]: &[usize; 2]| {
        let length = rest[a].translation.distance(rest[b].translation);
        !length.is_finite()
            || length <= 1e-4 * limbs.leg_length(&rest)
            || !rest[a].matrix3.determinant().is_normal()
    };
    let is_uneven = |pair: &[[usize; 3]; 2]| {
        let [left, right] =
            pair.map(|[top, middle, _]| rest[top].translation.distance(rest[middle].translation));
        left.max(right) > 2.0 * left.min(right)
    };
    let cause = if let Some(bone) = limb_bones.chain([[left[0], right[0]]]).find(is_degenerate) {
        format!("{} are in one place at rest", list(bone))
    } else if let Some([[left, ..], [right, ..]]) =
        [limbs.legs, limbs.arms].into_iter().find(is_uneven)
    {
        format!("the limbs from {} are not a pair", list([left, right]))
    } else if limbs.is_on_all_fours(&rest, up) {
        let ([[_, _, hand], _], [_, _, foot]) = (limbs.arms, left);
        format!("it stands on all fours, on {}", list([hand, foot]))
    } else {
        return Ok(());
    };
    Err(Ambiguity::new(cause))
}

/// The height of a flat foot's ankle above its lowest vertex.
fn sole_depth(scene: &Scene, body: &Body, foot: usize) -> Option<f64> {
    let is_in_foot = body.hierarchy.carried_by(foot);
    let depth = |vertex: &skin::Vertex| {
        let offset = body.frame.transpose() * vertex.position - body.rest[foot].translation;
        -(body.to_reference[foot] * offset).y
    };
    skin::of_part(scene, |joint| is_in_foot[joint]).iter().map(depth).reduce(f64::max)
}

struct Poser<'a> {
    hierarchy: &'a Hierarchy,
    pose: Vec<DAffine3>,
}

impl Poser<'_> {
    fn rotation(&self, joint: usize) -> DQuat {
        rotation_of(&self.pose[joint].matrix3)
    }

    fn bone(&self, from: usize, to: usize) -> DVec3 {
        self.pose[to].translation - self.pose[from].translation
    }

    /// Rotates a joint about its own position, with all that it carries.
    fn rotate(&mut self, joint: usize, rotation: DQuat) {
        let pivot = self.pose[joint].translation;
        let rotation = DAffine3::from_rotation_translation(rotation, pivot - rotation * pivot);
        for (matrix, is_carried) in self.pose.iter_mut().zip(self.hierarchy.carried_by(joint)) {
            if is_carried {
                *matrix = rotation * *matrix;
            }
        }
    }

    fn set(&mut self, joint: usize, rotation: DQuat) {
        self.rotate(joint, rotation * self.rotation(joint).inverse());
    }

    /// Lays a limb along `axis`, rolled so that its end would fold toward `fold`.
    fn straighten_limb(&mut self, [upper, middle, end]: [usize; 3], axis: DVec3, fold: DVec3) {
        self.rotate(upper, arc(self.bone(upper, middle), axis));
        let lower = self.bone(middle, end);
        let (bend, roll) = (lower.angle_between(axis).to_degrees(), roll(lower, fold, axis));
        // A slight bend is weak evidence of the hinge axis, and weaker if it is sideways, like a
        // knock knee.
        let min_bend = if roll.abs() < 0.9 { 12.0 } else { 30.0 };
        let trust = ((bend - min_bend) / 15.0).clamp(0.0, 1.0);
        self.rotate(upper, DQuat::from_axis_angle(axis, roll * trust));
        self.rotate(middle, arc(self.bone(middle, end), axis));
    }

    /// Lays the hand and its fingers along the arm, palm down.
    fn straighten_hand(&mut self, map: &RoleMap, side: Side, [_, elbow, hand]: [usize; 3]) {
        let axis = DVec3::X * side.sign();
        let fingers = Part::FINGERS.map(|part| map.chain(part.on(side)));
        let knuckles: Vec<_> = fingers.iter().filter_map(|chain| chain.first().copied()).collect();
        if let [first, .., last] = knuckles[..] {
            let along =
                |poser: &Self| knuckles.iter().map(|&knuckle| poser.bone(hand, knuckle)).sum();
            self.rotate(hand, arc(along(self), axis));
            let angle = roll(self.bone(last, first), DVec3::Z, axis);
            // With no twist joint, splitting the roll between the elbow and the wrist distorts the
            // skin least.
            let elbow_fraction =
                if map.chain(Part::ForearmTwist.on(side)).is_empty() { 0.5 } else { 0.0 };
            self.rotate(elbow, DQuat::from_axis_angle(axis, angle * elbow_fraction));
            self.rotate(hand, DQuat::from_axis_angle(axis, angle * (1.0 - elbow_fraction)));
        }
        for &[joint, next] in fingers.iter().flat_map(|chain| chain.array_windows()) {
            self.rotate(joint, arc(self.bone(joint, next), axis));
        }
    }

    /// Stands a posed trunk upright. Riggers align a joint's axes with the body, so a nearly
    /// aligned axis is snapped.
    fn straighten_trunk(&mut self, map: &RoleMap, limbs: Limbs) {
        let trunk = map.trunk();
        let size = limbs.leg_length(&self.pose);
        for (index, &joint) in trunk.iter().enumerate() {
            let left = match index {
                0 => Limbs::across(limbs.legs, &self.pose),
                _ if Some(joint) == map.chest() => Limbs::across(limbs.arms, &self.pose),
                _ => DVec3::X,
            };
            let mut onward = trunk[index + 1..].iter().map(|&next| self.bone(joint, next));
            let onward = onward.find(|bone| bone.length() > 0.05 * size);
            let axes = DMat3::from_quat(self.rotation(joint));
            let snap = |direction: DVec3, within: f64| {
                let axes =
                    [axes.x_axis, axes.y_axis, axes.z_axis].into_iter().flat_map(|a| [a, -a]);
                axes.into_iter()
                    .find(|axis| axis.angle_between(direction) < within)
                    .unwrap_or(direction)
            };
            let up = onward.map_or_else(|| snap(DVec3::Y, 0.7), |bone| snap(bone.normalize(), 0.3));
            let left = snap(left, if onward.is_some() { 0.35 } else { 0.7 });
            self.rotate(joint, DQuat::from_mat3(&facing(left, up)).inverse());
        }
    }

    /// Sets a foot as it is in the frame where it is lowest, but pointing ahead.
    fn flatten_foot(
        &mut self,
        foot: usize,
        toes: Option<usize>,
        limbs: Limbs,
        frames: &[Vec<DAffine3>],
    ) {
        let height = |pose: &&Vec<DAffine3>| {
            pose[foot].translation.y + pose[toes.unwrap_or(foot)].translation.y
        };
        let Some(pose) = frames.iter().min_by(|a, b| height(a).total_cmp(&height(b))) else {
            return;
        };
        let ahead = match toes {
            Some(toes) => pose[toes].translation - pose[foot].translation,
            None => Limbs::across(limbs.legs, pose).cross(DVec3::Y),
        };
        let rotation = DQuat::from_rotation_y(roll(ahead, DVec3::Z, DVec3::Y));
        for joint in [foot].into_iter().chain(toes) {
            self.set(joint, rotation * rotation_of(&pose[joint].matrix3));
        }
    }
}

/// The angle about a unit axis that takes one direction nearest to another.
fn roll(from: DVec3, to: DVec3, axis: DVec3) -> f64 {
    from.cross(to).dot(axis).atan2(from.reject_from_normalized(axis).dot(to))
}
