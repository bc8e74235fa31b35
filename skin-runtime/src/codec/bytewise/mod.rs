//! Linear keys of whole bytes.

pub(super) mod decode;
pub mod layout;
