//! Errors and warnings that say where and why.

mod choice;
mod error;
mod place;
mod warning;

use std::path::{Path, PathBuf};

pub use choice::{UnknownName, choose};
pub use error::{Error, nearest};
pub use place::{Place, Text, one_line, short};
pub use warning::{Warning, WarningKind};

/// What a conversion notices on its way.
#[derive(Clone, Debug, Default)]
pub struct Log {
    pub warnings: Vec<Warning>,
    /// Every file that the output depends on.
    pub inputs: Vec<PathBuf>,
    /// Files that were looked for and not found; the output changes if one appears.
    pub absent: Vec<PathBuf>,
}

impl Log {
    /// Says a kind of thing once a file, and counts the rest. `first` runs only the first time.
    pub fn warn(
        &mut self,
        kind: WarningKind,
        file: &Path,
        first: impl FnOnce() -> (Place, String),
    ) {
        match self.warnings.iter_mut().find(|w| w.kind() == kind && w.file() == file) {
            Some(warning) => warning.count += 1,
            None => {
                let (place, message) = first();
                self.warnings.push(Warning { kind, place, message, count: 1 });
            }
        }
    }

    pub fn depends_on(&mut self, file: &Path) {
        if !self.inputs.iter().any(|input| input.as_os_str() == file.as_os_str()) {
            self.inputs.push(file.to_owned());
        }
    }
}
