//! What to convert, and how.

use std::path::{Path, PathBuf};

use crate::bake::{Packed, PackedHumanoid};
use crate::baked::ClipOrigin;
use crate::cache::Cache;
use crate::diagnostic::{Log, Place};
use crate::manifest::Manifest;
use crate::plan::ClipPlan;
use crate::settings::{
    Filter, LENGTH, OptionSpec, Prop, Replacement, Settings, Slot, Value, with_options,
};
use crate::{
    Axis, Baked, Direction, Error, MapKind, RootMotionKind, WarningKind, bake, bind, emit,
};

/// What to convert, and how. The command line, `build.rs` and the macro all fill one of these.
///
/// What is set here overrides the same option in a manifest. Lists, such as the clip files and the
/// allowed warnings, add to its.
#[derive(Clone, Debug)]
#[must_use]
pub struct Config {
    pub(crate) model: PathBuf,
    clip_files: Vec<PathBuf>,
    pub(crate) module: Option<String>,
    pub(crate) output: Option<PathBuf>,
    codec: bake::Codec,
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
            codec: bake::Codec::default(),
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
    /// is named after the module, or else after the model, with the extension `.rs`.
    pub fn output(mut self, file: impl AsRef<Path>) -> Self {
        self.output = Some(file.as_ref().to_owned());
        self
    }

    /// Packs clips as format 1 did, for the benchmarks to compare with. Any release may change it.
    #[doc(hidden)]
    pub fn format_1_clips(mut self) -> Self {
        self.codec = bake::Codec::Format1;
        self
    }

    /// Reads and converts the files, and writes nothing.
    ///
    /// # Errors
    /// If a file cannot be read or is past a limit, an option is out of range, or a warning is denied.
    pub fn bake(&self) -> Result<Baked, Error> {
        self.bake_with(&Cache::default())
    }

    pub(crate) fn bake_with(&self, cache: &Cache) -> Result<Baked, Error> {
        self.check()?;
        let mut log = Log::default();
        let manifest = Manifest::of(&self.model, &self.clip_files, &mut log)?;
        let settings = self.settings.or(manifest.settings());
        let files = manifest.files(&settings);
        if let Some(folder) = settings.textures_from.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::new(Place::file(folder), "`textures_from` names no such folder"));
        }
        let retargeting = manifest.retargeting(&files, &settings)?;
        let up = settings.space().up.direction();
        if settings.forward.is_some_and(|forward| forward.vector().dot(up) != 0.0) {
            let help = "name an axis along the ground, or set `up` too".to_owned();
            return Err(
                Error::new(Place::file(&self.model), "`forward` lies along the up axis").help(help)
            );
        }
        let (mut scene, humanoid) = bind::load(&files, &settings, &retargeting, cache, &mut log)?;
        let humanoid = match humanoid {
            Err(doubt)
                if settings.emit_humanoid == Some(true) || !retargeting.roles.0.is_empty() =>
            {
                return Err(doubt.error(&scene, &files[0], "humanoid"));
            }
            found => found.ok(),
        };
        let mut plan = manifest.plan(&mut scene, &files, &settings, humanoid.as_ref())?;
        manifest.add_mirrors(&mut scene, &mut plan, humanoid.as_ref(), up)?;
        let filter = Filter { keep: &settings.keep_clips, drop: &settings.drop_clips };
        let names = plan.clips.iter().map(|clip| clip.name.as_str());
        plan.keep_clips(filter.apply("clip", names, &files[0])?);
        plan.number_namesakes(&scene, &mut log);
        let origin = |plan: &ClipPlan| {
            let clip = &scene.clips[plan.source];
            let rig = retargeting.files[clip.file].rig.clone();
            let is_named = self
                .clip_files
                .iter()
                .any(|file| bind::identity(file) == bind::identity(&files[clip.file]));
            ClipOrigin { file: files[clip.file].clone(), binding: clip.binding, rig, is_named }
        };
        let origins = plan.clips.iter().map(origin).collect();
        let humanoid = humanoid.map(|humanoid| PackedHumanoid::new(&scene, &humanoid));
        bind::trim(&mut scene, &settings, &files[0], &mut log)?;
        bind::review(&mut scene, &files[0], &mut log);
        let emits_humanoid = settings.emit_humanoid == Some(true);
        if let Some(humanoid) = humanoid.as_ref().filter(|_| emits_humanoid) {
            humanoid.check(&files[0])?;
        }
        let packed = Packed {
            humanoid,
            ..bake::bake(scene, plan, &settings, self.codec, cache, &files[0], &mut log)?
        };

        log.warnings.retain(|warning| !settings.allow.contains(&warning.kind()));
        if let Some(warning) = log.warnings.first().filter(|_| settings.deny_warnings == Some(true))
        {
            let help = format!("warnings are denied; fix this one, or allow `{}`", warning.kind());
            return Err(Error::new(warning.place.clone(), warning.message.clone()).help(help));
        }
        let style = emit::Style {
            module: self.module.clone(),
            literals: settings.literals == Some(true),
            humanoid: emits_humanoid,
        };
        Ok(Baked { packed, style, origins, log })
    }

    fn check(&self) -> Result<(), Error> {
        let refuse = |cause| Err(Error::new(Place::file(&self.model), cause));
        if let Some((name, value)) = self.settings.bad_length() {
            return refuse(format!("`{name}` is {value}, and must be {LENGTH}"));
        }
        match &self.module {
            Some(name) if !emit::is_identifier(name) => {
                refuse(format!("`{name}` cannot name a module: it is no Rust identifier"))
            }
            _ => Ok(()),
        }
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
