//! Changes numbers, references and whole elements of a Collada file.

use std::ops::Range;

use super::{NUMBERS, Random};

const WORDS: &[&str] = &[
    "STEP",
    "BEZIER",
    "HERMITE",
    "CARDINAL",
    "BSPLINE",
    "CYCLE",
    "CYCLE_RELATIVE",
    "OSCILLATE",
    "GRADIENT",
    "RELATIVE",
    "JOINT",
    "NODE",
    "X_UP",
    "Z_UP",
    "NORMAL",
    "TEXCOORD",
    "COLOR",
    "float4x4",
    "",
];

pub fn change(text: &str, random: &mut Random) -> Option<String> {
    let xml = roxmltree::Document::parse(text).ok()?;
    let elements: Vec<_> = xml.descendants().filter(|node| node.is_element()).skip(1).collect();
    let (element, other) = (random.pick(&elements)?, random.pick(&elements)?);
    let start = element.range().start;
    let (range, new) = match random.below(8) {
        0 => (element.range(), ""),
        1 => (start..start, &text[element.range()]),
        2 => (start..start, &text[other.range()]),
        3 => {
            let all = || elements.iter().flat_map(|element| element.attributes());
            let attribute = random.pick(&all().collect::<Vec<_>>())?;
            let alike = all().filter(|other| other.name() == attribute.name());
            let alike = random.pick(&alike.collect::<Vec<_>>())?.value();
            let choices = [alike, alike, random.pick(NUMBERS)?, random.pick(WORDS)?];
            (attribute.range_value(), random.pick(&choices)?)
        }
        4..7 => {
            let runs = xml.descendants().filter(|node| node.is_text()).map(|node| node.range());
            let runs: Vec<_> = runs.filter(|run| !text[run.clone()].trim().is_empty()).collect();
            let run = random.pick(&runs)?;
            let word = random.pick(&words(text, run))?;
            let is_number = text[word.clone()].parse::<f64>().is_ok();
            (word, random.pick(if is_number { NUMBERS } else { WORDS })?)
        }
        _ => return None,
    };
    Some([&text[..range.start], new, &text[range.end..]].concat())
}

fn words(text: &str, run: Range<usize>) -> Vec<Range<usize>> {
    let place = |word: &str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    };
    text[run].split_whitespace().map(place).collect()
}
