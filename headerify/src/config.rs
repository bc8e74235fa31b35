//! What to convert, and how.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::bake::{Packed, PackedHumanoid};
use crate::bind::Humanoid;
use crate::diagnostic::{Log, Place};
use crate::manifest::Manifest;
use crate::settings::{Filter, LENGTH, Settings};
use crate::{Baked, Error, bake, bind, cargo, emit};

/// The files that this build script has written. `knight/model.dae` and `orc/model.dae` get one name.
static WRITTEN: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// What to convert, and how. The command line, `build.rs` and the macro all fill one of these.
///
/// What is set here overrides the same option in a manifest. Lists, such as the clip files and the
/// allowed warnings, add to its.
#[derive(Clone, Debug)]
#[must_use]
pub struct Config {
    model: PathBuf,
    clip_files: Vec<PathBuf>,
    module: Option<String>,
    output: Option<PathBuf>,
    codec: bake::Codec,
    pub(crate) settings: Settings,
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

    /// Adds the clips of another file, bound to the model by joint name, or those that a manifest
    /// lists. Call it once for each file.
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
        self.check()?;
        let mut log = Log::default();
        let manifest = Manifest::of(&self.model, &self.clip_files, &mut log)?;
        let settings = self.settings.or(manifest.settings());
        let files = manifest.files(&settings);
        if let Some(folder) = settings.textures_from.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::new(Place::file(folder), "`textures_from` names no such folder"));
        }
        let retargeting = manifest.retargeting(&files, &settings)?;
        let mut scene = bind::load(&files, &settings, &retargeting, &mut log)?;
        let up = settings.space().up.direction();
        let humanoid = match Humanoid::find(&scene, retargeting.roles.resolve(&scene)?, up) {
            Err(doubt)
                if settings.emit_humanoid == Some(true) || !retargeting.roles.0.is_empty() =>
            {
                return Err(doubt.error(&scene, &files[0], "humanoid", None));
            }
            found => found.ok(),
        };
        bind::trim(&mut scene, &settings, &files[0], &mut log)?;
        bind::review(&mut scene, &files[0], &mut log);
        let mut plan = manifest.plan(&scene, &files)?;
        manifest.add_mirrors(&mut scene, &mut plan, humanoid.as_ref(), up)?;
        let filter = Filter { keep: &settings.keep_clips, drop: &settings.drop_clips };
        let names = plan.clips.iter().map(|clip| clip.name.as_str());
        plan.keep_clips(filter.apply("clip", names, &files[0])?);
        let humanoid = humanoid.map(|humanoid| PackedHumanoid::new(&scene, &humanoid));
        let emits_humanoid = settings.emit_humanoid == Some(true);
        if let Some(humanoid) = humanoid.as_ref().filter(|_| emits_humanoid) {
            humanoid.check(&files[0])?;
        }
        let packed = Packed {
            humanoid,
            ..bake::bake(scene, plan, &settings, self.codec, &files[0], &mut log)?
        };

        log.warnings.retain(|warning| !settings.allow.contains(&warning.kind()));
        if let Some(warning) = log.warnings.first().filter(|_| settings.deny_warnings == Some(true))
        {
            let help = format!("warnings are denied; mend this one, or allow `{}`", warning.kind());
            return Err(Error::new(warning.place.clone(), warning.message.clone()).help(help));
        }
        let style = emit::Style {
            module: self.module.clone(),
            literals: settings.literals == Some(true),
            humanoid: emits_humanoid,
        };
        Ok(Baked { packed, style, log })
    }

    /// For `build.rs`: writes the generated file, passes warnings to cargo, and has cargo run the
    /// script again when any file that was read changes.
    ///
    /// # Errors
    /// As [`bake`](Self::bake); or if the file cannot be written, an earlier call wrote the same
    /// file, or `OUT_DIR` is not set.
    pub fn compile(&self) -> Result<(), Error> {
        let out_dir = std::env::var_os("OUT_DIR").ok_or_else(|| {
            Error::new(
                Place::file(&self.model),
                "`compile` is for build scripts, and OUT_DIR is not set",
            )
            .help("elsewhere, call `bake` and then `write`".to_owned())
        })?;
        let output = self.output.clone().unwrap_or_else(|| {
            let stem =
                self.module.as_deref().map_or(self.model.file_stem(), |name| Some(name.as_ref()));
            Path::new(stem.unwrap_or_default()).with_added_extension("rs")
        });
        let (baked, output) = (self.bake()?, Path::new(&out_dir).join(output));
        if !WRITTEN.lock().unwrap_or_else(PoisonError::into_inner).insert(output.clone()) {
            let cause = format!("another model was just written to {}", output.display());
            let help = "give each a file of its own with `output`".to_owned();
            return Err(Error::new(Place::file(&self.model), cause).help(help));
        }
        baked.write(output)?;
        print!("{}", cargo::directives(&baked.log));
        Ok(())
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
