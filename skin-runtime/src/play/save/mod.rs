//! An animator as bytes.
//!
//! A state is a header, and then each layer in turn. Numbers are little-endian, floats keep their
//! bits, and clips, blends and masks are 64-bit fingerprints. Any change to what a `save` function
//! writes needs a new `VERSION`, and the older ones must still be read.

mod bytes;
mod catalog;
mod error;
#[cfg(feature = "serde")]
mod serde;
mod state;

pub use bytes::{Reader, Writer, fingerprint};
pub use catalog::Catalog;
pub use error::RestoreError;
pub use state::AnimatorState;
