// Interpolates one joint's linear keys, as `decode.rs` does. `layout.rs` describes the words.

// One component of an animated channel, between the keys at words `key` and `key + span`.
fn component(ranges: u32, count: u32, key: u32, span: u32, alpha: f32) -> f32 {
    let mask = words[ranges + 2u * count * LANES];
    let before = f32(bitcast<i32>(words[key] & mask));
    let after = f32(bitcast<i32>(words[key + span] & mask));
    return fma(fma(after - before, alpha, before), float(ranges + count * LANES), float(ranges));
}

// One joint's animated channel of `count` components, whose rows start at word `at`.
fn sample_keys(moment: Moment, at: u32, width: u32, index_at: u32, count: u32) -> vec4f {
    let index = moment.start + index_at;
    let index_word = index + moment.frame / 32u * 2u;
    let key = words[index_word + 1u] + countOneBits(words[index_word] << (31u - moment.frame % 32u)) - 1u;
    let times = index + (words[moment.start] + 31u) / 32u * 2u + key;
    let alpha = progress(moment.time, float(times), float(times + 1u));
    let span = width * LANES;
    let before = at + 3u * count * LANES + key * span;
    var value = vec4(0.0);
    value.x = component(at, count, before, span, alpha);
    value.y = component(at + LANES, count, before + width / count * LANES, span, alpha);
    value.z = component(at + 2u * LANES, count, before + 2u * width / count * LANES, span, alpha);
    if count == 4u {
        value.w = component(at + 3u * LANES, count, before + 3u * width / 4u * LANES, span, alpha);
    }
    return value;
}
