//! Chooses a retargeted clip's key times.

use crate::scene::{Clip, KeySide, Knot};

/// The most seconds between keys. Feet are locked at the keys, and drift between them.
const MAX_STEP: f64 = 1.0 / 120.0;
/// Keys closer than this many seconds are merged.
const MIN_STEP: f64 = 1e-4;

#[derive(Clone, Copy)]
pub struct KeyTime {
    pub time: f64,
    pub side: KeySide,
}

/// The source's own keys from `start` on, with more between them, and two at a jump. `None` if they
/// pass `limit`.
pub fn instants(clip: &Clip, start: f64, limit: usize) -> Option<Vec<KeyTime>> {
    let mut knots = Vec::new();
    for track in &clip.tracks {
        track.motion.knots(start, clip.end, &mut knots);
        Knot::merge(&mut knots);
        (knots.len() <= limit).then_some(())?;
    }
    let mut instants = vec![KeyTime { time: start, side: KeySide::After }];
    let inner = knots.iter().map(|knot| (knot.time, knot.jumps));
    for (time, jumps) in inner.chain([(clip.end, false)]) {
        let last = instants[instants.len() - 1].time;
        if time == last || time - last < MIN_STEP && !jumps && time < clip.end {
            continue;
        }
        let steps = ((time - last) / MAX_STEP - 0.01).ceil().max(1.0);
        let between = (1..steps as usize).map(|step| last + (time - last) * step as f64 / steps);
        instants.extend(between.map(|time| KeyTime { time, side: KeySide::After }));
        instants.extend(jumps.then_some(KeyTime { time, side: KeySide::Before }));
        instants.push(KeyTime { time, side: KeySide::After });
    }
    (instants.len() <= limit).then_some(instants)
}
