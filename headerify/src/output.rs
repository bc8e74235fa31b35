//! Writes files atomically.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;

/// Writes `bytes` to `file`, unless it holds them already: a new time stamp would rebuild a game.
///
/// # Errors
/// If the file cannot be written. An old one is then left whole.
pub fn write(file: &Path, bytes: &[u8]) -> io::Result<()> {
    write_with(file, |out| out.write_all(bytes))
}

/// As [`write`], for content that is never in memory all at once.
pub fn write_with(
    file: &Path,
    content: impl Fn(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        content(&mut out).and_then(|()| out.flush())
    };
    let is_unchanged = |file: &Path| {
        let mut old = Comparer(BufReader::new(File::open(file)?));
        io::Result::Ok(content(&mut old).is_ok() && old.0.fill_buf()?.is_empty())
    };
    // Renaming would replace a link, and must not replace a device such as /dev/stdout.
    let file = &fs::canonicalize(file).unwrap_or_else(|_| file.to_owned());
    match fs::metadata(file) {
        Ok(old) if !old.is_file() => return fill(&File::create(file)?),
        Ok(_) if is_unchanged(file).unwrap_or(false) => return Ok(()),
        _ => {}
    }
    let folder = Path::new(".").join(file.with_file_name(""));
    fs::create_dir_all(&folder)?;
    // Created with the usual permissions, since a temporary file is private by default.
    let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    fill(draft.as_file())?;
    Ok(draft.persist(file).map(drop)?)
}

/// A writer that accepts bytes only while they match the file's.
struct Comparer(BufReader<File>);

impl Write for Comparer {
    fn write(&mut self, new: &[u8]) -> io::Result<usize> {
        let old = self.0.fill_buf()?;
        let length = old.len().min(new.len());
        let taken = if old[..length] == new[..length] { length } else { 0 };
        self.0.consume(taken);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
