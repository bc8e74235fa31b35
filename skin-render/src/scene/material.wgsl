// Reads a material and its maps at one point.

struct Map {
    // The first row of the UV transform, and 1 for the second UV set.
    u: vec4f,
    // The second row, and 1 if the channel is inverted.
    v: vec4f,
    channel: vec4f,
}

struct Material {
    ambient: vec4f,
    // With the opacity.
    color: vec4f,
    // With the shininess.
    specular: vec4f,
    // With the alpha cut-off, which is negative if there is none.
    emission: vec4f,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    shading: u32,
    // A bit for each map.
    has_map: u32,
    uses_map_alpha: u32,
    uses_vertex_alpha: u32,
    // With its shift.
    shade: vec4f,
    shade_sharpness: f32,
    transmission: f32,
    padding: vec2f,
    maps: array<Map, 8>,
}

const BLINN_PHONG = 0u;
const METALLIC_ROUGHNESS = 1u;
const UNLIT = 2u;
const MTOON = 3u;

const DIFFUSE = 0u;
// In a toon material, the shade map.
const SPECULAR = 1u;
const EMISSION = 2u;
const NORMAL = 3u;
const METALLIC = 4u;
const ROUGHNESS = 5u;
const OCCLUSION = 6u;
// In a material with transmission, the transmission map.
const OPACITY = 7u;

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var diffuse_map: texture_2d<f32>;
@group(2) @binding(2) var diffuse_sampler: sampler;
@group(2) @binding(3) var specular_map: texture_2d<f32>;
@group(2) @binding(4) var specular_sampler: sampler;
@group(2) @binding(5) var emission_map: texture_2d<f32>;
@group(2) @binding(6) var emission_sampler: sampler;
@group(2) @binding(7) var normal_map: texture_2d<f32>;
@group(2) @binding(8) var normal_sampler: sampler;
@group(2) @binding(9) var metallic_map: texture_2d<f32>;
@group(2) @binding(10) var metallic_sampler: sampler;
@group(2) @binding(11) var roughness_map: texture_2d<f32>;
@group(2) @binding(12) var roughness_sampler: sampler;
@group(2) @binding(13) var occlusion_map: texture_2d<f32>;
@group(2) @binding(14) var occlusion_sampler: sampler;
@group(2) @binding(15) var opacity_map: texture_2d<f32>;
@group(2) @binding(16) var opacity_sampler: sampler;

// One point of a material, with its maps read.
struct Surface {
    position: vec3f,
    normal: vec3f,
    ambient: vec3f,
    diffuse: vec3f,
    // With the shininess. On a microfacet surface, the reflectance head on, with the roughness.
    specular: vec4f,
    emission: vec3f,
    alpha: f32,
    microfacet: bool,
}

fn has_map(kind: u32) -> bool {
    return has(material.has_map, 1u << kind);
}

fn map_uv(point: Point, kind: u32) -> vec2f {
    let map = material.maps[kind];
    let uv = vec3(select(point.uvs.xy, point.uvs.zw, map.u.w != 0.0), 1.0);
    return vec2(dot(map.u.xyz, uv), dot(map.v.xyz, uv));
}

// The one number that a map of this kind gives.
fn map_value(texel: vec4f, kind: u32) -> f32 {
    return abs(material.maps[kind].v.w - dot(texel, material.maps[kind].channel));
}

fn mapped_normal(point: Point, normal: vec3f) -> vec3f {
    let uv = map_uv(point, NORMAL);
    let bump = (textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0) * vec3(vec2(material.normal_scale), 1.0);
    // Without tangents, the UVs' screen-space derivatives give a tangent frame. V points down.
    let across = mat2x3(cross(dpdy(point.position.xyz), normal), cross(normal, dpdx(point.position.xyz)));
    let facing = sign(dot(across[0], dpdx(point.position.xyz)));
    let du = vec2(dpdx(uv.x), dpdy(uv.x));
    let dv = vec2(dpdx(uv.y), dpdy(uv.y));
    var frame = mat3x3(unit(across * du) * facing, -unit(across * dv) * facing, normal);
    if point.tangent.w != 0.0 {
        frame = mat3x3(point.tangent.xyz, cross(normal, point.tangent.xyz) * point.tangent.w, normal);
    }
    return unit(frame * bump);
}

