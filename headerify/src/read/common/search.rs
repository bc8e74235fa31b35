//! Finds the files that a model refers to, where it may read them.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::Result;
use super::file::read_bytes;
use super::link::{Link, folded, other_names};
use super::quota::Quota;
use super::sandbox::Sandbox;
use super::site::Site;
use crate::diagnostic::short;

/// How many levels of folders are searched below one that the user names, and below a texture folder.
const DEPTHS: [usize; 2] = [7, 3];

pub enum Found {
    File(io::Result<Vec<u8>>),
    /// It is there, but the model may not read it.
    Outside,
    Nothing,
}

impl Found {
    /// The hint for a file that is [`Found::Outside`].
    pub fn how_to_allow(link: &Link) -> String {
        let folder = link.path().strip_suffix(link.name()).filter(|folder| !folder.is_empty());
        format!(
            "if you trust the model, name {} with `textures_from`",
            folder.map_or("its folder".to_owned(), |folder| format!(
                "the folder `{}`",
                short(folder)
            ))
        )
    }
}

#[derive(Default)]
pub struct Search {
    listings: Listings,
    scope: Option<Scope>,
}

/// Where one model's files are looked for.
struct Scope {
    sandbox: Sandbox,
    /// For textures, in order.
    folders: Vec<PathBuf>,
}

impl Scope {
    fn of(site: &impl Site) -> Self {
        let (file, named) = (site.reading().file, &site.reading().options.texture_folders);
        let sandbox = Sandbox::new(&file.path, &file.folder, named);
        // The FBX SDK unpacks a file's own textures into a folder of the same name.
        let own = vec![file.folder.join(file.stem() + ".fbm"), file.folder.join("textures")];
        Self {
            folders: [with_subfolders(named), own, down_to(&sandbox.texture_folders, DEPTHS[1])]
                .concat(),
            sandbox,
        }
    }
}

impl Search {
    /// A part of the model, such as a glTF buffer: at its path, beside the model, or in the user's folders.
    #[cfg(feature = "gltf")]
    pub fn data(&mut self, link: &Link, site: &impl Site) -> Result<Found> {
        if let Some(found) = in_archive(link.paths(), site)? {
            return Ok(found);
        }
        let (file, sandbox) =
            (site.reading().file, &self.scope.get_or_insert_with(|| Scope::of(site)).sandbox);
        let near = link.local(None).chain(link.local(Some(1))).map(|path| file.folder.join(path));
        let named = site
            .reading()
            .options
            .texture_folders
            .iter()
            .flat_map(|folder| link.local(Some(1)).map(|name| folder.join(name)));
        let candidates: Vec<_> = near.chain(named).collect();
        let admits = |path: &Path| sandbox.admits_data(path, file.entry.is_some());
        Ok(self.listings.first_of(&candidates, admits, sandbox, site))
    }

    /// A texture: at its path, beside the model, in the last folder of its path, in the user's folders, or in
    /// texture folders. Failing those, it is one of the same name in another format.
    pub fn texture(&mut self, link: &Link, site: &impl Site) -> Result<Found> {
        let renamed: Vec<_> = link.local(Some(1)).flat_map(other_names).collect();
        if let Some(found) =
            in_archive(link.paths().chain(renamed.iter().map(String::as_str)), site)?
        {
            return Ok(found);
        }
        let Scope { sandbox, folders } = self.scope.get_or_insert_with(|| Scope::of(site));
        Quota::Steps.spend(100 * folders.len(), site)?;
        let near = link.local(None).chain(link.local(Some(1))).chain(link.local(Some(2)));
        let mut candidates: Vec<_> =
            near.map(|path| site.reading().file.folder.join(path)).collect();
        for path in link.local(Some(2)).chain(link.local(Some(1))) {
            candidates.extend(folders.iter().map(|folder| folder.join(path)));
        }
        let admits = |path: &Path| sandbox.admits_image(path);
        let found = self.listings.first_of(&candidates, admits, sandbox, site);
        if matches!(found, Found::File(_)) {
            return Ok(found);
        }
        let other = candidates
            .iter()
            .find_map(|candidate| self.listings.renamed(candidate).filter(|file| admits(file)));
        Ok(other.map_or(found, |file| read(&file, site)))
    }
}

