// The backdrop and the ground.

struct StudioPoint {
    @builtin(position) pixel: vec4f,
    @location(0) clip: vec4f,
    @location(1) position: vec3f,
}

fn backdrop_at(clip: vec4f) -> vec3f {
    return mix(scene.backdrop[0].rgb, scene.backdrop[1].rgb, screen_uv(clip).y);
}

@vertex
fn backdrop_corner(@builtin(vertex_index) index: u32) -> StudioPoint {
    let clip = vec4(vec2(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
    return StudioPoint(clip, clip, vec3(0.0));
}

@fragment
fn backdrop(point: StudioPoint) -> @location(0) vec4f {
    return vec4(backdrop_at(point.clip), 1.0);
}

// One triangle around the disc that shows.
@vertex
fn ground_corner(@builtin(vertex_index) index: u32) -> StudioPoint {
    let angle = f32(index) * radians(120.0);
    let across = scene.focus.xz + vec2(sin(angle), cos(angle)) * scene.focus.w * 2.0;
    let position = vec3(across.x, scene.ground_origin.y, across.y);
    let clip = scene.clip_from_world * vec4(position, 1.0);
    return StudioPoint(clip, clip, position);
}

// How much of this pixel the lines between tiles cover.
fn tile_lines(position: vec3f) -> f32 {
    let side = scene.ground_color.w;
    let yaw = scene.ground_origin.w;
    let turned = mat2x2(cos(yaw), sin(yaw), -sin(yaw), cos(yaw)) * (position - scene.ground_origin.xyz).xz;
    let tiles = turned / max(side, 1e-6);
    let blur = max(fwidth(tiles), vec2(1e-6));
    let half_width = 0.008;
    let away = abs(fract(tiles + 0.5) - 0.5);
    let cover = saturate((half_width - away) / blur + 0.5) - saturate((-half_width - away) / blur + 0.5);
    return select(0.0, max(cover.x, cover.y), side > 0.0);
}

@fragment
fn ground(point: StudioPoint) -> @location(0) vec4f {
    let color = scene.ground_color.rgb * (1.0 + tile_lines(point.position) * 0.9);
    let surface = Surface(point.position, vec3(0.0, 1.0, 0.0), color, color, vec4(0.0), vec3(0.0), 1.0, false);
    let near = 1.0 - smoothstep(0.1, 1.0, distance(point.position.xz, scene.focus.xz) / scene.focus.w);
    let shown = near * near * (1.0 - fog(point.position));
    return vec4(mix(backdrop_at(point.clip), shade(surface, scene.looks), shown), 1.0);
}
