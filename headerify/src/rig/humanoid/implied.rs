//! The joints that a humanoid's limbs need and its skeleton lacks.
//!
//! A block figure has no elbows or knees, some arms end at the forearm, and some hands are several
//! palm bones side by side. With the missing joints implied, other code can assume that every limb
//! has three joints.

use glam::{DAffine3, DVec3};

use super::stance::Limbs;
use super::tree::Tree;
use crate::rig::skin;
use crate::scene::role::{Part, RoleMap, Side};
use crate::scene::{self, Clip, Scene};

/// The indices of implied joints follow those of the scene's.
#[derive(Clone, Debug, Default)]
pub struct Implied {
    joints: Vec<ImpliedJoint>,
    /// Joints that are not carried by their parents, each with its carrier.
    pub carriers: Vec<(usize, usize)>,
}

#[derive(Clone, Copy, Debug)]
struct ImpliedJoint {
    /// The joint of the scene that it is fixed to.
    parent: usize,
    /// Its position in that joint's space.
    offset: DVec3,
}

/// A scene's skeleton with its implied joints.
#[derive(Clone, Copy)]
pub struct Figure<'a> {
    pub scene: &'a Scene,
    pub implied: &'a Implied,
}

impl Implied {
    pub const NONE: &'static Self = &Self { joints: Vec::new(), carriers: Vec::new() };

    pub fn count(&self) -> usize {
        self.joints.len()
    }

    /// Gives each limb of `map`, which has its upper joint, a middle and an end joint.
    pub fn complete(tree: &Tree, up: DVec3, map: &mut RoleMap) -> (Self, Limbs) {
        let (mut implied, rest) = (Self::default(), tree.scene.rest_in_model_space());
        let [legs, arms] = [Part::LEG, Part::ARM].map(|parts| {
            Side::BOTH.map(|side| {
                let [upper, middle, end] = parts.map(|part| map.joint(part.on(side)));
                let upper = upper.expect("the map has every required role");
                let mut add = |parent: usize, position: DVec3| {
                    let offset = rest[parent].inverse().transform_point3(position);
                    implied.joints.push(ImpliedJoint { parent, offset });
                    rest.len() + implied.joints.len() - 1
                };
                let tip = match (middle, end) {
                    (_, Some(end)) => tree.positions[end],
                    (Some(middle), None) => {
                        let bone = tree.positions[middle] - tree.positions[upper];
                        tip(tree, middle, &rest[middle], bone)
                            .unwrap_or(tree.positions[middle] + bone)
                    }
                    (None, None) => {
                        let usual = usual_limb(tree, map, parts[0], side, up);
                        tip(tree, upper, &rest[upper], usual)
                            .unwrap_or(tree.positions[upper] + usual)
                    }
                };
                let last = middle.unwrap_or(upper);
                let middle =
                    middle.unwrap_or_else(|| add(upper, tree.positions[upper].midpoint(tip)));
                let palms = end.filter(|_| parts == Part::ARM).map(|hand| palms(tree, last, hand));
                let end = match (end, palms.filter(|palms| palms.len() > 1)) {
                    (Some(end), Some(palms)) => {
                        let sum: DVec3 = palms.iter().map(|&palm| tree.positions[palm]).sum();
                        let hand = add(end, sum / palms.len() as f64);
                        implied.carriers.push((hand, tree.parent(end).unwrap_or(last)));
                        implied.carriers.extend(palms.into_iter().map(|palm| (palm, hand)));
                        hand
                    }
                    (Some(end), None) => end,
                    (None, _) => add(last, tip),
                };
                map.set(parts[1].on(side), vec![middle]);
                map.set(parts[2].on(side), vec![end]);
                [upper, middle, end]
            })
        });
        (implied, Limbs { legs, arms })
    }
}

