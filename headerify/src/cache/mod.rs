//! Keeps the results of slow steps between runs of a build script.
//!
//! Each result is a file that is named after its [`CacheKey`], and ends with a checksum. One that is
//! missing, damaged or cannot be written only costs the time to work it out again.

mod fields;
mod key;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::fields::{bulk, plain};
pub use self::key::CacheKey;
use crate::Error;
use crate::diagnostic::Log;
use crate::read::common::Listings;

/// The default one keeps nothing.
#[derive(Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    opened: Option<SystemTime>,
    used: Mutex<HashSet<PathBuf>>,
    file_hashes: Mutex<HashMap<PathBuf, Option<u64>>>,
}

/// A cached result, with hashes of the files that it was read from.
#[derive(Serialize, Deserialize)]
struct CachedRead<T> {
    value: T,
    log: Log,
    /// For each of the log's inputs.
    hashes: Vec<u64>,
}

impl Cache {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder: Some(folder), opened: Some(SystemTime::now()), ..Self::default() }
    }

    /// The start of a key for one kind of result.
    pub fn key(&self, step: &str) -> CacheKey {
        if self.folder.is_some() { CacheKey::new(step) } else { CacheKey::NONE }
    }

    /// The result of `work`, which must depend on nothing that `key` lacks.
    pub fn get_or<T: Serialize + DeserializeOwned>(
        &self,
        key: &CacheKey,
        work: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.load(key).map_or_else(|| work().inspect(|value| _ = self.store(key, value)), Ok)
    }

    /// As [`get_or`](Self::get_or), for work that also depends on the files that it logs.
    pub fn get_or_read<T: Serialize + DeserializeOwned>(
        &self,
        key: &CacheKey,
        log: &mut Log,
        read: impl FnOnce(&mut Log) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.get_or_read_if(key, log, read, |_| true)
    }

    /// As [`get_or_read`](Self::get_or_read), but it stores only a result that `is_worth_storing`.
    pub fn get_or_read_if<T: Serialize + DeserializeOwned>(
        &self,
        key: &CacheKey,
        log: &mut Log,
        read: impl FnOnce(&mut Log) -> Result<T, Error>,
        is_worth_storing: impl FnOnce(&T) -> bool,
    ) -> Result<T, Error> {
        let is_fresh = |CachedRead { log, hashes, .. }: &CachedRead<T>| {
            let search = &mut Listings::default();
            self.hashes(log).as_ref() == Some(hashes)
                && log.absent.iter().chain(&log.passed_over).all(|file| search.find(file).is_none())
        };
        if let Some(cached) = self.load(key).filter(is_fresh) {
            log.append(cached.log);
            return Ok(cached.value);
        }
        let mut own = Log::default();
        let value = read(&mut own).inspect_err(|_| log.append(own.clone()))?;
        let hashes = is_worth_storing(&value).then(|| self.hashes(&own)).flatten();
        let is_known = hashes.is_some();
        let cached = CachedRead { value, log: own, hashes: hashes.unwrap_or_default() };
        if is_known {
            self.store(key, &cached);
        }
        log.append(cached.log);
        Ok(cached.value)
    }

    /// Removes the results that nothing has asked for.
    pub fn prune(&self) {
        let (entries, used) = (self.folder.iter().flat_map(fs::read_dir), lock(&self.used));
        for entry in entries.flatten().flatten().filter(|entry| !used.contains(&entry.path())) {
            let _ = fs::remove_file(entry.path());
        }
    }

    /// `None` if an input cannot be read, or was modified during this run and so may differ from
    /// what was read.
    fn hashes(&self, log: &Log) -> Option<Vec<u64>> {
        let opened = self.opened?;
        let hash = |file: &Path| {
            let bytes = fs::read(file).ok()?;
            let saved = fs::metadata(file).and_then(|metadata| metadata.modified()).ok()?;
            (!(opened..=SystemTime::now()).contains(&saved)).then(|| checksum(&bytes))
        };
        let mut known = lock(&self.file_hashes);
        let of_input = |file: &PathBuf| *known.entry(file.clone()).or_insert_with(|| hash(file));
        log.inputs.iter().map(of_input).collect()
    }

    fn file(&self, key: &CacheKey) -> Option<PathBuf> {
        let file = self.folder.as_ref()?.join(format!("{:016x}", key.finish()?));
        lock(&self.used).insert(file.clone());
        Some(file)
    }

    fn load<T: Serialize + DeserializeOwned>(&self, key: &CacheKey) -> Option<T> {
        let bytes = fs::read(self.file(key)?).ok()?;
        let (value, sum) = bytes.split_last_chunk()?;
        (u64::from_le_bytes(*sum) == checksum(value) ^ key.finish()?)
            .then(|| postcard::from_bytes(value).ok())?
    }

    fn store(&self, key: &CacheKey, value: &impl Serialize) -> Option<()> {
        let (file, mut bytes) = (self.file(key)?, postcard::to_allocvec(value).ok()?);
        bytes.extend((checksum(&bytes) ^ key.finish()?).to_le_bytes());
        fs::create_dir_all(file.parent()?).and_then(|()| fs::write(&file, bytes)).ok()
    }
}

fn checksum(bytes: &[u8]) -> u64 {
    CacheKey::new("checksum").with_bytes(bytes).finish().unwrap_or_default()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
