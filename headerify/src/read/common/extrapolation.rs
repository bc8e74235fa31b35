//! What a curve does before its first key and after its last.

use super::Result;
use super::quota::Quota;
use super::site::Site;
use crate::limits;
use crate::scene::{BezierHandles, Curve, Key};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Behaviour {
    Hold,
    /// Continues linearly.
    Gradient,
    Cycle,
    /// Cycles, each time from where the last one ended.
    CycleRelative,
    /// Cycles, every other time backwards.
    Oscillate,
}

pub struct Extrapolation {
    pub before: Behaviour,
    pub after: Behaviour,
    /// The number of cycles after which it holds. `None` cycles for ever.
    pub cycles_before: Option<u32>,
    pub cycles_after: Option<u32>,
}

impl Extrapolation {
    /// Bakes `curve` and its extrapolation into keys from `start` to `end`.
    pub fn bake_keys(
        &self,
        curve: &Curve,
        start: f64,
        end: f64,
        channel: impl Site,
    ) -> Result<Curve> {
        let (first, last) = curve.span();
        let needed = |behaviour, outside: bool| {
            if outside && first < last { behaviour } else { Behaviour::Hold }
        };
        let (before, after) = (needed(self.before, start < first), needed(self.after, end > last));
        // A Bézier key takes three times the memory.
        let cost = if curve.is_straight() { 1 } else { 3 };
        let cut = if (before, after) == (Behaviour::Hold, Behaviour::Hold) {
            curve.cut(start, end)
        } else {
            // The keys themselves are cycle 0.
            let cycle = |time: f64, behaviour, round: fn(f64) -> f64| match behaviour {
                Behaviour::Hold | Behaviour::Gradient => None,
                _ => Some(round((time - first) / (last - first))),
            };
            let lowest = cycle(start, before, f64::floor).unwrap_or(0.0);
            let highest = cycle(end, after, f64::ceil).map_or(0.0, |past| (past - 1.0).max(0.0));
            let limit = |cycles: Option<u32>| cycles.map_or(f64::INFINITY, f64::from);
            let lowest = lowest.max(-limit(self.cycles_before));
            let highest = highest.min(limit(self.cycles_after));
            let count = (highest - lowest + 1.0) * (curve.times().len() * cost) as f64;
            Quota::Keys.spend(count as usize, &channel)?;
            let cycles = (lowest as i64..=highest as i64)
                .flat_map(|cycle| repeat(curve, cycle, if cycle < 0 { before } else { after }));
            let lead = (before == Behaviour::Gradient).then(|| extrapolate_linearly(curve, start));
            let tail = (after == Behaviour::Gradient).then(|| extrapolate_linearly(curve, end));
            lead.into_iter().chain(cycles).chain(tail).collect::<Curve>().cut(start, end)
        };
        Quota::Keys.spend(cut.times().len() * cost + 8, &channel)?;
        let (first, last) = cut.span();
        if cut.bound() > limits::MAGNITUDE || !(last - first).is_finite() {
            return Err(
                channel.error(format!("{channel} runs past the limit of {:e}", limits::MAGNITUDE))
            );
        }
        Ok(cut)
    }
}

/// The keys of one cycle.
fn repeat(curve: &Curve, cycle: i64, behaviour: Behaviour) -> impl Iterator<Item = Key> {
    let count = curve.times().len();
    let (first, last) = (curve.key(0), curve.key(count - 1));
    let period = last.time - first.time;
    // Neighbouring cycles must meet at exactly the same time.
    let seam =
        move |cycle: i64| if cycle == 1 { last.time } else { first.time + period * cycle as f64 };
    let (from, to) = (seam(cycle), seam(cycle + 1));
    let backwards = behaviour == Behaviour::Oscillate && cycle % 2 != 0;
    let rise = if behaviour == Behaviour::CycleRelative {
        (last.value - first.value) * cycle as f64
    } else {
        0.0
    };
    (0..count).map(move |at| {
        let key = curve.key(if backwards { count - 1 - at } else { at });
        let (passed, handles) = if backwards {
            let handles = (at > 0).then(|| curve.key(count - at).handles).flatten();
            let reverse = |BezierHandles { times: [a, b], values: [p, q] }| BezierHandles {
                times: [1.0 - b, 1.0 - a],
                values: [q, p],
            };
            (last.time - key.time, handles.map(reverse))
        } else {
            (
                key.time - first.time,
                key.handles.map(|handles| BezierHandles {
                    values: handles.values.map(|value| value + rise),
                    ..handles
                }),
            )
        };
        let time = if passed == period { to } else { (from + passed).min(to) };
        if cycle == 0 { key } else { Key { time, value: key.value + rise, handles } }
    })
}

/// Extrapolates to `time`, which is outside the keys, along the tangent at the curve's nearer end.
fn extrapolate_linearly(curve: &Curve, time: f64) -> Key {
    let at_start = time < curve.span().0;
    let index = if at_start { 1 } else { curve.times().len() - 1 };
    let (from, to) = (curve.key(index - 1), curve.key(index));
    let (edge, far, handle) = if at_start { (from, to, 0) } else { (to, from, 1) };
    let control = to.handles.map(|handles| {
        (from.time + (to.time - from.time) * handles.times[handle], handles.values[handle])
    });
    let toward = control
        .filter(|control| (control.0 - edge.time).abs() > 1e-9)
        .unwrap_or((far.time, far.value));
    let slope =
        Some((toward.1 - edge.value) / (toward.0 - edge.time)).filter(|slope| slope.is_finite());
    Key { time, value: edge.value + slope.unwrap_or(0.0) * (time - edge.time), handles: None }
}
