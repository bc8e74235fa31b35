//! Atomic file output: a file is complete or absent.

use std::fs::File;
use std::io::{self, BufWriter, Seek};
use std::path::Path;

use crate::Error;

/// A file with no name, so that not even an interrupted program leaves it behind.
pub type Draft = BufWriter<File>;

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Fails early, if the destination's folder cannot be written.
pub fn begin(path: &Path) -> Result<Draft, Error> {
    let draft = tempfile::tempfile_in(folder(path));
    draft.map(BufWriter::new).map_err(|cause| Error::cannot_write(path, cause))
}

pub fn finish(draft: Draft, path: &Path) -> Result<(), Error> {
    let replace = || -> io::Result<()> {
        let mut draft = draft.into_inner()?;
        draft.rewind()?;
        // `File::create_new` gives the permissions of an ordinary file, not a temporary one's.
        let mut file =
            tempfile::Builder::new().make_in(folder(path), |new| File::create_new(new))?;
        io::copy(&mut draft, file.as_file_mut())?;
        file.persist(path)?;
        Ok(())
    };
    replace().map_err(|cause| Error::cannot_write(path, cause))
}
