//! The options that a manifest and a `Config` can both give.

mod filter;
mod kinds;
mod list;
mod table;
mod value;

pub use self::filter::Filter;
pub use self::kinds::{Prop, RootMotionKind};
pub(crate) use self::list::with_options;
pub use self::table::{OPTIONS, OptionSpec, Settings};
pub use self::value::{Kind, LENGTH, Replacement, Slot, Value, is_length};
use crate::read::common;
use crate::space::Space;

impl Settings {
    pub fn space(&self) -> Space {
        Space {
            up: self.up.unwrap_or_default(),
            scale: self.scale.unwrap_or(1.0),
            source_up: self.source_up,
            source_unit: self.source_unit,
        }
    }

    pub fn keeps_meshes(&self) -> bool {
        self.meshes.unwrap_or(true)
    }

    pub fn reading(&self) -> common::Options {
        common::Options {
            space: self.space(),
            images: self.keeps_meshes() && self.textures.unwrap_or(true),
            texture_folders: self.textures_from.clone(),
        }
    }

    /// The name and value of the first length that is out of range.
    pub fn bad_length(&self) -> Option<(&'static str, f64)> {
        let lengths = [
            ("scale", self.scale),
            ("source_unit", self.source_unit),
            ("max_error", self.max_error),
        ];
        lengths
            .into_iter()
            .find_map(|(name, value)| Some((name, value.filter(|&v| !is_length(v))?)))
    }
}
