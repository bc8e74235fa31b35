// `Skinning::shader` adds `SkinInput` and `skin` to this file.

struct Material {
    color: vec3f,
    alpha_cutoff: f32,
}

@group(0) @binding(0) var<uniform> camera: mat4x4f;
@group(0) @binding(1) var<uniform> material: Material;
@group(0) @binding(2) var map: texture_2d<f32>;
@group(0) @binding(3) var map_sampler: sampler;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) normal: vec3f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
}

@vertex
fn vertex(in: SkinInput) -> Fragment {
    let skinned = skin(in);
    return Fragment(camera * vec4(skinned.position, 1.0), skinned.normal, skinned.uv, skinned.color);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let color = textureSample(map, map_sampler, in.uv) * in.color;
    if color.a < material.alpha_cutoff {
        discard;
    }
    let light = 0.25 + 0.8 * max(dot(normalize(in.normal), vec3(-0.36, 0.8, 0.48)), 0.0);
    return vec4(color.rgb * material.color * light, 1.0);
}
