//! Format 1's encoder: linear keys, whose times and width eight joints share.
//!
//! Format 2 uses it for the windows that it packs smaller than dense keys do, and for the rest pose.

mod field;
mod fit;
mod pack;
mod track;

pub use fit::{first_tolerance, smallest};
pub use pack::{Packer, pack_pose};
