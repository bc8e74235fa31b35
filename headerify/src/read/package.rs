//! Resolves a path to model files: the file itself, or the models in an archive.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::collada;
use super::detect::{Format, is_archive, is_archive_name, is_model_name};
use crate::diagnostic::{Error, Location, Log, nearest, short};
use crate::read::common::{Archive, ArchiveEntry, File, Result, read_bytes};

/// What the user named.
pub enum Package {
    One(File),
    /// An archive of several models.
    Several(Pack),
}

pub struct Pack {
    path: PathBuf,
    archive: Rc<Archive>,
    /// Their paths in the archive.
    pub models: Vec<String>,
}

/// The file on disk that holds `path`, which may continue into an archive: `pack.zip/hero.glb`.
pub fn on_disk(path: &Path) -> Option<&Path> {
    path.ancestors().find(|outer| outer.exists()).filter(|outer| !outer.is_dir())
}

impl Package {
    pub fn open(path: &Path, log: &mut Log) -> Result<Self> {
        let outer = on_disk(path).unwrap_or(path);
        log.depends_on(outer);
        let file_error = |cause: String| Error::new(Location::file(outer), cause);
        let bytes = read_bytes(outer).map_err(|error| {
            file_error(format!("cannot read the file: {error}")).help(near_file(outer, &error))
        })?;
        let inner = path.strip_prefix(outer).unwrap_or(path).to_string_lossy();
        if !is_archive(&bytes) {
            if !inner.is_empty() {
                return Err(file_error(format!(
                    "this is no zip archive, so it holds no `{inner}`"
                )));
            }
            let (path, folder) = (path.to_owned(), path.with_file_name(""));
            return Ok(Self::One(File { path, folder, bytes, entry: None }));
        }
        let pack = Pack::open(outer, bytes).map_err(|error| file_error(error.to_string()))?;
        if !inner.is_empty() {
            return pack.file(pack.archive.find(&inner).unwrap_or(&inner)).map(Self::One);
        }
        match &pack.models[..] {
            [] => {
                Err(file_error("the zip archive holds no .dae file, and no glTF or FBX".to_owned()))
            }
            [only] => Ok(Self::One(File { path: path.to_owned(), ..pack.file(only)? })),
            _ => Ok(Self::Several(pack)),
        }
    }
}

impl Pack {
    fn open(path: &Path, bytes: Vec<u8>) -> io::Result<Self> {
        let mut archive = Archive::open(bytes)?;
        if models_in(&archive).is_empty() {
            let is_zip = |path: &&str| is_archive_name(path);
            for inner in archive.paths().filter(is_zip).map(str::to_owned).collect::<Vec<_>>() {
                archive.open_inner(&inner)?;
            }
        }
        let models =
            collada::root_of(&archive)?.map_or_else(|| models_in(&archive), |root| vec![root]);
        Ok(Self { path: path.to_owned(), archive: Rc::new(archive), models })
    }

    pub fn file(&self, inner: &str) -> Result<File> {
        let file_error = |cause: String| Error::new(Location::file(&self.path), cause);
        let bytes = self.archive.unzip(inner).map_err(|error| file_error(error.to_string()))?;
        let bytes = bytes.ok_or_else(|| {
            let lacking = inner.trim_start_matches("./");
            let others = self.models.iter().map(String::as_str).filter(|&other| other != inner);
            file_error(format!("the zip archive holds no `{}`", short(lacking)))
                .help(nearest(inner, others))
        })?;
        Ok(File {
            path: self.path.join(inner.trim_start_matches('/')),
            folder: self.path.with_file_name(""),
            bytes,
            entry: Some(ArchiveEntry { archive: Rc::clone(&self.archive), path: inner.to_owned() }),
        })
    }

    /// The error for a pack that is given where one model is needed.
    pub fn ambiguity(&self) -> Error {
        const SHOWN: usize = 6;
        let names = self.models.iter().take(SHOWN).map(|path| format!("`{}`", short(path)));
        let more = if self.models.len() > SHOWN { " and more" } else { "" };
        let cause = format!("the zip archive holds {}{more}", names.collect::<Vec<_>>().join(", "));
        let example = self.path.join(&*short(&self.models[0]));
        let help = format!("name one of them, as in `{}`, or unzip it", example.display());
        Error::new(Location::file(&self.path), cause).help(help)
    }
}

/// Packs hold each model in several formats. Of the files with one stem, only those in the best
/// format that this build reads are kept.
fn models_in(archive: &Archive) -> Vec<String> {
    let models = archive.paths().filter_map(|path| {
        let format = Format::of_name(path)?;
        let (stem, extension) = path.rsplit('/').next()?.rsplit_once('.')?;
        let rank = (!format.is_enabled(), format, extension.to_lowercase());
        Some((stem.to_lowercase(), rank, path))
    });
    let models: Vec<_> = models.collect();
    let mut best = BTreeMap::new();
    for (stem, rank, _) in &models {
        best.entry(stem).and_modify(|best| *best = rank.min(*best)).or_insert(rank);
    }
    let kept = models.iter().filter(|(stem, rank, _)| best[stem] == rank);
    kept.map(|(.., path)| (*path).to_owned()).collect()
}

fn near_file(path: &Path, error: &io::Error) -> Option<String> {
    let wanted = path.file_name().filter(|_| error.kind() == io::ErrorKind::NotFound)?;
    let mut names: Vec<_> = (Path::new(".").join(path.parent()?).read_dir().ok()?.flatten())
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .filter(|name| is_model_name(name))
        .collect();
    names.sort();
    nearest(&wanted.to_string_lossy(), names.iter().map(String::as_str))
}
