//! Evaluates a source clip exactly, at any time.

use std::collections::BTreeMap;
use std::path::Path;

use glam::DVec3;
use skin_runtime::BoneMatrix;
use skin_runtime::internal::Gait;

use super::cycle::{self, Cycle};
use super::raw::RawClip;
use super::root::{Ground, RootExtractor, RootMode};
use super::stride::Stride;
use crate::bake::bones::overflow;
use crate::bake::local::Local;
use crate::bake::rest::{Deformation, Rig, to_model_space};
use crate::cache::CacheKey;
use crate::diagnostic::Location;
use crate::plan::{ClipPlan, Reference};
use crate::scene::{Curve, KeySide, Knot, Scene, Target, WeightTrack};
use crate::{Error, RootMotionKind};

/// Why a sample was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleKind {
    /// A frame where the file has a key.
    Key,
    /// A frame that was added between those.
    Division,
    /// Only for measuring error between two frames. It cannot become a key.
    Probe,
}

/// The whole model at one time.
#[derive(Clone, Debug)]
pub struct Sample {
    /// Seconds from the clip's start.
    pub time: f32,
    pub kind: SampleKind,
    pub locals: Vec<Local>,
    pub weights: Vec<f32>,
    pub ground: Ground,
    /// From the file's own matrices, in f64 until the end.
    pub bones: Vec<BoneMatrix>,
}

impl Sample {
    /// The pose used to estimate each channel's error sensitivity.
    pub fn pose(&self) -> (&[Local], &[BoneMatrix]) {
        (&self.locals, &self.bones)
    }

    pub fn deformation(&self) -> Deformation<'_> {
        Deformation { bones: &self.bones, weights: &self.weights }
    }
}

pub struct SourceClip<'a> {
    pub rig: &'a Rig,
    pub plan: &'a ClipPlan,
    pub is_looping: bool,
    raw: RawClip<'a>,
    root: Option<RootExtractor>,
    stride: Stride,
    /// The animated morphs, by their rows in the curve table.
    morphs: BTreeMap<usize, &'a Curve>,
}

impl<'a> SourceClip<'a> {
    pub fn new(scene: &'a Scene, rig: &'a Rig, plan: &'a ClipPlan) -> Self {
        let raw = RawClip { rig, plan, scene, clip: &scene.clips[plan.source] };
        let Cycle { is_closed, travel } = Cycle::measure(&raw);
        let is_looping = plan.looping.unwrap_or(is_closed);
        let root = match plan.root_motion {
            RootMotionKind::Auto if is_looping && plan.ground_speed.is_some() => {
                travel.and_then(|_| RootExtractor::new(&raw, RootMode::InPlace))
            }
            RootMotionKind::Auto => travel.filter(|_| is_looping),
            RootMotionKind::Keep => None,
            RootMotionKind::InPlace => RootExtractor::new(&raw, RootMode::InPlace),
            RootMotionKind::Travel => RootExtractor::new(&raw, RootMode::Travel),
            RootMotionKind::TravelAndTurn => RootExtractor::new(&raw, RootMode::TravelAndTurn),
        };
        // A clip that turns or travels may loop only once its root motion is removed.
        let is_looping = is_looping
            || plan.looping.is_none()
                && root.as_ref().is_some_and(|root| cycle::is_closed(&raw, Some(root)));
        let stride = Stride::measure(&raw, root.as_ref(), is_looping);
        let row = |track: &WeightTrack| rig.curves.of_morphs[track.mesh][track.morph] as usize;
        let morphs = raw.clip.weights.iter().map(|track| (row(track), &track.curve)).collect();
        Self { rig, plan, is_looping, raw, root, stride, morphs }
    }

    /// The manifest's events and the footsteps that were found, in order of time.
    pub fn events(&self) -> Vec<(f32, String)> {
        let mut events = [&self.plan.events[..], &self.stride.footsteps].concat();
        events.sort_by(|a, b| a.0.total_cmp(&b.0));
        events
    }

    /// Adds its motion and plan to a cache key, without the indices and location that depend on
    /// other clips.
    pub fn add_to(&self, key: CacheKey) -> CacheKey {
        let plan = ClipPlan {
            location: Location::file(Path::new("")),
            source: 0,
            additive: self.plan.additive.map(|_| Reference::Rest),
            ..self.plan.clone()
        };
        key.with(&self.raw.clip.tracks)
            .with(&self.raw.clip.weights)
            .with(&self.raw.clip.curves)
            .with(&plan)
    }

    pub fn root_joint(&self) -> Option<usize> {
        self.root.as_ref().map(|root| root.joint)
    }

    /// Whether the game gets root motion, either extracted or from a ground speed.
    pub fn travels(&self) -> bool {
        self.root.as_ref().is_some_and(RootExtractor::travels) || self.stride.velocity.is_some()
    }

