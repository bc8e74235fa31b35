//! When one foot is planted, and when it lands.

use glam::DVec3;

use super::{FootSample, Gait, NEAR_GROUND, STILL_SPEED, heel_lift, quantile};

/// The speed, in leg lengths a second, below which a foot on a stair or a ledge is planted.
const RAISED_STILL_SPEED: f64 = 0.03;
/// How far from the ankle a foot may roll on its heel or its edge.
const ROLL_RADIUS: f64 = 0.2;
/// A foot whose lowest point is further than this from the ground never touches it.
const HOVERING: f64 = 0.2;
/// The minimum distance that a foot moves between lift-off and landing.
const MIN_STEP_LENGTH: f64 = 0.1;
/// A shorter contact is a scuff, and a shorter swing is noise. In seconds.
const MIN_STANCE: f64 = 0.03;
const MIN_SWING: f64 = 0.07;

/// A planted foot, over one interval.
#[derive(Clone, Copy)]
pub struct Contact {
    /// Whether it stands on its ball, and not on its heel.
    pub is_on_ball: bool,
    /// How far that point should move: with the ground under an in-place clip, and by rolling.
    pub travel: DVec3,
}

impl Gait<'_> {
    /// For each interval, how a foot is planted, if it is.
    pub fn contacts(&self, foot: usize, ground: f64) -> Vec<Option<Contact>> {
        let foot = &self.feet[foot];
        let contact = |interval: usize| {
            let (from, to, seconds) = (foot[interval], foot[interval + 1], self.seconds(interval));
            let ([ankle, ball], max_slip) = self.slips(foot, interval);
            let is_low = from.level().max(to.level()) < ground + NEAR_GROUND;
            let max_slip = if is_low { max_slip } else { RAISED_STILL_SPEED * seconds };
            let lift =
                heel_lift(from.rotation, from.to_ball).max(heel_lift(to.rotation, to.to_ball));
            let is_on_ball = ball.length() < ankle.length() && lift > 0.0;
            let slip = if is_on_ball { ball } else { ankle };
            let rolled = ROLL_RADIUS * from.rotation.angle_between(to.rotation);
            let roll = if is_on_ball { DVec3::ZERO } else { slip.clamp_length_max(rolled) };
            (slip.length() < max_slip)
                .then(|| Contact { is_on_ball, travel: self.ground_motion * seconds + roll })
        };
        (0..self.times.len() - 1).map(contact).collect()
    }

    /// The times at which a foot lands.
    ///
    /// A hand-keyed foot need not keep still while it is down. It is swinging only while it is off
    /// the ground, or outruns the hips.
    pub fn landings(&self, foot: usize, ground: f64, is_loop: bool) -> Vec<f64> {
        let (foot, count) = (&self.feet[foot][..], self.times.len() - 1);
        let lowest = quantile(foot.iter().map(FootSample::level), 0.1).unwrap_or(f64::NAN);
        if count == 0 || (lowest - ground).abs() > HOVERING {
            return Vec::new();
        }
        let slip = |interval: usize| {
            let ([ankle, ball], _) = self.slips(foot, interval);
            ankle.with_y(0.0).length().min(ball.with_y(0.0).length())
        };
        let is_outrunning =
            |at: usize| slip(at) > 2.0 * STILL_SPEED * self.seconds(at) + 1.05 * self.pace(at);
        let height =
            |instant: usize| foot[instant].level() - lowest.max(ground.min(lowest + NEAR_GROUND));
        let is_down = |at: usize| {
            height(at).midpoint(height(at + 1)) < 1.5 * NEAR_GROUND
                && !is_outrunning(at)
                && self.is_under_body(foot, at)
        };
        let is_coming_down = |&at: &usize| {
            // The ankle keeps dropping after the heel strike, as the foot rolls flat.
            let (slips, max_slip) = self.slips(foot, at);
            let rolled = ROLL_RADIUS * foot[at].rotation.angle_between(foot[at + 1].rotation);
            height(at) - height(at + 1) > 0.02 * self.seconds(at)
                && slips.iter().all(|slip| slip.length() > max_slip + rolled)
        };

        // Repeat a loop three times, so that the middle lap has context at both ends.
        let laps = if is_loop { 3 } else { 1 };
        let down: Vec<_> = (0..count).map(is_down).collect::<Vec<_>>().repeat(laps);
        let (mut landings, mut first, mut swing, mut distance) = (Vec::new(), 0, 0.0, 0.0);
        let longest =
            down.chunk_by(|a, b| a == b).filter(|run| run[0]).map(<[bool]>::len).max().unwrap_or(0);
        let scuff = (0.2 * longest as f64 * self.seconds(0)).clamp(MIN_STANCE, 4.0 * MIN_STANCE);
        for run in down.chunk_by(|a, b| a == b) {
            let intervals = (first..first + run.len()).map(|at| at % count);
            let seconds: f64 = intervals.clone().map(|at| self.seconds(at)).sum();
            if run[0] && seconds >= scuff {
                let landing =
                    first + intervals.take(run.len() / 2).take_while(is_coming_down).count();
                if swing >= MIN_SWING && distance >= MIN_STEP_LENGTH && landing / count == laps / 2
                {
                    landings.push(self.times[landing % count]);
                }
                (swing, distance) = (0.0, 0.0);
            } else {
                let rise = intervals.clone().map(height).fold(0.0, f64::max);
                swing += seconds;
                distance += rise + intervals.filter(|&at| is_outrunning(at)).map(slip).sum::<f64>();
            }
            first += run.len();
        }
        landings
    }
}
