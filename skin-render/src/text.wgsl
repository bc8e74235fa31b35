// The panel's corner and size, as fractions of the canvas.
@group(0) @binding(0) var<uniform> place: vec4f;
@group(0) @binding(1) var ink: texture_2d<f32>;

@vertex
fn panel(@builtin(vertex_index) index: u32) -> Pixel {
    let uv = square_corner(index);
    return Pixel(uv_to_clip(place.xy + place.zw * uv), uv);
}

@fragment
fn text(pixel: Pixel) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(ink));
    let at = pixel.uv * size;
    // The font's coverage is meant for blending in sRGB.
    let letter = pow(textureLoad(ink, vec2i(at), 0).r, 1.6);
    let rounding = 5.0;
    let outside = length(max(abs(at - size / 2.0) - size / 2.0 + rounding, vec2(0.0))) - rounding;
    return mix(vec4(0.003, 0.004, 0.008, 0.92) * saturate(0.5 - outside), vec4(1.0), letter);
}
