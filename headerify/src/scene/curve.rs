//! A number that changes with time.

use std::ops::Range;

/// The most that an angle changes between two knots, in degrees.
pub(super) const KNOT_DEGREES: f64 = 45.0;

/// Which value is meant where a curve jumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeySide {
    /// The value that is held up to the jump.
    Before,
    /// The value from the jump on.
    After,
}

/// A time that a sampler must visit. Between two neighbouring knots a motion is smooth, and no
/// angle in it changes by more than 45 degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Knot {
    pub time: f64,
    /// Whether the two [`KeySide`]s can differ here.
    pub jumps: bool,
}

impl Knot {
    /// Puts knots in order, and leaves one for each time.
    pub fn merge(knots: &mut Vec<Self>) {
        knots.sort_by(|a, b| a.time.total_cmp(&b.time));
        knots.dedup_by(|next, kept| {
            kept.jumps |= next.jumps && next.time == kept.time;
            next.time == kept.time
        });
    }
}

/// A point that a curve passes through. Two keys at one time make a jump.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    pub time: f64,
    pub value: f64,
    /// The handles of the segment from the previous key. `None` is linear.
    pub handles: Option<BezierHandles>,
}

/// The two inner control points of a cubic Bézier segment.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct BezierHandles {
    /// As fractions of the segment, from 0 to 1, so that time never runs backwards.
    pub times: [f64; 2],
    pub values: [f64; 2],
}

impl BezierHandles {
    /// The fraction of the segment's time that has passed at the parameter `s`.
    fn time(&self, s: f64) -> f64 {
        bezier([0.0, self.times[0], self.times[1], 1.0], s)
    }

    /// The inverse of [`Self::time`]: Newton's method, kept inside a shrinking bracket.
    fn parameter(&self, fraction: f64) -> f64 {
        let [a, b] = self.times;
        let (mut low, mut high, mut s) = (0.0, 1.0, fraction);
        for _ in 0..64 {
            let error = self.time(s) - fraction;
            if error.abs() < 1e-14 {
                break;
            }
            (low, high) = if error < 0.0 { (s, high) } else { (low, s) };
            let r = 1.0 - s;
            let next = s - error / (3.0 * (r * r * a + 2.0 * r * s * (b - a) + s * s * (1.0 - b)));
            s = if low < next && next < high { next } else { (low + high) / 2.0 };
        }
        s
    }
}

fn bezier([a, b, c, d]: [f64; 4], s: f64) -> f64 {
    let r = 1.0 - s;
    r * r * (r * a + 3.0 * s * b) + s * s * (3.0 * r * c + s * d)
}

/// One number, at any time. It holds its first value before its keys, and its last after them.
///
/// It is collected from at least one [`Key`], in order of time.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Curve {
    #[serde(with = "crate::cache::bulk")]
    times: Vec<f64>,
    #[serde(with = "crate::cache::bulk")]
    values: Vec<f64>,
    /// One for each key, up to the last that has handles.
    segment_handles: Vec<Option<BezierHandles>>,
}

impl FromIterator<Key> for Curve {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        let mut curve = Self::straight(Vec::new(), Vec::new());
        for key in keys {
            if key.handles.is_some() && !curve.times.is_empty() {
                curve.segment_handles.resize(curve.times.len(), None);
                curve.segment_handles.push(key.handles);
            }
            curve.times.push(key.time);
            curve.values.push(key.value);
        }
        curve
    }
}

impl Curve {
    pub fn constant(value: f64) -> Self {
        Self::straight(vec![0.0], vec![value])
    }

    /// A linear curve with a value for each time.
    pub fn straight(times: Vec<f64>, values: Vec<f64>) -> Self {
        Self { times, values, segment_handles: Vec::new() }
    }

    pub fn times(&self) -> &[f64] {
        &self.times
    }

    pub(super) fn values(&self) -> &[f64] {
        &self.values
    }

    pub fn key(&self, index: usize) -> Key {
        Key { time: self.times[index], value: self.values[index], handles: self.handles(index) }
    }

    fn handles(&self, index: usize) -> Option<BezierHandles> {
        if index < self.segment_handles.len() { self.segment_handles[index] } else { None }
    }

    /// The times of the first and last keys.
    pub fn span(&self) -> (f64, f64) {
        (self.times[0], self.times[self.times.len() - 1])
    }

    pub fn is_straight(&self) -> bool {
        self.segment_handles.is_empty()
    }

    /// Its values and control points, whose range contains the curve.
    fn hull(&self) -> impl Iterator<Item = f64> {
        self.values
            .iter()
            .copied()
            .chain(self.segment_handles.iter().flatten().flat_map(|handles| handles.values))
    }

    pub fn is_constant(&self) -> bool {
        self.hull().all(|value| value == self.values[0])
    }

    /// A lower and an upper bound on its values.
    pub fn range(&self) -> (f64, f64) {
        let first = self.values[0];
        self.hull().fold((first, first), |(low, high), value| (low.min(value), high.max(value)))
    }

