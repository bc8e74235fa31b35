@group(0) @binding(0) var filtered: sampler;
@group(0) @binding(1) var border: texture_2d<f32>;
// How many entries there are, and then how far each row moves sideways or each column down, in UV.
@group(0) @binding(2) var rows: texture_2d<u32>;
@group(0) @binding(3) var columns: texture_2d<u32>;

fn shift(table: texture_2d<u32>, along: f32) -> f32 {
    let at = saturate(along) * (table_float(table, 0u) - 2.0);
    return mix(table_float(table, u32(at) + 1u), table_float(table, u32(at) + 2u), fract(at));
}

// Rows move first and columns after, so the look-up undoes the columns first.
@fragment
fn crackle(pixel: Pixel) -> @location(0) vec4f {
    var uv = pixel.uv;
    uv.y -= shift(columns, uv.x);
    uv.x -= shift(rows, uv.y);
    return textureSample(border, filtered, uv).rrrr;
}
