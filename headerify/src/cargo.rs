//! What a build script tells cargo.

use std::path::Path;

use crate::diagnostic::{Log, WarningKind, one_line};

/// One directive a line. No text from a file can start a line.
pub fn directives(log: &Log) -> String {
    let is_reported_missing =
        log.warnings.iter().any(|warning| warning.kind() == WarningKind::MissingTexture);
    let out_dir = std::env::var_os("OUT_DIR").and_then(|folder| std::fs::canonicalize(folder).ok());
    let absent = log
        .absent
        .iter()
        .filter_map(|file| watch_for(file, out_dir.as_deref(), is_reported_missing));
    let mut watched: Vec<&Path> = log.inputs.iter().map(AsRef::as_ref).chain(absent).collect();
    watched.sort_unstable();
    watched.dedup();
    let reruns = watched
        .iter()
        .map(|path| format!("cargo::rerun-if-changed={}\n", one_line(&path.to_string_lossy())));
    reruns.chain(log.warnings.iter().map(|warning| format!("cargo::warning={warning}\n"))).collect()
}

/// The path to watch so that cargo notices when `file` appears.
///
/// Cargo reruns a script every time if a watched path is missing, so the nearest existing folder is
/// watched instead. A folder that holds the build's own output always changes too. In that case the
/// file itself is watched, but only if a warning reports it missing.
fn watch_for<'a>(
    file: &'a Path,
    out_dir: Option<&Path>,
    is_reported_missing: bool,
) -> Option<&'a Path> {
    let folder = file.ancestors().skip(1).find(|above| Path::new(".").join(above).is_dir())?;
    let real = Path::new(".").join(folder).canonicalize().ok()?;
    if out_dir.is_some_and(|out_dir| out_dir.starts_with(&real)) {
        is_reported_missing.then_some(file)
    } else {
        // Cargo would search all of `/` or `/tmp` at every build.
        (real.components().count() > 2).then_some(folder)
    }
}