    /// An upper bound on its magnitude.
    pub fn bound(&self) -> f64 {
        self.hull().fold(0.0, |bound, value| value.abs().max(bound))
    }

    /// The same, times `factor`.
    pub fn scaled(mut self, factor: f64) -> Self {
        if factor != 1.0 {
            let controls =
                self.segment_handles.iter_mut().flatten().flat_map(|handles| &mut handles.values);
            self.values.iter_mut().chain(controls).for_each(|value| *value *= factor);
        }
        self
    }

    /// The same, with its times divided by `factor`.
    pub fn sped_up(mut self, factor: f64) -> Self {
        self.times.iter_mut().for_each(|time| *time /= factor);
        self
    }

    /// The same from `start` to `end`, without the keys that do not affect those times.
    pub fn cut(&self, start: f64, end: f64) -> Self {
        let kept = keys_affecting(&self.times, start, end);
        if self.is_straight() {
            Self::straight(self.times[kept.clone()].to_vec(), self.values[kept].to_vec())
        } else {
            kept.map(|index| self.key(index)).collect()
        }
    }

    pub fn at(&self, time: f64, side: KeySide) -> f64 {
        let (index, fraction) = locate(&self.times, time, side);
        let from = self.values[index];
        if fraction == 0.0 {
            return from;
        }
        let to = self.values[index + 1];
        match self.handles(index + 1) {
            None => from + (to - from) * fraction,
            Some(handles) => bezier(
                [from, handles.values[0], handles.values[1], to],
                handles.parameter(fraction),
            ),
        }
    }

    /// As [`Motion::knots`](super::Motion::knots).
    pub fn knots(&self, start: f64, end: f64, into: &mut Vec<Knot>) {
        if !self.is_constant() {
            key_knots(&self.times, &self.values, start, end, into);
        }
    }

    /// For an angle in degrees: into how many pieces the segment that ends at a key must be cut.
    fn pieces(&self, index: usize) -> f64 {
        if self.times[index - 1] == self.times[index] {
            return 1.0;
        }
        let (from, to) = (self.values[index - 1], self.values[index]);
        let fastest = self.handles(index).map_or(
            (to - from).abs(),
            |BezierHandles { values: [a, b], .. }| {
                3.0 * (a - from).abs().max((b - a).abs()).max((to - b).abs())
            },
        );
        (fastest / KNOT_DEGREES).ceil().max(1.0)
    }

    /// The most knots that [`Self::rotation_knots`] adds.
    pub fn rotation_knot_count(&self) -> f64 {
        (1..self.times.len()).map(|index| self.pieces(index) - 1.0).sum()
    }

    /// Adds the knots that an angle in degrees needs between its keys.
    pub(super) fn rotation_knots(&self, start: f64, end: f64, into: &mut Vec<Knot>) {
        for index in keys_affecting(&self.times, start, end).skip(1) {
            let (from, to, pieces) = (self.times[index - 1], self.times[index], self.pieces(index));
            let times = (1..pieces as usize).map(|piece| {
                let s = piece as f64 / pieces;
                from + (to - from) * self.handles(index).map_or(s, |handles| handles.time(s))
            });
            smooth_knots(times, start, end, into);
        }
    }
}

/// The key at or before `time`, and the fraction of the way from it to the next.
pub(super) fn locate(times: &[f64], time: f64, side: KeySide) -> (usize, f64) {
    let next = match side {
        KeySide::Before => times.partition_point(|&key| key < time),
        KeySide::After => times.partition_point(|&key| key <= time),
    };
    if next == times.len() {
        (next - 1, 0.0)
    } else if next == 0 || times[next] == time {
        (next, 0.0)
    } else {
        (next - 1, (time - times[next - 1]) / (times[next] - times[next - 1]))
    }
}

/// The keys from `start` to `end`, and one more on each side.
pub(super) fn keys_affecting(times: &[f64], start: f64, end: f64) -> Range<usize> {
    let first = times.partition_point(|&time| time < start).saturating_sub(1);
    first..times.len().min(times.partition_point(|&time| time <= end) + 1)
}

/// Adds a knot for each time that has a key.
pub(super) fn key_knots<T: PartialEq>(
    times: &[f64],
    values: &[T],
    start: f64,
    end: f64,
    into: &mut Vec<Knot>,
) {
    let mut index = times.partition_point(|&time| time < start);
    for run in times[index..].chunk_by(|a, b| a == b).take_while(|run| run[0] <= end) {
        let jumps = run.len() > 1 && values[index] != values[index + run.len() - 1];
        into.push(Knot { time: run[0], jumps });
        index += run.len();
    }
}

pub(super) fn smooth_knots(
    times: impl Iterator<Item = f64>,
    start: f64,
    end: f64,
    into: &mut Vec<Knot>,
) {
    let inside = times.filter(|time| (start..=end).contains(time));
    into.extend(inside.map(|time| Knot { time, jumps: false }));
}
