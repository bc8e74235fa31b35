//! What to convert, and how.

pub mod manifest;
pub mod settings;

use std::path::{Path, PathBuf};

use self::settings::{OptionSpec, Prop, Replacement, Settings, Slot, Value, with_options};
use crate::{Axis, Direction, MapKind, RootMotionKind, WarningKind};

/// What to convert, and how. The command line, `build.rs` and the macro all fill one of these.
///
/// What is set here overrides the same option in a manifest. Lists, such as the clip files and the
/// allowed warnings, are added to the manifest's.
#[derive(Clone, Debug)]
#[must_use]
pub struct Config {
    pub(crate) model: PathBuf,
    pub(crate) clip_files: Vec<PathBuf>,
    pub(crate) module: Option<String>,
    pub(crate) output: Option<PathBuf>,
    pub(crate) settings: Settings,
}

macro_rules! builder_methods {
    ($(
        $(#[$doc:meta])*
        fn $name:ident($($argument:ident: $type:ty),*) -> $slot:ty = $item:expr;
        $flag:literal $value_name:literal $help:literal
    )*) => {
        impl Config {$(
            $(#[$doc])*
            pub fn $name(mut self, $($argument: $type),*) -> Self {
                self.settings.$name.put($item);
                self
            }
        )*}
    };
}

impl Config {
    /// Converts a glTF, FBX or Collada file, a zip that holds one, or what a `.toml` manifest
    /// names. In `build.rs` a relative path starts at the package's root.
    pub fn new(model: impl AsRef<Path>) -> Self {
        let model = model.as_ref().to_owned();
        Self {
            model,
            clip_files: Vec::new(),
            module: None,
            output: None,
            settings: Settings::default(),
        }
    }

    /// Adds the clips of another file, or those that a manifest lists. Clips of another rig are
    /// retargeted. Call it once for each file.
    pub fn clips_from(mut self, file: impl AsRef<Path>) -> Self {
        self.clip_files.push(file.as_ref().to_owned());
        self
    }

    /// Wraps the generated items in `pub mod name`. By default they are bare, for the game to put in
    /// a module of its own.
    pub fn module(mut self, name: impl Into<String>) -> Self {
        self.module = Some(name.into());
        self
    }

    /// The file that [`compile`](Self::compile) writes, from `$OUT_DIR` if relative. By default it
    /// is named after the module, or else after the model, with the extension `.rs`. A name that
    /// ends in `.skin` gets a file for `skin_runtime::OwnedModel` to load.
    pub fn output(mut self, file: impl AsRef<Path>) -> Self {
        self.output = Some(file.as_ref().to_owned());
        self
    }
}

with_options!(builder_methods);

impl OptionSpec {
    /// Gives `config` a value of the option's kind.
    ///
    /// # Errors
    /// If the option does not take that value.
    pub fn apply(&self, config: &mut Config, value: Value) -> Result<(), String> {
        (self.set)(&mut config.settings, value)
    }
}