// What multiplies the material's colours, and the finished alpha.
fn read_color(point: Point) -> vec4f {
    var color = vec4(point.color.rgb, select(1.0, point.color.a, material.uses_vertex_alpha != 0u) * material.color.a);
    if has_map(DIFFUSE) {
        let texel = textureSample(diffuse_map, diffuse_sampler, map_uv(point, DIFFUSE));
        color *= vec4(texel.rgb, select(1.0, texel.a, material.uses_map_alpha != 0u));
    }
    var mapped = 1.0;
    if has_map(OPACITY) {
        mapped = map_value(textureSample(opacity_map, opacity_sampler, map_uv(point, OPACITY)), OPACITY);
    }
    color.a *= select(mapped, 1.0, material.transmission > 0.0);
    color.a = select(step(material.emission.w, color.a), color.a, material.emission.w < 0.0);
    if material.transmission > 0.0 {
        // Blending cannot tint what is behind, so glass hides as much as it would absorb, and keeps a trace.
        let passed = dot(color.rgb * material.color.rgb, vec3(0.2126, 0.7152, 0.0722)) * (1.0 - read_finish(point).x);
        color.a *= 1.0 - material.transmission * mapped * 0.93 * sqrt(saturate(passed));
    }
    return color * point.tint;
}

// The metalness, the roughness, and how much ambient light arrives.
fn read_finish(point: Point) -> vec3f {
    var finish = vec3(material.metallic, material.roughness, 1.0);
    if has_map(METALLIC) {
        finish.x *= map_value(textureSample(metallic_map, metallic_sampler, map_uv(point, METALLIC)), METALLIC);
    }
    if has_map(ROUGHNESS) {
        finish.y *= map_value(textureSample(roughness_map, roughness_sampler, map_uv(point, ROUGHNESS)), ROUGHNESS);
    }
    if has_map(OCCLUSION) {
        let open = map_value(textureSample(occlusion_map, occlusion_sampler, map_uv(point, OCCLUSION)), OCCLUSION);
        finish.z = mix(1.0, open, material.occlusion_strength);
    }
    return finish;
}

fn read_surface(point: Point, front: bool) -> Surface {
    var color = read_color(point);
    var specular = select(material.specular, material.shade * point.tint, material.shading == MTOON);
    var emission = material.emission.rgb * point.tint.rgb;
    var normal = unit(point.normal);
    if has_map(SPECULAR) {
        specular *= vec4(textureSample(specular_map, specular_sampler, map_uv(point, SPECULAR)).rgb, 1.0);
    }
    if has_map(EMISSION) {
        emission *= textureSample(emission_map, emission_sampler, map_uv(point, EMISSION)).rgb;
    }
    if has_map(NORMAL) {
        normal = mapped_normal(point, normal);
    }
    let finish = read_finish(point);
    if has(point.looks, LIGHTMAP) && scene.has_lightmap != 0u {
        color *= vec4(baked_light(point.uvs.zw), 1.0);
    }
    var surface = Surface(
        point.position.xyz,
        select(-normal, normal, front),
        material.ambient.rgb * color.rgb * finish.z,
        material.color.rgb * color.rgb,
        specular,
        emission,
        color.a,
        material.shading == METALLIC_ROUGHNESS,
    );
    if has(point.looks, HUE) {
        surface.ambient = turn_hue(scene.hue, surface.ambient);
        surface.diffuse = turn_hue(scene.hue, surface.diffuse);
        surface.emission = turn_hue(scene.hue, surface.emission);
    }
    if surface.microfacet {
        surface.specular = vec4(mix(vec3(0.04), surface.diffuse, finish.x), finish.y);
        surface.diffuse *= 1.0 - finish.x;
    }
    if material.shading == MTOON {
        // MToon goes from its shade colour to its base colour as it faces the key light.
        let facing = dot(surface.normal, scene.lights.towards[0].xyz) + material.shade.w;
        let lit = saturate(facing / max(2.0 - 2.0 * material.shade_sharpness, 1e-3) + 0.5);
        surface = plain_surface(surface, vec3(0.0), mix(specular.rgb, surface.diffuse, lit) + surface.emission);
    }
    if material.shading == UNLIT {
        surface = plain_surface(surface, vec3(0.0), surface.diffuse);
    }
    if has(point.looks, WEIGHTS) {
        surface = plain_surface(surface, heat_color(point.position.w), vec3(0.0));
    }
    return surface;
}

// A matte surface that replaces another.
fn plain_surface(other: Surface, color: vec3f, emission: vec3f) -> Surface {
    return Surface(other.position, other.normal, color, color, vec4(0.0), emission, other.alpha, false);
}
