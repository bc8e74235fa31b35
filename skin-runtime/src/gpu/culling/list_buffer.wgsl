@group(SKIN_GROUP) @binding(3) var<storage> skin_list: array<vec4u>;

fn skin_list_texel(at: u32) -> vec4u {
    return skin_list[at];
}
