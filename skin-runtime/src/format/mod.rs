//! The formats of generated code. Each has its own constructors and layout, and its `build`
//! functions convert to the crate's public types.

mod channel;
mod curve;
mod moment;
mod tracks;
#[doc(hidden)]
pub mod v1;
#[doc(hidden)]
pub mod v2;

pub use channel::{Channel, LANES};
pub(crate) use curve::Curve;
pub(crate) use moment::Moment;
pub use tracks::Tracks;

/// FNV-1a, which names skeletons and morphs. A clip knows both by it, so that models can share it.
pub fn hash(bytes: impl IntoIterator<Item = u8>) -> u32 {
    bytes
        .into_iter()
        .fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
