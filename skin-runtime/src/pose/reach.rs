//! Two-bone IK.

use glam::{Quat, Vec3A};

use super::joint::arc;
use super::{Pose, ReachLimits, Storage, ViewMut};
use crate::simd::unit;
use crate::{BoneMatrix, Joint};

/// The sine of the bend below which a limb is too straight to say alone where its hinge is. A knee
/// that is locked a little backwards must bend forwards, and not twist the thigh half a turn.
const STRAIGHT: f32 = 0.2;
/// The sine of the angle between pole and target inside which the pole fades out, so that the limb
/// does not spin as one passes the other.
const POLE_FADE: f32 = 0.1;

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Two-bone IK: bends a limb of upper, middle and end joint (hip, knee, ankle) so that the end is
    /// at `target`, with the middle towards `pole`. Both are points in model space.
    ///
    /// The end keeps its facing. With no pole, or one that is on the limb's line or not finite, the
    /// limb keeps the plane that it bends in; give one for a limb that may be straight. `weight`
    /// blends from the pose as it was, at 0, to the solved one.
    ///
    /// A target out of reach is approached as nearly as the bones allow, and one that is not finite
    /// changes nothing. Other joints may lie between the three. The result is exact unless a joint
    /// above the end is scaled non-uniformly.
    ///
    /// # Panics
    /// If a joint is from another skeleton, or each is not below the one before.
    #[track_caller]
    pub fn reach(
        &mut self,
        limb: [Joint; 3],
        target: [f32; 3],
        pole: Option<[f32; 3]>,
        weight: f32,
    ) {
        self.reach_within(limb, target, pole, weight, ReachLimits::NONE);
    }

    /// As [`reach`](Self::reach), but the limb bends and swings no further than `limits`, and its end
    /// comes as near to the target as they allow. As a target goes on to the opposite side, a limb
    /// with a limited swing gives it up and swings back, so that it does not jump across.
    ///
    /// # Panics
    /// As [`reach`](Self::reach).
    #[track_caller]
    pub fn reach_within(
        &mut self,
        limb: [Joint; 3],
        target: [f32; 3],
        pole: Option<[f32; 3]>,
        weight: f32,
        limits: ReachLimits,
    ) {
        self.view_mut().reach(limb, target.into(), pole.map(Vec3A::from), unit(weight), limits);
    }
}

impl ViewMut<'_, '_> {
    #[track_caller]
    fn reach(
        &mut self,
        limb: [Joint; 3],
        target: Vec3A,
        pole: Option<Vec3A>,
        weight: f32,
        limits: ReachLimits,
    ) {
        let ([upper, middle, end], skeleton) = (limb, self.state.skeleton);
        let descends =
            upper != middle && middle != end && upper.contains(middle) && middle.contains(end);
        let limb = [skeleton.index_of(upper), skeleton.index_of(middle), skeleton.index_of(end)];
        assert!(descends, "each joint of a limb must be below the one before it");

        let [upper, middle, end] = limb;
        let [a, b, c] = limb.map(|joint| self.view().position(joint));
        let (thigh, shin, distance) = (a.distance(b), b.distance(c), a.distance(target));
        if weight == 0.0 || !distance.is_finite() || !(thigh * shin).is_normal() {
            return;
        }
        let target = a + limits.clamp_swing(c - a, target - a);
        let pole = pole.map_or(Vec3A::ZERO, |pole| (pole - a).normalize_or_zero());

        // Bend the middle joint about its own hinge until the limb is as long as the distance.
        let (along, onward) = ((b - a) / thigh, (c - b) / shin);
        let own = along.cross(onward);
        let by_pole = (arc(target - a, along) * pole).cross(along) / POLE_FADE;
        let straightness = if along.dot(onward) > 0.0 { STRAIGHT - own.length() } else { 0.0 };
        let hinge = Some(own + by_pole.clamp_length_max(1.0) * straightness.max(0.0))
            .filter(|hinge| hinge.length() > 1e-4)
            .and_then(|hinge| hinge.reject_from_normalized(along).try_normalize())
            .unwrap_or_else(|| along.any_orthonormal_vector());
        let cosine = (distance * distance - thigh * thigh - shin * shin) / (2.0 * thigh * shin);
        let bend = limits.clamp_bend(libm::acosf(cosine.clamp(-1.0, 1.0)));
        let bent = Quat::from_axis_angle(hinge.into(), bend) * along;

        // Swing the whole limb onto the target, and roll it to the pole.
        let line = (b - a + bent * shin).try_normalize().unwrap_or(along);
        let aim = (target - a).try_normalize().unwrap_or(line);
        let swing = arc(line, aim);
        let (hinge, wanted) = (swing * hinge, pole.cross(aim));
        let roll = libm::atan2f(hinge.cross(wanted).dot(aim), hinge.dot(wanted));
        let roll = part_of_twist(roll, unit(wanted.length() / POLE_FADE));
        let mut upper_turn = Quat::from_axis_angle(aim.into(), roll) * swing;
        let mut lower_turn = upper_turn * arc(onward, bent);
        if weight < 1.0 {
            // The lower bone rides on the upper one's swing, and not on its twist.
            let bending = arc(along, upper_turn * along).conjugate() * lower_turn;
            upper_turn = part_of_turn(upper_turn, along, weight);
            lower_turn = arc(along, upper_turn * along) * part_of_turn(bending, onward, weight);
        }

        let facing = self.facing(end);
        self.turn(middle, upper_turn.conjugate() * lower_turn);
        self.turn(upper, upper_turn);
        self.turn(end, facing * self.facing(end).conjugate());
    }

    fn facing(&self, joint: usize) -> Quat {
        Quat::from_array(
            BoneMatrix::from_affine(self.view().model(Some(joint))).to_transform().rotation,
        )
    }
}

/// `weight` of a bone's `turn`, as a swing of its `direction` and a twist about that.
///
/// A slerp would change sides whenever the whole turn passed a half turn, as it does when a pole is
/// opposite the elbow. Here the bone's direction depends only on where it starts and ends.
fn part_of_turn(turn: Quat, direction: Vec3A, weight: f32) -> Quat {
    let solved = turn * direction;
    let twist = arc(direction, solved).conjugate() * turn;
    let twist = 2.0 * libm::atan2f(Vec3A::from(twist.xyz()).dot(direction), twist.w);
    // A twist of exactly a half turn must jump at some weight. This keeps that away from 0.5, at
    // which games often hold a limb.
    let twist = part_of_twist(twist, weight * (0.7 + 0.3 * weight));
    arc(direction, direction.lerp(solved, weight)) * Quat::from_axis_angle(direction.into(), twist)
}

/// The angle of the point that is `weight` along the chord from 0 to `angle`. Unlike `angle * weight`,
/// it does not jump where the angle wraps.
fn part_of_twist(angle: f32, weight: f32) -> f32 {
    if weight == 1.0 {
        return angle;
    }
    let (sine, cosine) = libm::sincosf(angle);
    libm::atan2f(sine * weight, 1.0 - weight + cosine * weight)
}
