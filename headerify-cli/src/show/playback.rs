//! Advances a stance in time.

use headerify::internal::ClipOrigin;
use skin_runtime::{Clip, Model, Pose};

use crate::stance::Stance;

impl Stance {
    /// The clip's and the layer's, in seconds; 0 where there is none.
    pub fn durations(&self, model: &Model<'_>) -> [f32; 2] {
        [self.clip, self.layer].map(|clip| clip.map_or(0.0, |clip| model.clips()[clip].duration()))
    }

    /// If no clip was chosen, plays one from a clip file on the command line.
    pub fn or_named_clip(self, model: &Model<'_>, origins: &[ClipOrigin]) -> Self {
        let named = || (0..origins.len()).filter(|&clip| origins[clip].is_named);
        let first =
            named().find(|&clip| moves(model, model.clips()[clip])).or_else(|| named().next());
        Self { clip: self.clip.or(first.filter(|_| self.layer.is_none())), ..self }
    }

    /// If no clip was chosen, the first that moves plays. A model's own file often starts with one
    /// that only holds the rest pose.
    pub fn or_first_clip(self, model: &Model<'_>) -> Self {
        let clips = || model.clips().iter();
        let first = clips().position(|clip| moves(model, clip));
        let first = first.or_else(|| clips().position(|clip| clip.duration() > 0.0));
        Self { clip: self.clip.or(first.filter(|_| self.layer.is_none())), ..self }
    }

    /// With the clip and the layer each advanced by so many seconds, and looping.
    pub fn later(self, model: &Model<'_>, seconds: f32, layer_seconds: f32) -> Self {
        let wrap =
            |clip: Option<usize>, time| clip.map_or(0.0, |clip| model.clips()[clip].wrap(time));
        Self {
            time: wrap(self.clip, self.time + seconds),
            layer_time: wrap(self.layer, self.layer_time + layer_seconds),
            ..self
        }
    }
}

fn moves(model: &Model<'_>, clip: &Clip<'_>) -> bool {
    const SAMPLES: u8 = 23;
    let mut pose = Pose::new(model.skeleton());
    let mut at = |sample: u8| {
        pose.sample(clip, clip.duration() * f32::from(sample) / f32::from(SAMPLES));
        let joints = model.skeleton().joints().map(|joint| pose.local_transform(joint));
        (joints.collect::<Vec<_>>(), skin_runtime::internal::curve_values(&pose).to_vec())
    };
    let start = at(0);
    (1..=SAMPLES).any(|sample| at(sample) != start)
}
