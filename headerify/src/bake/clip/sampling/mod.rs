//! Samples a clip a window at a time, so that memory does not grow with its length.

mod divider;
mod frames;

use super::lever::Levers;
use super::source::{Sample, Source};
use super::timeline::Timeline;
use crate::{Error, limits};
use divider::Subdivider;
use frames::{Frame, Instant};

/// The most samples times bones in a window. Each takes about 350 bytes while it is packed.
const WINDOW_KEYS: usize = 80_000;
/// The least and the most samples in a full window, whatever the skeleton's size.
const WINDOW_SAMPLES: (usize, usize) = (48, 6144);
/// A frame and the two probes after it.
const SAMPLES_A_FRAME: usize = 3;

/// The times at which a clip's file has keys, found without sampling.
pub struct Schedule {
    instants: Vec<Instant>,
    keys_a_sample: usize,
}

impl Schedule {
    /// Refuses a clip of more than [`limits::BAKED_KEYS`].
    pub fn new(source: &Source<'_>) -> Result<Self, Error> {
        // A sample itself takes as much time and room as four bones in it.
        let keys_a_sample = source.rig.bones.binds.len() + source.rig.curves.morph_count / 16 + 4;
        let knots = source.knots(limits::BAKED_KEYS / keys_a_sample / SAMPLES_A_FRAME);
        let instants = frames::instants(&knots.ok_or_else(|| too_long(source))?, source.plan.start);
        Ok(Self { instants, keys_a_sample })
    }

    /// The clip's baked keys, as the limits count them.
    pub fn keys(&self) -> usize {
        self.instants.len() * SAMPLES_A_FRAME * self.keys_a_sample
    }

    /// How many samples fill a window.
    pub fn window(&self) -> usize {
        (WINDOW_KEYS / self.keys_a_sample).clamp(WINDOW_SAMPLES.0, WINDOW_SAMPLES.1)
    }

    /// Hands each window of the clip to `take`, in order. Each starts with the last one's last frame.
    ///
    /// `reference` is the pose that an additive clip will be subtracted from.
    pub fn sample(
        &self,
        source: &Source<'_>,
        reference: Option<&Sample>,
        room: SampleLimit,
        mut take: impl FnMut(Timeline),
    ) -> Result<(), Error> {
        let mut near = source.rest();
        if let Some(reference) = reference {
            // The same axes must mirror in both.
            source.moved().for_each(|joint| near.locals[joint] = reference.locals[joint]);
        }
        let count = self.instants.len();
        let share = (room.growth - 1) * SAMPLES_A_FRAME;
        let mut divider = Subdivider::new(source, room.window, share, count * share / 8);
        let mut last: Option<Frame> = None;
        let parts = count.div_ceil(room.window / SAMPLES_A_FRAME);
        for instants in self.instants.chunks(count.div_ceil(parts)) {
            let ends_clip = instants.last() == self.instants.last();
            let frames = frames::sample(source, instants, last.take(), &near, ends_clip)?;
            let levers = Levers::new(source.rig, frames.iter().map(|frame| frame.sample.pose()));
            last = frames.last().cloned();
            divider.divide(frames, levers, &mut take);
        }
        Ok(())
    }
}

/// How many samples a clip may take.
#[derive(Clone, Copy, Debug)]
pub struct SampleLimit {
    /// In one window, give or take a few.
    pub window: usize,
    /// In all, as a multiple of what its file's keys alone take. Curves and turns need the rest.
    pub growth: usize,
}

fn too_long(source: &Source<'_>) -> Error {
    let cause = format!(
        "clip `{}` needs more than {} baked keys, which is the limit",
        source.plan.name,
        limits::BAKED_KEYS
    );
    Error::new(source.plan.place.clone(), cause)
        .help("cut it into ranges with a manifest".to_owned())
}
