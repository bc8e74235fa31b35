//! Culls a crowd's members and chooses their levels of detail, in a compute shader or on the CPU.
//!
//! ```text
//! Resident --set--> State --classify--> a Member for each that shows --pose--> records
//!                              |
//!                              +--> a list for each view, sorted by band --> a draw for each level
//! ```

// Only a binding uses more than the two public types.
#![cfg_attr(not(feature = "wgpu-31"), allow(dead_code, unused_imports))]

mod bands;
mod clock;
mod lists;
mod reach;
mod resident;
mod shaders;
mod state;
mod view;

pub(crate) use bands::{BANDS, Bands};
pub(crate) use clock::Clock;
pub(crate) use lists::{Lists, MAX_MEMBERS, MAX_VIEWS, list_words};
pub(crate) use reach::Reach;
pub use resident::Resident;
pub(crate) use shaders::{
    Change, Draw, Frame, WORKGROUP, Work, apply_wgsl, cull_wgsl, listed_wgsl,
};
pub(crate) use state::State;
pub use view::View;
