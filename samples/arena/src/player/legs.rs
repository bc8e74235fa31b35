//! Stands, walks, runs, strafes and turns.

use glam::Vec2;
use skin_runtime::{BlendSpace, Clip, Layer, Source};

use super::{Orders, approach, ramp};
use crate::hero::{clips, events};
use crate::moves;

/// Metres a second, as the clips were animated.
pub const WALK_SPEED: f32 = 1.4;
pub const RUN_SPEED: f32 = 4.0;
const STRAFE_SPEED: f32 = 0.9;
/// Each gait at its velocity: to the left, and forwards.
pub const GAITS: &[([f32; 2], &Clip)] = &[
    ([0.0, 0.0], &clips::IDLE),
    ([0.0, WALK_SPEED], &clips::WALK),
    ([0.0, RUN_SPEED], &clips::RUN),
    ([0.0, -STRAFE_SPEED], &moves::clips::BACK),
    ([STRAFE_SPEED, 0.0], &moves::clips::LEFT),
    ([-STRAFE_SPEED, 0.0], &moves::clips::RIGHT),
];
/// Metres a second, each second: between standing and walking, and on from there. A start or a stop
/// fits into half of one foot's swing, so that no foot lands short.
const START_RATE: f32 = 7.0;
const ACCELERATION: f32 = 3.5;
/// The same, while a move hides the legs.
const HALT_RATE: f32 = 20.0;
/// Radians a second at a run. A walk turns less, since each foot is down for longer.
const TURN_RATE: f32 = 1.6;
/// The phases of the walk at which the feet pass each other, and at which the left one lifts. The
/// left lands at 0, and the right does everything half a cycle later.
const PASSING: f32 = 0.3;
const LIFT_OFF: f32 = 0.6;

#[derive(Clone, Default)]
pub struct Legs {
    velocity: Vec2,
    turn: f32,
}

impl Legs {
    pub fn command(&mut self, layer: &mut Layer<'static>, orders: &Orders, dt: f32) {
        let mut goal = ordered_velocity(orders);
        if goal == Vec2::ZERO {
            goal = self.stopping_velocity(phase(layer), dt);
        }
        let rate =
            if self.speed().min(goal.length()) < WALK_SPEED { START_RATE } else { ACCELERATION };
        self.velocity = self.velocity.move_towards(goal, rate * dt);
        approach(&mut self.turn, orders.turn, 6.0 * dt);
        layer.play(self.gaits(), 0.2);
    }

    /// Comes to a stand, unseen, while a move has the body.
    pub fn halt(&mut self, layer: &mut Layer<'static>, dt: f32) {
        let was_moving = self.velocity != Vec2::ZERO;
        self.velocity = self.velocity.move_towards(Vec2::ZERO, HALT_RATE * dt);
        approach(&mut self.turn, 0.0, 6.0 * dt);
        if was_moving && self.velocity == Vec2::ZERO {
            layer.restart(self.gaits(), 0.0);
        } else {
            layer.play(self.gaits(), 0.2);
        }
    }

    /// Radians a second, to the left.
    pub fn turn_rate(&self) -> f32 {
        self.turn * TURN_RATE * (self.speed() / RUN_SPEED).sqrt()
    }

    /// For the left foot and the right: 1 while it swings forward, and 0 while it may be down.
    pub fn swings(&self, layer: &Layer) -> [f32; 2] {
        [0.0, 0.5].map(|late| {
            let phase = (phase(layer) + late).fract();
            let stepping = ramp(self.speed(), 0.0, 0.5);
            ramp(phase, LIFT_OFF - 0.02, LIFT_OFF + 0.06) * ramp(phase, 1.0, 0.93) * stepping
        })
    }

    fn speed(&self) -> f32 {
        self.velocity.length()
    }

    fn gaits(&self) -> BlendSpace<'static> {
        let gaits = BlendSpace::new(GAITS).in_step_on(events::LEFT_FOOT).with_phase(PASSING);
        gaits.with_parameter(self.velocity.into())
    }

    /// Finishes the step, so that it comes to rest with the feet side by side.
    fn stopping_velocity(&self, phase: f32, dt: f32) -> Vec2 {
        const LEEWAY: f32 = 0.1;
        let (pace, gait) = match self.velocity {
            Vec2 { x: 0.0, y: 0.0.. } => (WALK_SPEED, &clips::WALK),
            _ => (STRAFE_SPEED, &moves::clips::LEFT),
        };
        let seconds = ((PASSING + LEEWAY - phase).rem_euclid(0.5) - LEEWAY) * gait.duration();
        let in_time = self.speed() <= START_RATE * (seconds + LEEWAY);
        let speed = if in_time { (START_RATE * (seconds - dt)).clamp(0.0, pace) } else { pace };
        self.velocity.normalize_or_zero() * speed
    }
}

fn ordered_velocity(orders: &Orders) -> Vec2 {
    if orders.strafe != 0.0 || orders.speed < 0.0 {
        Vec2::new(orders.strafe, orders.speed.clamp(-1.0, 1.0)).normalize() * STRAFE_SPEED
    } else {
        // No clip turns on the spot, so a turn takes steps.
        Vec2::Y * orders.speed.max(orders.turn.abs() * WALK_SPEED)
    }
}

fn phase(layer: &Layer) -> f32 {
    layer.current().map_or(PASSING, Source::phase)
}
