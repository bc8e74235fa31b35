//! Key reduction: drops the keys that linear interpolation can reproduce.

use glam::Vec4;

use crate::bake::local::squared_lerp_error;

type ChannelValue = [f32; 4];

/// Whether interpolating two keys reproduces every value between them within `allowed`, a squared
/// distance.
pub fn lerp_fits(
    times: &[f32],
    values: &[ChannelValue],
    (start, a): (usize, &ChannelValue),
    (end, b): (usize, &ChannelValue),
    allowed: f32,
    rotation: bool,
) -> bool {
    let (origin, rate) = (times[start], 1.0 / (times[end] - times[start]));
    let mut frame = start + 1;
    while frame < end
        && squared_lerp_error(a, b, (times[frame] - origin) * rate, &values[frame], rotation)
            <= allowed
    {
        frame += 1;
    }
    // Nlerp matches a constant-speed rotation exactly at the midpoint, and worst near the quarters.
    // So a short span is also checked between its frames.
    let fits_between = |frame: usize| {
        let middle = (Vec4::from(values[frame]) + Vec4::from(values[frame + 1])).normalize();
        let time = times[frame].midpoint(times[frame + 1]);
        squared_lerp_error(a, b, (time - origin) * rate, &middle.into(), true) <= allowed
    };
    frame == end && (!rotation || end - start > 4 || (start..end).all(fits_between))
}

/// The frames to keep, including the first and last, so that each span between two `fits`. Each
/// span is doubled until it fails and then bisected, which takes n log n time.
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
