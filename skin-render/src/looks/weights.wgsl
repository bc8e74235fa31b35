@group(1) @binding(1) var bone_heat: texture_2d<u32>;

fn heat_of(bones: vec4u, weights: vec4f) -> f32 {
    var heat = 0.0;
    for (var i = 0; i < 4; i++) {
        heat += table_float(bone_heat, bones[i]) * weights[i];
    }
    return heat;
}

fn vertex_heat(in: SkinInput) -> f32 {
    let extra = skin_extra_influences(in);
    return heat_of(in.bones, in.weights) + heat_of(extra.bones, extra.weights);
}

// Blue, cyan, green, yellow and red, as modelling tools paint weights.
fn heat_color(heat: f32) -> vec3f {
    let ramp = saturate(2.0 - abs(saturate(heat) * 4.0 - vec3(4.0, 2.0, 0.0)));
    return ramp * ramp * 0.85 + 0.02;
}