fn in_archive<'a>(
    mut paths: impl Iterator<Item = &'a str>,
    site: &impl Site,
) -> Result<Option<Found>> {
    let Some(entry) = &site.reading().file.entry else { return Ok(None) };
    Quota::Steps.spend(4 * entry.archive.paths().len(), site)?;
    let Some(path) = paths.find_map(|path| entry.archive.find(&entry.join(path))) else {
        return Ok(None);
    };
    let bytes = entry.archive.unzip(path).map_err(|cause| site.error(cause.to_string()))?;
    Ok(bytes.map(|bytes| Found::File(Ok(bytes))))
}

fn read(file: &Path, site: &impl Site) -> Found {
    site.reading().log.borrow_mut().depends_on(file);
    Found::File(read_bytes(file))
}

/// The names in each folder that has been listed, by their folded form.
#[derive(Default)]
pub struct Listings(HashMap<PathBuf, HashMap<String, OsString>>);

impl Listings {
    fn first_of(
        &mut self,
        candidates: &[PathBuf],
        admits: impl Fn(&Path) -> bool,
        sandbox: &Sandbox,
        site: &impl Site,
    ) -> Found {
        let (mut missed, mut outcome) = (Vec::new(), Found::Nothing);
        for candidate in candidates {
            match self.find(candidate) {
                Some(file) if admits(&file) => {
                    outcome = read(&file, site);
                    break;
                }
                Some(_) => outcome = Found::Outside,
                None => missed.push(candidate),
            }
        }
        // Watch the stated path, since a file may yet appear there, and every path if the file is
        // missing.
        let is_reachable = |candidate: &Path| {
            candidate
                .ancestors()
                .find(|above| Path::new(".").join(above).exists())
                .is_some_and(|above| sandbox.admits_image(above))
        };
        let mut log = site.reading().log.borrow_mut();
        for candidate in missed.into_iter().filter(|candidate| !candidate.exists()) {
            let is_watched = (*candidate == candidates[0] || !matches!(outcome, Found::File(_)))
                && is_reachable(candidate);
            if is_watched { &mut log.absent } else { &mut log.passed_over }.push(candidate.clone());
        }
        outcome
    }

    /// The file at `candidate`, in any letter case and Unicode form.
    pub fn find(&mut self, candidate: &Path) -> Option<PathBuf> {
        self.entry(candidate).filter(|found| found.is_file())
    }

    /// An image that differs from `candidate` only in its extension.
    fn renamed(&mut self, candidate: &Path) -> Option<PathBuf> {
        let folder = self.entry(candidate.parent()?)?;
        other_names(&candidate.file_name()?.to_string_lossy()).find_map(|name| {
            Some(folder.join(self.name_in(&folder, &name)?)).filter(|file| file.is_file())
        })
    }

    fn entry(&mut self, candidate: &Path) -> Option<PathBuf> {
        let mut found = PathBuf::new();
        for part in candidate.components() {
            match part {
                Component::Normal(name) if !found.join(name).exists() => {
                    found.push(self.name_in(&found, &name.to_string_lossy())?)
                }
                _ => found.push(part),
            }
        }
        Some(found)
    }

    fn name_in(&mut self, folder: &Path, name: &str) -> Option<&OsString> {
        let list = || {
            let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
            let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
            names.sort();
            names.into_iter().rev().map(|name| (folded(&name.to_string_lossy()), name)).collect()
        };
        self.0.entry(folder.to_owned()).or_insert_with(list).get(&folded(name))
    }
}

/// The user's texture folders, and then those inside them.
pub fn with_subfolders(folders: &[PathBuf]) -> Vec<PathBuf> {
    down_to(folders, DEPTHS[0])
}

/// Level by level. Links and hidden folders are not followed.
fn down_to(folders: &[PathBuf], depth: usize) -> Vec<PathBuf> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || entry.file_type().is_dir() && !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = |folder| {
        WalkDir::new(folder)
            .max_depth(depth)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_shown)
            .flatten()
    };
    let mut all: Vec<_> = folders.iter().flat_map(walk).collect();
    all.sort_by_key(walkdir::DirEntry::depth);
    all.into_iter().map(walkdir::DirEntry::into_path).collect()
}
