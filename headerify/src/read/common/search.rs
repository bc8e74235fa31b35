//! Finds the files that a model refers to, by paths as some other machine had them.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::Result;
use super::file::{read_bytes, unescape};
use super::quota::Quota;
use super::site::Site;
use crate::limits;

/// Where packs, Sketchfab and Gazebo keep a model's textures, from the model's own folder.
const USUAL_FOLDERS: [&str; 4] = ["textures", "images", "../textures", "../materials/textures"];
/// How many levels of folders are searched below one that the user names.
const DEPTH: usize = 8;

/// A reference to another file, as two paths with forward slashes: a percent sign may be an
/// escape, or part of the name.
pub struct Link([String; 2]);

impl Link {
    pub fn new(url: &str) -> Self {
        let url = &url[..url.floor_char_boundary(limits::NAME_BYTES)];
        Self([to_path(&unescape(url)), to_path(url)])
    }

    pub fn path(&self) -> &str {
        &self.0[0]
    }

    pub fn name(&self) -> &str {
        tail(self.path(), 1)
    }

    /// The last `count` parts of each path.
    fn tails(&self, count: usize) -> impl Iterator<Item = &str> {
        self.0.iter().map(move |path| tail(path, count))
    }
}

/// Exporters write `file://`, with two slashes or three, before relative paths and drive letters alike.
fn to_path(url: &str) -> String {
    let path = url.replace('\\', "/");
    let path = path.strip_prefix("file://").or(path.strip_prefix("file:")).unwrap_or(&path);
    let is_drive = matches!(path.as_bytes(), [b'/', _, b':', ..]);
    path[usize::from(is_drive)..].to_owned()
}

fn tail(path: &str, count: usize) -> &str {
    path.rmatch_indices('/').nth(count - 1).map_or(path, |(at, _)| &path[at + 1..])
}

/// Whether it can be a file on this machine. Asking for `//host/file` would have Windows log in to
/// that host.
fn is_local(path: &str) -> bool {
    let is_foreign = !cfg!(windows) && path.as_bytes().get(1) == Some(&b':');
    let is_remote = path.starts_with("//") || path.contains("://");
    !(is_foreign || is_remote || path.contains(char::is_control) || tail(path, 1).is_empty())
}

/// `None` if there is no such file.
type Found = Option<io::Result<Vec<u8>>>;

#[derive(Default)]
pub struct Search {
    /// The names in each folder that has been listed, by their lower case.
    listings: HashMap<PathBuf, HashMap<OsString, OsString>>,
    /// The folders that the user names, and those inside them.
    extra_folders: Option<Vec<PathBuf>>,
}

impl Search {
    /// A part of the model, such as a glTF buffer: at its path, or else beside the model. An
    /// absolute path is not followed, so that a model cannot have just any file read.
    #[cfg(feature = "gltf")]
    pub fn data(&mut self, link: &Link, site: &impl Site) -> Result<Found> {
        let whole = link.0.iter().map(String::as_str).filter(|path| Path::new(path).is_relative());
        let folder = &site.reading().file.folder;
        let places = whole.chain(link.tails(1)).filter(|path| is_local(path));
        self.first_of(link, places.map(|path| folder.join(path)).collect(), site)
    }

    /// A texture: at its path, beside the model, in the last folder of its path, in the user's
    /// folders, or else in the usual ones.
    pub fn texture(&mut self, link: &Link, site: &impl Site) -> Result<Found> {
        let file = site.reading().file;
        let near = link.0.iter().map(String::as_str).chain(link.tails(1)).chain(link.tails(2));
        let mut places: Vec<_> =
            near.filter(|path| is_local(path)).map(|path| file.folder.join(path)).collect();
        let extra = self
            .extra_folders
            .get_or_insert_with(|| with_subfolders(&site.reading().options.texture_folders));
        Quota::Steps.spend(100 * extra.len(), site)?;
        // The FBX SDK unpacks a file's own textures into a folder of the same name.
        let usual = USUAL_FOLDERS.map(|folder| file.folder.join(folder));
        let folders = [&extra[..], &usual, &[file.folder.join(file.stem() + ".fbm")]].concat();
        for path in link.tails(2).chain(link.tails(1)).filter(|path| is_local(path)) {
            places.extend(folders.iter().map(|folder| folder.join(path)));
        }
        self.first_of(link, places, site)
    }

    fn first_of(&mut self, link: &Link, places: Vec<PathBuf>, site: &impl Site) -> Result<Found> {
        let reading = site.reading();
        if let Some(entry) = &reading.file.entry {
            Quota::Steps.spend(entry.archive.paths().len(), site)?;
            if let Some(path) = link.0.iter().find_map(|path| entry.archive.find(&entry.join(path)))
            {
                let bytes = entry.archive.unzip(path);
                return Ok(bytes.map_err(|cause| site.error(cause.to_string()))?.map(Ok));
            }
        }
        let found = places.iter().enumerate().find_map(|(at, place)| Some((at, self.find(place)?)));
        let mut log = reading.log.borrow_mut();
        let Some((tried, found)) = found else {
            log.absent.extend(places.into_iter().filter(|place| !place.exists()));
            return Ok(None);
        };
        log.passed_over.extend_from_slice(&places[..tried]);
        log.depends_on(&found);
        Ok(Some(read_bytes(&found)))
    }

    /// The file at `place`, in any letter case.
    pub fn find(&mut self, place: &Path) -> Option<PathBuf> {
        if place.is_file() { Some(place.to_owned()) } else { self.in_any_case(place) }
    }

    /// Models made on Windows and macOS get the case of a path wrong, and still work there.
    fn in_any_case(&mut self, place: &Path) -> Option<PathBuf> {
        let mut found = PathBuf::new();
        for part in place.components() {
            if !matches!(part, Component::Normal(_)) || found.join(part).exists() {
                found.push(part);
                continue;
            }
            let listing = self.listings.entry(found.clone()).or_insert_with(|| {
                let names = sorted_names(&found).into_iter().rev();
                names.map(|name| (name.to_ascii_lowercase(), name)).collect()
            });
            found.push(listing.get(&part.as_os_str().to_ascii_lowercase())?);
        }
        found.is_file().then_some(found)
    }
}

fn sorted_names(folder: &Path) -> Vec<OsString> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
    names.sort();
    names
}

/// The user's texture folders, and then those inside them, level by level. Links are not followed.
pub fn with_subfolders(folders: &[PathBuf]) -> Vec<PathBuf> {
    let inside = |folder: &PathBuf| {
        let shown = sorted_names(folder).into_iter();
        let shown = shown.filter(|name| !name.as_encoded_bytes().starts_with(b"."));
        let paths = shown.map(|name| folder.join(name));
        paths.filter(|path| path.is_dir() && !path.is_symlink()).collect::<Vec<_>>()
    };
    let first = folders.to_vec();
    let levels =
        std::iter::successors(Some(first), |level| Some(level.iter().flat_map(inside).collect()));
    levels.take(DEPTH).flatten().collect()
}
