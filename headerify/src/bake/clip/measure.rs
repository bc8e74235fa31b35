//! Measures a packed clip with the runtime's own sampler.

use glam::Vec3;
use skin_runtime::{BoneMatrix, Bounds, Clip, Mask, Skeleton, internal};

use super::source::{Sample, SourceClip};
use super::timeline::Timeline;
use super::windows::{self, PackedTracks, PackedWindow};
use crate::bake::local::Local;

/// How far a path may bulge between two samples, as a fraction of the distance between them. A
/// twelfth would cover an arc of 40 degrees.
const BULGE: f32 = 0.125;

/// Compares packings of one window of a clip with its samples.
pub struct ErrorMetric<'a> {
    pub source: &'a SourceClip<'a>,
    pub skeleton: &'a Skeleton<'a>,
    pub timeline: &'a Timeline,
    pub reference: Option<&'a ReferencePose<'a>>,
}

/// The pose that an additive clip is added to.
pub struct ReferencePose<'a> {
    pub locals: &'a [Local],
    tracks: PackedTracks,
}

/// A packed window and its greatest vertex error.
pub struct Measured {
    pub window: PackedWindow,
    pub error: f32,
}

/// A sample at which a joint's error is over budget.
pub struct Violation {
    /// An index into the timeline's samples.
    pub sample: usize,
    pub joint: usize,
    /// The error minus the budget.
    pub excess: f32,
}

impl<'a> ReferencePose<'a> {
    /// `words` are the sample, packed as a pose.
    pub fn new(sample: &'a Sample, words: Vec<u32>) -> Self {
        Self { locals: &sample.locals, tracks: PackedTracks { words, windowed: false } }
    }
}

impl ErrorMetric<'_> {
    /// Finds the greatest vertex error at any sample.
    ///
    /// A skinned vertex is a weighted mean over its bones, so its error is at most the worst
    /// bone's, and each bone's error is greatest at a corner of its vertices' box.
    pub fn measure(&self, window: PackedWindow) -> Measured {
        let mut worst = 0.0_f32;
        self.play(&window, 0..self.timeline.samples.len(), |sample, bones, morph_error| {
            let wanted = &self.timeline.samples[sample].bones;
            worst = worst.max(
                self.source.rig.gap(bones, wanted, (worst - morph_error).max(0.0)) + morph_error,
            );
        });
        Measured { window, error: worst }
    }

    /// The joints whose error exceeds `budget` at any of `samples`, worst first.
    pub fn violations(
        &self,
        window: &PackedWindow,
        samples: &[usize],
        budget: f32,
    ) -> Vec<Violation> {
        let mut violations = Vec::new();
        self.play(window, samples.iter().copied(), |sample, bones, morph_error| {
            let (wanted, allowed) =
                (&self.timeline.samples[sample].bones, (budget - morph_error).max(0.0));
            let mut found = Vec::new();
            for (bone, probe) in self.source.rig.probes.iter().enumerate() {
                let excess = probe.gap(&bones[bone], &wanted[bone], allowed) - allowed;
                if let Some(joint) =
                    self.source.rig.bones.binds[bone].joint.filter(|_| excess > 0.0)
                {
                    found.push(Violation { sample, joint, excess });
                }
            }
            // Fixing a violation visits each ancestor, so cap the work: it is quadratic in a long
            // chain.
            found.sort_by(|a, b| b.excess.total_cmp(&a.excess));
            let (parents, mut visits) = (&self.source.rig.parents, 0);
            violations.extend(found.into_iter().take_while(|violation| {
                visits +=
                    std::iter::successors(Some(violation.joint), |&joint| parents[joint]).count();
                visits <= parents.len().max(1024)
            }));
        });
        violations.sort_by(|a, b| b.excess.total_cmp(&a.excess));
        violations
    }

    /// Calls `check` with each sample's index, its decoded bone matrices, and its morph error.
    fn play(
        &self,
        window: &PackedWindow,
        indices: impl Iterator<Item = usize>,
        mut check: impl FnMut(usize, &[BoneMatrix], f32),
    ) {
        let tracks = windows::join(vec![window.clone()], Vec::new(), self.source.rig, 0);
        let clip = self.clip(&tracks, self.reference.is_some());
        let reference = self.reference.map(|pose| self.clip(&pose.tracks, false));
        let (mut pose, mut bones) =
            (internal::baseline_pose(self.skeleton), self.source.rig.rest_bones.clone());
        let samples = &self.timeline.samples;
        for index in indices {
            let sample = &samples[index];
            let before_jump = samples.get(index + 1).is_some_and(|next| next.time == sample.time);
            let time = if before_jump { sample.time.next_down() } else { sample.time };
            if before_jump && index > 0 && samples[index - 1].time == time {
                // This sample cannot be played: the previous one has the last `f32` time before the
                // jump.
                continue;
            }
            match &reference {
                Some(reference) => {
                    pose.sample(reference, 0.0);
                    pose.layer(&clip, time, &Mask::ALL, 1.0);
                }
                None => pose.sample(&clip, time),
            }
            pose.bone_matrices(&mut bones);
            let mut morph_error = 0.0;
            if !sample.weights.is_empty() {
                // An additive sample holds its weights as differences, like the clip.
                pose.sample(&self.clip(&tracks, false), time);
                let weights = pose.morph_weights().iter().zip(&sample.weights).enumerate();
                let sensitivity = |morph| self.timeline.sensitivities.of_morph(morph);
                morph_error = weights
                    .map(|(morph, (got, wanted))| (got - wanted).abs() * sensitivity(morph))
                    .sum();
            }
            check(index, &bones, morph_error);
        }
    }

    /// The bounds of the window when it plays alone, padded for `error`.
    pub fn bounds(&self, window: &PackedWindow, error: f32) -> Bounds {
        let tracks = windows::join(vec![window.clone()], Vec::new(), self.source.rig, 0);
        let (mut bounds, mut longest) = (Bounds::EMPTY, 0.0);
        let (mut pose, mut last) =
            (internal::baseline_pose(self.skeleton), None::<(f32, Vec<BoneMatrix>)>);
        for sample in &self.timeline.samples {
            let mut bones = sample.bones.clone();
            if self.reference.is_some() {
                // Alone, an additive clip is added to the rest pose, and not to its reference.
                pose.sample(&self.clip(&tracks, true), sample.time);
                pose.bone_matrices(&mut bones);
            }
            bounds = bounds.union(self.skeleton.bounds(&bones));
            if let Some((_, before)) = last.filter(|(time, _)| *time < sample.time) {
                longest = self.source.rig.gap(&before, &bones, longest);
            }
            last = Some((sample.time, bones));
        }
        let margin = error + BULGE * longest;
        Bounds {
            min: (Vec3::from(bounds.min) - margin).into(),
            max: (Vec3::from(bounds.max) + margin).into(),
        }
    }

    fn clip<'t>(&'t self, tracks: &'t PackedTracks, additive: bool) -> Clip<'t> {
        skin_runtime::internal::bare_clip(
            self.skeleton,
            tracks.view(),
            self.timeline.end(),
            additive,
        )
    }
}
