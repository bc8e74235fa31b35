//! Positions the model's hips and feet, over a whole clip.
//!
//! Each ankle starts at the source's offset from its hip, scaled by leg length. While the source's
//! foot is planted, a further offset locks the model's in place; it fades out as the foot swings.

use glam::{DQuat, DVec3};

use super::smoothing::{Smoother, ramp};
use super::sole::{Clearance, Sole};
use super::two_bones::TwoBones;
use crate::rig::contact::{FootSample, Gait, heel_lift, quantile};
use crate::rig::humanoid::Body;

/// The most that an ankle is raised or lowered for a foot of another length, in leg lengths. A foot
/// that would need more is tilted less instead.
const MAX_LIFT: f64 = 0.03;
/// The largest offset that locks a planted foot, in leg lengths.
const MAX_LOCK_OFFSET: f64 = 0.25;
/// Radians by which a thigh or a shin may differ from the source's, to bring the foot to its goal.
const MAX_STRAIN: f64 = 0.2;
/// A source deeper than this under its ground, in leg lengths, is swimming or climbing down, and
/// has no floor.
const SUBMERGED: f64 = 0.15;

/// One leg at one instant, in both rigs.
#[derive(Clone, Copy)]
pub struct LegPose {
    pub source_hip: DVec3,
    pub source_ankle: DVec3,
    pub source_length: f64,
    /// From the source's ankle to the ball of its foot, if that were flat.
    pub source_ball: DVec3,
    pub source_rotation: DQuat,
    /// The model's hip joint, relative to the midpoint of its hips.
    pub hip: DVec3,
    pub leg: TwoBones,
    /// The rotations of the model's foot and toes, relative to flat.
    pub foot: DQuat,
    pub toes: DQuat,
}

/// Where the model stands at one instant.
pub struct Placement {
    /// The point between the hips.
    pub hips: DVec3,
    /// The height of a planted ankle, in the model's body space and in the source's.
    pub ground: f64,
    pub source_ground: f64,
    /// How far the lower of the source's feet is above that, at the model's size.
    pub lower_foot: f64,
    goals: [Goal; 2],
}

pub struct FootSolver<'a> {
    pub model: &'a Body,
    pub source: &'a Body,
    pub soles: &'a [Sole; 2],
}

/// The IK goal for one of the model's feet.
#[derive(Clone, Copy)]
struct Goal {
    ankle: DVec3,
    /// The source's ankle's height, at the model's size.
    scaled_height: f64,
    /// 1 while it is planted, and falling to 0 on either side.
    lock_weight: f64,
    clearance: Clearance,
}

