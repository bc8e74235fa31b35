//! Keys of translation, rotation and scale, with rotations as quaternions.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, DVec4, Vec4};

use super::curve::{KNOT_DEGREES, KeySide, Knot, keys_affecting, locate, smooth_knots};

/// The interpolation from a key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Interpolation {
    Step,
    /// For rotations, slerp along the shortest path.
    Linear,
    /// A Hermite spline. A key has three values: its in tangent, its value and its out tangent.
    /// Tangents are per second.
    Cubic,
}

/// A vector or a quaternion, at any time. It holds its first value before its keys, and its last
/// after them. Channels can share their times, and clones share everything.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Keys {
    #[serde(with = "crate::cache::bulk")]
    times: Arc<[f64]>,
    /// A vector's fourth number is 0. A quaternion need not be of unit length.
    #[serde(with = "crate::cache::bulk")]
    values: Arc<[[f32; 4]]>,
    interpolation: Interpolation,
}

impl Keys {
    /// There is at least one time, and times never decrease. Two keys at one time make a jump.
    pub fn new(times: Arc<[f64]>, values: Arc<[[f32; 4]]>, interpolation: Interpolation) -> Self {
        let keys = Self { times, values, interpolation };
        let first = keys.values[keys.index_of(0)];
        let is_constant_value = |(at, value): (usize, &[f32; 4])| {
            let is_tangent = interpolation == Interpolation::Cubic && at % 3 != 1;
            *value == if is_tangent { [0.0; 4] } else { first }
        };
        if keys.values.iter().enumerate().all(is_constant_value) {
            Self::constant(first)
        } else {
            keys
        }
    }

    pub fn constant(value: [f32; 4]) -> Self {
        Self { times: [0.0].into(), values: [value].into(), interpolation: Interpolation::Linear }
    }

    pub fn is_constant(&self) -> bool {
        self.times.len() == 1
    }

    fn index_of(&self, key: usize) -> usize {
        if matches!(self.interpolation, Interpolation::Cubic) { 3 * key + 1 } else { key }
    }

    fn wide(&self, index: usize) -> DVec4 {
        let [x, y, z, w] = self.values[index];
        DVec4 { x: x as f64, y: y as f64, z: z as f64, w: w as f64 }
    }

    fn value(&self, key: usize) -> DVec4 {
        self.wide(self.index_of(key))
    }

    /// The Bézier control points of the cubic segment that starts at a key.
    fn controls(&self, key: usize) -> [DVec4; 4] {
        let third = (self.times[key + 1] - self.times[key]) / 3.0;
        let (from, to) = (self.value(key), self.value(key + 1));
        [from, from + self.wide(3 * key + 2) * third, to - self.wide(3 * key + 3) * third, to]
    }

    /// `mix` interpolates a linear segment.
    fn at(&self, time: f64, side: KeySide, mix: fn(DVec4, DVec4, f64) -> DVec4) -> DVec4 {
        let (key, s) = locate(&self.times, time, side);
        match self.interpolation {
            Interpolation::Step if side == KeySide::Before && self.times[key] == time => {
                self.value(key.saturating_sub(1))
            }
            Interpolation::Linear if s > 0.0 => mix(self.value(key), self.value(key + 1), s),
            Interpolation::Cubic if s > 0.0 => {
                let ([a, b, c, d], r) = (self.controls(key), 1.0 - s);
                (a * r + b * (3.0 * s)) * (r * r) + (c * (3.0 * r) + d * s) * (s * s)
            }
            _ => self.value(key),
        }
    }

    fn knots(&self, start: f64, end: f64, into: &mut Vec<Knot>) {
        if self.is_constant() {
            return;
        }
        let is_step = self.interpolation == Interpolation::Step;
        for key in keys_affecting(&self.times, start, end) {
            let time = self.times[key];
            let is_sudden = key > 0 && (is_step || self.times[key - 1] == time);
            if start <= time && time <= end {
                let jumps = is_sudden && self.value(key - 1) != self.value(key);
                into.push(Knot { time, jumps });
            }
        }
    }

    /// Adds the knots that a rotation needs between its keys.
    fn rotation_knots(&self, start: f64, end: f64, into: &mut Vec<Knot>) {
        for key in keys_affecting(&self.times, start, end).skip(1) {
            let degrees = match self.interpolation {
                Interpolation::Step => return,
                Interpolation::Linear => {
                    unit(self.value(key - 1)).angle_between(unit(self.value(key))).to_degrees()
                }
                Interpolation::Cubic => {
                    let legs = self.controls(key - 1);
                    let length: f64 = legs.array_windows().map(|[a, b]| a.distance(*b)).sum();
                    (2.0 * length).to_degrees().min(720.0)
                }
            };
            let (from, to) = (self.times[key - 1], self.times[key]);
            let pieces = (degrees / KNOT_DEGREES).ceil();
            let times = (1..pieces as u32).map(|n| from + (to - from) * f64::from(n) / pieces);
            smooth_knots(times, start, end, into);
        }
    }

    /// An upper bound on the magnitude of any component.
    fn bound(&self) -> f64 {
        let largest =
            self.values.iter().fold(Vec4::ZERO, |largest, &v| largest.max(Vec4::from(v).abs()));
        let span = self.times[self.times.len() - 1] - self.times[0];
        let swing = if self.interpolation == Interpolation::Cubic { span / 3.0 } else { 0.0 };
        f64::from(largest.max_element()) * (1.0 + swing)
    }
}

/// A zero quaternion becomes the identity.
fn unit(rotation: DVec4) -> DQuat {
    DQuat::from_vec4(rotation.normalize_or(DVec4::W))
}

/// Applies scale, then rotation, then translation.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Trs {
    pub translation: Keys,
    pub rotation: Keys,
    pub scale: Keys,
}

impl Trs {
    pub fn is_constant(&self) -> bool {
        self.translation.is_constant() && self.rotation.is_constant() && self.scale.is_constant()
    }

    pub fn at(&self, time: f64, side: KeySide) -> DAffine3 {
        let slerp = |from, to, s| unit(from).slerp(unit(to), s).into();
        let vector = |keys: &Keys| -> DVec3 { keys.at(time, side, DVec4::lerp).truncate() };
        DAffine3::from_scale_rotation_translation(
            vector(&self.scale),
            unit(self.rotation.at(time, side, slerp)),
            vector(&self.translation),
        )
    }

    pub(super) fn knots(&self, start: f64, end: f64, into: &mut Vec<Knot>) {
        for keys in [&self.translation, &self.rotation, &self.scale] {
            keys.knots(start, end, into);
        }
        self.rotation.rotation_knots(start, end, into);
    }

    /// Bounds on its scale and its translation.
    pub(super) fn reach(&self) -> (f64, f64) {
        (self.scale.bound(), self.translation.bound() * 3_f64.sqrt())
    }
}
