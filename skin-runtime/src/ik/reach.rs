//! Two-bone IK.

use glam::{Quat, Vec3A};

use super::ReachLimits;
use super::two_bones::{STRAIGHT, TwoBones, about};
use crate::Joint;
use crate::pose::joint::arc;
use crate::pose::{Pose, PoseViewMut, Storage};
use crate::simd::unit;

/// The sine of the angle between pole and target inside which the pole fades out, so that the limb
/// does not spin as one passes the other.
const POLE_FADE: f32 = 0.1;

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Two-bone IK: bends a limb of upper, middle and end joint (hip, knee, ankle) so that the end is
    /// at `target`, with the middle towards `pole`. Both are points in model space.
    ///
    /// The end keeps its orientation. With no pole, or one that is on the limb's line or not
    /// finite, the limb keeps the plane that it bends in; give one for a limb that may be straight.
    /// `weight` blends from the pose as it was, at 0, to the solved one.
    ///
    /// A target out of reach is approached as nearly as the bones allow, and one that is not finite
    /// changes nothing. Other joints may lie between the three. The result is exact unless a joint
    /// above the end is scaled non-uniformly.
    ///
    /// Returns whether the target is in reach: whether the end is on it at a `weight` of 1. At 0 it is false.
    ///
    /// # Panics
    /// If a joint is from another skeleton, or each is not below the one before.
    #[doc(alias = "two_bone_ik")]
    #[track_caller]
    pub fn reach(
        &mut self,
        limb: [Joint; 3],
        target: [f32; 3],
        pole: Option<[f32; 3]>,
        weight: f32,
    ) -> bool {
        self.reach_within(limb, target, pole, weight, ReachLimits::NONE)
    }

    /// As [`reach`](Self::reach), but the limb bends and swings no further than `limits`, and its
    /// end comes as near to the target as they allow. As a target moves to the opposite side, a
    /// limited swing fades back to the animation, so that the limb does not jump across.
    ///
    /// # Panics
    /// As [`reach`](Self::reach).
    #[doc(alias = "two_bone_ik")]
    #[track_caller]
    pub fn reach_within(
        &mut self,
        limb: [Joint; 3],
        target: [f32; 3],
        pole: Option<[f32; 3]>,
        weight: f32,
        limits: ReachLimits,
    ) -> bool {
        self.view_mut().reach(limb, target.into(), pole.map(Vec3A::from), unit(weight), limits)
    }
}

impl PoseViewMut<'_, '_> {
    #[track_caller]
    fn reach(
        &mut self,
        limb: [Joint; 3],
        target: Vec3A,
        pole: Option<Vec3A>,
        weight: f32,
        limits: ReachLimits,
    ) -> bool {
        let (skeleton, pose) = (self.state.skeleton, self.view());
        let [upper, middle, end] =
            [skeleton.index_of(limb[0]), skeleton.index_of(limb[1]), skeleton.index_of(limb[2])];
        let descends = upper != middle
            && middle != end
            && skeleton.is_above(upper, middle)
            && skeleton.is_above(middle, end);
        assert!(descends, "each joint of a limb must be below the one before it");
        let above_upper = pose.model(skeleton.parent_of(upper));
        let at_upper = above_upper * pose.local(upper);
        let above_middle = pose.parent_below((upper, at_upper), middle);
        let at_middle = above_middle * pose.local(middle);
        let above_end = pose.parent_below((middle, at_middle), end);
        let (a, b, c) = (
            at_upper.translation,
            at_middle.translation,
            above_end.transform_point3a(pose.translation(end)),
        );
        let (thigh, shin, distance) = (a.distance(b), b.distance(c), a.distance(target));
        if weight == 0.0 || !distance.is_finite() || !(thigh * shin).is_normal() {
            return false;
        }
        let goal = limits.clamp_swing(c - a, target - a);
        let pole = pole.map_or(Vec3A::ZERO, |pole| (pole - a).normalize_or_zero());

        // Bend the middle joint about its own hinge until the limb is as long as the distance.
        let (along, onward) = ((b - a) / thigh, (c - b) / shin);
        let mut hinge = along.cross(onward);
        if along.dot(onward) > 0.0 && hinge.length() < STRAIGHT {
            let by_pole = (arc(goal, along) * pole).cross(along) / POLE_FADE;
            hinge += by_pole.clamp_length_max(1.0) * (STRAIGHT - hinge.length());
        }
        let hinge = Some(hinge)
            .filter(|hinge| hinge.length() > 1e-4)
            .and_then(|hinge| hinge.reject_from_normalized(along).try_normalize())
            .unwrap_or_else(|| along.any_orthonormal_vector());
        // It bends from straight, so that the knee ends in the plane of the pole.
        let straight = TwoBones { upper: b - a, lower: along * shin, hinge };
        let bent = straight.bend(limits.clamp_length(distance, thigh, shin)) * along;

        // Swing the whole limb onto the target, and roll it to the pole.
        let span = b - a + bent * shin;
        let line = span.normalize_or(along);
        let aim = goal.normalize_or(line);
        let swing = arc(line, aim);
        let (hinge, wanted) = (swing * hinge, pole.cross(aim));
        let roll = [hinge.dot(wanted), hinge.cross(wanted).dot(aim)];
        let mut upper_rotation =
            partial_twist(aim, roll, unit(wanted.length() / POLE_FADE)) * swing;
        let mut lower_rotation = upper_rotation * arc(onward, bent);
        if weight < 1.0 {
            // The lower bone inherits the upper one's swing, but not its twist.
            let bending = arc(along, upper_rotation * along).conjugate() * lower_rotation;
            upper_rotation = partial_rotation(upper_rotation, along, weight);
            lower_rotation =
                arc(along, upper_rotation * along) * partial_rotation(bending, onward, weight);
        }

        self.rotate_under(above_upper.matrix3, upper, upper_rotation);
        self.rotate_under(
            above_middle.matrix3,
            middle,
            upper_rotation.conjugate() * lower_rotation,
        );
        self.rotate_under(above_end.matrix3, end, lower_rotation.conjugate());
        (a + aim * span.length()).distance(target) <= 1e-3 * (thigh + shin)
    }
}

/// `weight` of a bone's `rotation`, decomposed into a swing of its `direction` and a twist about
/// that.
///
/// A slerp would change sides whenever the whole rotation passed 180°, as it does when a pole is
/// opposite the elbow. Here the bone's direction depends only on where it starts and ends.
fn partial_rotation(rotation: Quat, direction: Vec3A, weight: f32) -> Quat {
    let solved = rotation * direction;
    let twist = arc(direction, solved).conjugate() * rotation;
    let (sine, cosine) = (Vec3A::from(twist.xyz()).dot(direction), twist.w);
    let twist = [cosine * cosine - sine * sine, 2.0 * sine * cosine];
    // A twist of exactly 180° must jump at some weight. This keeps that weight away from 0.5, at
    // which games often hold a limb.
    arc(direction, direction.lerp(solved, weight))
        * partial_twist(direction, twist, weight * (0.7 + 0.3 * weight))
}

/// The rotation to the point that is `weight` along the chord from the angle 0 to that of `[x, y]`.
/// Unlike a fraction of the angle, it does not jump where the angle wraps.
fn partial_twist(axis: Vec3A, [x, y]: [f32; 2], weight: f32) -> Quat {
    about(axis, (1.0 - weight) * libm::sqrtf(x * x + y * y) + x * weight, y * weight)
}
