//! Where a clip's ground is, and when each foot is planted on it. Lengths are in legs.

use glam::{DQuat, DVec3};

/// How far above the ground a foot can be and still be planted.
const NEAR_GROUND: f64 = 0.04;
/// A planted foot is slower than this many legs a second, plus a share of the hips' speed.
const STILL: f64 = 0.12;
const SHARE_OF_PACE: f64 = 0.2;
/// The same for a foot on a stair or a ledge, which must be plainly still.
const STILL_ALOFT: f64 = 0.03;
/// How far from the ankle a foot may roll on its heel or its edge.
const ROLL_RADIUS: f64 = 0.2;

/// A foot of the source at one instant.
#[derive(Clone, Copy)]
pub struct Foot {
    pub ankle: DVec3,
    /// From the ankle to the ball, on a flat foot.
    pub to_ball: DVec3,
    /// From flat.
    pub turn: DQuat,
}

impl Foot {
    pub fn ball(&self) -> DVec3 {
        self.ankle + self.turn * self.to_ball
    }

    /// How high the ankle would be if the foot lay flat at its lower end.
    fn level(&self) -> f64 {
        self.ankle.y - heel_lift(self.turn, self.to_ball)
    }

    fn is_flat(&self) -> bool {
        (self.turn * DVec3::Y).y > 0.94
    }
}

/// How much higher an ankle is for standing on the ball of the foot.
pub fn heel_lift(turn: DQuat, to_ball: DVec3) -> f64 {
    (to_ball.y - (turn * to_ball).y).max(0.0)
}

/// A planted foot, from one instant to the next.
#[derive(Clone, Copy)]
pub struct Contact {
    /// Whether it stands on its ball, and not on its heel.
    pub is_on_ball: bool,
    /// How far that point should move: with the ground of a clip that runs in place, and by rolling.
    pub travel: DVec3,
}

pub struct Gait<'a> {
    times: &'a [f64],
    hips: &'a [DVec3],
    feet: &'a [Vec<Foot>; 2],
    /// The velocity of the ground, under a clip that runs in place.
    belt: DVec3,
}

impl<'a> Gait<'a> {
    pub fn new(times: &'a [f64], hips: &'a [DVec3], feet: &'a [Vec<Foot>; 2]) -> Self {
        let mut gait = Self { times, hips, feet, belt: DVec3::ZERO };
        let lowest = quantile(feet.iter().flatten().map(Foot::level), 0.02).unwrap_or(0.0);
        let mut velocities = Vec::new();
        for step in gait.steps() {
            let [left, right] = feet.each_ref().map(|foot| [foot[step], foot[step + 1]]);
            let [from, to] = if left[0].level() < right[0].level() { left } else { right };
            if from.level().max(to.level()) < lowest + NEAR_GROUND {
                let is_on_ball = heel_lift(from.turn, from.to_ball) > 0.005;
                let moved =
                    if is_on_ball { to.ball() - from.ball() } else { to.ankle - from.ankle };
                velocities.push(moved / gait.seconds(step));
            }
        }
        let median = |axis: usize| quantile(velocities.iter().map(|v| v[axis]), 0.5).unwrap_or(0.0);
        let belt = DVec3::new(median(0), 0.0, median(2));
        let duration = times[times.len() - 1] - times[0];
        let travel = hips[0].distance(hips[hips.len() - 1]);
        if belt.length() > 2.0 * STILL && travel < 0.25 * belt.length() * duration {
            gait.belt = belt;
        }
        gait
    }

    /// The steps from one instant to the next that take any time.
    fn steps(&self) -> impl Iterator<Item = usize> {
        (0..self.times.len() - 1).filter(|&step| self.seconds(step) > 0.0)
    }

    fn seconds(&self, step: usize) -> f64 {
        self.times[step + 1] - self.times[step]
    }

