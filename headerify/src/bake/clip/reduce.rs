//! Key reduction: drops the keys that straight lines can do without.

use glam::Vec4;

use crate::bake::local::miss;

type Value = [f32; 4];

/// Whether a line between two keys misses none of the values between them by more than `allowed`,
/// which is squared.
pub fn follows(
    times: &[f32],
    values: &[Value],
    (start, a): (usize, &Value),
    (end, b): (usize, &Value),
    allowed: f32,
    rotation: bool,
) -> bool {
    let (origin, rate) = (times[start], 1.0 / (times[end] - times[start]));
    let mut frame = start + 1;
    while frame < end
        && miss(a, b, (times[frame] - origin) * rate, &values[frame], rotation) <= allowed
    {
        frame += 1;
    }
    // A steady turn is followed exactly halfway between two keys, and worst near the quarters. So a
    // span of few frames is also checked between them.
    let fits_between = |frame: usize| {
        let middle = (Vec4::from(values[frame]) + Vec4::from(values[frame + 1])).normalize();
        let time = times[frame].midpoint(times[frame + 1]);
        miss(a, b, (time - origin) * rate, &middle.into(), true) <= allowed
    };
    frame == end && (!rotation || end - start > 4 || (start..end).all(fits_between))
}

/// The frames to keep, the first and last among them, so that each span between two `fits`. Each
/// span is doubled until it fails and then halved back, which takes n log n time.
pub fn reduce(frames: usize, fits: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let (mut keys, mut start) = (vec![0], 0);
    while start + 1 < frames {
        let (mut good, mut bad) = (start + 1, frames);
        while good + 1 < bad {
            let end =
                if bad == frames { (2 * good - start).min(frames - 1) } else { good.midpoint(bad) };
            *(if fits(start, end) { &mut good } else { &mut bad }) = end;
        }
        keys.push(good);
        start = good;
    }
    keys
}
