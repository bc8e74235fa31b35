//! Raises, fires and reloads the blaster.

use skin_runtime::Animator;

use super::{ARMS, LAYERS, Orders, RECOIL, approach, ramp};
use crate::hero::clips;

/// Seconds to raise or lower the blaster.
const RAISE: f32 = 0.3;
/// Seconds for which it stays up after the trigger is let go.
const LINGER: f32 = 0.8;

#[derive(Clone)]
pub struct Arms {
    /// The shots that are left in the cell. The clips' events change it.
    pub charges: u32,
    /// From 0 with the blaster down or being reloaded, to 1 on its target.
    focus: f32,
    /// Seconds until it is lowered.
    ready_for: f32,
    /// Whether the trigger was pulled, and no shot has answered yet.
    owes_shot: bool,
}

impl Arms {
    pub const FULL_CELL: u32 = 8;

    pub fn new() -> Self {
        Self { charges: Self::FULL_CELL, focus: 0.0, ready_for: 0.0, owes_shot: false }
    }

    pub fn command(&mut self, animator: &mut Animator<'static, LAYERS>, orders: &Orders, dt: f32) {
        let reloading = animator[ARMS].is_playing(&clips::RELOAD);
        let kicking = animator[RECOIL].is_playing(&clips::RECOIL);
        self.owes_shot = (self.owes_shot || orders.shoot) && !reloading && !kicking;
        self.ready_for = if self.owes_shot { LINGER } else { self.ready_for - dt };

        let ready = orders.aim || self.ready_for > 0.0;
        if ready || reloading {
            animator[ARMS].play(&clips::AIM, RAISE);
        } else {
            animator[ARMS].stop(RAISE);
        }
        if !reloading && (orders.reload || (self.owes_shot && self.charges == 0)) {
            animator[ARMS].play_once(&clips::RELOAD, RAISE, 0.1);
        } else if self.owes_shot && self.focus == 1.0 {
            // It starts and ends on the pose that it is added to, and so needs no fades.
            animator[RECOIL].play_once(&clips::RECOIL, 0.0, 0.0);
        }
        let aiming = ready && !animator[ARMS].is_playing(&clips::RELOAD);
        approach(&mut self.focus, f32::from(aiming), dt / RAISE);
    }

    /// Forgets a shot that has not been fired, and lowers the blaster.
    pub fn stand_down(&mut self) {
        (self.owes_shot, self.ready_for) = (false, 0.0);
    }

    /// The spine waits for the arms, or it would lean back to aim a blaster that still points down.
    pub fn aim_weight(&self) -> f32 {
        ramp(self.focus, 0.0, 1.0).powi(2)
    }
}
