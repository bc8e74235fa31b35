//! Samples a clip a window at a time, so that memory does not grow with its length.

mod divider;
mod frames;

use super::sensitivity::ErrorSensitivities;
use super::source::{Sample, SourceClip};
use super::timeline::Timeline;
use crate::{Error, limits};
use divider::Subdivider;
use frames::{KnotGroup, TimedSample};

/// The most samples times bones in a window. Each takes about 350 bytes while it is packed.
const WINDOW_KEYS: usize = 80_000;
/// The least and the most samples in a full window, whatever the skeleton's size.
const WINDOW_SAMPLES: (usize, usize) = (48, 6144);
/// A frame and the two probes after it.
const SAMPLES_PER_FRAME: usize = 3;

/// The times at which a clip's file has keys, found without sampling.
pub struct Schedule {
    groups: Vec<KnotGroup>,
    keys_per_sample: usize,
}

impl Schedule {
    /// Refuses a clip of more than [`limits::BAKED_KEYS`].
    pub fn new(source: &SourceClip<'_>) -> Result<Self, Error> {
        // A sample's own overhead, in time and memory, equals four bones'.
        let keys_per_sample = source.rig.bones.binds.len() + source.rig.curves.morph_count / 16 + 4;
        let knots = source.knots(limits::BAKED_KEYS / keys_per_sample / SAMPLES_PER_FRAME);
        let groups = frames::groups(&knots.ok_or_else(|| too_long(source))?, source.plan.start);
        Ok(Self { groups, keys_per_sample })
    }

    /// The clip's baked keys, as the limits count them.
    pub fn keys(&self) -> usize {
        self.groups.len() * SAMPLES_PER_FRAME * self.keys_per_sample
    }

    /// How many samples fill a window.
    pub fn window(&self) -> usize {
        (WINDOW_KEYS / self.keys_per_sample).clamp(WINDOW_SAMPLES.0, WINDOW_SAMPLES.1)
    }

    /// Passes each window of the clip to `take`, in order. Each starts with the previous one's last
    /// frame.
    ///
    /// `reference` is the pose that an additive clip is relative to.
    pub fn sample(
        &self,
        source: &SourceClip<'_>,
        reference: Option<&Sample>,
        limit: SampleLimit,
        mut take: impl FnMut(Timeline),
    ) -> Result<(), Error> {
        let mut near = source.rest();
        if let Some(reference) = reference {
            // The same axes must mirror in both.
            source.moved().for_each(|joint| near.locals[joint] = reference.locals[joint]);
        }
        let count = self.groups.len();
        let extra_per_key = (limit.growth - 1) * SAMPLES_PER_FRAME;
        let mut divider =
            Subdivider::new(source, limit.window, extra_per_key, count * extra_per_key / 8);
        let mut last: Option<TimedSample> = None;
        let parts = count.div_ceil(limit.window / SAMPLES_PER_FRAME);
        for groups in self.groups.chunks(count.div_ceil(parts)) {
            let ends_clip = groups.last() == self.groups.last();
            let frames = frames::sample(source, groups, last.take(), &near, ends_clip)?;
            let sensitivities =
                ErrorSensitivities::new(source.rig, frames.iter().map(|frame| frame.sample.pose()));
            last = frames.last().cloned();
            divider.divide(frames, sensitivities, &mut take);
        }
        Ok(())
    }
}

/// How many samples a clip may take.
#[derive(Clone, Copy, Debug)]
pub struct SampleLimit {
    /// In one window, give or take a few.
    pub window: usize,
    /// In total, as a multiple of the samples at the file's keys. The rest subdivide curves and
    /// rotations.
    pub growth: usize,
}

fn too_long(source: &SourceClip<'_>) -> Error {
    let cause = format!(
        "clip `{}` needs more than {} baked keys, which is the limit",
        source.plan.name,
        limits::BAKED_KEYS
    );
    Error::new(source.plan.location.clone(), cause)
        .help("cut it into ranges with a manifest".to_owned())
}
