//! A part of a file that errors and warnings can point at.

use std::fmt;

use super::reading::Reading;
use crate::diagnostic::{Error, Location, WarningKind};

/// A part of the file that is being read. It prints as a message should name it.
pub trait Site: fmt::Display {
    fn reading(&self) -> &Reading<'_>;

    fn location(&self) -> Location;

    /// `cause` should name the site, since a binary file has no line to point at.
    fn error(&self, cause: impl Into<String>) -> Error {
        Error::new(self.location(), cause)
    }

    /// `message` runs only for the file's first warning of this kind.
    fn warn(&self, kind: WarningKind, message: impl FnOnce() -> String) {
        let Reading { log, file, .. } = self.reading();
        log.borrow_mut().warn(kind, &file.path, || (self.location(), message()));
    }
}

impl<S: Site> Site for &S {
    fn reading(&self) -> &Reading<'_> {
        S::reading(self)
    }

    fn location(&self) -> Location {
        S::location(self)
    }
}

/// A site that is known by a path such as `animations[2].channels[0]`, and not by a line.
#[derive(Clone)]
pub struct Item<'a> {
    reading: &'a Reading<'a>,
    path: String,
}

impl<'a> Item<'a> {
    pub fn new(reading: &'a Reading<'a>, path: impl fmt::Display) -> Self {
        Self { reading, path: path.to_string() }
    }

    /// A part of this one.
    #[cfg(feature = "gltf")]
    pub fn join(&self, part: impl fmt::Display) -> Self {
        Self::new(self.reading, format_args!("{self}.{part}"))
    }
}

impl fmt::Display for Item<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)
    }
}

impl Site for Item<'_> {
    fn reading(&self) -> &Reading<'_> {
        self.reading
    }

    fn location(&self) -> Location {
        Location::file(&self.reading.file.path)
    }
}
