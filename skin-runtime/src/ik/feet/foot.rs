//! Where one foot is to go.

use glam::{Quat, Vec3};

use super::space::{Body, Frame, Ground};
use crate::pose::joint::arc;
use crate::simd::ease;
use crate::{Joint, Pose, Skeleton};

/// A sole grips fully below the first height, and swings at no less than the second.
const GRIP: f32 = 0.008;
const CLEARANCE: f32 = 0.025;

/// How quickly a lifted foot goes back to its clip's path, and one that crosses a step to its new height, in a second.
const RELEASE: f32 = 12.0;
const CLIMB: f32 = 25.0;

/// A change in the ground's height that its slope does not explain is a step, from this size up.
const STEP: f32 = 0.02;

/// How fast a sole tilts to a new slope, in radians a second.
const TILT: f32 = 10.0;

/// How much further a foot may be left ahead of the hips, and beside them, than behind.
const FORWARD_SLACK: f32 = 0.22;
const SIDE_SLACK: f32 = 0.08;

/// A foot that moves further in one frame was teleported.
const TELEPORT: f32 = 2.0;

/// Where a foot is to be in body space, and its rotations from its clip's facing.
#[derive(Clone, Copy)]
pub struct Goal {
    pub leg: [Joint; 3],
    pub ankle: Vec3,
    pub twist: Quat,
    pub tilt: Quat,
}

#[derive(Clone, Debug)]
pub struct Foot {
    pub leg: [Joint; 3],
    ball: Joint,
    /// The sole's heel in the ankle's space, and its ball and toe in the ball's.
    sole: [Vec3; 3],
    /// The direction across the foot, in the ankle's space.
    across: Vec3,
    /// Where its hip is along the body, which is not at the origin in an animal.
    hip_ahead: f32,
    held: Held,
    last: Option<Contact>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Held {
    /// What it has taken back: an offset in the world, and radians about Y.
    shift: Vec3,
    yaw: f32,
    /// From 0 to 1: how far it has lifted for having been left behind.
    hurry: f32,
    /// How far it still is above the ground, after crossing a step.
    lag: f32,
}

/// A sole in one frame, in the world, as if the ground were level.
#[derive(Clone, Copy, Debug)]
struct Contact {
    /// With the yaw, and without the shift.
    sole: [Vec3; 3],
    /// As the clip has it.
    across: Vec3,
    /// From 0 in the air to 1 on the ground.
    grip: f32,
    /// Under its ball.
    ground: Ground,
}

impl Foot {
    pub fn new(
        skeleton: &Skeleton<'_>,
        body: &Body,
        leg @ [hip, knee, ankle, ball]: [Joint; 4],
    ) -> Self {
        let [at_hip, _, at_ankle, at_ball] =
            leg.map(|joint| skeleton.rest_matrix(skeleton.index_of(joint)));
        let ([heel, middle], bounds) = (
            [at_ankle, at_ball].map(|rest| body.point(rest.translation.into())),
            body.foot_bounds(skeleton, &leg),
        );
        let middle = if ball == ankle {
            middle.with_z(middle.z + (bounds.max[2] - middle.z) * 0.6)
        } else {
            middle
        };
        let sole = [
            (at_ankle, heel.with_z(bounds.min[2])),
            (at_ball, middle),
            (at_ball, middle.with_z(bounds.max[2])),
        ];
        Self {
            leg: [hip, knee, ankle],
            ball,
            sole: sole.map(|(rest, point)| {
                rest.inverse().transform_point3(body.point_to_model(point.with_y(0.0)).into())
            }),
            across: at_ankle.inverse().transform_vector3(body.vector_to_model(Vec3::X).into()),
            hip_ahead: body.point(at_hip.translation.into()).z,
            held: Held::default(),
            last: None,
        }
    }

    pub fn reset(&mut self) {
        (self.held, self.last) = (Held::default(), None);
    }

