struct Shadow {
    clip_from_world: mat4x4f,
    // Points at the light, with a texel's side in metres.
    towards: vec4f,
}

@group(0) @binding(3) var nearer: sampler_comparison;
@group(0) @binding(4) var shadow_map: texture_depth_2d;

// How much of the light reaches a point, from nine filtered comparisons.
fn sunlit(shadow: Shadow, position: vec3f, normal: vec3f) -> f32 {
    // Looking from a little above the surface keeps it from shading itself.
    let lifted = position + (normal * 3.0 + shadow.towards.xyz) * shadow.towards.w;
    let clip = shadow.clip_from_world * vec4(lifted, 1.0);
    let texel = 1.0 / vec2f(textureDimensions(shadow_map));
    var lit = 0.0;
    for (var i = 0; i < 9; i++) {
        let offset = vec2(f32(i % 3 - 1), f32(i / 3 - 1)) * 1.25 * texel;
        lit += textureSampleCompareLevel(shadow_map, nearer, screen_uv(clip) + offset, saturate(clip.z));
    }
    return mix(lit / 9.0, 1.0, smoothstep(0.9, 1.0, max(abs(clip.x), abs(clip.y))));
}

// Holes, and glass, let the light through.
@fragment
fn mostly_solid(point: Point) {
    if read_color(point).a < 0.5 {
        discard;
    }
}
