//! Puts a prop on a joint, and into the palm if that joint is a bare hand.

use std::collections::HashSet;
use std::path::Path;

use glam::{DAffine3, DMat3, DVec3, EulerRot};

use super::JointNames;
use super::attach::{JointAnchor, attach};
use super::humanoid::{Humanoid, Part, Side, rotation_of};
use super::overrides::JointName;
use super::skin;
use crate::config::settings::Prop;
use crate::diagnostic::Location;
use crate::read::common::Result;
use crate::scene::Scene;
use crate::space::usual_forward;

/// `held` names a joint, or else a role of the humanoid map.
pub fn hold(
    body: &mut Scene,
    humanoid: Option<&Humanoid>,
    prop: Scene,
    held: &Prop,
    model: &Path,
    up: DVec3,
) -> Result<()> {
    let by_role = humanoid.and_then(|humanoid| {
        let (_, joints) = humanoid.map.iter().find(|(role, _)| role.to_string() == held.joint)?;
        Some(humanoid.body.figure(body).real(joints[joints.len() - 1]))
    });
    let name = JointName { name: held.joint.clone(), location: Location::file(model) };
    let joint = name.find(&JointNames::of(body)).or_else(|error| by_role.ok_or(error))?;
    let rest = body.rest_in_model_space()[joint];
    let grip = humanoid
        .filter(|_| held.is_in_palm)
        .and_then(|humanoid| grip(body, humanoid, joint, &prop, up));
    // Either way it keeps its true size, whatever the joint's scale.
    let socket = grip.unwrap_or_else(|| {
        let axes =
            DMat3::from_quat(rotation_of(&rest.matrix3)) * rest.matrix3.determinant().signum();
        DAffine3::from_mat3_translation(axes, rest.translation)
    });
    let [x, y, z] = held.rotation.map(f64::to_radians);
    let placement = DMat3::from_euler(EulerRot::ZYX, z, y, x) * held.scale;
    let change =
        rest.inverse() * socket * DAffine3::from_mat3_translation(placement, held.offset.into());
    let change = Some(change).filter(DAffine3::is_finite).unwrap_or_default();
    let shared = vec![None; prop.joints.len()];
    attach(body, prop, &shared, Some(JointAnchor { joint, change }), &held.file)
}

/// The prop's transform in model space, if `joint` is a hand that has a palm.
///
/// With the fist held out and the thumb up, the prop stands upright with its muzzle or its edge ahead.
fn grip(
    scene: &Scene,
    Humanoid { map, limbs, body }: &Humanoid,
    joint: usize,
    prop: &Scene,
    up: DVec3,
) -> Option<DAffine3> {
    let is_hand = |side: &Side| body.figure(scene).real(limbs.arms[*side as usize][2]) == joint;
    let side = Side::BOTH.into_iter().find(is_hand)?;
    let [shoulder, _, hand] = limbs.arms[side as usize];
    let has_own_skin = !body.is_implied(hand) || map.joint(Part::Index.on(side)).is_some();
    let is_in_hand = body.hierarchy.carried_by(if has_own_skin { hand } else { joint });
    // The hand's vertices relative to the wrist, laid flat along X with the thumb toward Z.
    let flat = |position: DVec3| body.to_reference[hand] * (position - body.rest[hand].translation);
    let skin = skin::without_props(skin::of_part(scene, |joint| is_in_hand[joint]));
    let arm = body.rest[shoulder].translation.distance(body.rest[hand].translation);
    let mut points: Vec<_> =
        skin.iter().map(|vertex| flat(body.frame.transpose() * vertex.position)).collect();
    points.retain(|point| {
        if has_own_skin { point.length() < arm } else { point.x * side.sign() > -0.4 * arm }
    });
    let [low, high] = [DVec3::min, DVec3::max].map(|pick| points.iter().copied().reduce(pick));
    let (centre, size) = (low?.midpoint(high?), high? - low?);
    // A mesh that is flat or simpler than a box is a marker, and has no palm.
    let corners: HashSet<_> =
        points.iter().map(|point| point.to_array().map(f64::to_bits)).collect();
    (size.min_element() > 0.05 * size.max_element() && corners.len() >= 8).then_some(())?;

    let knuckles: Vec<_> =
        Part::FINGERS.iter().filter_map(|part| map.joint(part.on(side))).collect();
    let palm =
        match knuckles.iter().map(|&knuckle| flat(body.rest[knuckle].translation)).sum::<DVec3>() {
            _ if knuckles.is_empty() => centre,
            // Fingers close round a handle just under the knuckles.
            sum => (sum * 0.9 - DVec3::Y * 0.28 * sum.length()) / knuckles.len() as f64,
        };
    let (ahead, [own_up, own_ahead]) = (DVec3::X * side.sign(), axes_of(prop, side, up));
    let frame = |up: DVec3, ahead: DVec3| DMat3::from_cols(up.cross(ahead), up, ahead);
    let axes = frame(DVec3::Z, ahead) * frame(own_up, own_ahead).transpose();
    let to_model = body.frame * DMat3::from_quat(body.to_reference[hand].inverse());
    Some(DAffine3::from_mat3_translation(
        to_model * axes,
        body.frame * body.rest[hand].translation + to_model * palm,
    ))
}

/// The prop's directions that go to the thumb's side and along the arm. They are its up and its
/// forward, unless its blade hangs below its hilt, or it is flat, and so has its edge to one side.
fn axes_of(prop: &Scene, side: Side, up: DVec3) -> [DVec3; 2] {
    let skin = skin::of_part(prop, |_| true);
    let extent =
        |axis: DVec3| skin.iter().map(|vertex| vertex.position.dot(axis)).fold(0.0, f64::max);
    let width = |axis: DVec3| extent(axis) + extent(-axis);
    let (forward, left) = (usual_forward(up), up.cross(usual_forward(up)));
    let hangs_down =
        extent(-up) > 2.0 * extent(up) && extent(-up) > 1.5 * width(left).max(width(forward));
    // If both edges are alike, its front goes to the back of the hand, as a shield's does.
    let edges = [left * side.sign(), -left * side.sign()];
    let edge = edges[usize::from(extent(edges[1]) > 1.2 * extent(edges[0]))];
    [
        if hangs_down { -up } else { up },
        if width(left) > 1.5 * width(forward) { edge } else { forward },
    ]
}
