// The panel's size as fractions of the picture, the sheets in a row, and its side in pixels.
@group(0) @binding(0) var<uniform> panel: vec4f;
// Eight words each: three corners, and the sheet.
@group(0) @binding(1) var triangles: texture_2d<u32>;
// How many triangles cover each pixel, and how near it is to their edges.
@group(0) @binding(2) var counts: texture_2d<f32>;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) barycentric: vec3f,
}

@vertex
fn uv_corner(@builtin(vertex_index) index: u32) -> Corner {
    let corner = index / 3u * 8u + index % 3u * 2u;
    let uv = vec2(table_float(triangles, corner), table_float(triangles, corner + 1u));
    let sheet = f32(table_words(triangles, index / 3u * 2u + 1u).z);
    let place = (uv + vec2(sheet % panel.z, floor(sheet / panel.z))) / panel.z;
    return Corner(uv_to_clip(place), uv, vec3f(vec3(index % 3u) == vec3(0u, 1u, 2u)));
}

// Triangles that share an edge never share a pixel, so a count above 1 is an overlap.
@fragment
fn count(corner: Corner) -> @location(0) vec4f {
    let pixels = corner.barycentric / max(fwidth(corner.barycentric), vec3(1e-6));
    let edge = saturate(1.0 - 1.3 * min(pixels.x, min(pixels.y, pixels.z)));
    return vec4(1.0, edge, 0.0, 0.0) * f32(all(corner.uv == saturate(corner.uv)));
}

@vertex
fn uv_panel(@builtin(vertex_index) index: u32) -> Pixel {
    let uv = square_corner(index);
    return Pixel(uv_to_clip(vec2(1.0, 0.5) + (uv - vec2(1.0, 0.5)) * panel.xy), uv);
}

@fragment
fn show_layout(pixel: Pixel) -> @location(0) vec4f {
    let count = textureLoad(counts, vec2i(min(pixel.uv * panel.w, vec2(panel.w - 1.0))), 0).rg;
    let sheet = floor(pixel.uv * panel.z);
    var color = vec3(0.006, 0.007, 0.012) * (1.0 + (sheet.x + sheet.y) % 2.0);
    if count.r > 1.5 {
        color = mix(vec3(0.7, 0.02, 0.02), vec3(1.0, 0.2, 0.15), saturate(count.g));
    } else if count.r > 0.5 {
        color = mix(vec3(0.02, 0.06, 0.13), vec3(0.3, 0.55, 0.8), count.g * count.g);
    }
    return vec4(color, 1.0);
}
