//! Chooses how wide one channel of one group of joints is, and drops the keys that it can do without.

use skin_runtime::internal::{Channel, LANES};

use super::field::{self, Field, rounded};
use crate::bake::clip::reduce::{follows, reduce};
use crate::bake::clip::table::{Still, components};
use crate::bake::local::miss;

/// The worst case of rounding, in tolerances, that is worth a narrower key. It takes a limb stretched
/// out and every component half a step off at once, so the measured error is far smaller.
const ROUNDING_ALLOWED: f32 = 1.6;
/// The part of the tolerance that may go on calling a channel constant, or the identity. It is small, since those
/// errors never cancel over time.
const STILL_SHARE: f32 = 0.1;

type Value = [f32; 4];

/// One joint's values at every frame.
pub struct Lane {
    values: Vec<Value>,
    /// How far a vertex moves for a unit of error.
    lever: f32,
    min: Value,
    max: Value,
}

impl Lane {
    /// Keeps a single value if there is no other.
    pub fn new(values: impl Iterator<Item = Value>, lever: f32) -> Self {
        let mut values: Vec<Value> = values.collect();
        let (mut min, mut max) = (values[0], values[0]);
        for value in &values {
            min = [
                min[0].min(value[0]),
                min[1].min(value[1]),
                min[2].min(value[2]),
                min[3].min(value[3]),
            ];
            max = [
                max[0].max(value[0]),
                max[1].max(value[1]),
                max[2].max(value[2]),
                max[3].max(value[3]),
            ];
        }
        if min == max {
            values = vec![min];
        }
        Self { values, lever, min, max }
    }

    fn middle(&self) -> Value {
        std::array::from_fn(|c| self.min[c].midpoint(self.max[c]))
    }

    /// How far off it would be, at most, if it were always `value`.
    fn error_as(&self, value: Value) -> f32 {
        let off = |c: usize| (value[c] - self.min[c]).abs().max((value[c] - self.max[c]).abs());
        (0..4).map(|c| off(c).powi(2)).sum::<f32>().sqrt() * self.lever
    }
}

/// One channel of up to [`LANES`] joints.
pub struct Track {
    pub channel: Channel,
    pub lanes: Vec<Lane>,
}

pub enum Encoding {
    Still(Still),
    Animated {
        /// Words a key, for each joint.
        width: usize,
        fields: Box<[[Field; 4]; LANES]>,
        /// The frames that keep a key.
        keys: Vec<usize>,
    },
}

impl Track {
    /// A joint's value at a frame. Lanes past the skeleton's end hold the identity.
    pub fn value(&self, lane: usize, frame: usize) -> Value {
        self.lanes
            .get(lane)
            .map_or(self.channel.identity(), |lane| lane.values[frame.min(lane.values.len() - 1)])
    }

    /// The track's one value, if it moves too little to count.
    pub fn still(&self, tolerance: f32) -> Option<Still> {
        let identity = self.channel.identity();
        let is_always = |lane: &Lane, value| lane.error_as(value) <= tolerance * STILL_SHARE;
        // A lever of 0 hides a joint in this clip, but a blend with another can show it.
        if self.lanes.iter().all(|lane| lane.lever > 0.0 && is_always(lane, identity)) {
            return Some(Still::Identity);
        }
        let value = |lane: &Lane| if lane.lever > 0.0 { lane.middle() } else { lane.values[0] };
        let values = || std::array::from_fn(|lane| self.lanes.get(lane).map_or(identity, value));
        let is_still = self.lanes.iter().all(|lane| is_always(lane, lane.middle()));
        is_still.then(|| Still::Constant(Box::new(values())))
    }

    /// A small encoding, with which no joint moves a vertex by much more than `tolerance`.
    pub fn encode(&self, times: &[f32], tolerance: f32) -> Encoding {
        if let Some(still) = self.still(tolerance) {
            return Encoding::Still(still);
        }
        let (components, padding) =
            (components(self.channel), Lane::new([self.channel.identity()].into_iter(), 0.0));
        let deal = |width| {
            Box::new(std::array::from_fn(|lane| {
                let lane = self.lanes.get(lane).unwrap_or(&padding);
                field::deal(lane.min, lane.max, components, width)
            }))
        };
        let rounding = |fields: &[Field; 4]| {
            fields.iter().map(|field| field.error().powi(2)).sum::<f32>().sqrt()
        };
        let (mut width, mut fields): (_, Box<[_; LANES]>) = (1, deal(1));
        while width < components
            && self
                .lanes
                .iter()
                .zip(&*fields)
                .any(|(lane, fields)| rounding(fields) * lane.lever > tolerance * ROUNDING_ALLOWED)
        {
            width += 1;
            fields = deal(width);
        }

        let moving = self.lanes.iter().zip(&*fields).filter(|(lane, _)| lane.values.len() > 1);
        let moving: Vec<_> =
            moving.map(|(lane, fields)| (lane, fields, (tolerance / lane.lever).powi(2))).collect();
        let rotation = self.channel == Channel::Rotation;
        let keys = reduce(times.len(), |start, end| {
            moving.iter().all(|&(Lane { values, .. }, fields, allowed)| {
                let key = |frame: usize| rounded(fields, &values[frame]);
                follows(times, values, (start, &key(start)), (end, &key(end)), allowed, rotation)
            })
        });
        Encoding::Animated { width, fields, keys }
    }

    /// How far a vertex moves because a joint has no key at `frame`, if it has none.
    pub fn slack(&self, how: &Encoding, times: &[f32], lane: usize, frame: usize) -> Option<f32> {
        let (Encoding::Animated { fields, keys, .. }, Lane { values, lever, .. }) =
            (how, &self.lanes[lane])
        else {
            return None;
        };
        let next = keys.binary_search(&frame).err().filter(|_| values.len() > 1)?;
        let (start, end) = (keys[next - 1], keys[next]);
        let alpha = (times[frame] - times[start]) / (times[end] - times[start]);
        let (a, b) = (rounded(&fields[lane], &values[start]), rounded(&fields[lane], &values[end]));
        Some(miss(&a, &b, alpha, &values[frame], self.channel == Channel::Rotation).sqrt() * lever)
    }
}
