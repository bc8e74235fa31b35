//! One window of a clip, sampled so densely that straight lines between its frames follow it.

use super::lever::Levers;
use super::root::Ground;
use super::source::{Role, Sample, Source};

pub struct Timeline {
    /// Ascending, with a frame at each end. A jump is two frames at one time.
    pub samples: Vec<Sample>,
    pub levers: Levers,
    /// Where the character stands as the whole clip begins.
    pub origin: Ground,
}

impl Timeline {
    pub fn start(&self) -> f32 {
        self.samples[0].time
    }

    pub fn end(&self) -> f32 {
        self.samples[self.samples.len() - 1].time
    }

    /// The samples where a key may stand.
    pub fn frames(&self) -> impl Iterator<Item = &Sample> {
        self.samples.iter().filter(|sample| sample.role != Role::Probe)
    }

    /// Leaves in the samples what must be added to `reference`. Their bones stay the whole pose's.
    pub fn subtract(&mut self, reference: &Sample, source: &Source<'_>) {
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