    /// How the ankle and the ball move over the ground in a step, and how far a planted one may.
    fn slips(&self, foot: &[Foot], step: usize) -> ([DVec3; 2], f64) {
        let (from, to, ground) = (foot[step], foot[step + 1], self.belt * self.seconds(step));
        let pace = (self.hips[step + 1] - self.hips[step] - ground).with_y(0.0).length();
        let slips = [to.ankle - from.ankle - ground, to.ball() - from.ball() - ground];
        (slips, STILL * self.seconds(step) + SHARE_OF_PACE * pace)
    }

    /// The height of a flat, planted foot's ankle. `usual` is that height on the rig's own ground.
    pub fn ground(&self, usual: f64) -> f64 {
        // Toes that dip into the ground as they push off do not make a lower ground.
        let lowest_ankle = quantile(self.feet.iter().flatten().map(|foot| foot.ankle.y), 0.0);
        let stays_up = lowest_ankle.is_some_and(|ankle| ankle > usual - NEAR_GROUND / 4.0);
        let is_dip = |found: f64| stays_up && (usual - 2.0 * NEAR_GROUND..usual).contains(&found);
        self.ankle_height().filter(|&found| !is_dip(found)).unwrap_or(usual)
    }

    /// The same, as this clip alone has it, if a foot is ever planted.
    fn ankle_height(&self) -> Option<f64> {
        let mut planted = Vec::new();
        for foot in self.feet {
            let is_still = |&step: &usize| {
                let (slips, most) = self.slips(foot, step);
                slips.iter().any(|slip| slip.length() < most)
                    && self.hips[step].y - foot[step].ankle.y > 0.2
            };
            planted.extend(self.steps().filter(is_still).map(|step| foot[step]));
        }
        // Feet that hang in the air are still too, but they are not flat and take no steps.
        let levels = |feet: &[Foot], share| quantile(feet.iter().map(Foot::level), share);
        let takes_steps = self.feet.iter().all(|foot| {
            levels(foot, 1.0).zip(levels(foot, 0.0)).is_some_and(|(high, low)| high - low > 0.1)
        });
        if !takes_steps {
            planted.retain(Foot::is_flat);
        }
        let lowest = levels(&planted, 0.1)?;
        // A foot that pauses at the top of its swing is not on the ground.
        let bottom = quantile(self.feet.iter().flatten().map(Foot::level), 0.1)?;
        if planted.iter().any(|foot| foot.is_flat() && foot.level() < lowest + NEAR_GROUND) {
            planted.retain(Foot::is_flat);
        }
        planted.retain(|foot| foot.level() < lowest + NEAR_GROUND);
        levels(&planted, 0.5).filter(|&level| level < bottom + 2.0 * NEAR_GROUND)
    }

    /// For each step from one instant to the next, how a foot is planted, if it is.
    pub fn contacts(&self, side: usize, ankle_height: f64) -> Vec<Option<Contact>> {
        let foot = &self.feet[side];
        let contact = |step: usize| {
            let (from, to, seconds) = (foot[step], foot[step + 1], self.seconds(step));
            let ([ankle, ball], most) = self.slips(foot, step);
            let is_low = from.level().max(to.level()) < ankle_height + NEAR_GROUND;
            let most = if is_low { most } else { STILL_ALOFT * seconds };
            let is_on_ball = ball.length() < ankle.length()
                && heel_lift(from.turn, from.to_ball).max(heel_lift(to.turn, to.to_ball)) > 0.0;
            let slip = if is_on_ball { ball } else { ankle };
            let rolled = ROLL_RADIUS * from.turn.angle_between(to.turn);
            let roll = if is_on_ball { DVec3::ZERO } else { slip.clamp_length_max(rolled) };
            (slip.length() < most)
                .then(|| Contact { is_on_ball, travel: self.belt * seconds + roll })
        };
        (0..self.times.len() - 1).map(contact).collect()
    }
}

/// The value that a share of the values lies below.
pub fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    let index = (values.len().checked_sub(1)? as f64 * share) as usize;
    Some(*values.select_nth_unstable_by(index, f64::total_cmp).1)
}
