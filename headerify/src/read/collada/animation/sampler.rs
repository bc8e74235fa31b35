//! `<sampler>`: keys and their interpolations, made into curves.

use super::behaviour;
use crate::diagnostic::{WarningKind, short};
use crate::read::collada::Result;
use crate::read::collada::element::Element;
use crate::read::collada::source::{NameSource, NumberSource};
use crate::read::common::{Extrapolation, Quota, Site, is_usable};
use crate::scene::{BezierHandles, Curve, Key};

/// Where the control points of a Bézier segment lie if only their values are given.
const THIRDS: [f64; 2] = [1.0 / 3.0, 2.0 / 3.0];

/// The interpolation from a key to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SamplerInterpolation {
    Linear,
    Step,
    Bezier,
    Hermite,
    Cardinal,
    BSpline,
}

pub struct ColladaSampler<'a> {
    /// The source of its times.
    pub times: Element<'a>,
    /// The source of its values.
    pub values: Element<'a>,
    /// One for each number of a key, and at least one. A matrix's last row has none.
    pub curves: Vec<Curve>,
    pub behaviours: Extrapolation,
}

/// A sampler's sources.
struct SamplerSources<'a> {
    element: Element<'a>,
    times: NumberSource<'a>,
    values: NumberSource<'a>,
    /// Numbers in a key.
    width: usize,
    /// The usable rows, in order of time.
    rows: Vec<usize>,
    /// For each row.
    interpolations: Vec<SamplerInterpolation>,
    /// The out tangents and the in tangents.
    tangents: Option<[NumberSource<'a>; 2]>,
}

impl<'a> ColladaSampler<'a> {
    /// The sampler of a channel whose keys should have `width` numbers. `None` if it has no keys.
    pub fn read(channel: Element<'a>, width: Option<usize>) -> Result<Option<Self>> {
        let element = channel.follow("source", &["sampler"])?;
        Quota::Steps.spend(16 * element.node.children().count(), channel)?;
        let times = NumberSource::of(element.required_input("INPUT")?, 1)?;
        let count = times.len();
        if count == 0 {
            return Ok(None);
        }
        let values = NumberSource::of(element.required_input("OUTPUT")?, width.unwrap_or(1))?;
        let is_matrix = width == Some(16);
        let width = width.unwrap_or(values.width());
        let columns = if is_matrix { 12 } else { width };
        let values = values.regroup(count, width).at_least(columns)?;
        if values.rows < count {
            let (source, found) = (values.element, values.rows);
            return Err(source.error(format!("{source} has {found} values for {count} times")));
        }
        Quota::Steps.spend(count.saturating_mul(columns).saturating_mul(4), channel)?;
        let rows = usable_rows(&times, &values, columns);
        if rows.is_empty() {
            return Ok(None);
        }
        let mut interpolations = interpolations(element, count)?;
        if is_matrix {
            // Matrices are interpolated as translation, rotation and scale, so their cells'
            // tangents do not apply.
            let curved =
                interpolations.iter_mut().filter(|kind| **kind != SamplerInterpolation::Step);
            curved.for_each(|kind| *kind = SamplerInterpolation::Linear);
        }
        let is_linear = interpolations.iter().all(|&kind| kind == SamplerInterpolation::Linear);
        let is_curved = interpolations
            .iter()
            .any(|kind| !matches!(kind, SamplerInterpolation::Linear | SamplerInterpolation::Step));
        let tangents = if is_curved { tangents(element, count, width)? } else { None };
        if is_curved {
            Quota::Keys.spend(count * columns, channel)?;
        }
        let keys = SamplerSources { element, times, values, width, rows, interpolations, tangents };
        let curves = if is_linear {
            let times: Vec<_> = keys.rows.iter().map(|&row| keys.times.get(row, 0)).collect();
            let values =
                |column| keys.rows.iter().map(|&row| keys.values.get(row, column)).collect();
            (0..columns).map(|column| Curve::straight(times.clone(), values(column))).collect()
        } else {
            (0..columns).map(|column| keys.curve(column)).collect()
        };
        let (times, values) = (keys.times.element, keys.values.element);
        let behaviours = behaviour::read(element, [times, values]);
        Ok(Some(Self { times, values, curves, behaviours }))
    }
}

/// The rows whose time and values are numbers, in order of time.
fn usable_rows(times: &NumberSource, values: &NumberSource, columns: usize) -> Vec<usize> {
    let is_valid = |&row: &usize| {
        times.get(row, 0).is_finite()
            && (0..columns).all(|column| is_usable(values.get(row, column)))
    };
    let mut rows: Vec<_> = (0..times.len()).filter(is_valid).collect();
    if rows.len() < times.len() {
        let source = values.element;
        source.warn(WarningKind::BadKeys, || {
            format!("keys of {source} that are not usable numbers are left out")
        });
    }
    if !rows.is_sorted_by_key(|&row| times.get(row, 0)) {
        let source = times.element;
        source.warn(WarningKind::BadKeys, || {
            format!("the times in {source} are out of order, and were sorted")
        });
        rows.sort_by(|&a, &b| times.get(a, 0).total_cmp(&times.get(b, 0)));
    }
    rows
}

