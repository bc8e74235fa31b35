// Reads a packed clip of either codec at one time, as `moment.rs` does.

const LANES = 8u;
const ROTATION = 0u;
const TRANSLATION = 1u;
const SCALE = 2u;
const SHEAR = 3u;

// A clip, and the frame that a time falls in.
struct Moment {
    // The first word of the clip, and of the time's window.
    clip: u32,
    start: u32,
    time: f32,
    frame: u32,
    // The time counted in frames, where they are evenly spaced; else negative.
    in_frames: f32,
}

fn float(at: u32) -> f32 {
    return bitcast<f32>(words[at]);
}

// How many of `count` ascending times, `stride` words apart, are at or before `time`.
fn count_until(time: f32, at: u32, stride: u32, count: u32) -> u32 {
    var low = 0u;
    var high = count;
    while low < high {
        let middle = (low + high) / 2u;
        if float(at + middle * stride) <= time {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

// `tracks` is the clip's first word, which starts a row, plus 1 if it has a table of windows.
fn find_moment(tracks: u32, time: f32) -> Moment {
    let clip = tracks / LANES * LANES;
    var start = clip;
    if tracks != clip {
        let window = find_window(clip, time);
        start += words[window + 1u];
        if float(window + 2u) > 0.0 {
            let in_frames = max(time - float(window), 0.0) * float(window + 2u);
            // No interval starts at the last frame.
            return Moment(clip, start, time, min(u32(in_frames), words[start] - 2u), in_frames);
        }
    }
    let frame = count_until(time, start + words[start + 1u] + 1u, 1u, words[start] - 2u);
    return Moment(clip, start, time, frame, -1.0);
}

// The interpolation fraction. A discontinuity is two keys at one time, where the later applies.
fn progress(time: f32, start: f32, end: f32) -> f32 {
    return select(1.0, (time - start) / (end - start), time < end);
}

// One channel of one joint. A rotation is not of unit length; the others have no `w`.
fn sample_channel(moment: Moment, joint: u32, channel: u32, identity: vec4f) -> vec4f {
    let entry = moment.start + (1u + joint / LANES) * LANES + channel * 2u;
    let row_and_width = words[entry];
    if row_and_width == 0u {
        return identity;
    }
    let count = select(3u, 4u, channel == ROTATION);
    let width = row_and_width % 8u;
    let at = moment.start + row_and_width / 8u * LANES + joint % LANES;
    if width == 0u {
        var value = vec4(float(at), float(at + LANES), float(at + 2u * LANES), 0.0);
        if count == 4u {
            value.w = float(at + 3u * LANES);
        }
        return value;
    }
    if width <= DENSE {
        return sample_keys(moment, at, width, words[entry + 1u], count);
    }
    return sample_dense(moment, at, width - DENSE, words[entry + 1u], channel == ROTATION);
}

// Samples the curve track at word `track`. The time clamps to its keys' range.
fn sample_curve(moment: Moment, track: u32) -> f32 {
    let keys = moment.clip + words[track + 2u];
    let count = words[track + 3u];
    let next = count_until(moment.time, keys, 2u, count);
    let before = keys + (max(next, 1u) - 1u) * 2u;
    let after = keys + min(next, count - 1u) * 2u;
    if before == after {
        return float(before + 1u);
    }
    let alpha = progress(moment.time, float(before), float(after));
    return mix(float(before + 1u), float(after + 1u), alpha);
}
