//! Plants the feet: on the slope, and where they came down.
//!
//! The clips go straight over level ground at a steady speed. Turning, speeding up and blending
//! gaits would all drag a foot along, so each foot takes back whatever it slips while it is down, and
//! gives that up again in the air.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use skin_runtime::{Joint, Pose, ReachLimits, Transform};

use super::ramp;
use crate::hero::{self, joints::*};
use crate::terrain;

/// A sole grips fully below the first height, and swings at no less than the second. In metres.
const GRIP: f32 = 0.008;
const CLEARANCE: f32 = 0.025;
/// How quickly a lifted foot goes back to its clip's path, and the hips to their height, in a second.
const RELEASE: f32 = 12.0;
const RISE: f32 = 2.5;
/// How far the sole goes behind the ankle and ahead of the ball, in metres.
const HEEL: f32 = 0.075;
const TOE: f32 = 0.088;
/// How much further a foot may be left ahead of the hips, and beside them, than behind. In metres.
const FORWARD_SLACK: f32 = 0.22;
const SIDE_SLACK: f32 = 0.08;
/// A leg is stretched to at most this part of its length, since a knee snaps as it straightens.
const STRETCH: f32 = 0.985;

#[derive(Clone)]
pub struct Feet {
    feet: [Foot; 2],
    /// How far the hips are lowered, in metres.
    crouch: f32,
}

impl Feet {
    pub fn new(place: &Transform) -> Self {
        let left = Foot::new([LEFT_UP_LEG, LEFT_LEG, LEFT_FOOT], LEFT_TOE_BASE, place);
        let right = Foot::new([RIGHT_UP_LEG, RIGHT_LEG, RIGHT_FOOT], RIGHT_TOE_BASE, place);
        Self { feet: [left, right], crouch: 0.0 }
    }

    /// `place` stands upright on the terrain. A foot whose swing is 1 is kept off the ground. As
    /// `tumble` rises to 1 both are, and the whole body lies on the slope.
    pub fn plant(
        &mut self,
        pose: &mut Pose,
        place: &Transform,
        swings: [f32; 2],
        tumble: f32,
        dt: f32,
    ) {
        let goals =
            [0, 1].map(|side| self.feet[side].goal(pose, place, swings[side].max(tumble), dt));
        lie_on_slope(pose, place, tumble);

        // The hips sink at once as far as a leg needs, and rise gently.
        let needs = goals.iter().map(|goal| goal.crouch(pose) * (1.0 - tumble));
        self.crouch = needs.fold(self.crouch * (-RISE * dt).exp(), f32::max);
        pose.translate_in_model_space(HIPS, [0.0, -self.crouch * (1.0 - tumble), 0.0]);

        // The hips cannot sink to keep a lying knee from straightening.
        let limits = ReachLimits::NONE.with_bend(2.0 * STRETCH.acos() * tumble, PI);
        for Goal { leg, ankle, tilt, twist } in goals {
            // The whole leg twists, so that the knee stays over the toes.
            pose.rotate_in_model_space(leg[0], twist.into());
            pose.reach_within(leg, ankle.into(), None, 1.0, limits);
            pose.rotate_in_model_space(leg[2], tilt.into());
        }
    }
}

/// Tilts the body, but for its feet, by `weight` of the slope.
fn lie_on_slope(pose: &mut Pose, place: &Transform, weight: f32) {
    let normal =
        Quat::from_array(place.rotation).inverse() * terrain::normal(place.translation.into());
    let tilt = Quat::IDENTITY.slerp(Quat::from_rotation_arc(Vec3::Y, normal), weight);
    // A hollow bears it at the head and the knees.
    let ends =
        [-0.7, 0.7].map(|ahead| terrain::under(place.transform_point([0.0, 0.0, ahead]).into()).y);
    let hollow = (ends[0].midpoint(ends[1]) - place.translation[1]).max(0.0) * weight;
    let hips = position(pose, HIPS);
    pose.rotate_in_model_space(HIPS, tilt.into());
    pose.translate_in_model_space(HIPS, (tilt * hips - hips + Vec3::Y * hollow).into());
    for foot in [LEFT_FOOT, RIGHT_FOOT] {
        pose.rotate_in_model_space(foot, tilt.inverse().into());
    }
}

/// Where a foot is to be in model space, and its turns from its clip's facing.
struct Goal {
    leg: [Joint; 3],
    ankle: Vec3,
    twist: Quat,
    tilt: Quat,
}

impl Goal {
    /// How far the hips must sink for the leg to reach.
    fn crouch(&self, pose: &Pose) -> f32 {
        let [hip, knee, ankle] = self.leg.map(|joint| position(pose, joint));
        let length = hip.distance(ankle).max(STRETCH * (hip.distance(knee) + knee.distance(ankle)));
        let span = hip - self.ankle;
        span.y - (length * length - span.with_y(0.0).length_squared()).max(0.0).sqrt()
    }
}

