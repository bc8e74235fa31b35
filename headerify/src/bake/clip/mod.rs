//! Bakes clips: samples the file's motion densely, then packs as little of it as the budget allows.

mod bytewise;
mod codec;
mod curves;
mod cycle;
mod dense;

mod measure;
mod raw;
mod reduce;
mod root;
mod sampling;
mod scalar;
mod sensitivity;
mod source;
mod stride;
mod table;
mod timeline;
mod windows;

use skin_runtime::internal::{ClipInfo, EventRow, Section, Writer};
use skin_runtime::{BoneMatrix, Bounds, Skeleton};

use super::Block;
use super::breakdown::{ErrorBreakdown, Errors};
use super::extent::weight_ranges;
use super::lod_errors::JointRanges;
use super::mesh::{InfluenceReducer, Widths};
use super::rest::Rig;
use crate::cache::Cache;
use crate::diagnostic::Log;
use crate::parallel;
use crate::plan::{ClipPlan, Reference};
use crate::scene::{KeySide, Scene};
use crate::{Error, WarningKind, limits};
pub use bytewise::pack_pose;
use codec::Encoder;
use cycle::SEAM;
use measure::{ErrorMetric, ReferencePose};
use sampling::{SampleLimit, Schedule};
use source::{Sample, SourceClip};

/// Subdividing curves and rotations may multiply a clip's samples by this, relative to the keys
/// that the limits count, or to its share of [`limits::BAKED_KEYS`] if that is more.
const GROWTH: usize = 9;
/// The cap on that factor, even for a short clip. Any smooth curve converges well before this, and
/// one that never does, such as rounding noise far from the origin, must not take minutes.
const MAX_GROWTH: usize = 512;

/// What all of a model's clips are baked with.
pub struct Baker<'a> {
    pub scene: &'a Scene,
    pub rig: &'a Rig,
    pub skeleton: &'a Skeleton<'a>,
    pub reducer: &'a InfluenceReducer<'a>,
    /// The meshes that need eight influences at rest.
    pub widths: &'a Widths,
    pub cache: &'a Cache,
}

/// One clip, ready to be sampled.
struct Job<'a> {
    source: &'a SourceClip<'a>,
    schedule: Schedule,
}

/// A packed clip, and what baking found out about it.
#[derive(serde::Serialize, serde::Deserialize)]
struct BakedClip {
    clip: Block,
    breakdown: ErrorBreakdown,
    /// How far its last pose is from its first.
    seam: f32,
    widths: Widths,
    ranges: JointRanges,
}

