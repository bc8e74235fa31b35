//! The prefixes that tools put before joints' names.

use std::collections::HashMap;

/// What follows Mixamo's prefix. It is numbered when a character is uploaded again, as in
/// `mixamorig7:`, and other tools replace or drop its colon.
fn after_mixamo(name: &str) -> Option<&str> {
    Some(name.strip_prefix("mixamorig")?.trim_start_matches(|c: char| c.is_ascii_digit()))
}

/// The part of a name that its constant is made from. Games name those constants, so this rule
/// may never change.
pub fn without_mixamo_prefix(name: &str) -> &str {
    after_mixamo(name).and_then(|rest| rest.strip_prefix([':', '_'])).unwrap_or(name)
}

/// Without Mixamo's prefix, or a namespace as in Maya's `rig:Hips` and `rig|Hips`.
pub fn without_namespace(name: &str) -> &str {
    let name = name.rsplit([':', '|']).next().unwrap_or(name);
    after_mixamo(name).unwrap_or(name)
}

/// What follows a well-known rig's first word, such as `Bip01 ` or `Armature_`.
pub fn after_rig_word(name: &str) -> Option<&str> {
    let (word, rest) = name.split_once([' ', '_'])?;
    let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let known = ["bip", "armature", "mixamorig"];
    known.iter().any(|known| known.eq_ignore_ascii_case(word)).then_some(rest)
}

/// The first word, with what ends it, of more than half of the names: `Armature_`, `Bip01 `.
pub fn shared_prefix<'a>(names: &[&'a str]) -> &'a str {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for word in names.iter().filter_map(|name| Some(&name[..=name.find(['_', ' ', '-', '.'])?])) {
        *counts.entry(word).or_default() += 1;
    }
    counts
        .into_iter()
        .find(|&(_, count)| count > 1 && count * 2 > names.len())
        .map_or("", |(word, _)| word)
}
