//! One window of a clip, sampled densely enough for linear interpolation between its frames.

use super::root::Ground;
use super::sensitivity::ErrorSensitivities;
use super::source::{Sample, SampleKind, SourceClip};

pub struct Timeline {
    /// Ascending, with a frame at each end. A jump is two frames at one time.
    pub samples: Vec<Sample>,
    pub sensitivities: ErrorSensitivities,
    /// The root motion at the start of the whole clip.
    pub origin: Ground,
}

impl Timeline {
    pub fn start(&self) -> f32 {
        self.samples[0].time
    }

    pub fn end(&self) -> f32 {
        self.samples[self.samples.len() - 1].time
    }

    /// The samples that can become keys.
    pub fn frames(&self) -> impl Iterator<Item = &Sample> {
        self.samples.iter().filter(|sample| sample.kind != SampleKind::Probe)
    }

    /// Makes the samples additive, relative to `reference`. Their bone matrices remain the full pose's.
    pub fn subtract(&mut self, reference: &Sample, source: &SourceClip<'_>) {
        for sample in &mut self.samples {
            sample
                .locals
                .iter_mut()
                .zip(&reference.locals)
                .for_each(|(local, old)| *local = local.minus(old));
            source.morphed().for_each(|morph| sample.weights[morph] -= reference.weights[morph]);
        }
    }
}
