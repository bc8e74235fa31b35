//! The options as data: their values, and a description of each.

use std::path::PathBuf;

use super::kinds::{Prop, RootMotionKind};
use super::list::with_options;
use super::value::{Kind, Replacement, Slot, Value};
use crate::{Axis, Direction, MapKind, WarningKind};

/// One option.
#[derive(Debug)]
pub struct OptionSpec {
    /// In the builder, the macro and the manifest.
    pub name: &'static str,
    /// In the command. One that starts with `no-` makes the option false.
    pub flag: &'static str,
    /// What the command's help calls its value.
    pub value_name: &'static str,
    /// Its line in the command's help.
    pub help: &'static str,
    /// What it takes.
    pub kind: Kind,
    /// Whether it takes a list.
    pub repeats: bool,
    pub(crate) set: fn(&mut Settings, Value) -> Result<(), String>,
}

macro_rules! table {
    ($(
        $(#[$doc:meta])*
        fn $name:ident($($argument:ident: $type:ty),*) -> $slot:ty = $item:expr;
        $flag:literal $value_name:literal $help:literal
    )*) => {
        /// The options' values, each empty unless it was given.
        #[derive(Clone, Debug, Default)]
        pub struct Settings {
            $(pub $name: $slot,)*
        }

        impl Settings {
            /// The names of the options that were given.
            pub fn given(&self) -> impl Iterator<Item = &'static str> {
                [$((stringify!($name), self.$name.iter().len() > 0),)*].into_iter().filter_map(|(name, is_given)| is_given.then_some(name))
            }

            /// These settings, with unset options taken from `other`. Lists are joined.
            pub fn or(&self, other: &Self) -> Self {
                Self { $($name: Slot::or(&self.$name, &other.$name),)* }
            }
        }

        /// Every option.
        pub const OPTIONS: &[OptionSpec] = &[$(
            OptionSpec {
                name: stringify!($name),
                flag: $flag,
                value_name: $value_name,
                help: $help,
                kind: <$slot as Slot>::KIND,
                repeats: <$slot as Slot>::REPEATS,
                set: |settings, value| settings.$name.parse(value),
            },
        )*];
    };
}
with_options!(table);
