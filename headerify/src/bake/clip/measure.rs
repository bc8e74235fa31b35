//! Measures a packed clip with the runtime's own sampler.

use glam::Vec3;
use skin_runtime::{BoneMatrix, Bounds, Clip, Mask, Skeleton, internal};

use super::source::{Sample, Source};
use super::timeline::Timeline;
use super::windows::{self, PackedTracks, PackedWindow};
use crate::bake::local::Local;

/// How far a path may bulge between two samples, as a part of the distance between them. A twelfth
/// would hold an arc of 40 degrees.
const BULGE: f32 = 0.125;

/// Compares packings of one window of a clip with its samples.
pub struct ErrorMetric<'a> {
    pub source: &'a Source<'a>,
    pub skeleton: &'a Skeleton<'a>,
    pub timeline: &'a Timeline,
    pub reference: Option<&'a ReferencePose<'a>>,
}

/// The pose that an additive clip is added to.
pub struct ReferencePose<'a> {
    pub locals: &'a [Local],
    tracks: PackedTracks,
}

/// A packing, and how far from the file's it puts any vertex, at most.
pub struct Measured {
    pub window: PackedWindow,
    pub error: f32,
}

/// A place where a packing is outside the budget.
pub struct Fault {
    /// An index into the timeline's samples.
    pub sample: usize,
    pub joint: usize,
    /// How far outside.
    pub excess: f32,
}

impl<'a> ReferencePose<'a> {
    /// `words` are the sample, packed as a pose.
    pub fn new(sample: &'a Sample, words: Vec<u32>) -> Self {
        Self { locals: &sample.locals, tracks: PackedTracks { words, windowed: false } }
    }
}

impl ErrorMetric<'_> {
    /// How far from the file's any vertex is, at most, at any sample.
    ///
    /// A vertex is a weighted mean of where its bones put it, so it is no further off than the worst
    /// of them, and each bone is furthest off at a corner of the box around its vertices.
    pub fn measure(&self, window: PackedWindow) -> Measured {
        let mut worst = 0.0_f32;
        self.play(&window, 0..self.timeline.samples.len(), |sample, bones, morphed| {
            let wanted = &self.timeline.samples[sample].bones;
            worst =
                worst.max(self.source.rig.gap(bones, wanted, (worst - morphed).max(0.0)) + morphed);
        });
        Measured { window, error: worst }
    }

    /// The joints that are off by more than `budget` at one of `samples`, the worst first.
    pub fn faults(&self, window: &PackedWindow, samples: &[usize], budget: f32) -> Vec<Fault> {
        let mut faults = Vec::new();
        self.play(window, samples.iter().copied(), |sample, bones, morphed| {
            let (wanted, allowed) =
                (&self.timeline.samples[sample].bones, (budget - morphed).max(0.0));
            let mut found = Vec::new();
            for (bone, probe) in self.source.rig.probes.iter().enumerate() {
                let excess = probe.gap(&bones[bone], &wanted[bone], allowed) - allowed;
                if let Some(joint) =
                    self.source.rig.bones.binds[bone].joint.filter(|_| excess > 0.0)
                {
                    found.push(Fault { sample, joint, excess });
                }
            }
            // Mending a fault visits each joint above it, which is quadratic down a long chain.
            found.sort_by(|a, b| b.excess.total_cmp(&a.excess));
            let (parents, mut visits) = (&self.source.rig.parents, 0);
            faults.extend(found.into_iter().take_while(|fault| {
                visits += std::iter::successors(Some(fault.joint), |&joint| parents[joint]).count();
                visits <= parents.len().max(1024)
            }));
        });
        faults.sort_by(|a, b| b.excess.total_cmp(&a.excess));
        faults
    }

    /// Gives `check` each sample's index, its bones as played, and how far the morphs are off.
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
                // No time falls on this frame: the one before has the last `f32` ahead of the jump.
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
            let mut morphed = 0.0;
            if !sample.weights.is_empty() {
                // An additive sample holds its weights as differences, like the clip.
                pose.sample(&self.clip(&tracks, false), time);
                let weights = pose.morph_weights().iter().zip(&sample.weights).enumerate();
                let lever = |morph| self.timeline.levers.of_morph(morph);
                morphed =
                    weights.map(|(morph, (got, wanted))| (got - wanted).abs() * lever(morph)).sum();
            }
            check(index, &bones, morphed);
        }
    }

    /// A box around the window as it plays alone, when it is off by up to `error`.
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
