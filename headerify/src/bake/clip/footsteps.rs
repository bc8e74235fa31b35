//! Finds when a clip's feet land, and how fast the ground passes under them.
//!
//! The ground is taken to be level. A foot is its joint and those below it, and is down while any of
//! them is near its own lowest height and keeps pace with the ground. Lengths are in legs, so that
//! the thresholds fit any size of character.

use glam::DVec3;

/// Samples a second, and the fewest that a clip gets.
const RATE: f64 = 60.0;
const FEWEST_SAMPLES: f64 = 32.0;
/// Heights above a joint's lowest: where it surely bears weight, and where it still may.
const PLANTED: f64 = 0.02;
const NEAR_GROUND: f64 = 0.06;
/// A foot that stays this far above another's lowest never touches the ground.
const HOVERING: f64 = 0.15;
/// A foot is down below this part of its top speed over the ground, or below `CREEP` legs a second.
const SLOW: f64 = 0.2;
const CREEP: f64 = 0.1;
/// The least that a foot goes between leaving the ground and landing.
const SHORTEST_STEP: f64 = 0.1;
/// The seconds below which a touch is a scuff, and a lift is noise.
const SHORTEST_STANCE: f64 = 0.03;
const SHORTEST_SWING: f64 = 0.07;

/// How many equal steps a clip is sampled in.
pub fn step_count(duration: f64) -> usize {
    (duration * RATE).round().max(FEWEST_SAMPLES) as usize
}

/// One foot through a clip.
pub struct FootPath {
    /// For each of its joints, its place at each sample, from the clip's start to its end.
    pub joints: Vec<Vec<DVec3>>,
    /// The length of its leg.
    pub leg: f64,
}

pub struct Gait {
    pub feet: Vec<FootPath>,
    pub up: DVec3,
    /// Seconds between samples.
    pub dt: f64,
    pub looping: bool,
}

/// A joint during one step between samples.
struct Motion {
    /// Above its lowest, in legs.
    height: f64,
    velocity: DVec3,
}

impl Gait {
    /// The velocity of the ground under planted feet; zero if they stay put, or do not agree on one.
    pub fn ground_velocity(&self) -> DVec3 {
        let mut planted = Vec::new();
        for foot in self.grounded() {
            // A foot rolls, and only the joint that it rolls over keeps pace with the ground.
            let motions = self.motions(foot);
            let lowest = (0..motions[0].len()).filter_map(|at| {
                motions.iter().map(|joint| &joint[at]).min_by(|a, b| a.height.total_cmp(&b.height))
            });
            let down = lowest.filter(|motion| motion.height < PLANTED);
            planted.extend(down.map(|motion| motion.velocity.reject_from_normalized(self.up)));
        }
        if planted.is_empty() {
            return DVec3::ZERO;
        }
        let median = DVec3::from([0, 1, 2].map(|axis| {
            let mut values: Vec<f64> = planted.iter().map(|velocity| velocity[axis]).collect();
            *values.select_nth_unstable_by(planted.len() / 2, f64::total_cmp).1
        }));
        // A real stance is uneven, so a mean is wanted. The median leaves out landings and lifts.
        let within = |part: f64| {
            planted
                .iter()
                .filter(move |velocity| velocity.distance(median) < median.length() * part)
        };
        let mean = within(0.15).sum::<DVec3>() / within(0.15).count() as f64;
        let mean = if mean.is_finite() { mean } else { median };
        let creeps = self.feet.iter().all(|foot| mean.length() < CREEP * foot.leg);
        if within(0.4).count() * 2 > planted.len() && !creeps { mean } else { DVec3::ZERO }
    }

    /// The seconds at which a foot lands on ground that moves at `ground`.
    pub fn landings(&self, foot: &FootPath, ground: DVec3) -> Vec<f64> {
        if !self.grounded().any(|grounded| std::ptr::eq(grounded, foot)) {
            return Vec::new();
        }
        let motions = self.motions(foot);
        let speed = |motion: &Motion| motion.velocity.distance(ground);
        let slow = motions[0].iter().map(speed).fold(0.0, f64::max) * SLOW;
        let is_down = |motion: &Motion| {
            motion.height < NEAR_GROUND && speed(motion) < slow.max(CREEP * foot.leg)
        };

        // A loop is gone through three times, so that the middle one sees across both of its ends.
        let (steps, laps) = (motions[0].len(), if self.looping { 3 } else { 1 });
        let down: Vec<bool> = (0..steps * laps)
            .map(|at| motions.iter().any(|joint| is_down(&joint[at % steps])))
            .collect();
        let (mut landings, mut at, mut swing, mut distance) = (Vec::new(), 0, 0.0, 0.0);
        for run in down.chunk_by(|a, b| a == b) {
            let seconds = run.len() as f64 * self.dt;
            if run[0] && seconds >= SHORTEST_STANCE {
                if swing >= SHORTEST_SWING
                    && distance >= SHORTEST_STEP * foot.leg
                    && at / steps == laps / 2
                {
                    landings.push((at % steps) as f64 * self.dt);
                }
                (swing, distance) = (0.0, 0.0);
            } else {
                swing += seconds;
                distance +=
                    (at..at + run.len()).map(|at| speed(&motions[0][at % steps])).sum::<f64>()
                        * self.dt;
            }
            at += run.len();
        }
        landings
    }

    fn grounded(&self) -> impl Iterator<Item = &FootPath> {
        let lowest = |foot: &FootPath| {
            foot.joints.iter().map(|path| self.lowest(path)).fold(f64::INFINITY, f64::min)
        };
        let floor = self.feet.iter().map(lowest).fold(f64::INFINITY, f64::min);
        self.feet.iter().filter(move |foot| lowest(foot) - floor < HOVERING * foot.leg)
    }

    fn lowest(&self, path: &[DVec3]) -> f64 {
        path.iter().map(|place| place.dot(self.up)).fold(f64::INFINITY, f64::min)
    }

    /// For each of a foot's joints, its motion in each step.
    fn motions(&self, foot: &FootPath) -> Vec<Vec<Motion>> {
        let of_joint = |path: &Vec<DVec3>| {
            let lowest = self.lowest(path);
            let step = |pair: &[DVec3]| Motion {
                height: (pair[0].midpoint(pair[1]).dot(self.up) - lowest) / foot.leg,
                velocity: (pair[1] - pair[0]) / self.dt,
            };
            path.windows(2).map(step).collect()
        };
        foot.joints.iter().map(of_joint).collect()
    }
}
