//! Chooses the key width for one channel of one group of joints, and reduces its keys.

use skin_runtime::internal::{Channel, LANES};

use super::field::{self, BitField, quantised};
use crate::bake::clip::reduce::{lerp_fits, reduce};
use crate::bake::clip::table::{ConstantChannel, components};
use crate::bake::local::squared_lerp_error;

/// The worst-case quantisation error to accept for a narrower key, as a multiple of the tolerance.
/// That case needs a fully extended limb with every component half a step off, so the measured
/// error is far smaller.
const MAX_QUANTISATION_ERROR: f32 = 1.6;
/// The fraction of the tolerance allowed for treating a channel as constant or the identity. It is
/// small, since those errors never cancel over time.
const CONSTANT_FRACTION: f32 = 0.1;

type LaneValue = [f32; 4];

/// One joint's values at every frame.
pub struct Lane {
    values: Vec<LaneValue>,
    /// How far a vertex moves per unit of error.
    sensitivity: f32,
    min: LaneValue,
    max: LaneValue,
}

impl Lane {
    /// Stores only one value if all are equal.
    pub fn new(values: impl Iterator<Item = LaneValue>, sensitivity: f32) -> Self {
        let mut values: Vec<LaneValue> = values.collect();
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
        Self { values, sensitivity, min, max }
    }

    fn middle(&self) -> LaneValue {
        std::array::from_fn(|c| self.min[c].midpoint(self.max[c]))
    }

    /// The greatest vertex error if the lane were the constant `value`.
    fn error_as(&self, value: LaneValue) -> f32 {
        let off = |c: usize| (value[c] - self.min[c]).abs().max((value[c] - self.max[c]).abs());
        (0..4).map(|c| off(c).powi(2)).sum::<f32>().sqrt() * self.sensitivity
    }
}

/// One channel of up to [`LANES`] joints.
pub struct GroupTrack {
    pub channel: Channel,
    pub lanes: Vec<Lane>,
}

pub enum Encoding {
    Constant(ConstantChannel),
    Animated {
        /// Words a key, for each joint.
        width: usize,
        fields: Box<[[BitField; 4]; LANES]>,
        /// The frames that keep a key.
        keys: Vec<usize>,
    },
}

impl GroupTrack {
    /// A joint's value at a frame. Lanes past the skeleton's end hold the identity.
    pub fn value(&self, lane: usize, frame: usize) -> LaneValue {
        self.lanes
            .get(lane)
            .map_or(self.channel.identity(), |lane| lane.values[frame.min(lane.values.len() - 1)])
    }

    /// The track's constant value, if it changes too little to matter.
    pub fn constant(&self, tolerance: f32) -> Option<ConstantChannel> {
        let identity = self.channel.identity();
        let is_always = |lane: &Lane, value| lane.error_as(value) <= tolerance * CONSTANT_FRACTION;
        // A joint with zero sensitivity is hidden in this clip, but a blend with another can show it.
        if self.lanes.iter().all(|lane| lane.sensitivity > 0.0 && is_always(lane, identity)) {
            return Some(ConstantChannel::Identity);
        }
        let value =
            |lane: &Lane| if lane.sensitivity > 0.0 { lane.middle() } else { lane.values[0] };
        let values = || std::array::from_fn(|lane| self.lanes.get(lane).map_or(identity, value));
        let is_constant = self.lanes.iter().all(|lane| is_always(lane, lane.middle()));
        is_constant.then(|| ConstantChannel::Constant(Box::new(values())))
    }

    /// A small encoding, with which no joint moves a vertex by much more than `tolerance`.
    pub fn encode(&self, times: &[f32], tolerance: f32) -> Encoding {
        if let Some(constant) = self.constant(tolerance) {
            return Encoding::Constant(constant);
        }
        let (components, padding) =
            (components(self.channel), Lane::new([self.channel.identity()].into_iter(), 0.0));
        let allocate_bits = |width| {
            Box::new(std::array::from_fn(|lane| {
                let lane = self.lanes.get(lane).unwrap_or(&padding);
                field::allocate_bits(lane.min, lane.max, components, width)
            }))
        };
        let rounding = |fields: &[BitField; 4]| {
            fields.iter().map(|field| field.error().powi(2)).sum::<f32>().sqrt()
        };
        let (mut width, mut fields): (_, Box<[_; LANES]>) = (1, allocate_bits(1));
        while width < components
            && self.lanes.iter().zip(&*fields).any(|(lane, fields)| {
                rounding(fields) * lane.sensitivity > tolerance * MAX_QUANTISATION_ERROR
            })
        {
            width += 1;
            fields = allocate_bits(width);
        }

        let moving = self.lanes.iter().zip(&*fields).filter(|(lane, _)| lane.values.len() > 1);
        let moving: Vec<_> = moving
            .map(|(lane, fields)| (lane, fields, (tolerance / lane.sensitivity).powi(2)))
            .collect();
        let rotation = self.channel == Channel::Rotation;
        let keys = reduce(times.len(), |start, end| {
            moving.iter().all(|&(Lane { values, .. }, fields, allowed)| {
                let key = |frame: usize| quantised(fields, &values[frame]);
                lerp_fits(times, values, (start, &key(start)), (end, &key(end)), allowed, rotation)
            })
        });
        Encoding::Animated { width, fields, keys }
    }

    /// The vertex error from interpolating a joint at `frame`. `None` if it has a key there.
    pub fn dropped_key_error(
        &self,
        encoding: &Encoding,
        times: &[f32],
        lane: usize,
        frame: usize,
    ) -> Option<f32> {
        let (Encoding::Animated { fields, keys, .. }, Lane { values, sensitivity, .. }) =
            (encoding, &self.lanes[lane])
        else {
            return None;
        };
        let next = keys.binary_search(&frame).err().filter(|_| values.len() > 1)?;
        let (start, end) = (keys[next - 1], keys[next]);
        let alpha = (times[frame] - times[start]) / (times[end] - times[start]);
        let (a, b) =
            (quantised(&fields[lane], &values[start]), quantised(&fields[lane], &values[end]));
        Some(
            squared_lerp_error(&a, &b, alpha, &values[frame], self.channel == Channel::Rotation)
                .sqrt()
                * sensitivity,
        )
    }
}
