// Transforms vertices to clip space. Each look's functions, and a constant for its bit, join this file.

struct Scene {
    clip_from_world: mat4x4f,
    eye: vec4f,
    // The camera's target, and the ground's radius around it.
    focus: vec4f,
    backdrop: array<vec4f, 2>,
    // With its yaw.
    ground_origin: vec4f,
    // With a tile's side.
    ground_color: vec4f,
    // Where it starts, and how much each metre adds.
    fog: vec2f,
    looks: u32,
    has_lightmap: u32,
    lights: Lights,
    shadow: Shadow,
    sky: array<vec4f, 9>,
    hue: mat3x3f,
    toon: vec4f,
    wobble: vec4f,
    ghost: vec4f,
}

struct Object {
    placement: mat3x4f,
    tint: vec4f,
    looks: u32,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var clamped: sampler;
@group(0) @binding(5) var solid_depth: texture_2d<f32>;
@group(1) @binding(0) var objects: texture_2d<u32>;

fn read_object(index: u32) -> Object {
    let at = index * 5u;
    let placement = mat3x4(table_floats(objects, at), table_floats(objects, at + 1u), table_floats(objects, at + 2u));
    return Object(placement, table_floats(objects, at + 3u), table_words(objects, at + 4u).x);
}

struct Point {
    // Invariant, so that a later pass finds the very depth that an earlier one wrote.
    @builtin(position) @invariant pixel: vec4f,
    @location(0) clip: vec4f,
    // With the heat of the `weights` look.
    @location(1) position: vec4f,
    @location(2) normal: vec3f,
    @location(3) tangent: vec4f,
    // The first set, then the second.
    @location(4) uvs: vec4f,
    @location(5) color: vec4f,
    @location(6) @interpolate(flat) tint: vec4f,
    @location(7) @interpolate(flat) looks: u32,
}

fn has(looks: u32, look: u32) -> bool {
    return (looks & look) != 0u;
}

fn unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-30));
}

fn project(vertex: SkinVertex, object: Object, heat: f32) -> Point {
    var position = vertex.position;
    if has(object.looks, WOBBLE) {
        position = wobble(scene.wobble, position);
    }
    let clip = scene.clip_from_world * vec4(position, 1.0);
    let uvs = vec4(vertex.uv, vertex.second_uv);
    return Point(
        clip, clip, vec4(position, heat), vertex.normal, vertex.tangent, uvs, vertex.color, object.tint, object.looks,
    );
}

@vertex
fn character(in: SkinInput) -> Point {
    let object = read_object(in.character);
    var heat = 0.0;
    if has(object.looks, WEIGHTS) {
        heat = vertex_heat(in);
    }
    return project(skin(in), object, heat);
}

@vertex
fn prop(
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) second_uv: vec2f,
    @location(4) color: vec4f,
) -> Point {
    let object = read_object(instance);
    let m = object.placement;
    let cofactors = mat3x3(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    let turned = unit(normal * cofactors) * sign(dot(m[0].xyz, cofactors[0]));
    return project(SkinVertex(vec4(position, 1.0) * m, turned, vec4(0.0), uv, second_uv, color), object, 0.0);
}

// From 0 at the top left to 1 at the bottom right, whatever the target's size.
fn screen_uv(clip: vec4f) -> vec2f {
    return clip.xy / clip.w * vec2(0.5, -0.5) + 0.5;
}

// The depth test of a pass whose target may be smaller than the depth buffer.
fn is_hidden(point: Point) -> bool {
    let size = vec2f(textureDimensions(solid_depth));
    let at = clamp(screen_uv(point.clip) * size, vec2(0.0), size - 1.0);
    let depth = point.pixel.z;
    return depth * 1.0005 + fwidth(depth) * 0.5 < textureLoad(solid_depth, vec2i(at), 0).r;
}

// 0 in clear air, and 1 where only the backdrop shows. The square makes the fade even to the eye.
fn fog(position: vec3f) -> f32 {
    let clear = 1.0 - smoothstep(0.0, 1.0, (distance(position, scene.eye.xyz) - scene.fog.x) * scene.fog.y);
    return 1.0 - clear * clear;
}

// For a pass that only writes the stencil.
@fragment
fn mark() {}
