//! What a build script tells cargo.

use std::path::Path;

use crate::diagnostic::{Log, WarningKind, one_line};

/// One directive a line. No text from a file can start a line.
pub fn directives(log: &Log) -> String {
    let is_missed =
        log.warnings.iter().any(|warning| warning.kind() == WarningKind::MissingTexture);
    let out_dir = std::env::var_os("OUT_DIR").and_then(|folder| std::fs::canonicalize(folder).ok());
    let absent =
        log.absent.iter().filter_map(|file| watch_for(file, out_dir.as_deref(), is_missed));
    let mut watched: Vec<&Path> = log.inputs.iter().map(AsRef::as_ref).chain(absent).collect();
    watched.sort_unstable();
    watched.dedup();
    let reruns = watched
        .iter()
        .map(|path| format!("cargo::rerun-if-changed={}\n", one_line(&path.to_string_lossy())));
    reruns.chain(log.warnings.iter().map(|warning| format!("cargo::warning={warning}\n"))).collect()
}

/// What to watch, to learn that `file` has appeared.
///
/// Cargo runs a script every time if a path that it watches is missing, so a file is watched through
/// the nearest folder above it. A folder that holds the build's own output always changes too. There the file itself
/// is watched, but only while a warning says that it `is_missed`.
fn watch_for<'a>(file: &'a Path, out_dir: Option<&Path>, is_missed: bool) -> Option<&'a Path> {
    let folder = file.ancestors().skip(1).find(|above| Path::new(".").join(above).is_dir())?;
    let real = Path::new(".").join(folder).canonicalize().ok()?;
    if out_dir.is_some_and(|out_dir| out_dir.starts_with(&real)) {
        is_missed.then_some(file)
    } else {
        // Cargo would search all of `/` or `/tmp` at every build.
        (real.components().count() > 2).then_some(folder)
    }
}
