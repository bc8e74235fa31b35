//! Samples a clip at its file's own keys.

use crate::Error;
use crate::bake::bones::is_playable;
use crate::bake::clip::source::{Sample, SampleKind, SourceClip};
use crate::scene::{KeySide, Knot};

/// Knots closer than this many seconds merge into one frame.
const MERGE_SECONDS: f64 = 2e-5;
/// The fraction of the budget allowed for rounding a frame's time to an `f32`.
const DRIFT_FRACTION: f32 = 0.01;

/// Knots that make one frame, or one jump.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KnotGroup {
    /// The first and the last of them, on the file's time line.
    first: f64,
    last: f64,
    /// Seconds from the clip's start.
    time: f32,
    jumps: bool,
}

/// A sample, and the time on the file's time line that it was taken at.
#[derive(Clone, Debug)]
pub struct TimedSample {
    pub at: f64,
    pub sample: Sample,
}

/// `start` is where the clip starts on the knots' time line.
pub fn groups(mut knots: &[Knot], start: f64) -> Vec<KnotGroup> {
    let narrow = |time: f64| (time - start) as f32;
    let mut groups = Vec::with_capacity(knots.len());
    while let [first, ..] = knots {
        let together = |knot: &&Knot| {
            knot.time - first.time < MERGE_SECONDS || narrow(knot.time) == narrow(first.time)
        };
        let (run, later) = knots.split_at(knots.iter().take_while(together).count());
        let last = run[run.len() - 1].time;
        let is_start = groups.is_empty();
        let time = narrow(if later.is_empty() { last } else { first.time });
        // Some exporters write a step as two keys an instant apart.
        let jumps = !is_start && (run.len() > 1 || first.jumps);
        groups.push(KnotGroup {
            first: first.time,
            last,
            time: if is_start { 0.0 } else { time },
            jumps,
        });
        knots = later;
    }
    groups
}

/// Returns `previous`, then a frame for each group and two for a jump: at least two in all. With no
/// previous frame, the first is continuous with `near`.
pub fn sample(
    source: &SourceClip<'_>,
    groups: &[KnotGroup],
    previous: Option<TimedSample>,
    near: &Sample,
    ends_clip: bool,
) -> Result<Vec<TimedSample>, Error> {
    let mut frames = Vec::from_iter(previous);
    for group in groups {
        let before = group.jumps.then_some((group.first, KeySide::Before));
        for (at, side) in before.into_iter().chain([(group.last, KeySide::After)]) {
            let sample = source.sample(at, side, frames.last().map_or(near, |last| &last.sample));
            if !source.moved().all(|joint| sample.locals[joint].is_finite())
                || !sample.bones.iter().all(is_playable)
            {
                return Err(source.overflow());
            }
            frames.push(TimedSample { at, sample: Sample { time: group.time, ..sample } });
        }
    }
    if let [only] = &frames[..] {
        frames.push(only.clone());
    }
    Ok(without_drift(source, frames, ends_clip))
}

/// A game samples at `f32` times, and a key's time may lie between two of them. Where the model
/// moves far in that gap, each of the two gets a frame with the source pose at exactly that time.
fn without_drift(
    source: &SourceClip<'_>,
    frames: Vec<TimedSample>,
    ends_clip: bool,
) -> Vec<TimedSample> {
    let exact = |time: f32| source.plan.start + f64::from(time);
    let drifts: Vec<bool> =
        (0..frames.len()).map(|index| drifts(source, &frames, index, ends_clip)).collect();
    let mut corrected: Vec<TimedSample> = Vec::with_capacity(frames.len());
    let mut frames = frames.into_iter().zip(drifts).peekable();
    while let Some((frame, drifts)) = frames.next() {
        if !drifts {
            corrected.push(frame);
            continue;
        }
        let time = frame.sample.time;
        let earlier = corrected.last().map(|last| last.sample.time);
        let later = frames.peek().map(|(next, _)| next.sample.time);
        let (before_jump, after_jump) = (later == Some(time), earlier == Some(time));
        let side = if before_jump { KeySide::Before } else { KeySide::After };
        let resampled = |time: f32, at: f64, kind| {
            let sample = source.sample(at, side, &frame.sample);
            TimedSample { at, sample: Sample { time, kind, ..sample } }
        };
        let (below, above) = (time.next_down(), time.next_up());
        if (before_jump || exact(time) > frame.at)
            && !after_jump
            && earlier.is_some_and(|t| t < below)
        {
            corrected.push(resampled(below, exact(below).min(frame.at), SampleKind::Division));
        }
        // Keep the exact poses on both sides of a jump, and at the clip's end.
        let is_end = ends_clip && later.is_none();
        let keeps = before_jump || is_end || (after_jump && exact(time) < frame.at);
        corrected.push(if keeps {
            frame.clone()
        } else {
            resampled(time, exact(time), SampleKind::Key)
        });
        if exact(time) < frame.at && !is_end && later.is_none_or(|t| t > above) {
            corrected.push(resampled(above, exact(above).max(frame.at), SampleKind::Division));
        }
    }
    corrected
}

/// Whether rounding a frame's time to an `f32` moves its pose too far from the source's.
fn drifts(source: &SourceClip<'_>, frames: &[TimedSample], index: usize, ends_clip: bool) -> bool {
    let (frame, next) = (&frames[index], frames.get(index + 1));
    let time = frame.sample.time;
    let before_jump = next.is_some_and(|next| next.sample.time == time);
    let played = if before_jump { time.next_down() } else { time };
    let drift = (source.plan.start + f64::from(played) - frame.at).abs();
    // The first frame starts the clip, or was corrected with the previous window.
    if index == 0 || drift == 0.0 {
        return false;
    }
    let moves_far = |other: &TimedSample| {
        let allowed =
            f64::from(source.rig.budget * DRIFT_FRACTION) * (other.at - frame.at).abs() / drift;
        let allowed = allowed.min(1e18) as f32;
        other.sample.time != time
            && source.rig.is_further(
                other.sample.deformation(),
                frame.sample.deformation(),
                allowed,
            )
    };
    // What follows a window's last frame is not known yet.
    moves_far(&frames[index - 1]) || next.map_or(!ends_clip, moves_far)
}
