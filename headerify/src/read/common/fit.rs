//! Fits cubic curves to numbers that can only be evaluated, such as a blend of layers.

use super::{Quota, Result, Site, is_usable, unusable};
use crate::scene::{BezierHandles, Curve, Key, Knot};

/// A span this short is not divided, and becomes linear.
const MIN_SPAN_SECONDS: f64 = 2e-4;
/// How many seconds from a jump each of its sides is evaluated.
const JUMP_OFFSET: f64 = 1e-7;

/// Some numbers that change with time.
pub trait Signal {
    fn at(&self, time: f64) -> Vec<f64>;

    /// How far the fit may be from the number at `index`, where all of them are `values`.
    fn tolerance(&self, values: &[f64], index: usize) -> f64;

    /// The steps that evaluating it once takes.
    fn cost(&self) -> usize;
}

/// A curve for each number. `knots` are in order, and the signal is continuous between them.
pub fn fit(signal: &impl Signal, knots: &[Knot], site: impl Site) -> Result<Vec<Curve>> {
    let mut fitter = Fitter { signal, site, keys: Vec::new() };
    let first = fitter.sample(knots[0].time)?;
    fitter.keys = vec![Vec::new(); first.len()];
    fitter.add_straight(knots[0].time, &first)?;
    let mut reached = first;
    for [from, to] in knots.array_windows() {
        let (start, end) = (from.time, to.time);
        let beside =
            |knot: &Knot| if knot.jumps { JUMP_OFFSET.min((end - start) / 4.0) } else { 0.0 };
        if from.jumps {
            reached = fitter.sample(start + beside(from))?;
            fitter.add_straight(start, &reached)?;
        }
        let third = |count: f64| fitter.sample(start + (end - start) * count / 3.0);
        let (early, late, last) = (third(1.0)?, third(2.0)?, fitter.sample(end - beside(to))?);
        fitter.add_span(start, end, [&reached, &early, &late, &last])?;
        reached = last;
    }
    if let [_, .., last] = knots
        && last.jumps
    {
        fitter.add_straight(last.time, &fitter.sample(last.time + JUMP_OFFSET)?)?;
    }
    Ok(fitter.keys.into_iter().map(Curve::from_iter).collect())
}

struct Fitter<'a, S, B> {
    signal: &'a S,
    site: B,
    /// For each number.
    keys: Vec<Vec<Key>>,
}

impl<S: Signal, B: Site> Fitter<'_, S, B> {
    fn sample(&self, time: f64) -> Result<Vec<f64>> {
        let (site, values) = (&self.site, self.signal.at(time));
        Quota::Steps.spend(self.signal.cost(), site)?;
        match values.iter().find(|&&value| !is_usable(value)) {
            Some(&value) => Err(site.error(format!("{site} reaches {}", unusable(value)))),
            None => Ok(values),
        }
    }

    fn add_straight(&mut self, time: f64, values: &[f64]) -> Result<()> {
        for (keys, &value) in self.keys.iter_mut().zip(values) {
            keys.push(Key { time, value, handles: None });
        }
        Quota::Keys.spend(values.len(), &self.site)
    }

    /// Fits a cubic through the values at the span's ends and `thirds`, and keeps it if it also
    /// matches the signal halfway between them. Otherwise it halves the span.
    fn add_span(&mut self, start: f64, end: f64, thirds: [&[f64]; 4]) -> Result<()> {
        if end - start <= MIN_SPAN_SECONDS.max(start.abs() * 1e-12) {
            return self.add_straight(end, thirds[3]);
        }
        let sixth = |count: f64| self.sample(start + (end - start) * count / 6.0);
        let probes = [sixth(1.0)?, sixth(3.0)?, sixth(5.0)?];
        // Offsets from the first value keep a constant number exactly constant.
        let rises = |index: usize| [1, 2, 3].map(|at| thirds[at][index] - thirds[0][index]);
        let fits = |index: usize| {
            let [a, b, c] = rises(index);
            let sixteenths = [15.0 * a - 5.0 * b + c, 9.0 * (a + b) - c, 5.0 * (3.0 * b - a + c)];
            probes.iter().zip(sixteenths).all(|(probe, rise)| {
                let error = thirds[0][index] + rise / 16.0 - probe[index];
                error.abs() <= self.signal.tolerance(probe, index)
            })
        };
        if !(0..self.keys.len()).all(fits) {
            let middle = start.midpoint(end);
            self.add_span(start, middle, [thirds[0], &probes[0], thirds[1], &probes[1]])?;
            return self.add_span(middle, end, [&probes[1], thirds[2], &probes[2], thirds[3]]);
        }
        for (index, keys) in self.keys.iter_mut().enumerate() {
            let [a, b, c] = rises(index);
            let controls = [3.0 * a - 1.5 * b + c / 3.0, 3.0 * b - 1.5 * a - c * 5.0 / 6.0];
            let values = controls.map(|rise| thirds[0][index] + rise);
            let handles = Some(BezierHandles { times: [1.0 / 3.0, 2.0 / 3.0], values });
            keys.push(Key { time: end, value: thirds[3][index], handles });
        }
        Quota::Keys.spend(3 * self.keys.len(), &self.site)
    }
}