/// The sibling joints that start at the wrist, including `hand`. A real hand joint has no such
/// siblings.
pub fn palms(tree: &Tree, elbow: usize, hand: usize) -> Vec<usize> {
    let is_called_hand = |joint: usize| tree.names[joint].holds(&["hand", "wrist"]);
    let is_beside = |&joint: &usize| {
        tree.distance(joint, hand) < 0.4 * tree.distance(elbow, hand)
            && is_called_hand(joint) == is_called_hand(hand)
            && !tree.names[joint].is_twist()
            && tree.children(joint).next().is_some()
    };
    let forearm = tree.parent(hand).filter(|&parent| tree.contains(elbow, parent));
    let mut palms: Vec<_> =
        forearm.iter().flat_map(|&arm| tree.children(arm)).filter(is_beside).collect();
    if !palms.contains(&hand) {
        palms = vec![hand];
    }
    palms
}

/// Where the skin of a limb's last joint ends. `usual` is such a bone's typical direction.
fn tip(tree: &Tree, joint: usize, rest: &DAffine3, usual: DVec3) -> Option<DVec3> {
    let skin = skin::without_props(skin::of_part(tree.scene, |other| tree.contains(joint, other)));
    let offsets = || skin.iter().map(|vertex| vertex.position - rest.translation);
    let bounds =
        offsets().map(|offset| [offset; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    let centre = bounds[0].midpoint(bounds[1]).try_normalize()?;
    // A shoe or a thumb pulls the skin's centre away from the bone.
    let axes = (0..3).map(|axis| rest.matrix3.col(axis).normalize_or_zero());
    let mut likely =
        [usual.normalize_or_zero()].into_iter().chain(axes.flat_map(|axis| [axis, -axis]));
    let direction = likely.find(|axis| axis.dot(centre) > 0.9).unwrap_or(centre);
    let length = offsets().map(|offset| offset.dot(direction)).fold(0.0, f64::max);
    (length > 0.2 * usual.length()).then(|| rest.translation + direction * length)
}

/// A leg goes down and an arm goes out, each about as far as the trunk is long.
fn usual_limb(tree: &Tree, map: &RoleMap, upper: Part, side: Side, up: DVec3) -> DVec3 {
    let at = |part: Part, side| {
        map.joint(part.on(side)).map_or(DVec3::ZERO, |joint| tree.positions[joint])
    };
    let trunk = at(Part::UpperArm, side).distance(at(Part::UpperLeg, side));
    let outward = (at(upper, side) - at(upper, side.other())).normalize_or_zero();
    trunk * if upper == Part::UpperLeg { -up } else { outward }
}

impl Figure<'_> {
    pub fn joint_count(self) -> usize {
        self.scene.joints.len() + self.implied.joints.len()
    }

    pub fn parent(self, joint: usize) -> Option<usize> {
        match joint.checked_sub(self.scene.joints.len()) {
            None => self.scene.joints[joint].parent,
            Some(implied) => Some(self.implied.joints[implied].parent),
        }
    }

    /// The joint itself, or the scene's joint that an implied one is fixed to.
    pub fn real(self, joint: usize) -> usize {
        let implied = joint.checked_sub(self.scene.joints.len());
        implied.map_or(joint, |implied| self.implied.joints[implied].parent)
    }

    /// Every joint in model space.
    pub fn rest(self) -> Vec<DAffine3> {
        self.extend(self.scene.rest_in_model_space())
    }

    /// Every joint in model space.
    pub fn pose(self, clip: &Clip, time: f64, side: scene::KeySide) -> Vec<DAffine3> {
        self.extend(self.scene.pose_in_model_space(clip, time, side))
    }

    /// Adds the implied joints to a pose of the scene's.
    pub fn extend(self, mut pose: Vec<DAffine3>) -> Vec<DAffine3> {
        for &ImpliedJoint { parent, offset } in &self.implied.joints {
            pose.push(pose[parent] * DAffine3::from_translation(offset));
        }
        pose
    }
}
