//! How a clip's tracks are packed, and the one way to read them: a [`Moment`].
//!
//! There are two codecs for joints. `bytewise` keys are whole bytes within each joint's range. `dense`
//! keys give each component its own bit rate. Curves and root motion are plain `keys`.

pub mod bytewise;
mod channel;
#[cfg(feature = "alloc")]
mod check;
pub mod dense;
mod keys;
mod moment;
mod tracks;

pub use bytewise::layout::{Entry, Header};
pub use channel::{Channel, LANES, groups};
pub(crate) use keys::Keys;
pub(crate) use moment::Moment;
pub use tracks::Tracks;
