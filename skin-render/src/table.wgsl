fn table_words(table: texture_2d<u32>, texel: u32) -> vec4u {
    let width = textureDimensions(table).x;
    return textureLoad(table, vec2(texel % width, texel / width), 0);
}

fn table_floats(table: texture_2d<u32>, texel: u32) -> vec4f {
    return bitcast<vec4f>(table_words(table, texel));
}

// For a table of single numbers.
fn table_float(table: texture_2d<u32>, index: u32) -> f32 {
    return table_floats(table, index / 4u)[index % 4u];
}
