//! Turns glTF, FBX and Collada characters into static Rust source, which `skin-runtime` plays.
//!
//! ```no_run
//! // build.rs
//! fn main() -> Result<(), headerify::Error> {
//!     headerify::Config::new("assets/hero.dae").clips_from("assets/run.dae").compile()
//! }
//! ```
//!
//! The game then says `mod hero { include!(concat!(env!("OUT_DIR"), "/hero.rs")); }`.
//!
//! # What is guaranteed
//!
//! - No skinned vertex is further from where the file puts it than [`Config::max_error`], in any
//!   clip played alone; or else a warning gives the true figure.
//! - Bad input gives an [`Error`] with file, line and cause. A guess gives a [`Warning`].
//! - The same input gives the same source, with no date or path in it.
//!
//! Cameras, lights, physics and splines are not converted.

mod bake;
mod baked;
mod build_script;
mod cache;
mod cargo;
mod config;
mod convert;
mod diagnostic;
mod emit;
mod limits;
mod output;
mod parallel;
mod plan;
mod read;
mod reload;
mod rig;
mod scene;
mod skin_file;
mod space;
mod texture;

pub use baked::{Baked, ClipReport, MeshReport};
pub use config::Config;
pub use config::settings::RootMotionKind;
pub use diagnostic::{Error, UnknownName, Warning, WarningKind};
pub use reload::HotReload;
pub use scene::MapKind;
pub use space::{Axis, Direction};

/// What the `headerify` program and the Bevy plugin share with this crate. No part of the API: any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::baked::{ClipOrigin, is_skin_name};
    pub use crate::config::settings::{
        Kind, LENGTH, OPTIONS, OptionSpec, Replacement, Value, is_length,
    };
    pub use crate::diagnostic::{nearest, one_line};
    pub use crate::emit::is_identifier;
    pub use crate::output::write;
    pub use crate::reload::Watcher;
    pub use crate::rig::JointNames;
    pub use crate::scene::{Binding, RestPose};
}
