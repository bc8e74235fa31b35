//! Finds the forward direction of a file whose rest pose is only a frame of a clip.
//!
//! A fighter's stance is side on, so the frame itself says little. The file's own forward is the
//! default.

use glam::{DAffine3, DVec3};

use super::implied::Figure;
use super::stance::{Limbs, nearest_axis};
use crate::scene::{Clip, KeySide};
use crate::space::usual_forward;

/// The cosine within which a rest pose faces along an axis.
const ALIGNED_COSINE: f64 = 0.999;
/// The cosine within which a clip faces the way that it travels.
const AHEAD_COSINE: f64 = 0.96;

/// Whether the rest pose is really a frame of a clip, even if its legs stand evenly: its arms are
/// asymmetric, or it matches a clip's start or end and does not face along an axis.
pub fn is_a_frame(figure: Figure, limbs: Limbs, rest: &[DAffine3], up: DVec3) -> bool {
    let (scene, left) = (figure.scene, Limbs::across(limbs.legs, rest));
    let is_aligned_to = |axes: [DVec3; 3]| {
        axes.iter().any(|axis| {
            axis.normalize_or_zero().dot(left.reject_from(up).normalize_or_zero()).abs()
                > ALIGNED_COSINE
        })
    };
    // The nodes above the hips orient the whole rig.
    let [[left_thigh, ..], [right_thigh, ..]] = limbs.legs;
    let shared = scene
        .ancestors(left_thigh)
        .filter(|&joint| scene.ancestors(right_thigh).any(|j| j == joint));
    let mut placements = shared
        .skip(1)
        .filter(|&joint| !scene.joints[joint].is_bone || scene.joints[joint].parent.is_none());
    let is_aligned = is_aligned_to(DVec3::AXES)
        || placements
            .any(|joint| is_aligned_to([0, 1, 2].map(|axis| rest[joint].matrix3.col(axis))));
    let is_rest = |pose: Vec<DAffine3>| {
        let mut joints = limbs.legs.into_iter().chain(limbs.arms).flatten();
        joints.all(|j| {
            pose[j].translation.distance(rest[j].translation) < 0.01 * limbs.leg_length(rest)
        })
    };
    let is_at_an_end = |clip: &Clip| {
        [clip.start, clip.end]
            .into_iter()
            .any(|time| is_rest(figure.pose(clip, time, KeySide::After)))
    };
    limbs.mirror_gap(limbs.arms, 2, rest) > 0.1 && !scene.clips.is_empty()
        || !is_aligned && scene.clips.iter().any(is_at_an_end)
}

/// The left direction in a file's clips. `bound` is that of its skin's bind pose.
///
/// A strafe may face the way that it goes, so only a clip that walks straight ahead with its back
/// to the file's forward overrides the file.
pub fn of_clips(figure: Figure, limbs: Limbs, bound: Option<DVec3>, up: DVec3) -> DVec3 {
    let starts = figure
        .scene
        .clips
        .iter()
        .take(16)
        .map(|clip| figure.pose(clip, clip.start, KeySide::After));
    let seen =
        starts.map(|pose| Limbs::across(limbs.legs, &pose)).sum::<DVec3>().normalize_or_zero();
    // A skin may have been bound in any space, so its facing counts only if the clips agree.
    let bound =
        bound.map(|left| nearest_axis(left.reject_from(up))).filter(|left| left.dot(seen) > 0.8);
    let usual = bound.unwrap_or(up.cross(usual_forward(up)));
    let walks_with = |left: DVec3, clip: &Clip| {
        let poses = [0.0, 0.2, 0.4, 0.6, 0.8, 1.0]
            .map(|at| figure.pose(clip, clip.time_at(at), KeySide::After));
        let travel =
            Limbs::middle(limbs.legs, 0, &poses[5]) - Limbs::middle(limbs.legs, 0, &poses[0]);
        let lefts = [limbs.legs, limbs.arms]
            .map(|pair| poses.iter().map(|pose| Limbs::across(pair, pose)).sum::<DVec3>());
        travel.length() > limbs.leg_length(&poses[0])
            && lefts
                .into_iter()
                .chain([up.cross(travel)])
                .all(|own| own.normalize_or_zero().dot(left) > AHEAD_COSINE)
    };
    let any_walks_with =
        |left: DVec3| figure.scene.clips.iter().take(16).any(|clip| walks_with(left, clip));
    if any_walks_with(-usual) && !any_walks_with(usual) { -usual } else { usual }
}
