//! Why a conversion failed.

use std::fmt;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::location::{Location, one_line};

/// Why a conversion failed: the file, the line, the cause and, where one is known, the fix.
///
/// `Display` and `Debug` both give the readable report, since `main` prints the latter.
pub struct Error(Box<ErrorDetails>);

struct ErrorDetails {
    location: Location,
    cause: String,
    help: Option<String>,
    /// Lines to copy into a file.
    example: Vec<String>,
    /// A missing file that would fix it.
    missing: Option<PathBuf>,
}

impl Error {
    pub(crate) fn new(location: Location, cause: impl Into<String>) -> Self {
        Self(Box::new(ErrorDetails {
            location,
            cause: one_line(&cause.into()),
            help: None,
            example: Vec::new(),
            missing: None,
        }))
    }

    /// Adds a hint on how to fix it, if there is one.
    pub(crate) fn help(mut self, help: impl Into<Option<String>>) -> Self {
        self.0.help = help.into().as_deref().map(one_line);
        self
    }

    /// Adds lines for the user to copy, which follow the hint.
    pub(crate) fn example(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.0.example = lines.into_iter().map(|line| one_line(&line)).collect();
        self
    }

    /// Names a missing file that would fix it.
    pub(crate) fn missing_file(mut self, file: PathBuf) -> Self {
        self.0.missing = Some(file);
        self
    }

    /// The file to watch, since saving it may fix the error.
    pub(crate) fn file_to_watch(&self) -> &Path {
        self.0.missing.as_deref().unwrap_or(self.file())
    }

    /// The file at fault.
    #[must_use]
    pub fn file(&self) -> &Path {
        &self.0.location.file
    }

    /// The line at fault, from 1. `None` if the fault is the whole file's.
    #[must_use]
    pub fn line(&self) -> Option<usize> {
        self.0.location.line_span.as_ref().map(|line_span| line_span.line)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ErrorDetails { location, cause, help, example, .. } = &*self.0;
        write!(f, "{location}: {cause}")?;
        if let Some(line_span) = &location.line_span {
            let snippet = Snippet::source(line_span.excerpt.as_str())
                .line_start(line_span.line)
                .annotation(AnnotationKind::Primary.span(line_span.marked.clone()));
            let report = [Group::with_level(Level::ERROR).element(snippet)];
            write!(f, "\n{}", Renderer::plain().term_width(200).render(&report))?;
        }
        help.as_ref().map_or(Ok(()), |help| write!(f, "\nhelp: {help}"))?;
        example.iter().try_for_each(|line| write!(f, "\n    {line}"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// "did you mean ...?", if one of `names` is near enough to `wanted`.
pub fn nearest<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    // The measure is quadratic, and a name can be as long as the file.
    let short = |name: &str| name.chars().take(100).collect::<String>().to_lowercase();
    let wanted = short(wanted);
    let scored = names.into_iter().map(|name| (strsim::jaro_winkler(&wanted, &short(name)), name));
    let (score, name) = scored.min_by(|a, b| b.0.total_cmp(&a.0))?;
    (score > 0.75).then(|| format!("did you mean `{name}`?"))
}
