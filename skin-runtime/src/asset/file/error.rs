//! Why a file is refused.

use core::fmt;

/// Why bytes are not loaded as a `.skin` file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// They do not start with a `.skin` file's signature.
    NotSkin,
    /// The file ends early.
    Cut,
    /// It was written by a newer `headerify`, and needs a newer `skin-runtime`.
    Newer,
    /// It was changed after it was written. The text says what is wrong with it.
    Damaged(&'static str),
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotSkin => f.write_str("this is no .skin file"),
            Self::Cut => f.write_str("the .skin file is cut short"),
            Self::Newer => {
                f.write_str("the .skin file was written by a newer headerify; update to play it")
            }
            Self::Damaged(fault) => write!(f, "the .skin file is damaged: {fault}"),
        }
    }
}

impl core::error::Error for LoadError {}