impl Baker<'_> {
    /// The clips, the meshes that need eight influences in any of them, and how far they move each joint. Each
    /// clip's error is added to `errors`.
    pub fn bake_all(
        &self,
        plans: &[ClipPlan],
        errors: &mut Errors,
        log: &mut Log,
    ) -> Result<(Vec<Block>, Widths, JointRanges), Error> {
        let source = |plan| Ok::<_, Error>(SourceClip::new(self.scene, self.rig, plan));
        let sources = parallel::try_map(plans, source)?;
        let jobs = schedule(&sources)?;
        // Rounded to a power of two, so that adding a clip seldom changes how the others are baked.
        let share = limits::BAKED_KEYS / jobs.len().next_power_of_two();
        let key = self.scene.add_body_to(self.cache.key("baked clip")).with(self.widths);
        let key = self.rig.add_to(key).with(&(weight_ranges(self.scene), share));
        // A clip with no root motion must still slow the character in a blend, by the same joint's
        // mask weight.
        let usual_root = sources.iter().find_map(SourceClip::root_joint).unwrap_or(0);
        let baked_clips = parallel::try_map(&jobs, |job| {
            let reference = additive_base(job.source, &sources);
            let root_joint = job.source.root_joint().unwrap_or(usual_root);
            let base = reference
                .as_ref()
                .map(|base| (&base.sample.locals, &base.sample.weights, &base.curves));
            let key = job.source.add_to(key.clone()).with(&(base, root_joint));
            let growth = (GROWTH * (share / job.schedule.keys().max(1))).clamp(GROWTH, MAX_GROWTH);
            self.cache.get_or(&key, || self.bake(job, reference.as_ref(), root_joint, growth))
        })?;
        let (mut clips, mut widths) = (Vec::new(), self.widths.clone());
        let mut ranges = JointRanges::at_rest(self.rig);
        for (baked, plan) in baked_clips.into_iter().zip(plans) {
            errors.add(format!("clip `{}`", plan.name), plan.location.clone(), baked.breakdown);
            self.check_seam(baked.seam, plan, log);
            widths.include(&baked.widths);
            ranges.include(&baked.ranges);
            clips.push(baked.clip);
        }
        Ok((clips, widths, ranges))
    }

    fn bake(
        &self,
        Job { source, schedule }: &Job<'_>,
        reference: Option<&AdditiveBase>,
        root_joint: usize,
        growth: usize,
    ) -> Result<BakedClip, Error> {
        let (rig, plan) = (self.rig, source.plan);
        let curves = scalar::pack_all(source, reference.map(|base| &base.curves[..]))?;
        let reference = reference.map(|base| &base.sample);
        let pose = reference.map(|sample| {
            ReferencePose::new(sample, pack_pose(rig, &sample.locals, &sample.weights))
        });
        let (window, mut encoder) = (schedule.window(), Encoder::default());
        let (mut windows, mut widths) = (Vec::new(), self.widths.clone());
        let (mut breakdown, mut bounds) = (ErrorBreakdown::default(), Bounds::EMPTY);
        let (mut first, mut seam, mut duration) = (None::<Vec<BoneMatrix>>, 0.0, 0.0);
        let mut ranges = JointRanges::at_rest(rig);
        schedule.sample(source, reference, SampleLimit { window, growth }, |mut timeline| {
            let poses: Vec<_> = timeline.samples.iter().map(|sample| &sample.bones[..]).collect();
            let mut error = ErrorBreakdown::of_skinning(rig, self.reducer, &mut widths, &poses);
            seam = rig.gap(
                first.get_or_insert_with(|| poses[0].to_vec()),
                poses[poses.len() - 1],
                0.0,
            );
            timeline.frames().for_each(|frame| ranges.add_pose(rig, source.moved(), &frame.locals));
            duration = timeline.end();
            if let Some(reference) = reference {
                timeline.subtract(reference, source);
            }
            let metric = ErrorMetric {
                source,
                skeleton: self.skeleton,
                timeline: &timeline,
                reference: pose.as_ref(),
            };
            let packed = encoder.pack(&metric, rig.budget - error.total().min(rig.budget / 2.0));
            error.tracks = packed.error;
            bounds = bounds.union(metric.bounds(&packed.window, error.total()));
            breakdown = breakdown.max(error);
            windows.push(packed.window);
        })?;
        if !breakdown.total().is_finite() {
            return Err(source.overflow());
        }
        let tracks = windows::join(windows, curves, rig, root_joint);
        let info = ClipInfo {
            identity: rig.order.identity,
            duration,
            is_looping: source.is_looping.into(),
            is_additive: plan.additive.is_some().into(),
            is_windowed: tracks.windowed.into(),
            bounds: [bounds.min, bounds.max],
            gait: source.gait(),
            max_error: breakdown.total(),
        };
        let (events, row) = (source.events(), |name, times: [f32; 2]| EventRow {
            name,
            times: times.map(|time| time.min(duration)),
        });
        let clip = Writer::named(&plan.name)
            .with_rows(Section::Info, [info])
            .with(Section::Props, &rig.order.props)
            .with_named_rows(
                Section::Events,
                events.iter().map(|(time, name)| (&**name, [*time; 2])),
                row,
            )
            .with_named_rows(
                Section::Spans,
                plan.spans.iter().map(|span| (&*span.name, [span.begin, span.end])),
                row,
            )
            .with(Section::Tracks, &tracks.words)
            .finish();
        Ok(BakedClip { clip: Block(clip), breakdown, seam, widths, ranges })
    }

    fn check_seam(
        &self,
        seam: f32,
        ClipPlan { name, location, looping, .. }: &ClipPlan,
        log: &mut Log,
    ) {
        if *looping == Some(true) && seam > SEAM * self.rig.diagonal {
            let advice = "cut it with `range`, or take its travel out with `root_motion`";
            let message =
                format!("clip `{name}` loops, but ends {seam:.3} from where it starts; {advice}");
            log.warn(WarningKind::OpenLoop, &location.file, || (location.clone(), message));
        }
    }
}

/// Each clip's job. The limits are checked here, before any sampling.
fn schedule<'a>(sources: &'a [SourceClip<'a>]) -> Result<Vec<Job<'a>>, Error> {
    let (mut jobs, mut keys) = (Vec::new(), 0);
    for source in sources {
        let schedule = Schedule::new(source)?;
        keys += schedule.keys();
        if keys > limits::ALL_BAKED_KEYS {
            let (name, limit) = (&source.plan.name, limits::ALL_BAKED_KEYS);
            let cause = format!(
                "the clips up to `{name}` need more than {limit} baked keys, which is the limit"
            );
            return Err(Error::new(source.plan.location.clone(), cause));
        }
        jobs.push(Job { source, schedule });
    }
    Ok(jobs)
}

/// The pose that an additive clip holds differences from.
struct AdditiveBase {
    sample: Sample,
    /// A value for each row of the curve table. Morph weights are in the sample.
    curves: Vec<f32>,
}

fn additive_base(source: &SourceClip<'_>, sources: &[SourceClip<'_>]) -> Option<AdditiveBase> {
    let mut curves: Vec<_> = source.rig.curves.rows.iter().map(|row| row.default).collect();
    let (base, time) = match source.plan.additive? {
        Reference::Rest => return Some(AdditiveBase { sample: source.rest(), curves }),
        Reference::Start => (source, source.plan.start),
        Reference::Clip { clip, time } => (&sources[clip], sources[clip].plan.start + time),
    };
    base.curves()
        .into_iter()
        .for_each(|(row, curve)| curves[row] = curve.at(time, KeySide::After) as f32);
    Some(AdditiveBase { sample: base.sample(time, KeySide::After, &source.rest()), curves })
}
