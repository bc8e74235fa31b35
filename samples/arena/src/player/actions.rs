//! Jumps, rolls, strikes, dies and gets up: moves of the whole body, one at a time.

use skin_runtime::{Clip, Layer, RootMotion};

use super::{Orders, approach, ramp};
use crate::moves::{clips, events};

/// Each strike can follow the one before it, while that one's `COMBO` span is open.
const COMBO: [&Clip; 3] = [&clips::JAB, &clips::SWIPE, &clips::SMASH];
/// Seconds: into and out of a move, between the feet and the ground bearing the body, and lying dead.
const FADE_IN: f32 = 0.15;
const FADE_OUT: f32 = 0.2;
const TUMBLE_FADE: f32 = 0.12;
const DEAD_FOR: f32 = 0.7;
const GRAVITY: f32 = 9.81;

#[derive(Clone, Default)]
pub struct Actions {
    /// Metres above the ground.
    pub height: f32,
    fall_speed: f32,
    /// Whether the next strike was asked for, before its window opened.
    wants_strike: bool,
    /// Seconds since it came to rest, if it is dead.
    dead: Option<f32>,
    tumble: f32,
}

impl Actions {
    pub fn command(&mut self, layer: &mut Layer<'static>, orders: &Orders, dt: f32) {
        if let Some(seconds) = &mut self.dead {
            *seconds += if layer.is_playing(&clips::DIE) { 0.0 } else { dt };
            if *seconds > DEAD_FOR {
                self.dead = None;
                layer.stop(FADE_IN);
                layer.play_once(&clips::GET_UP, FADE_IN, FADE_OUT);
            }
        } else if orders.die && !layer.is_playing(&clips::GET_UP) {
            // It is no one-shot, so that it holds its last pose.
            self.dead = Some(0.0);
            layer.stop_once(FADE_OUT);
            layer.restart(&clips::DIE, FADE_OUT);
        } else if let Some(clip) = self.next(layer, orders) {
            self.wants_strike = false;
            layer.play_once(clip, FADE_IN, FADE_OUT);
        }
    }

    /// Follows the animator's update.
    pub fn follow(&mut self, layer: &Layer, motion: RootMotion, dt: f32) {
        // The jump's clip says how it flies. If that is cut short, gravity takes over.
        let flying = layer.is_playing(&clips::JUMP);
        self.fall_speed =
            if flying || self.height == 0.0 { 0.0 } else { self.fall_speed + GRAVITY * dt };
        self.height = (self.height + motion.translation()[1] - self.fall_speed * dt).max(0.0);

        let lying = self.dead.is_some() && !layer.is_playing(&clips::DIE);
        approach(
            &mut self.tumble,
            f32::from(lying || layer.is_open(events::TUMBLE)),
            dt / TUMBLE_FADE,
        );
    }

    /// From 0 on its feet, to 1 with its body on the ground.
    pub fn tumble(&self) -> f32 {
        ramp(self.tumble, 0.0, 1.0)
    }

    fn next(&mut self, layer: &Layer, orders: &Orders) -> Option<&'static Clip<'static>> {
        if layer.current().is_none() {
            let wishes = [
                (orders.jump, &clips::JUMP),
                (orders.roll, &clips::ROLL),
                (orders.strike, COMBO[0]),
            ];
            return wishes.into_iter().find_map(|(wanted, clip)| wanted.then_some(clip));
        }
        self.wants_strike |= orders.strike;
        let next = COMBO.get(strike(layer)? + 1).copied();
        next.filter(|_| self.wants_strike && layer.is_open(events::COMBO))
    }
}

/// Which strike of the combo is playing.
pub fn strike(layer: &Layer) -> Option<usize> {
    COMBO.iter().position(|clip| layer.is_playing(clip))
}