impl FootSolver<'_> {
    /// The source's leg length in this clip. Each motion capture take has its own performer's.
    pub fn source_size(&self, poses: &[[LegPose; 2]]) -> f64 {
        let lengths =
            poses.iter().map(|[left, right]| left.source_length.midpoint(right.source_length));
        let own = quantile(lengths, 0.5).filter(|own| own.is_normal());
        own.filter(|own| (own / self.source.size - 1.0).abs() > 0.02).unwrap_or(self.source.size)
    }

    pub fn solve(&self, times: &[f64], poses: &[[LegPose; 2]]) -> (Vec<Placement>, Smoother) {
        let (unit, size) = (self.source_size(poses), self.model.size);
        let centres: Vec<_> =
            poses.iter().map(|[l, r]| l.source_hip.midpoint(r.source_hip) / unit).collect();
        let feet = [0, 1].map(|side| {
            let foot = |pose: &[LegPose; 2]| {
                let LegPose { source_ankle, source_ball, source_rotation: rotation, .. } =
                    pose[side];
                FootSample { ankle: source_ankle / unit, to_ball: source_ball / unit, rotation }
            };
            poses.iter().map(foot).collect::<Vec<_>>()
        });
        let gait = Gait::new(times, &centres, &feet, self.source.usual_ankle_height / unit);
        let ground = gait.ground();
        let base = (self.source.base / unit).with_y(ground);
        let hips: Vec<_> =
            centres.iter().map(|&centre| self.model.base + (centre - base) * size).collect();
        let smoother = Smoother::new(times, is_loop(&centres, &feet));
        let lower_foot = |at: usize| feet[0][at].ankle.y.min(feet[1][at].ankle.y) - ground;
        // The floor falls away faster than a submerged source sinks.
        let depth =
            |at: usize| 3.0 * (-lower_foot(at).min(centres[at].y - ground) - SUBMERGED).max(0.0);

        let mut shortfalls = vec![0.0_f64; times.len()];
        let goals = [0, 1].map(|side| {
            let (sole, contacts) = (&self.soles[side], gait.contacts(side, ground));
            let is_planted = |at: usize| {
                let around = &contacts[at.saturating_sub(1)..contacts.len().min(at + 1)];
                around.iter().any(Option::is_some) && feet[side][at].ankle.y < centres[at].y
            };
            let goal = |at: usize| {
                let (pose, foot) = (&poses[at][side], &feet[side][at]);
                let free = FreeFoot {
                    ankle: hips[at]
                        + pose.hip
                        + (pose.source_ankle - pose.source_hip) * size / unit,
                    floor: self.model.base.y - depth(at) * size,
                    height: (foot.ankle.y - ground + depth(at)) * size,
                    heel_lift: heel_lift(foot.rotation, foot.to_ball) * size,
                };
                free.goal(pose, sole, size)
            };
            let mut goals: Vec<_> = (0..times.len()).map(goal).collect();
            let change = |step: usize| {
                let contact = contacts[step]?;
                let point = |at: usize| {
                    let ball = goals[at].clearance.untilt * poses[at][side].foot * sole.to_ball;
                    goals[at].ankle + if contact.is_on_ball { ball } else { DVec3::ZERO }
                };
                Some((contact.travel * size - (point(step + 1) - point(step))).with_y(0.0))
            };
            let changes: Vec<_> = (0..contacts.len()).map(change).collect();
            let lock_weights = smoother.envelope(
                &(0..times.len()).map(|at| f64::from(is_planted(at))).collect::<Vec<_>>(),
            );
            for (at, offset) in
                smoother.integrate(&changes, MAX_LOCK_OFFSET * size).into_iter().enumerate()
            {
                goals[at].ankle += offset;
                goals[at].lock_weight = lock_weights[at];
                if is_planted(at) {
                    let pose = &poses[at][side];
                    shortfalls[at] =
                        shortfalls[at].max(shortfall(pose, hips[at] + pose.hip - goals[at].ankle));
                }
            }
            goals
        });

        let placement = |(at, drop): (usize, f64)| Placement {
            hips: hips[at] - DVec3::Y * drop,
            ground: self.model.base.y - depth(at) * size,
            source_ground: (ground - depth(at)) * unit,
            lower_foot: (lower_foot(at) + depth(at)) * size,
            goals: [goals[0][at], goals[1][at]],
        };
        (smoother.envelope(&shortfalls).into_iter().enumerate().map(placement).collect(), smoother)
    }

    /// The rotations to add to each leg's thigh, shin, foot and toes, once the body has been raised
    /// by `lift`. A foot on the ground stays there, and one in the air goes with the body.
    pub fn rotations(
        &self,
        placement: &Placement,
        poses: &[LegPose; 2],
        lift: f64,
    ) -> [[DQuat; 4]; 2] {
        let floor = placement.ground;
        let goals = placement.goals.map(|goal| {
            let height = goal.scaled_height - floor;
            let lift = (lift * ramp(0.1..0.4, height / self.model.size)).max(-height.max(0.0));
            Goal {
                ankle: goal.ankle + DVec3::Y * lift,
                scaled_height: goal.scaled_height + lift,
                ..goal
            }
        });
        [0, 1].map(|side| {
            let (pose, goal) = (&poses[side], goals[side]);
            let hip = placement.hips + DVec3::Y * lift + pose.hip;
            let ankle = eased(pose, hip, &goal, goals[1 - side].scaled_height, floor);
            let clearance = if ankle.y - floor < goal.clearance.lift {
                self.soles[side].clearance(pose.foot, pose.toes, ankle.y - floor)
            } else {
                goal.clearance
            };
            let ankle = ankle.with_y(ankle.y.max(floor + clearance.lift));
            let [thigh, shin] = pose.leg.reach(ankle - hip, pose.source_ankle - pose.source_hip);
            [thigh, shin, clearance.untilt, clearance.untilt_toes]
        })
    }
}

