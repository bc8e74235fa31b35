// Interpolates one joint's dense keys, as `decode.rs` does. `layout.rs` describes the words.

const DENSE = 4u;

// The word offset of the table entry for the window of `clip` that holds `time`.
fn find_window(clip: u32, time: f32) -> u32 {
    let table = clip + words[clip + 1u];
    return table + 3u * count_until(time, table + 3u, 3u, words[clip] - 1u);
}

// The four bytes that start `byte` bytes into a window.
fn four_bytes(start: u32, byte: u32) -> u32 {
    let at = start + byte / 4u;
    let shift = byte % 4u * 8u;
    return (words[at] >> shift) | ((words[at + 1u] << 1u) << (31u - shift));
}

// The byte offset of the key before a moment, and the interpolation fraction towards the next.
struct DenseKey {
    at: u32,
    alpha: f32,
}

fn find_dense_key(moment: Moment, index_at: u32) -> DenseKey {
    let block = moment.start + (index_at & 0xffffffu) + moment.frame / 64u * 4u;
    let keyed = vec2(words[block], words[block + 1u]);
    let up_to = (2u << (moment.frame % 32u)) - 1u;
    let until = keyed & select(vec2(up_to, 0u), vec2(0xffffffffu, up_to), moment.frame % 64u >= 32u);
    let later = keyed ^ until;

    let first = moment.frame / 64u * 64u;
    var before = words[block + 3u] & 0xffffu;
    before = select(before, first + firstLeadingBit(until.x), until.x != 0u);
    before = select(before, first + 32u + firstLeadingBit(until.y), until.y != 0u);
    var after = words[block + 3u] >> 16u;
    after = select(after, first + 32u + firstTrailingBit(later.y), later.y != 0u);
    after = select(after, first + firstTrailingBit(later.x), later.x != 0u);

    let at = words[block + 2u] + (countOneBits(until.x) + countOneBits(until.y)) * (index_at >> 24u);
    if moment.in_frames >= 0.0 {
        return DenseKey(at, progress(moment.in_frames, f32(before), f32(after)));
    }
    let frames = moment.start + words[moment.start + 1u];
    return DenseKey(at, progress(moment.time, float(frames + before), float(frames + after)));
}

// What the pass whose rows start at word `at` adds to x, y and z. A key is `size` bytes.
fn dense_pass(start: u32, at: u32, key: DenseKey, size: u32) -> vec3f {
    let y_mask = words[at] & words[at + LANES];
    let masks = vec3(words[at] ^ y_mask, y_mask, words[at + LANES] ^ y_mask);
    let x_and_y = words[at + 2u * LANES];
    let z_and_offsets = words[at + 3u * LANES];
    let steps = bitcast<vec3f>(vec3(x_and_y, x_and_y << 16u, z_and_offsets) & vec3(0xffff0000u));
    let byte = key.at + ((z_and_offsets >> 8u) & 0xffu) + (z_and_offsets & 0xffu);
    let before = vec3f(bitcast<vec3i>(vec3(four_bytes(start, byte)) & masks));
    let after = vec3f(bitcast<vec3i>(vec3(four_bytes(start, byte + size)) & masks));
    return fma(after - before, vec3(key.alpha), before - vec3f(bitcast<vec3i>(masks)) * 0.5) * steps;
}

// One joint's dense channel, whose rows start at word `rows_at`.
fn sample_dense(moment: Moment, rows_at: u32, passes: u32, index_at: u32, is_rotation: bool) -> vec4f {
    let key = find_dense_key(moment, index_at);
    var offset = vec3(0.0);
    var at = rows_at;
    for (var done = 0u; done < passes; done++) {
        offset += dense_pass(moment.start, at, key, index_at >> 24u);
        at += 4u * LANES;
    }
    if !is_rotation {
        return vec4(offset + vec3(float(at), float(at + LANES), float(at + 2u * LANES)), 0.0);
    }
    let halves = vec4(words[at], words[at] << 16u, words[at + LANES], words[at + LANES] << 16u);
    let base = vec4f(bitcast<vec4i>(halves & vec4(0xffff0000u))) / 2147483648.0;
    return skin_quat_product(base, vec4(offset, 1.0 - dot(offset, offset) / 3.0));
}
