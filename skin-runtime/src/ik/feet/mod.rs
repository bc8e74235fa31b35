//! Foot IK: fits the feet to the slope, and locks them where they landed.
//!
//! Clips go straight over level ground at a steady speed. Turning, speeding up and blending gaits
//! would all make a foot slide, so each foot cancels its sliding while it is down, and lets that
//! correction decay in the air.

mod foot;
mod space;

use core::f32::consts::PI;

use glam::{Quat, Vec3};

use self::foot::{Foot, Goal};
use self::space::{BodySpace, Stance};
use crate::asset::block::Section;
use crate::pose::joint::{arc, fraction_of};
use crate::simd::unit;
use crate::spring::positive;
use crate::{Joint, Pose, ReachLimits, Skeleton, Transform};

/// The rate per second at which lowered hips return to their animated height.
const RISE_RATE: f32 = 2.5;

/// A leg is stretched to at most this fraction of its length, since a knee snaps as it straightens.
const MAX_STRETCH: f32 = 0.985;

/// The ground under a point, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroundHit {
    /// Straight under, or over, the point that was asked for.
    pub point: [f32; 3],
    /// Of any length.
    pub normal: [f32; 3],
}

/// Foot IK: puts a character's feet on uneven ground. It locks each where it landed, tilts it to
/// the slope, and lowers the hips for the downhill leg. Each character needs its own, and a clone
/// rolls it back.
#[doc(alias("FootIk", "foot_locking"))]
#[derive(Clone, Debug)]
pub struct FootPlacement {
    /// How far a jump has lifted the placement off the ground, in the world. Feet in the air are not pulled down.
    pub jump_height: f32,
    /// From 0 on its feet, to 1 with its body on the ground, as in a roll. The whole body then tilts to the slope.
    pub lying: f32,
    /// For each leg, 1 keeps its foot clear of the ground, where a blend of gaits would drag it. At
    /// 0 the clip decides.
    pub swings: [f32; 4],
    body: BodySpace,
    hips: Joint,
    feet: [Option<Foot>; 4],
    /// How far the hips are lowered.
    crouch: f32,
}

impl FootPlacement {
    /// For a humanoid's left and right leg. `None` for any other skeleton.
    #[must_use]
    pub fn of(skeleton: &Skeleton<'_>) -> Option<Self> {
        let joints = <[u32; 9]>::try_from(skeleton.block.words(Section::Legs))
            .ok()?
            .map(|joint| skeleton.joint_at(joint as usize));
        let legs = joints[1..].as_chunks().0;
        legs.iter().all(descends).then(|| Self::new(skeleton, joints[0], legs))
    }

    /// For up to four legs under `hips`. Each is its hip, knee, ankle and ball, which is the ankle again in a
    /// foot with no toes. The soles are measured from the meshes at rest.
    ///
    /// # Panics
    /// If there are no legs or more than four, a joint is from another skeleton, or a leg does not run downwards.
    #[must_use]
    #[track_caller]
    pub fn new(skeleton: &Skeleton<'_>, hips: Joint, legs: &[[Joint; 4]]) -> Self {
        assert!(
            (1..=4).contains(&legs.len()) && legs.iter().all(descends),
            "give one to four legs, each from the hip downwards"
        );
        assert!(skeleton.has(hips), "the hips are from another skeleton");
        let body = BodySpace::new(skeleton, legs);
        let feet =
            core::array::from_fn(|leg| legs.get(leg).map(|&leg| Foot::new(skeleton, &body, leg)));
        Self { jump_height: 0.0, lying: 0.0, swings: [0.0; 4], body, hips, feet, crouch: 0.0 }
    }

    /// Changes `pose`, which holds this frame's animation, `dt` seconds after the last frame's.
    ///
    /// `placement` stands the character upright in a world with the model's up axis, at a uniform
    /// scale. `ground` is called once for each foot. Where it finds nothing, or a point more than
    /// half a leg above or below the placement, the ground is taken to be level.
    ///
    /// # Panics
    /// If the pose is for another skeleton.
    #[track_caller]
    pub fn update(
        &mut self,
        pose: &mut Pose<'_>,
        placement: Transform,
        dt: f32,
        mut ground: impl FnMut([f32; 3]) -> Option<GroundHit>,
    ) {
        let mut stance =
            Stance::new(self.body, &placement, positive(self.jump_height), &mut ground);
        self.plant(pose, &mut stance, positive(dt));
    }

