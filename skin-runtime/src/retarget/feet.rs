//! Puts a retargeted pose's feet where the source's are.
//!
//! An ankle's goal depends on the source's foot alone, so it rests whenever that foot does, with no
//! memory of earlier frames.

use glam::{Affine3A, Mat3A, Quat, Vec3A};

use super::links::reference;
use super::{Retargeter, frame};
use crate::Humanoid;
use crate::asset::humanoid_layout::{FOOT, LOWER_LEG, RIGHT, UPPER_LEG};
use crate::ik::TwoBones;
use crate::pose::joint::arc;
use crate::pose::{PoseView, PoseViewMut};

/// The fraction of its length that a leg may straighten to before the hips come down.
const MAX_STRETCH: f32 = 0.999;

#[derive(Clone, Copy)]
pub struct Feet([Leg; 2]);

#[derive(Clone, Copy)]
struct Leg {
    source_foot: usize,
    /// Multiplies the source foot's rotation to give its delta from the flat reference pose.
    inverse_reference: Quat,
    /// The target's hip, knee and ankle.
    joints: [usize; 3],
    /// The knee's hinge, in the thigh's own axes.
    hinge: Vec3A,
    /// How much further to the left the target's hip is than the source's, once scaled.
    width: f32,
    /// From the ankle to the ball: the source's, scaled, and the target's.
    balls: [Vec3A; 2],
}

impl Feet {
    pub fn new(source: &Humanoid<'_>, target: &Humanoid<'_>) -> Self {
        let (theirs, ours) = (source.header(), target.header());
        let scale = ours.leg_length / theirs.leg_length;
        Self([0, 1].map(|side| {
            let role = |part: u32| part + side as u32 * RIGHT;
            let half_width = |hips: &[[f32; 3]; 2]| (hips[side][0] - hips[1 - side][0]) / 2.0;
            let foot = source.node(role(FOOT));
            Leg {
                source_foot: source.nodes()[foot].joint as usize,
                inverse_reference: reference(source, Some(foot)).conjugate(),
                joints: [UPPER_LEG, LOWER_LEG, FOOT]
                    .map(|part| target.nodes()[target.node(role(part))].joint as usize),
                hinge: reference(target, Some(target.node(role(UPPER_LEG)))).conjugate() * Vec3A::X,
                width: half_width(&ours.hip_joints) - half_width(&theirs.hip_joints) * scale,
                balls: [Vec3A::from(theirs.balls[side]) * scale, ours.balls[side].into()],
            }
        }))
    }

    /// `hips` is the position of the target's hips, in body space.
    pub fn plant(
        &self,
        rigs: &Retargeter<'_>,
        source: PoseView<'_, '_>,
        target: &mut PoseViewMut<'_, '_>,
        hips: Vec3A,
    ) {
        let frame = frame(rigs.target.header());
        let goals = self.0.map(|leg| frame * leg.goal(rigs, source));
        let limbs = self.0.map(|leg| leg.joints.map(|joint| target.view().model(Some(joint))));
        let shortfall = |side: usize| {
            let [hip, knee, ankle] = limbs[side].map(|joint| joint.translation);
            let reach = (hip.distance(knee) + knee.distance(ankle)) * MAX_STRETCH;
            let (reach, span) =
                (reach.max(hip.distance(ankle)), frame.transpose() * (hip - goals[side]));
            let rise = libm::sqrtf((reach * reach - span.with_y(0.0).length_squared()).max(0.0));
            // A leg that is kicked out sideways is not helped by lower hips.
            (span.y - rise).max(0.0).min(0.1 * reach) * (span.y / reach * 4.0 - 1.0).clamp(0.0, 1.0)
        };
        let drop = shortfall(0).max(shortfall(1));
        for ((leg, limb), goal) in self.0.iter().zip(limbs).zip(goals) {
            leg.reach(target, limb, goal + frame.y_axis * drop);
        }
        rigs.set_hips(target, hips - Vec3A::Y * drop);
    }
}

impl Leg {
    /// The ankle's goal, in the target's body space.
    fn goal(&self, rigs: &Retargeter<'_>, source: PoseView<'_, '_>) -> Vec3A {
        let into = frame(rigs.source.header()).transpose();
        let foot = source.model(Some(self.source_foot));
        let delta = rotation_of(into * foot.matrix3) * self.inverse_reference;
        let left = (delta * Vec3A::X).with_y(0.0);
        // A foot on its ball pivots about it, and the two feet may differ in length.
        let lifted = |ball: Vec3A| {
            let flat = left * ball.x + Vec3A::Y * ball.y + left.cross(Vec3A::Y) * ball.z;
            flat - delta * ball
        };
        let [theirs, ours] = self.balls.map(lifted);
        let on_ball = (theirs.y.max(ours.y) / rigs.target.leg_length() * 200.0).clamp(0.0, 1.0);
        rigs.map_point(into * foot.translation) + left * self.width + (ours - theirs) * on_ball
    }

    /// Two-bone IK that keeps the foot's orientation. `limb` and `goal` are in model space.
    fn reach(&self, target: &mut PoseViewMut<'_, '_>, limb: [Affine3A; 3], goal: Vec3A) {
        let [hip, knee, ankle] = limb.map(|joint| joint.translation);
        let bones =
            TwoBones::new(knee - hip, ankle - knee, rotation_of(limb[0].matrix3) * self.hinge);
        let bend = bones.bend(goal.distance(hip));
        let swing = arc(bones.upper + bend * bones.lower, goal - hip);

        // Each joint applies, in its own axes, the rotation that it does not inherit from its
        // parent.
        let skeleton = target.state.skeleton;
        let follows = skeleton.lineage(Some(self.joints[2])).any(|above| above == self.joints[1]);
        let undo = if follows { (swing * bend).conjugate() } else { Quat::IDENTITY };
        for ((joint, model), delta) in self.joints.into_iter().zip(limb).zip([swing, bend, undo]) {
            let (axes, pose) = (rotation_of(model.matrix3), target.view());
            let scale =
                Vec3A::from(super::read(&pose.groups[joint / super::LANES].scale, joint)).signum();
            let own = axes.conjugate() * delta * axes;
            let axis = Vec3A::from(own.xyz()) * scale * scale.element_product();
            target.set_rotation(joint, pose.rotation(joint) * Quat::from_vec4(axis.extend(own.w)));
        }
    }
}

/// The rotation of a reflecting matrix is taken from its negative.
fn rotation_of(matrix: Mat3A) -> Quat {
    let sign = 1.0_f32.copysign(matrix.determinant());
    let x = (matrix.x_axis * sign).normalize_or(Vec3A::X);
    let y = (matrix.y_axis * sign).reject_from_normalized(x).normalize_or(Vec3A::Y);
    Quat::from_rotation_axes(x.into(), y.into(), x.cross(y).into())
}
