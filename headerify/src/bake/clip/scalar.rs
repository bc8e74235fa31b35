//! Packs the curves that move no vertex: visibility, material values and the game's own.
//!
//! They have keys of their own, so a blink adds no frame to the joints' tracks.

use skin_runtime::internal::CurveKind;

use super::curves::{PackedCurve, reduced};
use super::source::SourceClip;
use crate::diagnostic::Error;
use crate::limits;
use crate::scene::{Curve, KeySide, Knot};

/// A curve's allowed error, as a fraction of its range in the clip. A material's range counts as 1
/// at most.
const TOLERANCE: f64 = 1e-3;
/// How many pieces a nonlinear segment starts in. Each is halved until it is linear.
const PIECES: usize = 4;
const MAX_HALVINGS: u32 = 12;

/// An additive clip's curves have `base` subtracted.
pub fn pack_all(source: &SourceClip<'_>, base: Option<&[f32]>) -> Result<Vec<PackedCurve>, Error> {
    let (plan, mut capacity) = (source.plan, limits::BAKED_KEYS);
    let pack = |(row, curve): (usize, &Curve)| {
        let curve = curve.cut(plan.start, plan.end);
        let (low, high) = curve.range();
        let range = if source.rig.curves.rows[row].kind == CurveKind::Game {
            high - low
        } else {
            (high - low).min(1.0)
        };
        // Half of the tolerance is for linearising the curve, and half for key reduction.
        let tolerance = (range * TOLERANCE / 2.0).max(curve.bound() * 1e-7).max(1e-12);
        let points =
            polyline(&curve, plan.start, plan.end, tolerance, &mut capacity).ok_or_else(|| {
                let limit = limits::BAKED_KEYS;
                Error::new(
                    plan.location.clone(),
                    format!(
                        "the curves of `{}` need more than {limit} keys, which is the limit",
                        plan.name
                    ),
                )
            })?;
        let key = |[time, value]: [f64; 2]| {
            [(time - plan.start) as f32, value as f32 - base.map_or(0.0, |base| base[row])]
        };
        Ok(PackedCurve {
            row,
            keys: reduced(points.into_iter().map(key).collect(), &[1.0 / tolerance as f32], 1.0),
        })
    };
    source.curves().into_iter().map(pack).collect()
}

/// Linearises a curve to within `tolerance`, as times and values. `None` if it runs out of `capacity`.
fn polyline(
    curve: &Curve,
    start: f64,
    end: f64,
    tolerance: f64,
    capacity: &mut usize,
) -> Option<Vec<[f64; 2]>> {
    let mut knots = vec![];
    curve.knots(start, end, &mut knots);
    knots.push(Knot { time: end, jumps: false });
    let point = |time, side| [time, curve.at(time, side)];
    let mut points = vec![point(start, KeySide::After)];
    for Knot { time, jumps } in knots.into_iter().filter(|knot| knot.time > start) {
        let from = points[points.len() - 1][0];
        if from < time {
            let pieces = if curve.is_straight() { 1 } else { PIECES };
            let inner =
                (1..pieces).map(|piece| from + (time - from) * piece as f64 / pieces as f64);
            let mut pending: Vec<_> =
                inner.chain([time]).rev().map(|time| (point(time, KeySide::Before), 0)).collect();
            while let Some((next, halvings)) = pending.pop() {
                let last = points[points.len() - 1];
                let middle = point(last[0].midpoint(next[0]), KeySide::After);
                if halvings < MAX_HALVINGS
                    && (middle[1] - last[1].midpoint(next[1])).abs() > tolerance / 2.0
                {
                    pending.extend([(next, halvings + 1), (middle, halvings + 1)]);
                } else {
                    *capacity = capacity.checked_sub(1)?;
                    points.push(next);
                }
            }
        }
        points.extend(jumps.then(|| point(time, KeySide::After)));
    }
    Some(points)
}
