//! Tests whether a clip file uses a model's own rig.
//!
//! Matching names prove nothing. So the file is bound by name, and has the same rig if that neither
//! stretches the model's bones nor twists its skin about them.

use glam::{DAffine3, DVec3};

use super::axes::angle_between;
use super::convention::Route;
use super::humanoid::{Humanoid, Part, Purpose, RoleMap, rotation_of};
use crate::scene::{Clip, Joint, KeySide, Scene};

/// Offsets that differ by less than this fraction of the skeleton's size are equal.
const TOLERANCE: f64 = 0.0015;
/// The same for the offsets of a trunk, and of the limbs from it. Biped moves these as the spine bends.
const TRUNK_TOLERANCE: f64 = 0.012;
/// A non-humanoid skeleton is a different rig if more than this fraction of its bone length differs.
const MAX_DIFFERING_FRACTION: f64 = 0.2;
/// Radians by which the axes of a trunk or a leg may differ in the reference pose. An arm's may
/// differ more, since its roll at rest is an artist's choice.
const MAX_ROLL: f64 = 0.5;
const MAX_ARM_ROLL: f64 = 1.3;

/// A skeleton that clips can be bound to.
#[derive(Clone, Copy)]
pub struct BindTarget<'a> {
    pub scene: &'a Scene,
    pub humanoid: Option<&'a Humanoid>,
}

/// `routes` lead from `source` to the target.
pub fn is_same_rig(target: BindTarget, source: &Scene, routes: &[Route], up: DVec3) -> bool {
    let mut source_nodes = vec![None; target.scene.joints.len()];
    routes.iter().for_each(|route| source_nodes[route.joint] = Some(route.source_node()));
    let theirs = target
        .humanoid
        .and_then(|_| Humanoid::find(source, RoleMap::default(), Purpose::Source, up).ok());
    let agrees = match target.humanoid.zip(theirs) {
        Some((ours, theirs)) => ours.map.iter().all(|(role, joints)| {
            let is_limb = Part::ARM.contains(&role.part) || Part::LEG.contains(&role.part);
            let Some((node, change)) = source_nodes.get(joints[0]).copied().flatten() else {
                return !is_limb
                    || theirs.map.joint(role).is_none_or(|node| theirs.body.is_implied(node));
            };
            let max_roll = match role.part {
                Part::Hips | Part::Spine | Part::UpperLeg | Part::LowerLeg => MAX_ROLL,
                Part::UpperArm | Part::LowerArm => MAX_ARM_ROLL,
                _ => return true,
            };
            !(ours.body.has_rest_pose && theirs.body.has_rest_pose)
                || angle_between(
                    &ours.body.reference(joints[0]),
                    &(theirs.body.reference(node) * change),
                ) < max_roll
        }),
        None => shares_most_bones(target.scene, source, routes),
    };
    agrees && bone_offsets_match(target, source, routes)
}

/// Two rigs often share a few names, such as `Head`.
fn shares_most_bones(model: &Scene, source: &Scene, routes: &[Route]) -> bool {
    let [ours, theirs] =
        [model, source].map(|scene| scene.joints.iter().filter(|joint| joint.is_bone).count());
    let shared = routes.iter().filter(|route| model.joints[route.joint].is_bone).count();
    !routes.is_empty() && 2 * shared >= ours.min(theirs)
}

/// Whether the bone offsets match. One matches if it equals the model's in the file's rest pose or
/// at some time in a clip, which allows for squash and stretch.
fn bone_offsets_match(
    BindTarget { scene: model, humanoid }: BindTarget,
    source: &Scene,
    routes: &[Route],
) -> bool {
    let (rest, poses) = (model.rest_in_model_space(), bound_poses(model, source, routes));
    let corner = |pick: fn(DVec3, DVec3) -> DVec3| {
        rest.iter().map(|joint| joint.translation).reduce(pick).unwrap_or_default()
    };
    let size = corner(DVec3::min).distance(corner(DVec3::max));
    let is_measured = humanoid.map(|humanoid| body_bones(model, humanoid));
    let (mut total, mut differing) = (0.0, Vec::new());
    for &Route { joint, .. } in routes {
        let Some(parent) = model.joints[joint].parent else { continue };
        if !is_measured
            .as_ref()
            .map_or(model.joints[joint].is_bone && model.joints[parent].is_bone, |is| is[joint])
        {
            continue;
        }
        let offset = |pose: &[DAffine3]| {
            rotation_of(&pose[parent].matrix3).inverse()
                * (pose[joint].translation - pose[parent].translation)
        };
        let (own, played) =
            (offset(&rest), poses.iter().map(|pose| offset(pose)).collect::<Vec<_>>());
        let nearest =
            played.iter().map(|offset| offset.distance(own)).fold(f64::INFINITY, f64::min);
        let range = played[1..]
            .iter()
            .map(|offset| offset.distance(played[played.len() - 1]))
            .fold(0.0, f64::max);
        total += own.length();
        let is_on_trunk = humanoid.is_some_and(|Humanoid { map, .. }| {
            let role = [parent]
                .into_iter()
                .chain(model.ancestors(parent))
                .find_map(|joint| map.role_of(joint));
            role.is_none_or(|role| role.side.is_none())
        });
        if nearest > size * if is_on_trunk { TRUNK_TOLERANCE } else { TOLERANCE } + range {
            differing.push(own.length().max(nearest));
        }
    }
    let is_few = differing.len() < 2 && differing.iter().all(|&length| length < total);
    is_few || humanoid.is_none() && differing.iter().sum::<f64>() < MAX_DIFFERING_FRACTION * total
}

/// For each joint, whether it ends a bone of the trunk, a limb or a finger.
fn body_bones(model: &Scene, humanoid: &Humanoid) -> Vec<bool> {
    let Humanoid { map, body, .. } = humanoid;
    let is_in_body = body.hierarchy.carried_by(map.trunk()[0]);
    let mut leads_to_role = vec![false; body.rest.len()];
    for &joint in body.hierarchy.order.iter().rev() {
        leads_to_role[joint] |=
            map.role_of(joint).is_some_and(|role| role.part != Part::ForearmTwist);
        if let Some(carrier) = body.hierarchy.carriers[joint] {
            leads_to_role[carrier] |= leads_to_role[joint];
        }
    }
    let ends_bone = |(joint, own): (usize, &Joint)| {
        leads_to_role[joint] && own.parent.is_some_and(|parent| is_in_body[parent])
    };
    model.joints.iter().enumerate().map(ends_bone).collect()
}

/// The model's pose in model space, bound by name to the file's rest pose and then to some frames
/// of its clips.
fn bound_poses(model: &Scene, source: &Scene, routes: &[Route]) -> Vec<Vec<DAffine3>> {
    let mut at_rest = Clip::new(String::new(), 0.0, 0.0);
    at_rest.tracks.extend(routes.iter().map(|route| route.rest_track(source)));
    let mut poses = vec![model.pose_in_model_space(&at_rest, 0.0, KeySide::After)];
    for clip in source.clips.iter().take(4) {
        let tracks = routes
            .iter()
            .map(|route| route.track(source, clip).unwrap_or_else(|| route.rest_track(source)));
        let bound = Clip { tracks: tracks.collect(), ..at_rest.clone() };
        poses.extend(
            [0.0, 0.3, 0.7, 1.0]
                .map(|at| model.pose_in_model_space(&bound, clip.time_at(at), KeySide::After)),
        );
    }
    poses
}
