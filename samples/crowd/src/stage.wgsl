struct Camera {
    view: mat4x4f,
    eye: vec3f,
    haze_distance: f32,
}

const HAZE = vec3(0.32, 0.39, 0.5);
const SUN = vec3(-0.48, 0.64, 0.6);

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<uniform> glow: vec4f;
@group(0) @binding(2) var paint: texture_2d<f32>;
@group(0) @binding(3) var paint_sampler: sampler;

// How much of a point shows through the haze.
fn clearness(position: vec3f) -> f32 {
    let far = distance(position, camera.eye) / camera.haze_distance;
    return exp(-2.0 * far * far);
}

struct Suit {
    @builtin(position) place: vec4f,
    @location(0) normal: vec3f,
    @location(1) uv: vec2f,
    @location(2) tint_and_clearness: vec4f,
}

fn dress(character: u32, position: vec3f, normal: vec3f, uv: vec2f) -> Suit {
    let hue = f32((character * character * 747796405u) >> 16u) / 65536.0;
    let tint = 0.72 + 0.28 * cos(6.283 * (hue + vec3(0.0, 0.33, 0.67)));
    return Suit(camera.view * vec4(position, 1.0), normal, uv, vec4(tint, clearness(position)));
}

@vertex
fn skinned(in: SkinInput) -> Suit {
    let vertex = skin(in);
    return dress(skin_member(in.character), vertex.position, vertex.normal, vertex.uv);
}

@vertex
fn plain(
    @builtin(instance_index) character: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
) -> Suit {
    return dress(character, position, normal, uv);
}

@fragment
fn suit(in: Suit) -> @location(0) vec4f {
    let normal = normalize(in.normal);
    let light = HAZE * (0.6 + 0.3 * normal.y) + vec3(1.0, 0.92, 0.8) * max(dot(normal, SUN), 0.0);
    let color = textureSample(paint, paint_sampler, in.uv).rgb * in.tint_and_clearness.rgb;
    return vec4(mix(HAZE, color * light + glow.rgb, in.tint_and_clearness.a), 1.0);
}

// A square that lies on the ground.
struct Patch {
    @builtin(position) place: vec4f,
    @location(0) position: vec3f,
    @location(1) corner: vec2f,
}

fn square(index: u32, centre: vec2f, half_side: f32) -> Patch {
    var corners = array(vec2(-1.0), vec2(-1.0, 1.0), vec2(1.0), vec2(1.0), vec2(1.0, -1.0), vec2(-1.0));
    let on_ground = centre + corners[index] * half_side;
    let position = vec3(on_ground.x, 0.0, on_ground.y);
    return Patch(camera.view * vec4(position, 1.0), position, corners[index]);
}

@vertex
fn ground(@builtin(vertex_index) index: u32) -> Patch {
    return square(index, camera.eye.xz, camera.haze_distance * 2.0);
}

@fragment
fn tiles(in: Patch) -> @location(0) vec4f {
    let tile = in.position.xz / 2.0;
    let pixel = fwidth(tile);
    let lines = saturate(1.0 - abs(fract(tile) - 0.5) / pixel) * saturate(0.02 / pixel);
    let color = vec3(0.1, 0.12, 0.15) * (1.0 + 0.6 * max(lines.x, lines.y));
    return vec4(color, clearness(in.position));
}

@vertex
fn blob(@builtin(vertex_index) index: u32, @location(0) place: vec2f) -> Patch {
    return square(index, place, 0.6);
}

@fragment
fn shade(in: Patch) -> @location(0) vec4f {
    let inside = 1.0 - smoothstep(0.2, 1.0, length(in.corner));
    return vec4(0.0, 0.0, 0.0, inside * 0.6 * clearness(in.position));
}
