//! Frustum culling and LOD selection for a crowd's members, in a compute shader or on the CPU.
//!
//! ```text
//! Resident --set--> State --classify--> a Member for each that shows --pose--> records
//!                              |
//!                              +--> a list for each view, sorted by band --> a draw for each level
//! ```
//!
//! Apart from `Resident` and `View`, it is only for copies of the `wgpu_31` module, and any release
//! may change it.

mod bands;
mod clock;
mod lists;
mod reach;
mod resident;
mod shaders;
mod state;
mod view;

pub use bands::{BANDS, Bands};
pub use clock::Clock;
pub use lists::{Lists, MAX_MEMBERS, MAX_VIEWS, list_words};
pub use reach::Reach;
pub use resident::Resident;
pub use shaders::{Change, Draw, Frame, WORKGROUP, Work, apply_wgsl, cull_wgsl, listed_wgsl};
pub use state::State;
pub use view::View;
