//! Splits a joint's name into its words and its side.

use std::ops::Range;

use crate::scene::prefix::without_namespace;
use crate::scene::role::Side;

/// Words that mark control or corrective joints, which are not part of the body's own chain.
const HELPERS: &[&str] = &[
    "ik",
    "fk",
    "pole",
    "target",
    "ctrl",
    "control",
    "ctl",
    "mch",
    "vis",
    "wgt",
    "tweak",
    "helper",
    "socket",
    "slot",
    "attach",
    "dummy",
    "corrective",
    "share",
    "armor",
    "armour",
    "pad",
];
/// What follows a bare `l` or `r` in motion capture's lower-case names, such as `lfemur`.
const GLUED: &[&str] = &[
    "hip", "femur", "tibia", "foot", "toe", "clavicle", "humerus", "radius", "wrist", "hand",
    "finger", "thumb", "thigh", "shin", "knee", "ankle", "shoulder", "elbow", "collar",
];

pub struct Name {
    pub side: Option<Side>,
    /// In lower case, without the namespace and the side.
    words: Vec<String>,
    /// Those words, joined.
    pub stem: String,
}

impl Name {
    pub fn new(name: &str) -> Self {
        let name = without_namespace(name);
        let name = &name[..name.floor_char_boundary(256)];
        let found = sides_in(name).into_iter().next_back();
        let bare = match &found {
            Some((span, _)) => format!("{} {}", &name[..span.start], &name[span.end..]),
            None => name.to_owned(),
        };
        let words: Vec<_> = words(&bare).into_iter().map(|at| bare[at].to_lowercase()).collect();
        Self { side: found.map(|(_, side)| side), stem: words.concat(), words }
    }

    /// Whether any of `parts` is in it, even across words.
    pub fn holds(&self, parts: &[&str]) -> bool {
        parts.iter().any(|part| self.stem.contains(part))
    }

    pub fn has_word(&self, words: &[&str]) -> bool {
        self.words.iter().any(|word| words.contains(&word.as_str()))
    }

    pub fn is_helper(&self) -> bool {
        self.has_word(HELPERS)
    }

    pub fn is_twist(&self) -> bool {
        self.holds(&["twist", "捩"]) || self.has_word(&["roll"])
    }

    /// Whether it only marks where a bone ends.
    pub fn is_tip(&self) -> bool {
        self.has_word(&["end", "nub", "tip", "top", "site"])
    }
}

/// The name for the other side: `right_foot` for `left_foot`, and `Hand.R` for `Hand.L`.
pub fn swap_sides(name: &str) -> String {
    let mut swapped = name.to_owned();
    for (span, side) in sides_in(name).into_iter().rev() {
        let old = &name[span.clone()];
        let spellings =
            [["l", "r"], ["L", "R"], ["left", "right"], ["LEFT", "RIGHT"], ["左", "右"]];
        let spelling = spellings.into_iter().find(|pair| pair[side as usize] == old);
        swapped.replace_range(span, spelling.unwrap_or(["Left", "Right"])[side.other() as usize]);
    }
    swapped
}

/// The range and side of each side marker in a name.
fn sides_in(name: &str) -> Vec<(Range<usize>, Side)> {
    let in_word = |span: Range<usize>| {
        let word = name[span.clone()].to_ascii_lowercase();
        Side::BOTH.into_iter().find_map(|side| {
            let [letter, whole, kanji] = [["l", "left", "左"], ["r", "right", "右"]][side as usize];
            let is_glued = |rest: &str| GLUED.iter().any(|part| rest.starts_with(part));
            let mark =
                [whole, kanji].into_iter().find(|mark| word.starts_with(mark)).or_else(|| {
                    let rest = word.strip_prefix(letter)?;
                    (rest.is_empty() || is_glued(rest)).then_some(letter)
                })?;
            Some((span.start..span.start + mark.len(), side))
        })
    };
    words(name).into_iter().filter_map(in_word).collect()
}

/// Words end at punctuation, at digits and at capitals: `LHipJoint2` has four.
fn words(name: &str) -> Vec<Range<usize>> {
    let letters: Vec<(usize, char)> = name.char_indices().collect();
    let mut words: Vec<Range<usize>> = Vec::new();
    for (index, &(at, letter)) in letters.iter().enumerate() {
        if !letter.is_alphanumeric() {
            continue;
        }
        let before = index.checked_sub(1).map_or(' ', |earlier| letters[earlier].1);
        let leads_lower = letters.get(index + 1).is_some_and(|(_, next)| next.is_lowercase());
        let starts = !before.is_alphanumeric()
            || before.is_numeric() != letter.is_numeric()
            || letter.is_uppercase() && (!before.is_uppercase() || leads_lower);
        match words.last_mut() {
            Some(word) if !starts => word.end = at + letter.len_utf8(),
            _ => words.push(at..at + letter.len_utf8()),
        }
    }
    words
}
