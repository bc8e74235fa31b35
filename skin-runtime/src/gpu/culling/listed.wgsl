// A draw's instances are a range of a list, which `lists.rs` describes.

// The index of the header word that holds the range's start.
@group(SKIN_GROUP) @binding(4) var<uniform> skin_run: vec4u;

fn skin_list_word(index: u32) -> u32 {
    return skin_list_texel(index / 4u)[index % 4u];
}

fn skin_list_entry(character: u32) -> u32 {
    return skin_list_word(skin_list_word(skin_run.x) + character);
}

// The index of the crowd's member that this instance draws.
fn skin_member(character: u32) -> u32 {
    return skin_layout.first_character + (skin_list_entry(character) & 0xffffu);
}

fn skin_slot(character: u32) -> u32 {
    return skin_list_entry(character) >> 16u;
}
