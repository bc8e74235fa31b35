//! The underside of the model's foot.

use glam::{DQuat, DVec3};

use crate::rig::humanoid::{Body, arc};
use crate::rig::skin;
use crate::scene::Scene;

/// Where a foot with no toe joint is taken to have its ball, in leg lengths from the ankle.
const USUAL_BALL: DVec3 = DVec3::new(0.0, -0.08, 0.15);

/// From the ankle to the ball of a foot that has neither toes nor a skin. A leg with no foot ends
/// in a point.
pub fn usual_ball(body: &Body, foot: usize) -> DVec3 {
    if body.is_implied(foot) { DVec3::ZERO } else { USUAL_BALL * body.size }
}

pub struct Sole {
    /// From the ankle to the ball, on a flat foot.
    pub to_ball: DVec3,
    /// The outermost points of the flat foot, relative to its ankle, each with its weight on the toes.
    points: Vec<(DVec3, f64)>,
    /// How far the lowest of them is below the ankle.
    depth: f64,
}

/// How a foot keeps out of the ground.
#[derive(Clone, Copy)]
pub struct Clearance {
    /// The rotations that are added to the foot and the toes.
    pub untilt: DQuat,
    pub untilt_toes: DQuat,
    /// How much higher than a flat foot's the ankle must then be.
    pub lift: f64,
}

impl Sole {
    pub fn new(scene: &Scene, body: &Body, foot: usize, toes: Option<usize>) -> Self {
        let in_foot = body.hierarchy.carried_by(foot);
        let in_toes = toes.map(|toes| body.hierarchy.carried_by(toes));
        let is_toe = |joint: usize| in_toes.as_ref().is_some_and(|in_toes| in_toes[joint]);
        let skin = skin::with_inner_weight(scene, |joint| in_foot[joint], is_toe);
        let from_ankle = |vertex: &skin::Vertex| {
            let offset = body.frame.transpose() * vertex.position - body.rest[foot].translation;
            (body.to_reference[foot] * offset, vertex.inner_weight)
        };
        let skin: Vec<_> = skin.iter().map(from_ankle).collect();

        let mut points = Vec::new();
        for pitch in (-8..=8).map(|step| f64::from(step) * 0.2) {
            for roll in [-0.5, 0.0, 0.5] {
                let down =
                    DQuat::from_rotation_x(pitch) * DQuat::from_rotation_z(roll) * DVec3::NEG_Y;
                for is_toe in [false, true] {
                    let part = skin.iter().filter(|point| (point.1 > 0.5) == is_toe);
                    let outermost = part.max_by(|a, b| a.0.dot(down).total_cmp(&b.0.dot(down)));
                    points.extend(outermost.filter(|point| !points.contains(*point)).copied());
                }
            }
        }
        let lowest = |points: &[(DVec3, f64)]| {
            points.iter().map(|point| point.0.y).fold(f64::INFINITY, f64::min)
        };
        let front = points.iter().map(|point| point.0.z).reduce(f64::max);
        let by_skin = front.map(|front| DVec3::new(0.0, lowest(&points), 0.8 * front));
        let to_ball =
            toes.map(|toes| body.bone(foot, toes)).or(by_skin).unwrap_or(usual_ball(body, foot));
        if points.is_empty() {
            points.push((to_ball, 0.0));
        }
        Self { to_ball, depth: -lowest(&points), points }
    }

    /// Levels a foot and its toes just enough for the ankle to be at most `max_lift` above a flat
    /// foot's.
    pub fn clearance(&self, foot: DQuat, toes: DQuat, max_lift: f64) -> Clearance {
        let levelled = |fraction: f64| {
            let level = |rotation: DQuat| {
                DQuat::IDENTITY.slerp(arc(rotation * DVec3::Y, DVec3::Y), fraction)
            };
            let (untilt, untilt_toes) = (level(foot), level(toes));
            Clearance {
                untilt,
                untilt_toes,
                lift: self.min_lift(untilt * foot, untilt_toes * toes),
            }
        };
        let as_it_is = levelled(0.0);
        // An upside-down foot has no shortest rotation to level.
        if as_it_is.lift <= max_lift || (foot * DVec3::Y).y <= -0.5 {
            return as_it_is;
        }
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..16 {
            let middle = f64::midpoint(low, high);
            *(if levelled(middle).lift > max_lift { &mut low } else { &mut high }) = middle;
        }
        levelled(high)
    }

    /// How much higher than a flat foot's the ankle must be, for nothing to be under the ground.
    fn min_lift(&self, foot: DQuat, toes: DQuat) -> f64 {
        let ball = foot * self.to_ball;
        let height = |&(point, fraction): &(DVec3, f64)| {
            (foot * point).lerp(ball + toes * (point - self.to_ball), fraction).y
        };
        let lowest = self.points.iter().map(height).fold(f64::INFINITY, f64::min);
        // Keep the joints above the ground too, since a model with no mesh has nothing else.
        (-lowest - self.depth).max(self.to_ball.y - ball.y).max(0.0)
    }
}
