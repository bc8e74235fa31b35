//! A model's reference to another file, by a path as some other machine had it.

use unicode_normalization::UnicodeNormalization;

use super::file::unescape;
use crate::limits;

/// The extensions that a pack may have saved a texture under, best first.
const EXTENSIONS: [&str; 12] =
    ["png", "tga", "jpg", "jpeg", "webp", "dds", "ktx2", "bmp", "tif", "tiff", "psd", "gif"];

/// The paths that it may mean, with forward slashes. A percent sign may be an escape, or part of a name.
pub struct Link(Vec<String>);

impl Link {
    /// Later URLs are fallbacks for earlier ones.
    pub fn new(urls: &[&str]) -> Self {
        let urls = urls.iter().map(|url| &url[..url.floor_char_boundary(limits::NAME_BYTES)]);
        let mut paths: Vec<_> =
            urls.flat_map(|url| [to_path(&unescape(url)), to_path(url)]).collect();
        paths.dedup();
        Self(paths)
    }

    pub fn path(&self) -> &str {
        &self.0[0]
    }

    pub fn name(&self) -> &str {
        tail(self.path(), 1)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// The last `count` parts of each path that can be a file on this machine, or the whole paths.
    pub fn local(&self, count: Option<usize>) -> impl Iterator<Item = &str> {
        self.paths()
            .map(move |path| count.map_or(path, |count| tail(path, count)))
            .filter(|path| is_local(path))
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

/// Rejects remote and device paths. Opening `//host/file` makes Windows log in to that host. There
/// `/??/` also leads to hosts and devices, and a later colon to a file's alternate data streams.
fn is_local(path: &str) -> bool {
    let has_drive = path.as_bytes().get(1) == Some(&b':');
    let is_foreign = if cfg!(windows) {
        path.contains('?') || path.matches(':').count() > has_drive.into()
    } else {
        has_drive
    };
    let is_remote = path.starts_with("//") || path.contains("://");
    !(is_foreign || is_remote || path.contains(char::is_control) || tail(path, 1).is_empty())
}

/// A name as Windows and macOS compare it: in any letter case and Unicode form.
pub fn folded(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

/// The names that a pack may have given a texture in another format: `skin.png` or `skin.psd.png` for `skin.psd`.
pub fn other_names(name: &str) -> impl Iterator<Item = String> {
    let stem = name.rsplit_once('.').map(|(stem, _)| stem);
    EXTENSIONS.iter().flat_map(move |extension| {
        stem.into_iter().chain([name]).map(move |stem| format!("{stem}.{extension}"))
    })
}

pub fn has_image_extension(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| EXTENSIONS.contains(&&*extension.to_lowercase()))
}
