//! Spreads corrections over time, so that they neither pop nor break a loop's seam.

use glam::DVec3;

/// Seconds over which a correction fades, where no other follows.
const FADE: f64 = 0.4;
/// Seconds on each side over which the hips ease down.
const EASE: f64 = 0.12;

/// A clip's key times. A loop's are repeated three times, and the middle lap is kept.
pub struct Smoother {
    times: Vec<f64>,
    steps: usize,
    is_loop: bool,
}

impl Smoother {
    pub fn new(times: &[f64], is_loop: bool) -> Self {
        let steps = times.len() - 1;
        let is_loop = is_loop && steps > 0;
        let lap = |index: usize| {
            times[index % steps] + (times[steps] - times[0]) * (index / steps) as f64
        };
        let times = if is_loop { (0..=3 * steps).map(lap).collect() } else { times.to_vec() };
        Self { times, steps, is_loop }
    }

    fn kept(&self) -> std::ops::RangeInclusive<usize> {
        if self.is_loop { self.steps..=2 * self.steps } else { 0..=self.steps }
    }

    /// Integrates `changes` into an offset for each key time. Each run of changes is centred on
    /// zero and clamped to `limit`, and the offset eases between runs.
    pub fn integrate(&self, changes: &[Option<DVec3>], limit: f64) -> Vec<DVec3> {
        let count = self.times.len();
        let whole_lap = changes.iter().copied().sum::<Option<DVec3>>().filter(|_| self.is_loop);
        let drift = whole_lap.map_or(DVec3::ZERO, |sum| sum / self.steps as f64);
        let change = |step: usize| (step + 1 < count).then(|| changes[step % self.steps]).flatten();
        let mut held: Vec<Option<DVec3>> = Vec::with_capacity(count);
        while held.len() < count {
            let mut run = vec![DVec3::ZERO];
            while let Some(change) = change(held.len() + run.len() - 1) {
                run.push(run[run.len() - 1] + change - drift);
            }
            let mean = run.iter().sum::<DVec3>() / run.len() as f64;
            let is_held = run.len() > 1;
            held.extend(
                run.iter().map(|&offset| is_held.then(|| (offset - mean).clamp_length_max(limit))),
            );
        }
        let known: Vec<_> = (0..count).filter_map(|at| Some((at, held[at]?))).collect();
        let offset = |at: usize| {
            let next = known.partition_point(|&(index, _)| index < at);
            let ends = [next.checked_sub(1), Some(next)].map(|end| known.get(end?));
            let gaps = ends.map(|end| {
                end.map_or(f64::INFINITY, |&(index, _)| (self.times[index] - self.times[at]).abs())
            });
            let span = (gaps[0] + gaps[1]).clamp(1e-9, FADE);
            let pull = |end: usize| {
                ends[end].map_or(DVec3::ZERO, |&(_, offset)| offset * bell(gaps[end] / span))
            };
            pull(0) + pull(1)
        };
        self.kept().map(|at| held[at].unwrap_or_else(|| offset(at))).collect()
    }

    /// A smooth upper envelope of `needs`, which has a value for each key time.
    pub fn envelope(&self, needs: &[f64]) -> Vec<f64> {
        let need = |at: usize| if self.is_loop { needs[at % self.steps] } else { needs[at] };
        let highest = |at: usize| {
            let first = self.times.partition_point(|&time| time < self.times[at] - EASE);
            let near = (first..self.times.len())
                .take_while(|&other| self.times[other] < self.times[at] + EASE);
            near.map(|other| need(other) * bell((self.times[other] - self.times[at]).abs() / EASE))
                .fold(0.0, f64::max)
        };
        self.kept().map(highest).collect()
    }
}

/// Smoothstep: rises from 0 to 1 over a range.
pub fn ramp(range: std::ops::Range<f64>, x: f64) -> f64 {
    let x = ((x - range.start) / (range.end - range.start)).clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

/// Falls smoothly from 1 at 0 to 0 at 1.
fn bell(x: f64) -> f64 {
    1.0 - ramp(0.0..1.0, x)
}