    /// The joints that have a track.
    pub fn tracked(&self) -> impl Iterator<Item = usize> + Clone {
        self.raw.tracked()
    }

    /// The joints that can differ from the rest pose, some of them twice.
    pub fn moved(&self) -> impl Iterator<Item = usize> + Clone {
        self.tracked().chain(self.root_joint())
    }

    /// The morphs that have a track, as rows of the curve table.
    pub fn morphed(&self) -> impl Iterator<Item = usize> {
        self.morphs.keys().copied()
    }

    /// Its other curves, by their rows.
    pub fn curves(&self) -> BTreeMap<usize, &'a Curve> {
        let rows = &self.rig.curves.of_targets;
        let of_file = self
            .raw
            .clip
            .curves
            .iter()
            .filter_map(|track| Some((*rows.get(&track.target)?, &track.curve)));
        of_file
            .chain(
                self.plan
                    .curves
                    .iter()
                    .map(|(name, curve)| (rows[&Target::Game(name.clone())], curve)),
            )
            .collect()
    }

    /// The ground velocity and footstep phase that blends use.
    pub fn gait(&self) -> Gait {
        let is_in_place = self.is_looping && !self.travels();
        let ground_velocity =
            if is_in_place { self.stride.ground_velocity.as_vec3().into() } else { [0.0; 3] };
        let first_foot =
            self.plan.legs.as_ref().and_then(|legs| legs.feet.first()).filter(|_| self.is_looping);
        let step = first_foot
            .and_then(|foot| self.events().into_iter().find(|(_, name)| *name == foot.event));
        let length = (self.plan.end - self.plan.start) as f32;
        Gait {
            ground_velocity,
            first_step: step
                .filter(|_| length > 0.0)
                .map_or(0.0, |(time, _)| 1.0 + (time / length).min(1.0)),
        }
    }

    /// Every track's knots, ascending, with both ends of the clip and no time twice. `None` if
    /// there are more than `limit`.
    pub fn knots(&self, limit: usize) -> Option<Vec<Knot>> {
        let (start, end) = (self.plan.start, self.plan.end);
        let mut knots = vec![Knot { time: start, jumps: false }, Knot { time: end, jumps: false }];
        let merge = |knots: &mut Vec<Knot>| {
            Knot::merge(knots);
            (knots.len() <= limit).then_some(())
        };
        let mut merged = 0;
        for index in 0..self.raw.clip.tracks.len() + self.raw.clip.weights.len() {
            match self.raw.clip.tracks.get(index) {
                Some(track) => track.motion.knots(start, end, &mut knots),
                None => self.raw.clip.weights[index - self.raw.clip.tracks.len()]
                    .curve
                    .knots(start, end, &mut knots),
            }
            // Tracks mostly share their times, so merging as they come keeps the list short.
            if knots.len() > 2 * merged + 1024 {
                merge(&mut knots)?;
                merged = knots.len();
            }
        }
        merge(&mut knots).map(|()| knots)
    }

    pub fn rest(&self) -> Sample {
        Sample {
            time: 0.0,
            kind: SampleKind::Key,
            locals: self.rig.rest.clone(),
            weights: self.rig.curves.rows[..self.rig.curves.morph_count]
                .iter()
                .map(|row| row.default)
                .collect(),
            ground: Ground::default(),
            bones: self.rig.rest_bones.clone(),
        }
    }

    /// The sample at `time` on the file's time line, continuous with the earlier sample `near`.
    pub fn sample(&self, time: f64, side: KeySide, near: &Sample) -> Sample {
        let mut matrices = self.raw.matrices(time, side);
        let ground =
            self.root.as_ref().map(|root| root.extract(&self.raw, &mut matrices, &near.ground));
        let given = ground
            .filter(|_| self.root.as_ref().is_some_and(RootExtractor::travels))
            .unwrap_or_default();
        let steady = |velocity: DVec3| Ground {
            position: given.position + velocity * (time - self.plan.start),
            ..given
        };
        let ground = self.stride.velocity.map(steady).or(ground);
        let (mut locals, mut weights) = (near.locals.clone(), near.weights.clone());
        for joint in self.moved() {
            locals[joint] = Local::decompose(&matrices[joint], &near.locals[joint]);
        }
        for (&morph, curve) in &self.morphs {
            weights[morph] = curve.at(time, side) as f32;
        }
        to_model_space(&self.rig.parents, &mut matrices);
        let bones = self.rig.bones.matrices(&matrices);
        Sample {
            time: (time - self.plan.start) as f32,
            kind: SampleKind::Key,
            locals,
            weights,
            ground: ground.unwrap_or_default(),
            bones,
        }
    }

    pub fn overflow(&self) -> Error {
        let cause = overflow(&format!("clip `{}`", self.plan.name));
        Error::new(self.plan.location.clone(), cause)
    }
}
