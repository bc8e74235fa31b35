//! Source locations.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Bytes of an excerpt kept on each side of the fault, and of the fault itself.
const CONTEXT: usize = 48;

/// A file, and optionally a span in one of its lines.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Location {
    pub file: PathBuf,
    pub line_span: Option<LineSpan>,
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct LineSpan {
    /// From 1.
    pub line: usize,
    /// A short part of that line.
    pub excerpt: String,
    /// The bytes of `excerpt` that are at fault.
    pub marked: Range<usize>,
}

impl Location {
    pub fn file(file: &Path) -> Self {
        Self { file: file.to_owned(), line_span: None }
    }

    /// The bytes `span` of `text`, which is the content of `file`. [`Text`] is quicker for many.
    pub fn at(file: &Path, text: &str, span: Range<usize>) -> Self {
        Text::new(file, text).location(span)
    }
}

/// A text file's content, which finds any number of locations in linear total time.
pub struct Text<'a> {
    file: &'a Path,
    text: &'a str,
    /// Where each line but the first starts.
    line_starts: OnceCell<Vec<u32>>,
}

impl<'a> Text<'a> {
    pub fn new(file: &'a Path, text: &'a str) -> Self {
        Self { file, text, line_starts: OnceCell::new() }
    }

    pub fn file(&self) -> &'a Path {
        self.file
    }

    pub fn as_str(&self) -> &'a str {
        self.text
    }

    /// The location of a range of its bytes.
    pub fn location(&self, span: Range<usize>) -> Location {
        let text = self.text;
        let starts = self.line_starts.get_or_init(|| {
            let ends = text.match_indices(['\n', '\r']).map(|(at, _)| at);
            ends.filter(|&at| !text[at..].starts_with("\r\n")).map(|at| at as u32 + 1).collect()
        });
        let start = text.floor_char_boundary(span.start);
        let index = starts.partition_point(|&line| line as usize <= start);
        let first = index.checked_sub(1).map_or(0, |earlier| starts[earlier] as usize);
        let last = starts.get(index).map_or(text.len(), |&next| next as usize);
        let before = text[first..start].trim_start().trim_end_matches('\r');
        let after = text[start..last].trim_end_matches(['\n', '\r']);
        let (marked, after) = after.split_at(after.floor_char_boundary(span.len().min(CONTEXT)));
        let head = before.ceil_char_boundary(before.len().saturating_sub(CONTEXT));
        let tail = after.floor_char_boundary(CONTEXT);
        let dots = |cut: bool| if cut { "..." } else { "" };
        let shown = |text: &str| one_line(&text.replace('\t', " "));
        let (lead, marked) =
            (format!("{}{}", dots(head > 0), shown(&before[head..])), shown(marked));
        let excerpt =
            format!("{lead}{marked}{}{}", shown(&after[..tail]), dots(tail < after.len()));
        let marked = lead.len()..lead.len() + marked.len();
        Location {
            file: self.file.to_owned(),
            line_span: Some(LineSpan { line: index + 1, excerpt, marked }),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", one_line(&self.file.to_string_lossy()))?;
        self.line_span.as_ref().map_or(Ok(()), |line_span| write!(f, ":{}", line_span.line))
    }
}

/// Text from a file, cut to fit a message.
pub fn short(text: &str) -> Cow<'_, str> {
    let end = text.floor_char_boundary(100);
    if end == text.len() { text.into() } else { format!("{}...", &text[..end]).into() }
}

/// A control character, a line separator, or one that changes the direction of text.
fn needs_escape(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes control and direction characters, so that text from a file can neither start a line of
/// its own (a cargo directive, say) nor control a terminal.
pub fn one_line(text: &str) -> String {
    text.chars()
        .map(|c| if needs_escape(c) { c.escape_default().collect() } else { c.to_string() })
        .collect()
}
