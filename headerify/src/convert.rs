//! The steps of a conversion, in order.

use skin_runtime::internal::is_skin_file;

use crate::bake::PackedHumanoid;
use crate::baked::ClipOrigin;
use crate::cache::Cache;
use crate::config::manifest::Manifest;
use crate::config::settings::{Filter, LENGTH, Settings};
use crate::diagnostic::{Location, Log};
use crate::plan::ClipPlan;
use crate::read::head_of;
use crate::{Baked, Config, Error, bake, emit, rig, texture};

impl Config {
    /// Reads and converts the files, and writes nothing.
    ///
    /// # Errors
    /// If a file cannot be read or is past a limit, an option is out of range, or a warning is denied.
    pub fn bake(&self) -> Result<Baked, Error> {
        self.bake_with(&Cache::default())
    }

    pub(crate) fn bake_with(&self, cache: &Cache) -> Result<Baked, Error> {
        self.bake_logging(cache, &mut Log::default())
    }

    /// After an error, `log` has the files that were read or looked for.
    pub(crate) fn bake_logging(&self, cache: &Cache, log: &mut Log) -> Result<Baked, Error> {
        self.check()?;
        if is_skin_file(&head_of(&self.model)) {
            return self.load_skin();
        }
        let manifest = Manifest::of(&self.model, &self.clip_files, log)?;
        let settings = self.settings.or(manifest.settings());
        let files = manifest.files(&settings);
        if let Some(folder) = settings.textures_from.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::new(Location::file(folder), "`textures_from` names no such folder"));
        }
        let retargeting = manifest.retargeting(&files, &settings)?;
        let up = settings.space().up.direction();
        if settings.forward.is_some_and(|forward| forward.vector().dot(up) != 0.0) {
            let help = "name an axis along the ground, or set `up` too".to_owned();
            return Err(Error::new(
                Location::file(&self.model),
                "`forward` lies along the up axis",
            )
            .help(help));
        }
        let (mut scene, humanoid) = rig::load(&files, &settings, &retargeting, cache, log)?;
        let humanoid = match humanoid {
            Err(mapping_error)
                if settings.emit_humanoid == Some(true) || !retargeting.roles.0.is_empty() =>
            {
                return Err(mapping_error.error(&scene, &files[0], "humanoid"));
            }
            found => found.ok(),
        };
        let mut plan = manifest.plan(&mut scene, &files, &settings, humanoid.as_ref())?;
        manifest.add_mirrors(&mut scene, &mut plan, humanoid.as_ref(), up)?;
        let filter = Filter { keep: &settings.keep_clips, drop: &settings.drop_clips };
        let names = plan.clips.iter().map(|clip| clip.name.as_str());
        plan.keep_clips(filter.apply("clip", names, &files[0])?);
        plan.number_duplicate_names(&scene, log);
        let origin = |plan: &ClipPlan| {
            let clip = &scene.clips[plan.source];
            let rig = retargeting.files[clip.file].rig.clone();
            let is_named = self
                .clip_files
                .iter()
                .any(|file| rig::identity(file) == rig::identity(&files[clip.file]));
            ClipOrigin { file: files[clip.file].clone(), binding: clip.binding, rig, is_named }
        };
        let origins = plan.clips.iter().map(origin).collect();
        let mut humanoid = humanoid.map(|humanoid| PackedHumanoid::new(&scene, &humanoid));
        rig::trim(&mut scene, &settings, &files[0], log)?;
        rig::review(&mut scene, &files[0], log);
        if settings.keeps_meshes() {
            texture::prepare(&mut scene, &settings, cache, &files[0], log)?;
        }
        let emits_humanoid = settings.emit_humanoid == Some(true);
        if let Some(humanoid) = humanoid.as_ref().filter(|_| emits_humanoid) {
            humanoid.check(&files[0])?;
        }
        let model = bake::bake(scene, plan, humanoid.as_mut(), &settings, cache, &files[0], log)?;

        log.warnings.retain(|warning| !settings.allow.contains(&warning.kind()));
        if let Some(warning) = log.warnings.first().filter(|_| settings.deny_warnings == Some(true))
        {
            let help = format!("warnings are denied; fix this one, or allow `{}`", warning.kind());
            return Err(Error::new(warning.location.clone(), warning.message.clone()).help(help));
        }
        let roles = humanoid.map(|humanoid| humanoid.named_roles()).unwrap_or_default();
        Ok(Baked { model, roles, style: self.style(&settings), origins, log: std::mem::take(log) })
    }

    pub(crate) fn style(&self, settings: &Settings) -> emit::Style {
        let [literals, humanoid] =
            [settings.literals, settings.emit_humanoid].map(|option| option == Some(true));
        emit::Style { module: self.module.clone(), literals, humanoid }
    }

    fn check(&self) -> Result<(), Error> {
        let refuse = |cause| Err(Error::new(Location::file(&self.model), cause));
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
