//! Bakes clips: samples the file's motion densely, then packs as little of it as the budget allows.

mod field;
mod fit;
mod footsteps;
mod keys;
mod lever;
mod measure;
mod pack;
mod root;
mod source;
mod stride;
mod timeline;

use skin_runtime::Skeleton;

use super::mesh::Thinning;
use super::packed::{PackedClip, PackedSkeleton};
use super::rig::Rig;
use crate::diagnostic::Log;
use crate::plan::{ClipPlan, Reference};
use crate::scene::{Scene, Side};
use crate::{Error, WarningKind, limits};
use measure::Judge;
use pack::Packer;
pub use pack::pack_pose;
use source::{Sample, Source};
use timeline::Timeline;

/// A loop whose ends are further apart than this, in diagonals, shows a jerk.
const SEAM: f32 = 0.01;

pub fn bake_all(
    scene: &Scene,
    rig: &Rig,
    skeleton: &PackedSkeleton,
    plans: &[ClipPlan],
    thinning: &mut Thinning<'_>,
    log: &mut Log,
) -> Result<Vec<PackedClip>, Error> {
    let sources: Vec<_> = plans.iter().map(|plan| Source::new(scene, rig, plan)).collect();
    let mut total = 0;
    for source in &sources {
        count_keys(&mut total, Timeline::least_keys(source)?, source)?;
    }
    // Curves take more samples than that, so they are counted again as they are made.
    total = 0;
    // A clip that stands still must still slow the character down, by the same joint's mask weight.
    let usual_root = sources.iter().find_map(Source::root_joint).unwrap_or(0);
    skeleton.with_view(|view| {
        let bake_one = |source: &Source<'_>| {
            let reference = source.plan.additive.map(|reference| match reference {
                Reference::Rest => source.rest(),
                Reference::Start => source.sample(source.plan.start, Side::After, &source.rest()),
                Reference::Clip { clip, time } => {
                    sources[clip].sample(plans[clip].start + time, Side::After, &source.rest())
                }
            });
            let timeline = Timeline::new(source, reference.as_ref())?;
            count_keys(&mut total, timeline.keys(source), source)?;
            bake(
                source,
                timeline,
                reference,
                (view, skeleton.id),
                source.root_joint().unwrap_or(usual_root),
                thinning,
                log,
            )
        };
        sources.iter().map(bake_one).collect()
    })
}

fn count_keys(total: &mut usize, keys: usize, source: &Source<'_>) -> Result<(), Error> {
    *total += keys;
    let (name, limit) = (&source.plan.name, limits::ALL_BAKED_KEYS);
    if *total > limit {
        let cause = format!(
            "the clips up to `{name}` need more than {limit} baked keys, which is the limit"
        );
        return Err(Error::new(source.plan.place.clone(), cause));
    }
    Ok(())
}

fn bake(
    source: &Source<'_>,
    mut timeline: Timeline,
    reference: Option<Sample>,
    (skeleton, id): (&Skeleton<'_>, u32),
    root_joint: usize,
    thinning: &mut Thinning<'_>,
    log: &mut Log,
) -> Result<PackedClip, Error> {
    let (rig, plan) = (source.rig, source.plan);
    let thinned = thinning.error_in(timeline.samples.iter().map(|sample| &sample.bones[..]));
    if let Some(reference) = &reference {
        timeline.subtract(reference, source);
    }
    let packer = Packer::new(source, &timeline, root_joint);
    let reference = reference.map(|sample| pack_pose(rig, &sample.locals, &sample.weights));
    let judge = Judge { rig, skeleton, id, timeline: &timeline, reference: reference.as_deref() };
    let (words, error) = fit::smallest(&packer, &judge, rig.budget - thinned.min(rig.budget / 2.0));
    let error = error + thinned;

    let mut warn =
        |kind, message: String| log.warn(kind, &plan.place.file, || (plan.place.clone(), message));
    if !error.is_finite() {
        return Err(source.overflow());
    } else if error > rig.budget {
        warn(
            WarningKind::OverBudget,
            super::over_budget(&format!("clip `{}`", plan.name), error, rig.budget),
        );
    }
    if let Some(seam) = (plan.looping == Some(true))
        .then(|| judge.seam())
        .filter(|&seam| seam > SEAM * rig.diagonal)
    {
        let cure = "cut it with `range`, or take its travel out with `root_motion`";
        warn(
            WarningKind::OpenLoop,
            format!("clip `{}` loops, but ends {seam:.3} from where it starts; {cure}", plan.name),
        );
    }
    Ok(PackedClip {
        name: plan.name.clone(),
        duration: timeline.duration(),
        looping: plan.looping.unwrap_or(true),
        additive: plan.additive.is_some(),
        bounds: judge.bounds(&words, error),
        events: source.events(),
        spans: plan.spans.clone(),
        words,
        error,
    })
}
