//! When a clip's feet are on the ground, for retargeting and for footsteps alike.
//!
//! The ground is level. Y is up, and lengths are in legs, so that the thresholds fit any character.

mod ground;
mod stance;

use glam::{DQuat, DVec3};

/// How far above the ground a foot can be and still bear weight.
const NEAR_GROUND: f64 = 0.04;
/// A planted foot is slower than this many legs a second, plus a share of the hips' speed.
const STILL: f64 = 0.12;
const SHARE_OF_PACE: f64 = 0.2;

/// A foot at one instant.
#[derive(Clone, Copy)]
pub struct Foot {
    pub ankle: DVec3,
    /// From the ankle to the ball, on a flat foot.
    pub to_ball: DVec3,
    /// From flat.
    pub rotation: DQuat,
}

impl Foot {
    pub fn ball(&self) -> DVec3 {
        self.ankle + self.rotation * self.to_ball
    }

    /// How high the ankle would be if the foot lay flat at its lower end.
    pub fn level(&self) -> f64 {
        self.ankle.y - heel_lift(self.rotation, self.to_ball)
    }

    fn is_flat(&self) -> bool {
        (self.rotation * DVec3::Y).y > 0.94
    }
}

/// How much higher an ankle is for standing on the ball of the foot.
pub fn heel_lift(rotation: DQuat, to_ball: DVec3) -> f64 {
    (to_ball.y - (rotation * to_ball).y).max(0.0)
}

/// The hips and the feet through a clip. An interval is the time from one instant to the next.
pub struct Gait<'a> {
    times: &'a [f64],
    hips: &'a [DVec3],
    feet: &'a [Vec<Foot>],
    usual_ground: f64,
    /// The velocity of the ground, under a clip that runs in place.
    pub belt: DVec3,
}

impl<'a> Gait<'a> {
    /// `usual_ground` is the height of a flat foot's ankle on the rig's own ground.
    pub fn new(
        times: &'a [f64],
        hips: &'a [DVec3],
        feet: &'a [Vec<Foot>],
        usual_ground: f64,
    ) -> Self {
        let gait = Self { times, hips, feet, usual_ground, belt: DVec3::ZERO };
        Self { belt: gait.find_belt().unwrap_or_default(), ..gait }
    }

    /// The intervals that take any time.
    fn intervals(&self) -> impl Iterator<Item = usize> {
        (0..self.times.len() - 1).filter(|&interval| self.seconds(interval) > 0.0)
    }

    fn seconds(&self, interval: usize) -> f64 {
        self.times[interval + 1] - self.times[interval]
    }

    /// How far the hips go over the ground.
    fn pace(&self, interval: usize) -> f64 {
        let moved = self.hips[interval + 1] - self.hips[interval];
        (moved - self.belt * self.seconds(interval)).with_y(0.0).length()
    }

    /// How the ankle and the ball move over the ground, and how far a planted one may.
    fn slips(&self, foot: &[Foot], interval: usize) -> ([DVec3; 2], f64) {
        let (from, to, seconds) = (foot[interval], foot[interval + 1], self.seconds(interval));
        let slips = [to.ankle - from.ankle, to.ball() - from.ball()];
        (
            slips.map(|slip| slip - self.belt * seconds),
            STILL * seconds + SHARE_OF_PACE * self.pace(interval),
        )
    }

    fn is_still(&self, foot: &[Foot], interval: usize) -> bool {
        let (slips, most) = self.slips(foot, interval);
        slips.iter().any(|slip| slip.length() < most)
    }

    /// Whether the body is over a foot, which it is not when it lies, sits on the floor or swims.
    fn is_under_body(&self, foot: &[Foot], instant: usize) -> bool {
        let leg = self.hips[instant] - foot[instant].ankle;
        leg.y > 0.25 && leg.y > 0.6 * leg.with_y(0.0).length()
    }
}

/// The value that a share of the values lies below.
pub fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    let index = (values.len().checked_sub(1)? as f64 * share) as usize;
    Some(*values.select_nth_unstable_by(index, f64::total_cmp).1)
}
