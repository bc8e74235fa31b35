//! Samples a clip at its file's own keys.

use crate::Error;
use crate::bake::bones::is_playable;
use crate::bake::clip::source::{Role, Sample, Source};
use crate::scene::{Knot, Side};

/// Knots nearer than this many seconds are one frame.
const INSTANT: f64 = 2e-5;
/// The part of the budget that rounding a frame's time to an `f32` may use.
const DRIFT: f32 = 0.01;

/// Knots that make one frame, or one jump.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instant {
    /// The first and the last of them, on the file's time line.
    first: f64,
    last: f64,
    /// Seconds from the clip's start.
    time: f32,
    jumps: bool,
}

/// A sample, and the time on the file's time line that it was taken at.
#[derive(Clone, Debug)]
pub struct Frame {
    pub at: f64,
    pub sample: Sample,
}

/// `start` is where the clip starts on the knots' time line.
pub fn instants(mut knots: &[Knot], start: f64) -> Vec<Instant> {
    let narrow = |time: f64| (time - start) as f32;
    let mut instants = Vec::with_capacity(knots.len());
    while let [first, ..] = knots {
        let together = |knot: &&Knot| {
            knot.time - first.time < INSTANT || narrow(knot.time) == narrow(first.time)
        };
        let (run, later) = knots.split_at(knots.iter().take_while(together).count());
        let last = run[run.len() - 1].time;
        let is_start = instants.is_empty();
        let time = narrow(if later.is_empty() { last } else { first.time });
        // Some exporters write a step as two keys an instant apart.
        let jumps = !is_start && (run.len() > 1 || first.jumps);
        instants.push(Instant {
            first: first.time,
            last,
            time: if is_start { 0.0 } else { time },
            jumps,
        });
        knots = later;
    }
    instants
}

/// `previous`, then a frame at each instant and two at a jump: at least two in all. With no
/// previous frame, the first is continuous with `near`.
pub fn sample(
    source: &Source<'_>,
    instants: &[Instant],
    previous: Option<Frame>,
    near: &Sample,
    ends_clip: bool,
) -> Result<Vec<Frame>, Error> {
    let mut frames = Vec::from_iter(previous);
    for instant in instants {
        let before = instant.jumps.then_some((instant.first, Side::Before));
        for (at, side) in before.into_iter().chain([(instant.last, Side::After)]) {
            let sample = source.sample(at, side, frames.last().map_or(near, |last| &last.sample));
            if !source.moved().all(|joint| sample.locals[joint].is_finite())
                || !sample.bones.iter().all(is_playable)
            {
                return Err(source.overflow());
            }
            frames.push(Frame { at, sample: Sample { time: instant.time, ..sample } });
        }
    }
    if let [only] = &frames[..] {
        frames.push(only.clone());
    }
    Ok(without_drift(source, frames, ends_clip))
}

/// A game asks for times as `f32`s, and a key's time may lie between two of them. Where the model
/// moves far in that gap, each of the two gets a frame with the file's pose at that very time.
fn without_drift(source: &Source<'_>, frames: Vec<Frame>, ends_clip: bool) -> Vec<Frame> {
    let exact = |time: f32| source.plan.start + f64::from(time);
    let drifts: Vec<bool> =
        (0..frames.len()).map(|index| drifts(source, &frames, index, ends_clip)).collect();
    let mut mended: Vec<Frame> = Vec::with_capacity(frames.len());
    let mut frames = frames.into_iter().zip(drifts).peekable();
    while let Some((frame, drifts)) = frames.next() {
        if !drifts {
            mended.push(frame);
            continue;
        }
        let time = frame.sample.time;
        let earlier = mended.last().map(|last| last.sample.time);
        let later = frames.peek().map(|(next, _)| next.sample.time);
        let (before_jump, after_jump) = (later == Some(time), earlier == Some(time));
        let side = if before_jump { Side::Before } else { Side::After };
        let resampled = |time: f32, at: f64, role| {
            let sample = source.sample(at, side, &frame.sample);
            Frame { at, sample: Sample { time, role, ..sample } }
        };
        let (below, above) = (time.next_down(), time.next_up());
        if (before_jump || exact(time) > frame.at)
            && !after_jump
            && earlier.is_some_and(|t| t < below)
        {
            mended.push(resampled(below, exact(below).min(frame.at), Role::Division));
        }
        // A jump keeps the poses on its two sides, and a clip the pose that it ends in.
        let is_end = ends_clip && later.is_none();
        let keeps = before_jump || is_end || (after_jump && exact(time) < frame.at);
        mended.push(if keeps { frame.clone() } else { resampled(time, exact(time), Role::Key) });
        if exact(time) < frame.at && !is_end && later.is_none_or(|t| t > above) {
            mended.push(resampled(above, exact(above).max(frame.at), Role::Division));
        }
    }
    mended
}

/// Whether a frame's pose is too far from the file's at the time when it is played.
fn drifts(source: &Source<'_>, frames: &[Frame], index: usize, ends_clip: bool) -> bool {
    let (frame, next) = (&frames[index], frames.get(index + 1));
    let time = frame.sample.time;
    let before_jump = next.is_some_and(|next| next.sample.time == time);
    let played = if before_jump { time.next_down() } else { time };
    let drift = (source.plan.start + f64::from(played) - frame.at).abs();
    // The first frame starts the clip, or has been mended already.
    if index == 0 || drift == 0.0 {
        return false;
    }
    let moves_far = |other: &Frame| {
        let allowed = f64::from(source.rig.budget * DRIFT) * (other.at - frame.at).abs() / drift;
        let allowed = allowed.min(1e18) as f32;
        other.sample.time != time
            && source.rig.is_further(other.sample.shape(), frame.sample.shape(), allowed)
    };
    // What follows a window's last frame is not known yet.
    moves_far(&frames[index - 1]) || next.map_or(!ends_clip, moves_far)
}
