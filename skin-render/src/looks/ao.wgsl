// The blur's radius in UV, the near plane's distance, and the radius in metres.
@group(0) @binding(0) var<uniform> setting: vec4f;
@group(0) @binding(1) var depth: texture_2d<f32>;
// What the last pass wrote.
@group(0) @binding(2) var source: texture_2d<f32>;

const TAPS = 8;

fn load(texture: texture_2d<f32>, uv: vec2f) -> f32 {
    let size = vec2f(textureDimensions(texture));
    return textureLoad(texture, vec2i(clamp(uv * size - 0.25, vec2(0.0), size - 1.0)), 0).r;
}

fn metres(reversed_depth: f32) -> f32 {
    return setting.z / max(reversed_depth, 1e-7);
}

// Reversed depth is linear across a flat surface, so a pair of opposite taps averages to the centre
// there, at any slope. A pair that strays far from it has crossed a silhouette and is left out,
// which narrows the blur.
fn blurred(uv: vec2f) -> f32 {
    let size = vec2f(textureDimensions(source));
    let centre = load(source, uv);
    var sum = vec2(centre, 1.0) * 0.5;
    for (var i = 1; i <= TAPS; i++) {
        let part = f32(i) / f32(TAPS);
        let offset = round(setting.xy * part * size) / size;
        let inside = all(abs(uv - 0.5) + offset < vec2(0.5));
        let pair = (load(source, uv + offset) + load(source, uv - offset)) / 2.0;
        let gap = abs(metres(pair) - metres(centre)) / setting.w;
        // A deep step shades no more than a shallow one, or it would blot just before it is left out.
        let capped = mix(centre, pair, 0.3 / max(gap, 0.3));
        sum += vec2(capped, 1.0) * exp(-1.5 * part * part) * (1.0 - smoothstep(0.3, 2.0, gap)) * f32(inside);
    }
    return select(load(depth, uv), sum.x / sum.y, centre > 0.0);
}

@fragment
fn blur_depth(pixel: Pixel) -> @location(0) vec4f {
    return vec4(blurred(pixel.uv));
}

@fragment
fn occlusion(pixel: Pixel) -> @location(0) vec4f {
    let behind = (metres(load(depth, pixel.uv)) - metres(blurred(pixel.uv))) / setting.w;
    return vec4(mix(0.25, 1.0, exp(-6.0 * max(behind - 0.005, 0.0))));
}

// Of the four nearest texels, those at this pixel's depth count, so that shade stays off the edge
// of what casts it.
@fragment
fn darken(pixel: Pixel) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(source));
    let here = metres(load(depth, pixel.uv));
    var sum = vec2(0.0);
    for (var i = 0; i < 4; i++) {
        let texel = floor(pixel.uv * size - 0.5) + vec2(f32(i & 1), f32(i >> 1u)) + 0.5;
        let share = 1.0 - abs(texel - pixel.uv * size);
        let gap = min(abs(metres(load(depth, texel / size)) - here) / setting.w, 100.0);
        sum += vec2(load(source, texel / size), 1.0) * share.x * share.y / (0.002 + gap * gap);
    }
    return vec4(vec3(sum.x / sum.y), 1.0);
}
