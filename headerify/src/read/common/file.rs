//! The bytes of a model or a clip file, from the disk or from an archive.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::archive::Archive;
use crate::limits;

pub struct File {
    /// What messages call it, and what a clip is named after.
    pub path: PathBuf,
    /// The folder on the disk that holds it, or holds its archive.
    pub folder: PathBuf,
    pub bytes: Vec<u8>,
    pub entry: Option<ArchiveEntry>,
}

/// Where in an archive a file is.
#[derive(Clone)]
pub struct ArchiveEntry {
    pub archive: Rc<Archive>,
    pub path: String,
}

impl ArchiveEntry {
    /// Converts `path`, relative to this entry's folder, to a path from the archive's root.
    pub fn join(&self, path: &str) -> String {
        format!("{}/../{path}", self.path)
    }
}

impl File {
    /// The name that a clip takes from the file.
    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// A whole file, unless it is past the limit.
pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let too_large =
        || io::Error::other(format!("it is larger than the limit of {} bytes", limits::FILE_BYTES));
    let file = std::fs::File::open(path)?;
    let size = file.metadata()?.len();
    if size > limits::FILE_BYTES {
        return Err(too_large());
    }
    // A pipe states no size.
    let mut bytes = Vec::with_capacity(size as usize);
    let read = file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if read as u64 > limits::FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// Undoes a URL's percent escapes.
pub fn unescape(url: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(url).decode_utf8_lossy()
}
