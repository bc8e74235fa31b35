//! A zip archive: a `.zae`, or a model as it was downloaded.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io;

use rawzip::extra_fields::ExtraFieldId;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use super::link::folded;
use crate::diagnostic::short;
use crate::limits;

/// The upper half of code page 437, which the zip format takes a name to be in unless it is UTF-8.
const CODE_PAGE: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
                         └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

pub struct Archive {
    /// The archive itself, and then those inside it that were opened.
    zips: Vec<ZipSliceArchive<Vec<u8>>>,
    /// By normalised path.
    entries: BTreeMap<String, ZipMember>,
    /// How many more bytes may be unzipped.
    allowance: Cell<u64>,
}

struct ZipMember {
    /// As the archive spells it, with forward slashes.
    path: String,
    zip: usize,
    wayfinder: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
}

fn broken(error: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("the zip archive is broken: {error}"))
}

/// A path without `.` and `..`, in one letter case and Unicode form.
pub fn normalise(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    folded(&parts.join("/"))
}

fn decode_name(name: &[u8]) -> String {
    let from_code_page = |&byte: &u8| {
        let upper = byte.checked_sub(128).and_then(|at| CODE_PAGE.chars().nth(at.into()));
        upper.unwrap_or(byte.into())
    };
    str::from_utf8(name).map_or_else(|_| name.iter().map(from_code_page).collect(), str::to_owned)
}

impl Archive {
    pub fn open(bytes: Vec<u8>) -> io::Result<Self> {
        let allowance = limits::unpacked_bytes(bytes.len() as u64);
        let mut archive =
            Self { zips: Vec::new(), entries: BTreeMap::new(), allowance: allowance.into() };
        archive.mount(bytes, "")?;
        Ok(archive)
    }

    /// Mounts the zip at `path` as a folder. Sketchfab zips the artist's own zip.
    pub fn open_inner(&mut self, path: &str) -> io::Result<()> {
        self.unzip(path)?.map_or(Ok(()), |bytes| self.mount(bytes, &format!("{path}/")))
    }

    fn mount(&mut self, bytes: Vec<u8>, folder: &str) -> io::Result<()> {
        let zip = ZipArchive::from_slice(bytes).map_err(broken)?;
        let mut directory = zip.entries();
        while let Some(entry) = directory.next_entry().map_err(broken)? {
            // After a version and a checksum, this field has the name in UTF-8.
            let mut fields =
                entry.extra_fields().filter(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH);
            let name = decode_name(
                fields.find_map(|(_, field)| field.get(5..)).unwrap_or(entry.file_path().as_ref()),
            )
            .replace('\\', "/");
            // macOS adds a metadata file for each file, with the same extension.
            if !entry.is_dir() && !normalise(&name).starts_with("__macosx/") {
                let (wayfinder, method) = (entry.wayfinder(), entry.compression_method());
                let path = format!("{folder}{name}");
                let member = ZipMember {
                    path,
                    zip: self.zips.len(),
                    wayfinder,
                    method,
                    is_encrypted: entry.flags().is_encrypted(),
                };
                self.entries.insert(normalise(&member.path), member);
            }
        }
        self.zips.push(zip);
        Ok(())
    }

    /// The path of each file, in alphabetical order.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &str> {
        self.entries.values().map(|member| member.path.as_str())
    }

    /// The file at `path`, else the one whose path ends most like it.
    pub fn find(&self, path: &str) -> Option<&str> {
        let wanted = normalise(path);
        let shared =
            |key: &str| key.rsplit('/').zip(wanted.rsplit('/')).take_while(|(a, b)| a == b).count();
        let alike = || {
            let scored = self.entries.iter().rev().map(|(key, member)| (shared(key), member));
            scored.filter(|&(score, _)| score > 0).max_by_key(|&(score, _)| score)
        };
        self.entries
            .get(&wanted)
            .or_else(|| alike().map(|(_, member)| member))
            .map(|member| member.path.as_str())
    }

    /// The file at `path`, in any letter case.
    pub fn unzip(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        let Some(&ZipMember { zip, wayfinder, method, is_encrypted, .. }) =
            self.entries.get(&normalise(path))
        else {
            return Ok(None);
        };
        let (size, allowance, path) =
            (wayfinder.uncompressed_size_hint(), self.allowance.get(), short(path));
        if is_encrypted {
            return Err(io::Error::other(format!(
                "`{path}` is locked with a password: unzip it first"
            )));
        }
        self.allowance.set(allowance.checked_sub(size).ok_or_else(|| {
            io::Error::other(format!(
                "`{path}` unzips to {size} bytes, past the limit of {allowance} for this archive"
            ))
        })?);
        let entry = self.zips[zip].get_entry(wayfinder).map_err(broken)?;
        let bytes = match method {
            CompressionMethod::STORE => entry.data().to_vec(),
            CompressionMethod::DEFLATE => {
                miniz_oxide::inflate::decompress_to_vec_with_limit(entry.data(), size as usize)
                    .map_err(|_| {
                        broken(format_args!("`{path}` does not unzip to its stated size"))
                    })?
            }
            _ => {
                let cause = format!("`{path}` is zipped by a method other than deflate: unzip it");
                return Err(io::Error::other(cause));
            }
        };
        let found = rawzip::ZipVerification {
            crc: rawzip::crc32(&bytes),
            uncompressed_size: bytes.len() as u64,
        };
        entry.claim_verifier().valid(found).map_err(broken)?;
        Ok(Some(bytes))
    }
}