    #[track_caller]
    pub fn goal(&mut self, pose: &Pose<'_>, frame: &mut Frame<'_>, swing: f32, dt: f32) -> Goal {
        let (body, [foot, toes]) = (
            frame.body,
            [self.leg[2], self.ball].map(|joint| pose.model_matrix(joint).to_affine()),
        );
        let sole @ [heel, ball, toe] = [(foot, 0), (toes, 1), (toes, 2)]
            .map(|(joint, point)| body.point(joint.transform_point3(self.sole[point])));
        if !self.last.is_some_and(|last| {
            last.ground.point.distance(frame.to_world(ball)) < TELEPORT + frame.jump_height
        }) {
            self.reset();
        }

        // A foot that is left further behind than a step lifts early, and stays up as it catches up.
        // Lower ground stretches the leg too, so it counts as further.
        let left = self
            .last
            .map_or(Vec3::ZERO, |last| frame.to_body(last.ground.point) - Vec3::Z * self.hip_ahead);
        let behind =
            (-left.z).max(left.z - FORWARD_SLACK).max(left.x.abs() - SIDE_SLACK) - left.y.min(0.0);
        self.held.hurry =
            self.held.hurry.max(ramp(behind, 0.34, 0.42)).min(ramp(behind, 0.15, 0.3));

        // A blend of gaits can push a sole into the ground, or trail a toe along it.
        let clearance =
            heel.y.min(ball.y).max(swing.max(self.held.hurry) * CLEARANCE).min(CLEARANCE);
        let lowest = heel.y.min(ball.y).min(toe.y);
        let across =
            (frame.facing * body.direction(foot.transform_vector3(self.across))).with_y(0.0);
        let ground = self.hold(frame, sole, across, ramp(clearance, CLEARANCE, GRIP), dt);

        // Carry the foot onto the slope, with the patch of level ground that is under its ball.
        let twist = Quat::from_rotation_y(self.held.yaw);
        let tilt = arc(Vec3::Y.into(), (frame.facing.inverse() * ground.normal).into());
        // Near the ground it rises and lands straight up and down. Along the normal, it would skid.
        let upright = lowest.max(clearance).min(CLEARANCE);
        let over_patch = body.point(foot.translation.into()) - ball.with_y(lowest.min(upright));
        let ankle = frame.to_body(ground.point)
            + tilt * twist * over_patch
            + Vec3::Y * (upright + self.held.lag);
        Goal { leg: self.leg, ankle, twist, tilt }
    }

    /// Takes back what the sole has rotated, and what its lowest point has slipped. Returns the ground under it.
    fn hold(
        &mut self,
        frame: &mut Frame<'_>,
        sole: [Vec3; 3],
        across: Vec3,
        grip: f32,
        dt: f32,
    ) -> Ground {
        // A landing is no slip, so it must have been down in the last frame too.
        let (held, hold) = (&mut self.held, self.last.map_or(0.0, |last| last.grip.min(grip)));
        let keep = libm::expf(-RELEASE * (1.0 - hold) * dt);
        let turned = self
            .last
            .map_or(0.0, |last| libm::atan2f(last.across.cross(across).y, last.across.dot(across)));
        held.yaw = (held.yaw - turned * hold) * keep;

        let (twist, ball) = (Quat::from_rotation_y(held.yaw), sole[1]);
        let sole = sole.map(|point| frame.to_world(ball + twist * (point - ball)));
        let lowest = Vec3::from(sole.map(|point| point.y)).min_position();
        let slip =
            self.last.map_or(Vec3::ZERO, |last| (sole[lowest] - last.sole[lowest]).with_y(0.0));
        held.shift = (held.shift - slip * hold) * keep;

        let mut ground = frame.ground(sole[1] + held.shift);
        if let Some(last) = self.last.map(|last| last.ground) {
            let normal = last.normal + ground.normal;
            let step = (ground.point - last.point).dot(normal) / normal.y;
            held.lag =
                (held.lag - if step.abs() > STEP { step } else { 0.0 }) * libm::expf(-CLIMB * dt);
            ground.normal = last.normal.move_towards(ground.normal, TILT * dt).normalize();
        }
        self.last = Some(Contact { sole, across, grip, ground });
        ground
    }
}

/// Rises from 0 to 1 as `value` goes from `from` to `to`, with a gentle start and end.
fn ramp(value: f32, from: f32, to: f32) -> f32 {
    ease((value - from) / (to - from))
}
