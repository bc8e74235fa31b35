//! Morph weights and root motion, which both codecs store as curves of linear keys.

use skin_runtime::internal::{CurveRef, Header, LANES};

use super::reduce::{lerp_fits, reduce};
use super::source::{Sample, SourceClip};
use super::timeline::Timeline;
use crate::bake::rest::Rig;

/// Keys that are each a time and `N - 1` values.
type LinearKeys<const N: usize> = Vec<[f32; N]>;

#[derive(Clone, Debug, Default)]
pub struct Curves {
    morphs: Vec<PackedCurve>,
    /// Time, x, y, z and yaw. Empty with no root motion.
    root: LinearKeys<5>,
}

#[derive(Clone, Debug)]
pub struct PackedCurve {
    /// An index into the curve table.
    pub row: usize,
    pub keys: LinearKeys<2>,
}

impl Curves {
    /// The morphs together, and the root motion, may each move a vertex by `tolerance`.
    pub fn new(source: &SourceClip<'_>, timeline: &Timeline, tolerance: f32) -> Self {
        let frames: Vec<&Sample> = timeline.frames().collect();
        let sharing = source.morphed().count() as f32;
        let weights = |morph: usize| {
            let keys = frames.iter().map(|frame| [frame.time, frame.weights[morph]]).collect();
            let sensitivity = timeline.sensitivities.of_morph(morph) * sharing;
            PackedCurve { row: morph, keys: reduced(keys, &[sensitivity], tolerance) }
        };
        let ground = |frame: &&Sample| {
            let [x, y, z] = (frame.ground.position - timeline.origin.position).as_vec3().into();
            [frame.time, x, y, z, frame.ground.yaw as f32]
        };
        let sensitivities = [1.0, 1.0, 1.0, source.rig.diagonal];
        let root = || reduced(frames.iter().map(ground).collect(), &sensitivities, tolerance);
        Self {
            morphs: source.morphed().map(weights).collect(),
            root: source.travels().then(root).unwrap_or_default(),
        }
    }

    /// A constant curve for each morph. `weights` may be empty, for the defaults.
    pub fn constant(weights: &[f32]) -> Self {
        let curve = |(morph, &weight)| PackedCurve { row: morph, keys: vec![[0.0, weight]; 2] };
        Self { morphs: weights.iter().enumerate().map(curve).collect(), root: Vec::new() }
    }

    /// Appends the next window's curves, whose first keys repeat the last of these.
    pub fn extend(&mut self, next: Self) {
        for (curve, next) in self.morphs.iter_mut().zip(next.morphs) {
            curve.keys.extend(&next.keys[1..]);
        }
        self.root.extend(next.root.iter().skip(1));
    }

    /// The greatest vertex error that the morph keys cause, against `timeline`.
    pub fn morph_error(&self, timeline: &Timeline) -> f32 {
        let mut errors = vec![0.0; timeline.samples.len()];
        for PackedCurve { row: morph, keys } in &self.morphs {
            let (sensitivity, mut key) = (timeline.sensitivities.of_morph(*morph), 0);
            let mut last_time = f32::NAN;
            for (sample, error) in timeline.samples.iter().zip(&mut errors) {
                // The second sample of a jump belongs to the span after it.
                let passed =
                    |time: f32| time < sample.time || time == last_time && time == sample.time;
                while key + 2 < keys.len() && passed(keys[key + 1][0]) {
                    key += 1;
                }
                let ([start, from], [end, to]) = (keys[key], keys[key + 1]);
                let alpha = if start < end { (sample.time - start) / (end - start) } else { 1.0 };
                *error += (from + (to - from) * alpha - sample.weights[*morph]).abs() * sensitivity;
                last_time = sample.time;
            }
        }
        errors.into_iter().fold(0.0, f32::max)
    }

    /// Appends these curves and `others` to a clip's words, and points its header at them.
    pub fn append_to(
        &self,
        words: &mut Vec<u32>,
        others: &[PackedCurve],
        rig: &Rig,
        root_joint: usize,
    ) {
        let mut append = |keys: &[f32]| {
            words.extend_from_slice(bytemuck::cast_slice(keys));
            (words.len() - keys.len()) as u32
        };
        let root_at = if self.root.is_empty() { 0 } else { append(self.root.as_flattened()) };
        let track = |PackedCurve { row: morph, keys }: &PackedCurve| {
            let CurveRef { id, index } = rig.curves.track_of(*morph);
            [id, index, append(keys.as_flattened()), keys.len() as u32]
        };
        let tracks: Vec<_> = self.morphs.iter().chain(others).map(track).collect();
        let curves_at = words.len() as u32;
        words.extend(tracks.as_flattened());
        let header: &mut Header = &mut bytemuck::cast_slice_mut(&mut words[..LANES])[0];
        *header = Header {
            curve_count: tracks.len() as u32,
            curves_at,
            root_count: self.root.len() as u32,
            root_at,
            root_joint_and_up: root_joint as u32 * 4 + rig.up as u32,
            ..*header
        };
    }
}

/// Reduces keys. `sensitivities` are how far a vertex moves per unit of error in each value.
pub fn reduced<const N: usize>(
    keys: LinearKeys<N>,
    sensitivities: &[f32],
    tolerance: f32,
) -> LinearKeys<N> {
    let times: Vec<f32> = keys.iter().map(|key| key[0]).collect();
    let moved = |key: &[f32; N]| {
        std::array::from_fn(|c| {
            sensitivities.get(c).map_or(0.0, |sensitivity| key[c + 1] * sensitivity)
        })
    };
    let values: Vec<[f32; 4]> = keys.iter().map(moved).collect();
    let fits = |start: usize, end: usize| {
        let (from, to) = ((start, &values[start]), (end, &values[end]));
        lerp_fits(&times, &values, from, to, tolerance * tolerance, false)
    };
    reduce(keys.len(), fits).into_iter().map(|key| keys[key]).collect()
}
