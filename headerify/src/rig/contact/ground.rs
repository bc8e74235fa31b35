//! Finds a clip's ground height, and the ground's velocity under an in-place clip.

use glam::DVec3;

use super::{FootSample, Gait, NEAR_GROUND, STILL_SPEED, heel_lift, quantile};

impl Gait<'_> {
    /// The velocity of the weight-bearing feet, if it is consistent and the hips stay in place.
    pub(super) fn find_ground_motion(&self) -> Option<DVec3> {
        // Swinging toes that drag through the ground must not count as lower than a flat foot.
        let lowest_ankle = quantile(self.feet.iter().flatten().map(|foot| foot.ankle.y), 0.0)?;
        let lowest = quantile(self.feet.iter().flatten().map(FootSample::level), 0.02)?
            .max(lowest_ankle.min(self.usual_ground));
        let bearing = |interval: usize| {
            let level = |foot: &&Vec<FootSample>| {
                foot[interval].level().max(foot[interval + 1].level()).max(lowest)
            };
            let rank = |foot: &&Vec<FootSample>| level(foot) + 0.01 * foot[interval].ankle.y;
            let foot = self.feet.iter().min_by(|a, b| rank(a).total_cmp(&rank(b)))?;
            let (from, to) = (foot[interval], foot[interval + 1]);
            // A foot rolls, and only its pivot, the heel or the ball, moves with the ground.
            let is_on_ball = heel_lift(from.rotation, from.to_ball) > 0.005;
            let moved = if is_on_ball { to.ball() - from.ball() } else { to.ankle - from.ankle };
            (level(&foot) < lowest + NEAR_GROUND && self.is_under_body(foot, interval))
                .then(|| moved.with_y(0.0) / self.seconds(interval))
        };
        let velocities: Vec<_> = self.intervals().filter_map(bearing).collect();
        let median = |axis: usize| quantile(velocities.iter().map(|velocity| velocity[axis]), 0.5);
        let median = DVec3::new(median(0)?, 0.0, median(2)?);
        let mean_of = |is_counted: &dyn Fn(&&DVec3) -> bool| {
            let counted = velocities.iter().filter(is_counted);
            let count = counted.clone().count() as f64;
            (count > 0.6 * velocities.len() as f64).then(|| counted.sum::<DVec3>() / count)
        };
        // A steady stance is measured without its landing and lift-off. A hand-keyed one eases or
        // hitches, so only its mean velocity is right.
        let ground_motion = mean_of(&|velocity| velocity.distance(median) < 0.15 * median.length())
            .or_else(|| {
                mean_of(&|velocity| {
                    velocity.dot(median) > 0.7 * velocity.length() * median.length()
                })
            })?;
        let duration = self.times[self.times.len() - 1] - self.times[0];
        let travel = self.hips[0].distance(self.hips[self.hips.len() - 1]);
        (ground_motion.length() > STILL_SPEED && travel < 0.25 * ground_motion.length() * duration)
            .then_some(ground_motion)
    }

    /// Whether the feet swing along a unit `direction` continuously, as in a walk. In an attack
    /// they step once and rest.
    pub fn strides_along(&self, direction: DVec3) -> bool {
        self.feet.iter().all(|foot| {
            let ahead = |at: usize| (foot[at].ankle - self.hips[at]).dot(direction);
            let extreme = |fraction| quantile((0..foot.len()).map(ahead), fraction).unwrap_or(0.0);
            let speeds: Vec<_> = self
                .intervals()
                .map(|at| (ahead(at + 1) - ahead(at)).abs() / self.seconds(at))
                .collect();
            let mean = speeds.iter().sum::<f64>() / speeds.len() as f64;
            extreme(1.0) - extreme(0.0) > 0.15
                && quantile(speeds.into_iter(), 0.5).is_some_and(|speed| speed > 0.45 * mean)
        })
    }

    /// The ground velocity for legs that swing like pendulums, neither lower than the other, and
    /// walk `forward`.
    pub fn pendulum_ground_motion(&self, forward: DVec3) -> DVec3 {
        let swung = |foot: &Vec<FootSample>| {
            foot.array_windows().map(|[a, b]| (b.ankle - a.ankle).dot(forward).abs()).sum::<f64>()
        };
        let duration = self.times[self.times.len() - 1] - self.times[0];
        -forward * self.feet.iter().map(swung).sum::<f64>() / (self.feet.len() as f64 * duration)
    }

    /// The height of a flat, planted foot's ankle. It uses the rig's own ground unless the feet
    /// clearly plant elsewhere.
    pub fn ground(&self) -> f64 {
        let usual = self.usual_ground;
        let Some((found, unevenness)) = self.planted_height() else { return usual };
        let is_on_usual = |foot: &Vec<FootSample>, instant: usize| {
            self.is_under_body(foot, instant)
                && (foot[instant].level() - usual).abs() < NEAR_GROUND / 2.0
        };
        let stands_on_usual = |foot: &Vec<FootSample>| {
            let is_set_down = |at: usize| {
                foot[at].ankle.distance(foot[at + 1].ankle) < STILL_SPEED * self.seconds(at)
            };
            let standing = self
                .intervals()
                .filter(|&at| foot[at].is_flat() && is_on_usual(foot, at) && is_set_down(at));
            foot[0].is_flat() && is_on_usual(foot, 0)
                || standing.map(|at| self.seconds(at)).sum::<f64>() > 0.15
        };
        let is_usual = if found > usual + NEAR_GROUND {
            self.feet.iter().any(|foot| (0..foot.len()).any(|instant| is_on_usual(foot, instant)))
        } else if found < usual - NEAR_GROUND && self.feet.iter().all(stands_on_usual) {
            true
        } else {
            // Feet that sink unevenly, or toes that dip as they push off, do not make a lower ground.
            let stays_up =
                self.feet.iter().flatten().all(|foot| foot.ankle.y > usual - NEAR_GROUND / 4.0);
            (usual - 2.5 * NEAR_GROUND..usual).contains(&found)
                && (stays_up || unevenness > NEAR_GROUND / 4.0)
        };
        if is_usual { usual } else { found }
    }

    /// That height as measured from this clip alone, and how much it varies. `None` if no foot is
    /// ever planted.
    fn planted_height(&self) -> Option<(f64, f64)> {
        let mut planted = Vec::new();
        for foot in self.feet {
            let is_planted = |&at: &usize| self.is_still(foot, at) && self.is_under_body(foot, at);
            planted.extend(self.intervals().filter(is_planted).map(|interval| foot[interval]));
        }
        // Feet that hang in the air are still too, but they are not flat and take no steps.
        let levels =
            |feet: &[FootSample], fraction| quantile(feet.iter().map(FootSample::level), fraction);
        let takes_steps = self.feet.iter().all(|foot| {
            levels(foot, 1.0).zip(levels(foot, 0.0)).is_some_and(|(high, low)| high - low > 0.1)
        });
        let unevenness = {
            let low: Vec<_> = planted
                .iter()
                .copied()
                .filter(|foot| foot.level() < self.usual_ground + NEAR_GROUND)
                .collect();
            levels(&low, 0.75).zip(levels(&low, 0.25)).map_or(0.0, |(high, low)| high - low)
        };
        if !takes_steps
            || self.ground_motion == DVec3::ZERO
                && self.hips[0].distance(self.hips[self.hips.len() - 1]) < 0.5
        {
            planted.retain(FootSample::is_flat);
        }
        let lowest = levels(&planted, 0.1)?;
        // A foot that pauses at the top of its swing is not on the ground.
        let bottom = quantile(self.feet.iter().flatten().map(FootSample::level), 0.1)?;
        if planted.iter().any(|foot| foot.is_flat() && foot.level() < lowest + NEAR_GROUND) {
            planted.retain(FootSample::is_flat);
        }
        planted.retain(|foot| foot.level() < lowest + NEAR_GROUND);
        Some((
            levels(&planted, 0.5).filter(|&level| level < bottom + 2.0 * NEAR_GROUND)?,
            unevenness,
        ))
    }
}
