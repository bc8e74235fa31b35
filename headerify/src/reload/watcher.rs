//! Converts a model, and sees when it must be converted again.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::TempDir;

use super::files::Files;
use crate::cache::Cache;
use crate::diagnostic::Log;
use crate::{Baked, Config, Error};

/// The files of one model, and a cache of what they gave.
pub struct Watcher {
    files: Files,
    folder: Option<TempDir>,
}

impl Default for Watcher {
    fn default() -> Self {
        Self { files: Files::default(), folder: TempDir::new().ok() }
    }
}

impl Watcher {
    /// Converts, and watches the files that were read or looked for, even if it fails.
    ///
    /// # Errors
    /// As [`Config::bake`].
    pub fn bake(&mut self, config: &Config) -> Result<Baked, Error> {
        let (start, mut failed) = (SystemTime::now(), Log::default());
        // This conversion covers every save so far.
        self.files.catch_up();
        let cache = self
            .folder
            .as_ref()
            .map_or_else(Cache::default, |folder| Cache::in_folder(folder.path().to_owned()));
        let outcome = config.bake_logging(&cache, &mut failed);
        let (log, culprit) = outcome.as_ref().map_or_else(
            |error| (&failed, Some(error.file_to_watch())),
            |baked| (&baked.log, None),
        );
        let looked_for =
            log.inputs.iter().chain(&log.absent).chain(&log.passed_over).map(PathBuf::as_path);
        self.files.add(looked_for.chain(culprit).map(Path::to_owned), start);
        outcome.inspect(|_| cache.prune())
    }

    /// Whether any of its files has been saved since the last call or conversion.
    pub fn were_saved(&mut self) -> bool {
        self.files.were_saved()
    }

    pub(super) fn also_watch(&mut self, file: PathBuf) {
        self.files.add([file], SystemTime::now());
    }
}
