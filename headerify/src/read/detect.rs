//! Detects a file's format from its bytes, and explains the formats that are not supported.

use std::io::Read;
use std::path::Path;

use crate::diagnostic::{Error, Location};
use crate::read::common::is_image;

/// In order of preference, where an archive has one model in several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Gltf,
    Fbx,
    Collada,
    Bvh,
}

impl Format {
    /// The format that a file's name suggests. It only picks out the models among other files.
    pub fn of_name(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "gltf" | "glb" | "vrm" | "vrma" => Some(Self::Gltf),
            "fbx" => Some(Self::Fbx),
            "dae" => Some(Self::Collada),
            "bvh" => Some(Self::Bvh),
            _ => None,
        }
    }

    /// Whether this build has its reader.
    pub fn is_enabled(self) -> bool {
        match self {
            Self::Gltf => cfg!(feature = "gltf"),
            Self::Fbx => cfg!(feature = "fbx"),
            Self::Collada | Self::Bvh => true,
        }
    }

    /// The format that the signature in `bytes` shows.
    pub fn of_bytes(bytes: &[u8]) -> Option<Self> {
        if let Some((encoding, 2)) = encoding_rs::Encoding::for_bom(bytes) {
            return Self::of_bytes(encoding.decode(&bytes[..bytes.len().min(8192)]).0.as_bytes());
        }
        let bytes = without_padding(bytes);
        let head = &bytes[..bytes.len().min(4096)];
        let holds = |mark: &[u8]| head.windows(mark.len()).any(|window| window == mark);
        match bytes {
            [b'g', b'l', b'T', b'F', ..] | [b'{', ..] => Some(Self::Gltf),
            [b'<', ..] => holds(b"<COLLADA").then_some(Self::Collada),
            [b';', ..] => holds(b"FBX").then_some(Self::Fbx),
            _ if head.get(..9).is_some_and(|word| word.eq_ignore_ascii_case(b"HIERARCHY")) => {
                Some(Self::Bvh)
            }
            _ => (bytes.starts_with(b"Kaydara FBX") || bytes.starts_with(b"FBXHeaderExtension:"))
                .then_some(Self::Fbx),
        }
    }

    /// The format to read a file as. An unknown file is read as Collada, whose parser reports the
    /// error.
    pub fn of_file(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        match (Self::of_bytes(bytes), other_format(path, without_padding(bytes))) {
            (None, Some((cause, help))) => {
                Err(Error::new(Location::file(path), cause).help(help.to_owned()))
            }
            (format, _) => Ok(format.unwrap_or(Self::Collada)),
        }
    }
}

pub fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK")
}

fn without_padding(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start()
}

/// The error and its hint, for a recognised file that is not a model.
fn other_format(path: &Path, bytes: &[u8]) -> Option<(&'static str, &'static str)> {
    let starts = |marks: &[&[u8]]| marks.iter().any(|mark| bytes.starts_with(mark));
    let ends = |end: &str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(end));
    Some(if bytes.is_empty() {
        ("the file is empty", "copy, download or export it again")
    } else if starts(&[b"version https://git-lfs"]) {
        ("this is a Git LFS pointer, not the model", "run `git lfs install`, then `git lfs pull`")
    } else if skin_runtime::internal::is_skin_file(bytes) {
        (
            "this is a .skin file, which is baked already",
            "name its source here, or name a .skin file as the model too",
        )
    } else if starts(&[b"BLENDER"]) || ends("blend") {
        ("this is a Blender file, which only Blender reads", "export it as glTF (.glb)")
    } else if starts(&[b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"Rar!", b"7z\xbc\xaf"]) {
        ("this is compressed with gzip, Zstandard, RAR or 7-Zip", "unpack it; only zip is read")
    } else if starts(&[b"<!DOCTYPE html", b"<!doctype html", b"<html"]) {
        ("this is a web page, not a model", "download the raw file, not the page that shows it")
    } else if ends("toml") && !starts(&[b"<"]) {
        (
            "this is a manifest, and stands where a model should",
            "name a model here; to share a manifest's clips, list it in `clips_from`",
        )
    } else {
        return None;
    })
}

/// Whether a file's name is that of a model, or of an archive.
pub fn is_model_name(name: &str) -> bool {
    Format::of_name(name).is_some() || is_archive_name(name)
}

pub fn is_archive_name(name: &str) -> bool {
    [".zip", ".zae"].iter().any(|end| name.to_lowercase().ends_with(end))
}

/// Whether `path` exists and, by its name or its bytes, is a kind of file that a conversion reads.
pub fn is_asset(path: &Path) -> bool {
    let head = head_of(path);
    if head.is_empty() {
        return false;
    }
    let name = path.to_string_lossy().to_lowercase();
    let is_named =
        is_model_name(&name) || [".toml", ".bin", ".blend"].iter().any(|end| name.ends_with(end));
    // Generated source may be overwritten, whatever its name.
    is_named && !head.starts_with(b"// @generated")
        || Format::of_bytes(&head).is_some()
        || is_archive(&head)
        || is_image(&head, &name)
}

/// The first bytes of a regular file. Empty for anything else, so that a pipe is not read twice.
pub fn head_of(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    let file = path.is_file().then(|| std::fs::File::open(path).ok()).flatten();
    file.and_then(|file| file.take(4096).read_to_end(&mut head).ok());
    head
}
