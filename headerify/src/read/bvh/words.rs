//! A BVH file's text, word by word.

use std::fmt;
use std::ops::Range;

use crate::diagnostic::{Location, short};
use crate::read::common::{Reading, Result, Site, is_usable, unusable};

/// A token of the text. It is empty at the end of the file.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    reading: &'a Reading<'a>,
    file: &'a str,
    start: usize,
    pub text: &'a str,
}

impl Word<'_> {
    pub fn is(&self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
        Err(self.error(format!("expected {what}, and found {self}")))
    }

    pub fn number(&self) -> Result<f64> {
        // Some locales have tools write a decimal comma.
        match self.text.parse().or_else(|_| self.text.replace(',', ".").parse()) {
            Ok(number) if is_usable(number) => Ok(number),
            Ok(number) => Err(self.error(format!("this number is {}", unusable(number)))),
            Err(_) => self.expected("a number"),
        }
    }

    pub fn count(&self) -> Result<usize> {
        self.text.parse().or_else(|_| self.expected("a count"))
    }
}

impl fmt::Display for Word<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.text {
            "" => f.write_str("the end of the file"),
            text => write!(f, "`{}`", short(text)),
        }
    }
}

impl Site for Word<'_> {
    fn reading(&self) -> &Reading<'_> {
        self.reading
    }

    fn location(&self) -> Location {
        Location::at(&self.reading.file.path, self.file, self.start..self.start + self.text.len())
    }
}

#[derive(Clone)]
pub struct Words<'a> {
    reading: &'a Reading<'a>,
    text: &'a str,
    at: usize,
}

impl<'a> Words<'a> {
    pub fn new(reading: &'a Reading<'a>, text: &'a str) -> Self {
        // Old tools end a file with a control character.
        Self { reading, text: text.trim_end_matches(|c: char| c <= ' '), at: 0 }
    }

    fn take(&mut self, span: Range<usize>) -> Word<'a> {
        self.at = span.end;
        Word { reading: self.reading, file: self.text, start: span.start, text: &self.text[span] }
    }

    /// The offset of the first byte from `start` on that satisfies `ends`, or the text's length.
    fn find(&self, start: usize, ends: impl Fn(u8) -> bool) -> usize {
        let rest = &self.text.as_bytes()[start..];
        start + rest.iter().position(|&byte| ends(byte)).unwrap_or(rest.len())
    }

    /// A brace and a colon are words of their own.
    pub fn word(&mut self) -> Word<'a> {
        let start = self.find(self.at, |byte| byte > b' ');
        let end = self.find(start, |byte| byte <= b' ' || matches!(byte, b'{' | b'}' | b':'));
        self.take(start..end.max(start + 1).min(self.text.len()))
    }

    /// Whether the next word is on a later line, or is the end of the file.
    pub fn is_at_line_end(&self) -> bool {
        let next = self.find(self.at, |byte| byte > b' ' || matches!(byte, b'\n' | b'\r'));
        self.text.as_bytes().get(next).is_none_or(|&byte| byte <= b' ')
    }

    /// A joint's name: the rest of the line up to a brace. Biped's have spaces.
    pub fn name(&mut self) -> Word<'a> {
        let start = self.find(self.at, |byte| byte > b' ');
        let end = self.find(start, |byte| matches!(byte, b'\n' | b'\r' | b'{'));
        self.take(start..start + self.text[start..end].trim_end().len())
    }

    pub fn expect(&mut self, keyword: &str) -> Result<()> {
        let word = self.word();
        if word.is(keyword) { Ok(()) } else { word.expected(&format!("`{keyword}`")) }
    }

    /// Consumes `keyword` if it is next.
    pub fn skip(&mut self, keyword: &str) -> bool {
        let mut ahead = self.clone();
        let is_there = ahead.word().is(keyword);
        if is_there {
            *self = ahead;
        }
        is_there
    }
}
