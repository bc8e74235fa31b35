//! Numbers, as exporters spell them.

use std::rc::Rc;

use super::Result;
use super::element::Element;
use crate::diagnostic::short;
use crate::limits;
use crate::read::common::{Quota, Site};

/// The index -1: no joint in a skin, and no value in an attribute that only some faces have.
pub const NO_INDEX: u32 = u32::MAX;

pub fn parse_number(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| decimal_comma(word)).or_else(|| c_runtime_not_a_number(word))
}

/// Exporters that print under a French or German locale write `0,5`. Some scripts write `0.5,`.
fn decimal_comma(word: &str) -> Option<f64> {
    let word = word.trim_end_matches(',');
    let mut buffer = [0; 64];
    let copy = buffer.get_mut(..word.len())?;
    for (to, from) in copy.iter_mut().zip(word.bytes()) {
        *to = if from == b',' { b'.' } else { from };
    }
    str::from_utf8(copy).ok()?.parse().ok()
}

/// Microsoft's C runtime prints `1.#QNAN`, `-1.#IND00`, `1.#INF` and `-nan(ind)`.
fn c_runtime_not_a_number(word: &str) -> Option<f64> {
    let word = word.trim_start_matches(['-', '+']);
    ["1.#", "1,#", "nan("].iter().any(|start| word.starts_with(start)).then_some(f64::NAN)
}

/// Scripts that keep all numbers as floats write the index `3.0`.
fn parse_index(word: &str) -> Option<u32> {
    word.parse().ok().filter(|&index| index != NO_INDEX).or_else(|| match parse_number(word)? {
        -1.0 => Some(NO_INDEX),
        integer_attribute
            if integer_attribute.fract() == 0.0
                && (0.0..f64::from(NO_INDEX)).contains(&integer_attribute) =>
        {
            Some(integer_attribute as u32)
        }
        _ => None,
    })
}

impl Element<'_> {
    /// Its text as numbers, which may be infinite or NaN. It is parsed only once.
    pub fn numbers(self) -> Result<Rc<Vec<f64>>> {
        if let Some(numbers) = self.document.arrays.borrow().get(&self.key()) {
            return Ok(Rc::clone(numbers));
        }
        self.count()?;
        let mut numbers = Vec::new();
        self.parse_words(&mut numbers, "a number", parse_number)?;
        numbers.shrink_to_fit();
        let numbers = Rc::new(numbers);
        self.document.arrays.borrow_mut().insert(self.key(), Rc::clone(&numbers));
        Ok(numbers)
    }

    /// Adds its text, as indices.
    pub fn indices(self, into: &mut Vec<u32>) -> Result<()> {
        self.parse_words(into, "an index", parse_index)
    }

    fn parse_words<T>(
        self,
        into: &mut Vec<T>,
        what: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<()> {
        let (text, start, allowed) = (self.text(), into.len(), Quota::Numbers.left(self));
        Quota::Steps.spend(text.len() / 16, self)?;
        for word in text.split_ascii_whitespace() {
            let Some(value) = parse(word) else {
                let cause = format!("`{}` in {self} is not {what}", short(word));
                return Err(self.error_at_word(into.len() - start, cause));
            };
            into.push(value);
            if into.len() - start > allowed {
                break;
            }
        }
        Quota::Numbers.spend(into.len() - start, self)
    }

    /// An integer attribute: a count, an offset or a stride.
    pub fn integer_attribute(self, name: &str) -> Result<Option<usize>> {
        let Some(text) = self.attribute(name).map(str::trim).filter(|text| !text.is_empty()) else {
            return Ok(None);
        };
        let problem = match parse_number(text) {
            Some(size) if size > limits::NUMBERS as f64 => {
                format!("past the limit of {}", limits::NUMBERS)
            }
            Some(size) if size >= 0.0 && size.fract() == 0.0 => return Ok(Some(size as usize)),
            _ => "which is not a whole number".to_owned(),
        };
        Err(self.error(format!("the {name} of {self} is `{}`, {problem}", short(text))))
    }

    /// Its `count` attribute. The real data takes precedence, and nothing is allocated from this.
    pub fn count(self) -> Result<Option<usize>> {
        self.integer_attribute("count")
    }
}