/// The source's foot at the model's size, before it is locked.
struct FreeFoot {
    ankle: DVec3,
    /// The height of a planted ankle.
    floor: f64,
    /// Above that.
    height: f64,
    /// How much of the height comes from a raised heel.
    heel_lift: f64,
}

impl FreeFoot {
    fn goal(&self, pose: &LegPose, sole: &Sole, size: f64) -> Goal {
        let max_lift = MAX_LIFT * size;
        let lift = (heel_lift(pose.foot, sole.to_ball) - self.heel_lift).clamp(-max_lift, max_lift);
        let height = (self.height + lift).max(0.0);
        let clearance = sole.clearance(pose.foot, pose.toes, height.max(height - lift + max_lift));
        let ankle = self.ankle.with_y(self.floor + height.max(clearance.lift));
        Goal { ankle, scaled_height: self.floor + self.height, lock_weight: 0.0, clearance }
    }
}

/// Thighs and shins in other proportions bend quite differently to reach one position. So a foot in
/// the air is eased toward where rotations alone put it, though the lower foot keeps about its
/// height.
fn eased(pose: &LegPose, hip: DVec3, goal: &Goal, other_height: f64, floor: f64) -> DVec3 {
    let natural = hip + pose.leg.span();
    let leeway = MAX_LIFT * pose.leg.length() + (goal.scaled_height - other_height).max(0.0);
    let lowest = (goal.scaled_height - leeway).min(goal.ankle.y).max(floor);
    let highest = (goal.scaled_height + leeway).max(goal.ankle.y);
    let mut ankle = goal.ankle;
    for _ in 0..3 {
        ankle = ankle.lerp(natural, (1.0 - MAX_STRAIN / pose.leg.strain(ankle - hip)).max(0.0));
        ankle.y = ankle.y.min(highest).max(lowest);
    }
    within_reach(ankle, hip, pose.leg.length()).lerp(goal.ankle, goal.lock_weight)
}

/// A straight leg that cannot reach its goal shortens its stride a little, and keeps its height.
fn within_reach(ankle: DVec3, hip: DVec3, length: f64) -> DVec3 {
    let (span, stride) = (ankle - hip, (ankle - hip).with_y(0.0));
    let longest = (length * length - span.y * span.y).max(0.0).sqrt();
    let cut = (stride.length() - longest).min(2.0 * (span.length() - length));
    ankle - stride.clamp_length_max(cut.max(0.0))
}

/// How far the hips must come down for a leg to span `from_ankle` without locking its knee more
/// than the source's does.
fn shortfall(pose: &LegPose, from_ankle: DVec3) -> f64 {
    let stretch = (pose.source_hip.distance(pose.source_ankle) / pose.source_length).min(1.0);
    let reach = pose.leg.length() * (0.9 + 0.1 * stretch);
    let rise = (reach * reach - from_ankle.with_y(0.0).length_squared()).max(0.0).sqrt();
    (from_ankle.y - rise).clamp(0.0, 0.2 * reach)
}

/// Whether the legs end as they start.
fn is_loop(hips: &[DVec3], feet: &[Vec<FootSample>; 2]) -> bool {
    let last = hips.len() - 1;
    feet.iter().all(|foot| (foot[0].ankle - hips[0]).distance(foot[last].ankle - hips[last]) < 0.02)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A leg of 1 m, whose source's is stretched to `stretch` of its length.
    fn leg_pose(stretch: f64) -> LegPose {
        let half = DVec3::NEG_Y / 2.0;
        LegPose {
            source_hip: DVec3::Y * 2.0 * stretch,
            source_ankle: DVec3::ZERO,
            source_length: 2.0,
            source_ball: DVec3::ZERO,
            source_rotation: DQuat::IDENTITY,
            hip: DVec3::ZERO,
            leg: TwoBones { upper: half, lower: half, hinge: DVec3::X },
            foot: DQuat::IDENTITY,
            toes: DQuat::IDENTITY,
        }
    }

    #[test]
    fn the_hips_come_down_to_keep_a_knee_bent_where_the_sources_is() {
        assert_eq!(shortfall(&leg_pose(1.0), DVec3::Y), 0.0);
        assert!((shortfall(&leg_pose(0.5), DVec3::Y) - 0.05).abs() < 1e-9);
    }
}
