//! Fits an outfit to the body, whether or not it was skinned to the very same skeleton.

use std::path::Path;

use glam::{DAffine3, DMat3, DVec3};

use super::attach::{JointAnchor, attach};
use super::contact::quantile;
use super::humanoid::{Humanoid, Purpose, RoleMap};
use super::names::match_joints;
use super::retarget::{Posture, paired_bodies};
use crate::diagnostic::{Error, Location};
use crate::read::common::Result;
use crate::scene::Scene;

/// An outfit shares the joints that have the same roles as the body's, or else the same names.
pub fn wear(
    body: &mut Scene,
    humanoid: Option<&Humanoid>,
    outfit: Scene,
    file: &Path,
    up: DVec3,
) -> Result<()> {
    let mut shared = match_joints(&outfit.joints, &body.joints);
    for (node, joint) in shared.iter_mut().enumerate() {
        // Two files' meshes are often both called `Cube`.
        *joint = joint.filter(|&joint| outfit.joints[node].is_bone || body.joints[joint].is_bone);
    }
    let own =
        humanoid.and_then(|_| Humanoid::find(&outfit, RoleMap::default(), Purpose::Model, up).ok());
    let humanoids = humanoid.zip(own.as_ref());
    if let Some((ours, theirs)) = humanoids {
        share_roles(ours, theirs, &mut shared);
    }
    if shared.iter().all(Option::is_none) {
        let help = "export it with the body's skeleton, or put it on a joint with `props`";
        return Err(Error::new(Location::file(file), "this outfit has none of the model's joints")
            .help(help.to_owned()));
    }

    let (ours, theirs) = (body.rest_in_model_space(), outfit.rest_in_model_space());
    let pairs = || shared.iter().enumerate().filter_map(|(node, joint)| Some((node, (*joint)?)));
    let size = ours
        .iter()
        .map(|joint| joint.translation.distance(ours[0].translation))
        .fold(0.0, f64::max);
    let has_same_positions = pairs().all(|(node, joint)| {
        ours[joint].translation.distance(theirs[node].translation) <= 0.002 * size
    });
    let moves = if has_same_positions {
        vec![DAffine3::IDENTITY; shared.len()]
    } else {
        fit([body, &outfit], humanoids, &shared, up)
    };
    let anchor = |(node, joint): (usize, &Option<usize>)| {
        let change = ours[(*joint)?].inverse() * moves[node] * theirs[node];
        Some(JointAnchor {
            joint: (*joint)?,
            change: Some(change).filter(DAffine3::is_finite).unwrap_or_default(),
        })
    };
    let anchors: Vec<_> = shared.iter().enumerate().map(anchor).collect();
    attach(body, outfit, &anchors, None, file)
}

/// Pairs by role the joints that names did not pair. Chains of different lengths are mapped
/// proportionally.
fn share_roles(ours: &Humanoid, theirs: &Humanoid, shared: &mut [Option<usize>]) {
    for (role, nodes) in theirs.roles() {
        let joints = ours.map.chain(role);
        if joints.first().is_some_and(|&joint| !ours.body.is_implied(joint)) {
            for (index, &node) in nodes.iter().enumerate() {
                let along = index as f64 / (nodes.len() - 1).max(1) as f64;
                shared[node]
                    .get_or_insert(joints[(along * (joints.len() - 1) as f64).round() as usize]);
            }
        }
    }
}

/// For each of the outfit's joints, the model-space transform that fits its part of the outfit to
/// the body: it moves to the body's joint, aligns with that bone, and stretches to its length.
fn fit(
    [body, outfit]: [&Scene; 2],
    humanoids: Option<(&Humanoid, &Humanoid)>,
    shared: &[Option<usize>],
    up: DVec3,
) -> Vec<DAffine3> {
    let [theirs, ours] = match humanoids {
        Some((ours, theirs)) => [theirs.body.clone(), ours.body.clone()],
        None => paired_bodies(outfit, body, shared, Posture::Matched, up),
    };
    // Each bone's start, with its span in the outfit's reference pose and its length in the body.
    let bone = |(node, joint): (usize, &Option<usize>)| {
        let (above, start) =
            outfit.ancestors(node).find_map(|above| Some((above, shared[above]?)))?;
        let (span, length) = (theirs.bone(above, node), ours.bone(start, (*joint)?).length());
        let is_bone = theirs.hierarchy.carriers[node] == outfit.joints[node].parent;
        (is_bone && (length / span.length()).is_normal()).then_some((above, span, length))
    };
    let bones: Vec<_> = shared.iter().enumerate().filter_map(bone).collect();
    let scale =
        quantile(bones.iter().map(|(_, span, length)| length / span.length()), 0.5).unwrap_or(1.0);
    let fitted = |(node, joint): (usize, &Option<usize>)| {
        let Some(joint) = *joint else { return DAffine3::IDENTITY };
        let mut own = bones.iter().filter(|(start, ..)| *start == node);
        let stretch = own.next().filter(|_| own.next().is_none()).map_or(
            DMat3::ZERO,
            |&(_, span, length)| {
                let (axis, extra) =
                    (span.normalize(), (length / span.length() / scale).clamp(0.5, 2.0) - 1.0);
                DMat3::from_cols(axis * axis.x, axis * axis.y, axis * axis.z) * extra
            },
        );
        let axes = DMat3::from_quat(ours.to_reference[joint].inverse())
            * (DMat3::IDENTITY + stretch)
            * DMat3::from_quat(theirs.to_reference[node])
            * scale;
        let translation = ours.rest[joint].translation - axes * theirs.rest[node].translation;
        DAffine3::from_mat3_translation(
            ours.frame * axes * theirs.frame.transpose(),
            ours.frame * translation,
        )
    };
    shared.iter().enumerate().map(fitted).collect()
}
