//! Detects when files are saved.
//!
//! It polls, since that also catches a file that is replaced, deleted or on a network drive.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// When a file changed, and its length. `None` while it is missing.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(file: &Path) -> Stamp {
    let about = file.metadata().ok()?;
    Some((about.modified().ok()?, about.len()))
}

#[derive(Default)]
pub struct Files {
    stamps: BTreeMap<PathBuf, Stamp>,
    saving: bool,
}

impl Files {
    /// Watches files that were read at or after `read_at`. One that was saved since then counts as saved.
    pub fn add(&mut self, files: impl IntoIterator<Item = PathBuf>, read_at: SystemTime) {
        let unseen = read_at..SystemTime::now();
        for file in files {
            let seen = |file: &PathBuf| stamp(file).filter(|(saved, _)| !unseen.contains(saved));
            self.stamps.entry(file).or_insert_with_key(seen);
        }
    }

    pub fn catch_up(&mut self) {
        self.were_saved();
        self.saving = false;
    }

    /// Whether a save has finished. An exporter writes in pieces, so it waits for one call with no
    /// change.
    pub fn were_saved(&mut self) -> bool {
        let mut changed = false;
        for (file, old) in &mut self.stamps {
            let new = stamp(file);
            changed |= std::mem::replace(old, new) != new;
        }
        std::mem::replace(&mut self.saving, changed) && !changed
    }
}
