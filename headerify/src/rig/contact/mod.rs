//! Foot contact detection, for retargeting and for footsteps.
//!
//! The ground is level. Y is up, and distances are in leg lengths, so that the thresholds fit any
//! character.

mod ground;
mod stance;

use glam::{DQuat, DVec3};

/// How far above the ground a foot can be and still bear weight.
const NEAR_GROUND: f64 = 0.04;
/// A planted foot is slower than this many leg lengths a second, plus a fraction of the hips' speed.
const STILL_SPEED: f64 = 0.12;
const PACE_FRACTION: f64 = 0.2;

/// A foot at one instant.
#[derive(Clone, Copy)]
pub struct FootSample {
    pub ankle: DVec3,
    /// The offset from the ankle to the ball, on a flat foot.
    pub to_ball: DVec3,
    /// Relative to a flat foot.
    pub rotation: DQuat,
}

impl FootSample {
    pub fn ball(&self) -> DVec3 {
        self.ankle + self.rotation * self.to_ball
    }

    /// The ankle's height, less any lift from a raised heel.
    pub fn level(&self) -> f64 {
        self.ankle.y - heel_lift(self.rotation, self.to_ball)
    }

    fn is_flat(&self) -> bool {
        (self.rotation * DVec3::Y).y > 0.94
    }
}

/// How much standing on the ball of the foot raises the ankle.
pub fn heel_lift(rotation: DQuat, to_ball: DVec3) -> f64 {
    (to_ball.y - (rotation * to_ball).y).max(0.0)
}

/// The hips and the feet through a clip. An interval is the time from one instant to the next.
pub struct Gait<'a> {
    times: &'a [f64],
    hips: &'a [DVec3],
    feet: &'a [Vec<FootSample>],
    usual_ground: f64,
    /// The velocity of the ground under an in-place clip, like a treadmill's belt.
    pub ground_motion: DVec3,
}

impl<'a> Gait<'a> {
    /// `usual_ground` is the height of a flat foot's ankle on the rig's own ground.
    pub fn new(
        times: &'a [f64],
        hips: &'a [DVec3],
        feet: &'a [Vec<FootSample>],
        usual_ground: f64,
    ) -> Self {
        let gait = Self { times, hips, feet, usual_ground, ground_motion: DVec3::ZERO };
        Self { ground_motion: gait.find_ground_motion().unwrap_or_default(), ..gait }
    }

    /// The intervals of nonzero length.
    fn intervals(&self) -> impl Iterator<Item = usize> {
        (0..self.times.len() - 1).filter(|&interval| self.seconds(interval) > 0.0)
    }

    fn seconds(&self, interval: usize) -> f64 {
        self.times[interval + 1] - self.times[interval]
    }

    /// How far the hips move relative to the ground.
    fn pace(&self, interval: usize) -> f64 {
        let moved = self.hips[interval + 1] - self.hips[interval];
        (moved - self.ground_motion * self.seconds(interval)).with_y(0.0).length()
    }

    /// How the ankle and the ball move relative to the ground, and the most that a planted foot may.
    fn slips(&self, foot: &[FootSample], interval: usize) -> ([DVec3; 2], f64) {
        let (from, to, seconds) = (foot[interval], foot[interval + 1], self.seconds(interval));
        let slips = [to.ankle - from.ankle, to.ball() - from.ball()];
        (
            slips.map(|slip| slip - self.ground_motion * seconds),
            STILL_SPEED * seconds + PACE_FRACTION * self.pace(interval),
        )
    }

    fn is_still(&self, foot: &[FootSample], interval: usize) -> bool {
        let (slips, max_slip) = self.slips(foot, interval);
        slips.iter().any(|slip| slip.length() < max_slip)
    }

    /// Whether the body is over a foot, which it is not when it lies, sits on the floor or swims.
    fn is_under_body(&self, foot: &[FootSample], instant: usize) -> bool {
        let leg = self.hips[instant] - foot[instant].ankle;
        leg.y > 0.25 && leg.y > 0.6 * leg.with_y(0.0).length()
    }
}

/// The quantile of `values` at `fraction`.
pub fn quantile(values: impl Iterator<Item = f64>, fraction: f64) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    let index = (values.len().checked_sub(1)? as f64 * fraction) as usize;
    Some(*values.select_nth_unstable_by(index, f64::total_cmp).1)
}
