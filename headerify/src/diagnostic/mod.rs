//! Errors and warnings that say where and why.

mod choice;
mod error;
mod location;
mod warning;

use std::path::{Path, PathBuf};

pub use choice::{UnknownName, choose};
pub use error::{Error, nearest};
pub use location::{Location, Text, one_line, short};
pub use warning::{Warning, WarningKind};

/// The warnings and file dependencies of a conversion.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Log {
    pub warnings: Vec<Warning>,
    /// Every file that the output depends on.
    pub inputs: Vec<PathBuf>,
    /// Files that were looked for and not found; the output changes if one appears.
    pub absent: Vec<PathBuf>,
    /// Paths that were tried before a file was found at another. They are too many for cargo to
    /// watch, but the cache checks them.
    pub passed_over: Vec<PathBuf>,
}

impl Log {
    /// Records the first warning of each kind in a file, and counts the rest. `first` runs only the
    /// first time.
    pub fn warn(
        &mut self,
        kind: WarningKind,
        file: &Path,
        first: impl FnOnce() -> (Location, String),
    ) {
        match self.warnings.iter_mut().find(|w| w.kind() == kind && w.file() == file) {
            Some(warning) => warning.count += 1,
            None => {
                let (location, message) = first();
                self.warnings.push(Warning { kind, location, message, count: 1 });
            }
        }
    }

    /// Merges in another log.
    pub fn append(&mut self, other: Self) {
        for new in other.warnings {
            let is_same = |old: &&mut Warning| old.kind == new.kind && old.file() == new.file();
            match self.warnings.iter_mut().find(is_same) {
                Some(old) => old.count += new.count,
                None => self.warnings.push(new),
            }
        }
        other.inputs.iter().for_each(|input| self.depends_on(input));
        self.absent.extend(other.absent);
        self.passed_over.extend(other.passed_over);
    }

    pub fn depends_on(&mut self, file: &Path) {
        if !self.inputs.iter().any(|input| input.as_os_str() == file.as_os_str()) {
            self.inputs.push(file.to_owned());
        }
    }
}
