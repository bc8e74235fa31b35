@group(SKIN_GROUP) @binding(3) var skin_list: texture_2d<u32>;

fn skin_list_texel(at: u32) -> vec4u {
    return textureLoad(skin_list, vec2(at % SKIN_ROW, at / SKIN_ROW), 0);
}
