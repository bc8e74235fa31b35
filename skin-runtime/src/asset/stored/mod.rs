//! The constructors that generated code calls. People commit generated files, so none may change.
//! Games do not call any of them.

#![allow(missing_docs, clippy::must_use_candidate)]

pub mod v1;
pub mod v2;
pub mod v3;
