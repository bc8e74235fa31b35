//! A skeleton in its own *body space*: X to its left, Y up and Z ahead.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::implied::{Figure, Implied};
use crate::scene::Scene;
use crate::scene::role::{Part, RoleMap, Side};

#[derive(Clone, Debug)]
pub struct Body {
    /// The rotation from body space to model space. It reflects if the rig is mirrored.
    pub frame: DMat3,
    pub hierarchy: Hierarchy,
    pub implied: Implied,
    /// Each joint at rest, in body space.
    pub rest: Vec<DAffine3>,
    /// Each joint's rotation from rest to the reference pose, which for a humanoid is a T-pose.
    pub to_reference: Vec<DQuat>,
    /// The midpoint of the hip joints when standing, lowered to the ankles' height.
    pub base: DVec3,
    /// The ankles' height in a clip that never plants a foot.
    pub usual_ankle_height: f64,
    /// How high a flat foot's ankle is above its sole.
    pub sole_depth: f64,
    /// Whether the reference pose comes from a rest pose or a bind pose, and not from a frame of a
    /// clip.
    pub has_rest_pose: bool,
    /// The length that travel scales with: a leg's, from hip to ankle.
    pub size: f64,
}

impl Body {
    /// A body whose reference is its rest pose.
    pub fn at_rest(figure: Figure, map: &RoleMap, frame: DMat3) -> Self {
        let into = DAffine3::from_mat3(frame.transpose());
        Self {
            frame,
            hierarchy: Hierarchy::new(figure, map),
            implied: figure.implied.clone(),
            rest: figure.rest().iter().map(|&rest| into * rest).collect(),
            to_reference: vec![DQuat::IDENTITY; figure.joint_count()],
            base: DVec3::ZERO,
            usual_ankle_height: 0.0,
            sole_depth: 0.0,
            has_rest_pose: true,
            size: 1.0,
        }
    }

    pub fn figure<'a>(&'a self, scene: &'a Scene) -> Figure<'a> {
        Figure { scene, implied: &self.implied }
    }

    pub fn is_implied(&self, joint: usize) -> bool {
        joint >= self.rest.len() - self.implied.count()
    }

    /// A joint's axes in the reference pose.
    pub fn reference(&self, joint: usize) -> DMat3 {
        DMat3::from_quat(self.to_reference[joint]) * self.rest[joint].matrix3
    }

    /// The offset from a joint to one that it carries, in the reference pose.
    pub fn bone(&self, from: usize, to: usize) -> DVec3 {
        self.to_reference[from] * (self.rest[to].translation - self.rest[from].translation)
    }
}

/// The anatomical hierarchy: each joint's *carrier* is its parent in the file, except where a body
/// part is not parented to the part that it is attached to, as with Rigify's limbs and IK-driven
/// feet.
#[derive(Clone, Debug)]
pub struct Hierarchy {
    pub carriers: Vec<Option<usize>>,
    /// Every joint, after its carrier.
    pub order: Vec<usize>,
}

impl Hierarchy {
    fn new(figure: Figure, map: &RoleMap) -> Self {
        let mut carriers: Vec<_> = (0..figure.joint_count()).map(|j| figure.parent(j)).collect();
        figure
            .implied
            .carriers
            .iter()
            .for_each(|&(joint, carrier)| carriers[joint] = Some(carrier));
        let mut chains = vec![map.trunk()];
        for side in Side::BOTH {
            let chain = |from: Option<usize>, parts: &[Part]| {
                from.into_iter()
                    .chain(parts.iter().flat_map(|part| map.chain(part.on(side))).copied())
                    .collect()
            };
            chains.push(chain(
                map.joint(Part::Hips),
                &[Part::UpperLeg, Part::LowerLeg, Part::Foot, Part::Toes],
            ));
            chains.push(chain(
                map.chest(),
                &[Part::Shoulder, Part::UpperArm, Part::LowerArm, Part::Hand],
            ));
            for finger in Part::FINGERS.into_iter().chain([Part::Thumb]) {
                chains.push(chain(map.joint(Part::Hand.on(side)), &[finger]));
            }
        }
        for &[carrier, joint] in chains.iter().flat_map(|chain| chain.array_windows()) {
            let is_above = |above: usize, below: usize| {
                std::iter::successors(Some(below), |&j| carriers[j]).any(|j| j == above)
            };
            if !is_above(carrier, joint) && !is_above(joint, carrier) {
                carriers[joint] = Some(carrier);
            }
        }
        Self::of_carriers(carriers)
    }

    /// `carriers` must have no cycle.
    pub fn of_carriers(carriers: Vec<Option<usize>>) -> Self {
        let (mut order, mut is_ordered) = (Vec::new(), vec![false; carriers.len()]);
        for joint in 0..carriers.len() {
            let lineage = std::iter::successors(Some(joint), |&below| carriers[below]);
            let pending: Vec<_> = lineage.take_while(|&above| !is_ordered[above]).collect();
            pending.iter().for_each(|&joint| is_ordered[joint] = true);
            order.extend(pending.into_iter().rev());
        }
        Self { carriers, order }
    }

    /// For each joint, whether it is `top` or is carried by it.
    pub fn carried_by(&self, top: usize) -> Vec<bool> {
        let mut is_carried = vec![false; self.order.len()];
        for &joint in &self.order {
            is_carried[joint] = joint == top || self.carriers[joint].is_some_and(|c| is_carried[c]);
        }
        is_carried
    }
}

/// A matrix's rotation, whatever its scale. A reflection counts as a scale of -1.
pub fn rotation_of(matrix: &DMat3) -> DQuat {
    let sign = matrix.determinant().signum();
    let x = (matrix.x_axis * sign).normalize_or(DVec3::X);
    let y = (matrix.y_axis * sign).reject_from_normalized(x);
    let y = y.try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    DQuat::from_rotation_axes(x, y, x.cross(y))
}

/// The shortest rotation from one direction to another; the identity if either has no length.
pub fn arc(from: DVec3, to: DVec3) -> DQuat {
    match (from.try_normalize(), to.try_normalize()) {
        (Some(from), Some(to)) => DQuat::from_rotation_arc(from, to),
        _ => DQuat::IDENTITY,
    }
}

/// The twist angle of a rotation about a unit axis, from -π to π.
pub fn twist_about(rotation: DQuat, axis: DVec3) -> f64 {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    2.0 * rotation.xyz().dot(axis).atan2(rotation.w)
}
