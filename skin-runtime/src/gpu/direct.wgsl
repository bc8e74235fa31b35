// A draw's instances are the characters themselves.

// The same as `character`. In a culled crowd's shaders the two differ.
fn skin_member(character: u32) -> u32 {
    return character;
}

fn skin_slot(character: u32) -> u32 {
    return character - skin_layout.first_character;
}
