// Reads a packed clip at one time, as `v1/decode.rs` does. `v1/layout.rs` describes the words.

const LANES = 8u;
const ROTATION = 0u;
const TRANSLATION = 1u;
const SCALE = 2u;
const SHEAR = 3u;

// A clip, and the frame that a time falls in.
struct Moment {
    // The clip's first word, from which its places count.
    start: u32,
    time: f32,
    frame: u32,
    // The words of a channel's index that come before its keys' times.
    index_len: u32,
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

fn find_moment(start: u32, time: f32) -> Moment {
    let frames = words[start];
    // The last frame starts no span.
    let frame = count_until(time, start + words[start + 1u] + 1u, 1u, frames - 2u);
    return Moment(start, time, frame, (frames + 31u) / 32u * 2u);
}

// A jump is two keys at one time, and the later one is meant.
fn progress(time: f32, start: f32, end: f32) -> f32 {
    return select(1.0, (time - start) / (end - start), time < end);
}

// One component of an animated channel, between the keys at words `key` and `key + span`.
fn component(ranges: u32, count: u32, key: u32, span: u32, alpha: f32) -> f32 {
    let mask = words[ranges + 2u * count * LANES];
    let before = f32(bitcast<i32>(words[key] & mask));
    let after = f32(bitcast<i32>(words[key + span] & mask));
    return fma(fma(after - before, alpha, before), float(ranges + count * LANES), float(ranges));
}

// One channel of one joint. A rotation is not quite of unit length; the others have no `w`.
fn sample_channel(moment: Moment, joint: u32, channel: u32, identity: vec4f) -> vec4f {
    let entry = moment.start + (1u + joint / LANES) * LANES + channel * 2u;
    let row_and_width = words[entry];
    if row_and_width == 0u {
        return identity;
    }
    let count = select(3u, 4u, channel == ROTATION);
    let width = row_and_width % 8u;
    let at = moment.start + row_and_width / 8u * LANES + joint % LANES;
    var value = identity;
    if width == 0u {
        value = vec4(float(at), float(at + LANES), float(at + 2u * LANES), 0.0);
        if count == 4u {
            value.w = float(at + 3u * LANES);
        }
        return value;
    }

    let index = moment.start + words[entry + 1u];
    let place = index + moment.frame / 32u * 2u;
    let key = words[place + 1u] + countOneBits(words[place] << (31u - moment.frame % 32u)) - 1u;
    let times = index + moment.index_len + key;
    let alpha = progress(moment.time, float(times), float(times + 1u));
    let span = width * LANES;
    let before = at + 3u * count * LANES + key * span;
    value.x = component(at, count, before, span, alpha);
    value.y = component(at + LANES, count, before + width / count * LANES, span, alpha);
    value.z = component(at + 2u * LANES, count, before + 2u * width / count * LANES, span, alpha);
    if count == 4u {
        value.w = component(at + 3u * LANES, count, before + 3u * width / 4u * LANES, span, alpha);
    }
    return value;
}

// The weight that the morph track at word `track` gives. It holds outside its keys.
fn sample_morph(moment: Moment, track: u32) -> f32 {
    let keys = moment.start + words[track + 2u];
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
