@group(0) @binding(0) var filtered: sampler;
@group(0) @binding(1) var sums: texture_2d<f32>;
@group(0) @binding(2) var weights: texture_2d<f32>;

// The layers' weighted mean colour, over as much of the picture as they hide together.
@fragment
fn composite(pixel: Pixel) -> @location(0) vec4f {
    let sum = textureSample(sums, filtered, pixel.uv);
    let weight = textureSample(weights, filtered, pixel.uv).r;
    return vec4(sum.rgb / max(weight, 1e-5), 1.0) * (1.0 - sum.a);
}
