//! Converts for a build script: with a cache, and with bulk data in files of its own.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::baked::is_skin_name;
use crate::cache::Cache;
use crate::diagnostic::{Location, one_line};
use crate::{Config, Error, cargo};

/// The files that this build script has written. `knight/model.dae` and `orc/model.dae` get one name.
static WRITTEN: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// An unoptimised conversion that takes longer than this says how to speed it up.
const SLOW: Duration = Duration::from_secs(5);

impl Config {
    /// For `build.rs`: writes the generated file, passes warnings to cargo, and has cargo run the
    /// script again when any file that was read changes.
    ///
    /// A cache in `$OUT_DIR` spares the clips that have not changed. Textures and other bulk data
    /// go into files there too, unless the [`output`](Self::output) is elsewhere.
    ///
    /// # Errors
    /// As [`bake`](Self::bake); or if the file cannot be written, an earlier call wrote the same
    /// file, or `OUT_DIR` is not set.
    pub fn compile(&self) -> Result<(), Error> {
        let out_dir = PathBuf::from(std::env::var_os("OUT_DIR").ok_or_else(|| {
            let cause = "`compile` is for build scripts, and OUT_DIR is not set";
            let help = "elsewhere, call `bake` and then `write`".to_owned();
            Error::new(Location::file(&self.model), cause).help(help)
        })?);
        let output = out_dir.join(self.output.clone().unwrap_or_else(|| {
            let stem =
                self.module.as_deref().map_or(self.model.file_stem(), |name| Some(name.as_ref()));
            Path::new(stem.unwrap_or_default()).with_added_extension("rs")
        }));
        let mut written = WRITTEN.lock().unwrap_or_else(PoisonError::into_inner);
        if !written.insert(output.clone()) {
            let cause = format!("another model was just written to {}", output.display());
            let help = "give each a file of its own with `output`".to_owned();
            return Err(Error::new(Location::file(&self.model), cause).help(help));
        }
        drop(written);
        self.compile_to(&out_dir, &output).inspect_err(|_| {
            WRITTEN.lock().unwrap_or_else(PoisonError::into_inner).remove(&output);
        })
    }

    fn compile_to(&self, out_dir: &Path, output: &Path) -> Result<(), Error> {
        let inside = output.strip_prefix(out_dir).ok();
        let inside = inside.filter(|path| !path.components().any(|c| c == Component::ParentDir));
        let folder = folder_for(inside.unwrap_or(output));

        let (start, cache) = (Instant::now(), out_dir.join(&folder).join("cache"));
        let cache = Cache::in_folder(cache);
        let baked = self.bake_with(&cache)?;
        match inside {
            Some(_) if !is_skin_name(output) => {
                baked.write_beside_data(output, out_dir, &format!("{folder}/data"))?
            }
            _ => baked.write(output)?,
        }
        cache.prune();

        print!("{}", cargo::directives(&baked.log));
        if env!("HEADERIFY_OPT_LEVEL") == "0" && start.elapsed() > SLOW {
            let (model, seconds) = (self.model.to_string_lossy(), start.elapsed().as_secs());
            println!(
                "cargo::warning={} took {seconds} s to convert, since cargo does not optimise build \
                 scripts. To speed it up, add these lines to the workspace's Cargo.toml:",
                one_line(&model)
            );
            for profile in ["dev", "release"] {
                println!("cargo::warning=[profile.{profile}.build-override]");
                println!("cargo::warning=opt-level = 2");
            }
        }
        Ok(())
    }
}

/// A folder in `OUT_DIR` for one generated file alone. Its name is plain ASCII, since the file's
/// source holds it.
fn folder_for(output: &Path) -> String {
    format!(
        "headerify-{:08x}",
        skin_runtime::internal::hash(&[output.as_os_str().as_encoded_bytes()])
    )
}
