//! A hash of everything that a result depends on.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;

/// With no cache it hashes nothing, and so costs nothing.
#[derive(Clone)]
#[must_use]
pub struct CacheKey(Option<DefaultHasher>);

impl CacheKey {
    pub const NONE: Self = Self(None);

    /// `step` tells kinds of result apart.
    pub fn new(step: &str) -> Self {
        let build = concat!(env!("CARGO_PKG_VERSION"), "+", env!("HEADERIFY_SOURCE_HASH"));
        Self(Some(DefaultHasher::new())).with(&(build, step))
    }

    pub fn with_bytes(mut self, bytes: &[u8]) -> Self {
        self.0.iter_mut().for_each(|hasher| bytes.hash(hasher));
        self
    }

    /// A value that cannot be serialised, such as a path that is not Unicode, leaves no key.
    pub fn with(self, value: &impl Serialize) -> Self {
        let bytes = self.0.as_ref().and_then(|_| postcard::to_allocvec(value).ok());
        bytes.map_or(Self::NONE, |bytes| self.with_bytes(&bytes))
    }

    pub fn finish(&self) -> Option<u64> {
        self.0.as_ref().map(Hasher::finish)
    }
}