/// One for each of `count` keys. A short list is padded with its last entry.
fn interpolations(sampler: Element, count: usize) -> Result<Vec<SamplerInterpolation>> {
    let mut kinds = Vec::new();
    if let Some(input) = sampler.input("INTERPOLATION") {
        let names = NameSource::of(input)?;
        kinds.extend(names.pick(names.words()).take(count).map(|name| match name {
            "LINEAR" => SamplerInterpolation::Linear,
            "STEP" | "CONSTANT" => SamplerInterpolation::Step,
            "BEZIER" => SamplerInterpolation::Bezier,
            "HERMITE" => SamplerInterpolation::Hermite,
            "CARDINAL" => SamplerInterpolation::Cardinal,
            "BSPLINE" => SamplerInterpolation::BSpline,
            _ => {
                names.array.warn(WarningKind::BadKeys, || {
                    format!(
                        "the interpolation `{}` is unknown, and is taken as LINEAR",
                        short(name)
                    )
                });
                SamplerInterpolation::Linear
            }
        }));
    }
    kinds.resize(count, kinds.last().copied().unwrap_or(SamplerInterpolation::Linear));
    Ok(kinds)
}

fn tangents(
    sampler: Element<'_>,
    count: usize,
    width: usize,
) -> Result<Option<[NumberSource<'_>; 2]>> {
    let (Some(out), Some(into)) = (sampler.input("OUT_TANGENT"), sampler.input("IN_TANGENT"))
    else {
        return Ok(None);
    };
    let read = |input| {
        Ok(NumberSource::of(input, 2 * width)?.regroup(count, 2 * width).regroup(count, width))
    };
    let both = [read(out)?, read(into)?];
    Ok(both.iter().all(|source| source.rows >= count && source.width() >= width).then_some(both))
}

impl SamplerSources<'_> {
    fn curve(&self, column: usize) -> Curve {
        let mut keys = vec![self.key(0, column)];
        for at in 1..self.rows.len() {
            let (from, mut to) = (keys[keys.len() - 1], self.key(at, column));
            match self.interpolations[self.rows[at - 1]] {
                SamplerInterpolation::Linear => {}
                SamplerInterpolation::Step => keys.push(Key { value: from.value, ..to }),
                kind if from.time < to.time => {
                    to.handles = self.handles(kind, at, column, [from, to]);
                    if to.handles.is_none() {
                        self.element.warn(WarningKind::BadKeys, || {
                            format!(
                                "{} has no usable tangents, and is taken as LINEAR",
                                self.element
                            )
                        });
                    }
                }
                _ => {}
            }
            keys.push(to);
        }
        keys.into_iter().collect()
    }

    /// The value of the key at index `at + step`, extrapolated linearly past the ends.
    fn neighbour(&self, at: usize, step: isize, column: usize) -> f64 {
        let value = |at: usize| self.values.get(self.rows[at], column);
        let last = self.rows.len() - 1;
        match at.checked_add_signed(step) {
            None => 2.0 * value(0) - value(last.min(1)),
            Some(at) if at > last => 2.0 * value(last) - value(last.saturating_sub(1)),
            Some(at) => value(at),
        }
    }

    fn key(&self, at: usize, column: usize) -> Key {
        let near = |step| self.neighbour(at, step, column);
        let row = self.rows[at];
        // A B-spline passes near its keys, not through them.
        let is_spline = self.interpolations[row] == SamplerInterpolation::BSpline;
        let value = if is_spline { (near(-1) + 4.0 * near(0) + near(1)) / 6.0 } else { near(0) };
        Key { time: self.times.get(row, 0), value, handles: None }
    }

    /// The tangents at both ends of the segment up to a key: a time, if any, and a value.
    fn stated(&self, at: usize, column: usize) -> Option<[(Option<f64>, f64); 2]> {
        let tangent = |source: &NumberSource, row: usize| {
            if source.width() >= 2 * self.width {
                (Some(source.get(row, 2 * column)), source.get(row, 2 * column + 1))
            } else if source.width() == self.width + 1 {
                (Some(source.get(row, 0)), source.get(row, column + 1))
            } else {
                // Collada 1.4.0 exporters give values alone.
                (None, source.get(row, column))
            }
        };
        let [out, into] = self.tangents.as_ref()?;
        Some([tangent(out, self.rows[at - 1]), tangent(into, self.rows[at])])
    }

    fn handles(
        &self,
        kind: SamplerInterpolation,
        at: usize,
        column: usize,
        [from, to]: [Key; 2],
    ) -> Option<BezierHandles> {
        let length = to.time - from.time;
        let near = |step| self.neighbour(at, step, column);
        let (times, values) = match (kind, self.stated(at, column)) {
            (SamplerInterpolation::BSpline, _) => {
                ([None; 2], [(2.0 * near(-1) + near(0)) / 3.0, (near(-1) + 2.0 * near(0)) / 3.0])
            }
            (SamplerInterpolation::Cardinal, None) => {
                let before = self.neighbour(at - 1, -1, column);
                (
                    [None; 2],
                    [from.value + (near(0) - before) / 6.0, to.value - (near(1) - near(-1)) / 6.0],
                )
            }
            (SamplerInterpolation::Bezier, Some([out, into])) => {
                ([out.0, into.0].map(|time| Some((time? - from.time) / length)), [out.1, into.1])
            }
            (_, Some([out, into])) => (
                [
                    out.0.map(|time| time / length / 3.0),
                    into.0.map(|time| 1.0 - time / length / 3.0),
                ],
                [from.value + out.1 / 3.0, to.value - into.1 / 3.0],
            ),
            (_, None) => return None,
        };
        let times = [0, 1].map(|end| times[end].unwrap_or(THIRDS[end]).clamp(0.0, 1.0));
        times.into_iter().chain(values).all(is_usable).then_some(BezierHandles { times, values })
    }
}
