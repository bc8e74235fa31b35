//! Linear keys with a bit rate for each component.

pub(super) mod decode;
pub mod layout;
