//! Converts a model again, on another thread, whenever one of its files is saved.

mod files;
mod watcher;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use skin_runtime::{Joint, Model, OwnedModel, Skeleton};

use crate::baked::ClipOrigin;

use crate::diagnostic::Location;
use crate::{Config, Error, Warning};
pub use watcher::Watcher;

const INTERVAL: Duration = Duration::from_millis(150);

/// A model that follows its files while a game runs. Dropping it frees the model and ends its thread.
///
/// A game goes on naming its generated constants, and gives the reloaded clips to
/// [`Animator::update_with`](skin_runtime::Animator::update_with) and `apply_with`.
///
/// ```no_run
/// # fn main() -> Result<(), headerify::Error> {
/// let mut hero = headerify::HotReload::new(headerify::Config::new("assets/hero.toml"))?;
///
/// // Each frame:
/// match hero.poll() {
///     Some(Ok(_old)) => println!("upload {} meshes again", hero.model().meshes().len()),
///     Some(Err(error)) => eprintln!("{error}"),
///     None => {}
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
pub struct HotReload {
    current: Loaded,
    /// The joints that every model must have.
    required: Vec<Joint>,
    /// Locked only so that an engine can share this between its threads.
    loads: Mutex<Receiver<Result<Loaded, Error>>>,
    more_files: Sender<PathBuf>,
}

#[derive(Debug)]
struct Loaded {
    model: OwnedModel,
    warnings: Vec<Warning>,
    origins: Vec<ClipOrigin>,
    /// The manifest or the model.
    file: PathBuf,
}

impl HotReload {
    /// Converts the model, and starts to watch every file that it read or looked for.
    ///
    /// # Errors
    /// As [`Config::bake`].
    pub fn new(config: Config) -> Result<Self, Error> {
        let mut watcher = Watcher::default();
        let current = load(&config, &mut watcher)?;
        let ((more_files, added), (sender, loads)) = (mpsc::channel(), mpsc::sync_channel(0));
        std::thread::spawn(move || {
            loop {
                match added.recv_timeout(INTERVAL) {
                    Ok(file) => watcher.also_watch(file),
                    Err(RecvTimeoutError::Disconnected) => return,
                    Err(RecvTimeoutError::Timeout) => {
                        if watcher.were_saved() && sender.send(load(&config, &mut watcher)).is_err()
                        {
                            return;
                        }
                    }
                }
            }
        });
        Ok(Self { current, required: Vec::new(), loads: Mutex::new(loads), more_files })
    }

    /// Refuses, now and at each reload, a model that generated constants for `skeleton` do not fit:
    /// one whose bones were added, removed, renamed or given other parents, or that has lost a prop.
    ///
    /// # Errors
    /// If the model does not fit now.
    pub fn fitting(mut self, skeleton: &Skeleton<'_>) -> Result<Self, Error> {
        self.required = skeleton.joints().collect();
        self.check(&self.current)?;
        Ok(self)
    }

    /// Reloads when this file is saved too, though the model does not read it. It serves the
    /// `headerify` program, and any release may change it.
    #[doc(hidden)]
    pub fn also_watch(&self, file: impl AsRef<Path>) {
        // The thread outlives the sender, so this cannot fail.
        self.more_files.send(file.as_ref().to_owned()).ok();
    }

    /// Swaps in a conversion that has finished since the last call, if there is one. It never waits.
    ///
    /// It gives the model that was replaced. If a file is broken it gives the error, and keeps the
    /// model until the next save.
    pub fn poll(&mut self) -> Option<Result<OwnedModel, Error>> {
        let loaded =
            self.loads.get_mut().unwrap_or_else(PoisonError::into_inner).try_recv().ok()?;
        Some(loaded.and_then(|loaded| {
            self.check(&loaded)?;
            Ok(std::mem::replace(&mut self.current, loaded).model)
        }))
    }

    /// The last model that converted.
    #[must_use]
    pub fn model(&self) -> Model<'_> {
        self.current.model.model()
    }

    /// Its warnings that were not allowed.
    #[must_use]
    pub fn warnings(&self) -> &[Warning] {
        &self.current.warnings
    }

    /// As [`Baked::clip_origins`](crate::Baked::clip_origins).
    #[doc(hidden)]
    #[must_use]
    pub fn clip_origins(&self) -> &[ClipOrigin] {
        &self.current.origins
    }

    fn check(&self, loaded: &Loaded) -> Result<(), Error> {
        let skeleton = loaded.model.model().skeleton();
        if self.required.iter().all(|&joint| skeleton.has(joint)) {
            return Ok(());
        }
        let cause = "its joints, `scale` or `up` are not those that the game was built with";
        Err(Error::new(Location::file(&loaded.file), cause).help("build the game again".to_owned()))
    }
}

fn load(config: &Config, watcher: &mut Watcher) -> Result<Loaded, Error> {
    let baked = watcher.bake(config)?;
    let (warnings, file) = (baked.warnings().to_vec(), baked.inputs()[0].clone());
    Ok(Loaded { origins: baked.clip_origins().to_vec(), model: baked.into_model(), warnings, file })
}
