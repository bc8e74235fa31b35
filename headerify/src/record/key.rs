//! A hash of everything that a result depends on.

use std::fmt::Debug;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Record;

/// Where there is no cache it hashes nothing, and so costs nothing.
#[derive(Clone)]
#[must_use]
pub struct Key(Option<DefaultHasher>);

impl Key {
    pub const NONE: Self = Self(None);

    /// `step` tells kinds of result apart.
    pub fn new(step: &str) -> Self {
        let build = concat!(env!("CARGO_PKG_VERSION"), "+", env!("HEADERIFY_SOURCE_HASH"));
        Self(Some(DefaultHasher::new())).with_bytes(build.as_bytes()).with_bytes(step.as_bytes())
    }

    pub fn with_bytes(mut self, bytes: &[u8]) -> Self {
        self.0.iter_mut().for_each(|hasher| bytes.hash(hasher));
        self
    }

    pub fn with(self, value: &impl Record) -> Self {
        let mut bytes = Vec::new();
        self.0.iter().for_each(|_| value.put(&mut bytes));
        self.with_bytes(&bytes)
    }

    /// For a small value whose `Debug` text shows all of it.
    pub fn with_text_of(self, value: &impl Debug) -> Self {
        if self.0.is_some() { self.with_bytes(format!("{value:?}").as_bytes()) } else { self }
    }

    pub fn finish(&self) -> Option<u64> {
        self.0.as_ref().map(Hasher::finish)
    }
}