#[derive(Clone)]
struct Foot {
    leg: [Joint; 3],
    /// The sole's heel, ball and toe, each in the space of the joint that moves it.
    sole: [(Joint, [f32; 3]); 3],
    /// The direction across the foot, in the ankle's space.
    across: [f32; 3],
    /// What it has taken back: metres in the world, and radians about Y.
    shift: Vec3,
    yaw: f32,
    /// From 0 to 1: how far it has lifted for having been left behind.
    hurry: f32,
    last: Contact,
}

/// A sole in one frame, in the world, as if the ground were level.
#[derive(Clone)]
struct Contact {
    /// With the yaw, and without the shift.
    sole: [Vec3; 3],
    /// As the clip has it.
    across: Vec3,
    /// From 0 in the air to 1 on the ground.
    grip: f32,
}

impl Foot {
    fn new(leg: [Joint; 3], ball: Joint, place: &Transform) -> Self {
        let rest = |joint| hero::rest_pose().model_matrix(joint).to_transform();
        let sole = [(leg[2], -HEEL), (ball, 0.0), (ball, TOE)].map(|(joint, ahead)| {
            let point = Vec3::from(rest(joint).translation).with_y(0.0) + Vec3::Z * ahead;
            (joint, rest(joint).inverse_transform_point(point.into()))
        });
        let across = (Quat::from_array(rest(leg[2]).rotation).inverse() * Vec3::X).into();
        let last = Contact { sole: [place.translation.into(); 3], across: Vec3::X, grip: 0.0 };
        Self { leg, sole, across, shift: Vec3::ZERO, yaw: 0.0, hurry: 0.0, last }
    }

    fn goal(&mut self, pose: &Pose, place: &Transform, swing: f32, dt: f32) -> Goal {
        let (foot, facing) = (pose.model_matrix(self.leg[2]), Quat::from_array(place.rotation));
        let sole @ [heel, ball, toe] =
            self.sole.map(|(joint, at)| Vec3::from(pose.model_matrix(joint).transform_point(at)));
        // A foot that is left further behind than a step lifts early, and stays up as it catches up.
        // Lower ground stretches the leg too, so it counts as further.
        let held = terrain::under(self.last.sole[1] + self.shift);
        let [aside, above, ahead] = place.inverse_transform_point(held.into());
        let behind =
            (-ahead).max(ahead - FORWARD_SLACK).max(aside.abs() - SIDE_SLACK) - above.min(0.0);
        self.hurry = self.hurry.max(ramp(behind, 0.34, 0.42)).min(ramp(behind, 0.15, 0.3));
        let swing = swing.max(self.hurry);

        // A blend of gaits can push a sole into the ground, or trail a toe along it.
        let clearance = heel.y.min(ball.y).max(swing * CLEARANCE).min(CLEARANCE);
        let lowest = heel.y.min(ball.y).min(toe.y);

        let across = (facing * Vec3::from(foot.transform_vector(self.across))).with_y(0.0);
        self.hold(place, sole, across, ramp(clearance, CLEARANCE, GRIP), dt);

        // Carry the foot onto the slope, with the patch of level ground that is under its ball.
        let ground = terrain::under(self.last.sole[1] + self.shift);
        let twist = Quat::from_rotation_y(self.yaw);
        let tilt = Quat::from_rotation_arc(Vec3::Y, facing.inverse() * terrain::normal(ground));
        // Near the ground it rises and lands straight up and down. Along the normal, it would skid.
        let upright = lowest.clamp(clearance, CLEARANCE);
        let over_patch = Vec3::from(foot.translation()) - ball.with_y(lowest.min(upright));
        let patch = Vec3::from(place.inverse_transform_point(ground.into()));
        let ankle = patch + tilt * twist * over_patch + Vec3::Y * upright;
        Goal { leg: self.leg, ankle, twist, tilt }
    }

    /// Takes back what the sole has turned, and what its lowest point has slipped.
    fn hold(&mut self, place: &Transform, sole: [Vec3; 3], across: Vec3, grip: f32, dt: f32) {
        // A landing is no slip, so it must have been down in the last frame too.
        let hold = self.last.grip.min(grip);
        let keep = (-RELEASE * (1.0 - hold) * dt).exp();
        let turned = self.last.across.cross(across).y.atan2(self.last.across.dot(across));
        self.yaw = (self.yaw - turned * hold) * keep;

        let (twist, ball) = (Quat::from_rotation_y(self.yaw), sole[1]);
        let sole =
            sole.map(|at| Vec3::from(place.transform_point((ball + twist * (at - ball)).into())));
        let lowest = Vec3::from(sole.map(|point| point.y)).min_position();
        let slip = (sole[lowest] - self.last.sole[lowest]).with_y(0.0);
        self.shift = (self.shift - slip * hold) * keep;
        self.last = Contact { sole, across, grip };
    }
}

fn position(pose: &Pose, joint: Joint) -> Vec3 {
    pose.model_matrix(joint).translation().into()
}