    /// Releases the foot locks, as for a character that respawns.
    pub fn reset(&mut self) {
        self.feet.iter_mut().flatten().for_each(Foot::reset);
        self.crouch = 0.0;
    }

    #[track_caller]
    fn plant(&mut self, pose: &mut Pose<'_>, stance: &mut Stance<'_>, dt: f32) {
        let (body, lying) = (self.body, unit(self.lying));
        // Solve relative to the ground, which a jump has lifted the placement above.
        self.lift(pose, stance.jump_height);
        let mut goals = [None; 4];
        for ((goal, foot), swing) in goals.iter_mut().zip(&mut self.feet).zip(self.swings) {
            *goal = foot.as_mut().map(|foot| foot.goal(pose, stance, unit(swing).max(lying), dt));
        }
        if lying > 0.0 {
            self.lie_on_slope(pose, stance, lying);
        }
        // The hips sink at once as far as a leg needs, and rise gently.
        let needs =
            goals.iter().flatten().map(|goal| crouch_for(goal, pose, &body) * (1.0 - lying));
        self.crouch = needs.fold(positive(self.crouch * libm::expf(-RISE_RATE * dt)), f32::max);
        self.lift(pose, -self.crouch * (1.0 - lying));
        // Lowering the hips cannot keep a lying character's knees bent, so a limit does.
        let limits = ReachLimits::NONE.with_bend(2.0 * libm::acosf(MAX_STRETCH) * lying, PI);
        for Goal { leg, ankle, tilt, twist } in goals.into_iter().flatten() {
            // The whole leg twists, so that the knee stays over the toes.
            pose.rotate_in_model_space(leg[0], body.rotation_to_model(twist));
            pose.reach_within(leg, body.point_to_model(ankle), None, 1.0, limits);
            pose.rotate_in_model_space(leg[2], body.rotation_to_model(tilt));
        }
        self.lift(pose, -stance.jump_height);
    }

    #[track_caller]
    fn lift(&self, pose: &mut Pose<'_>, height: f32) {
        if height != 0.0 {
            pose.translate_in_model_space(self.hips, self.body.vector_to_model(Vec3::Y * height));
        }
    }

    /// Tilts the body, but not its feet, by `weight` of the slope.
    fn lie_on_slope(&self, pose: &mut Pose<'_>, stance: &mut Stance<'_>, weight: f32) {
        let (body, origin) = (self.body, stance.to_world(Vec3::ZERO));
        let normal = stance.facing.inverse() * stance.ground(origin).normal;
        let tilt: Quat = fraction_of(arc(Vec3::Y.into(), normal.into()), weight);
        // In a hollow, the body rests on its head and its knees.
        let ends = [-0.7, 0.7].map(|ahead| stance.ground(stance.to_world(Vec3::Z * ahead)).point.y);
        let hollow = (ends[0].midpoint(ends[1]) - origin.y).max(0.0) * weight;
        let hips = body.position(pose, self.hips);
        pose.rotate_in_model_space(self.hips, body.rotation_to_model(tilt));
        pose.translate_in_model_space(
            self.hips,
            body.vector_to_model(tilt * hips - hips + Vec3::Y * hollow),
        );
        for foot in self.feet.iter().flatten() {
            pose.rotate_in_model_space(foot.leg[2], body.rotation_to_model(tilt.inverse()));
        }
    }
}

fn descends(&[hip, knee, ankle, ball]: &[Joint; 4]) -> bool {
    hip != knee
        && knee != ankle
        && hip.contains(knee)
        && knee.contains(ankle)
        && ankle.contains(ball)
}

/// How far the hips must sink for a leg to reach its goal.
fn crouch_for(goal: &Goal, pose: &Pose<'_>, body: &BodySpace) -> f32 {
    let [hip, knee, ankle] = goal.leg.map(|joint| body.position(pose, joint));
    let length = hip.distance(ankle).max(MAX_STRETCH * (hip.distance(knee) + knee.distance(ankle)));
    let span = hip - goal.ankle;
    span.y - libm::sqrtf((length * length - span.with_y(0.0).length_squared()).max(0.0))
}
