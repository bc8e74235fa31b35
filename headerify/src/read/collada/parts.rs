//! Joins the documents of a `.zae` archive that refer to one another.
//!
//! Each other document's root element is inserted into the first one's, so elements are found and
//! identified in the same way wherever they came from.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;
use std::path::PathBuf;

use super::{Result, xml};
use crate::diagnostic::{Error, Location};
use crate::read::common::{ArchiveEntry, File, Reading, decode_text, normalise, unescape};

/// A document that another refers to.
pub struct LinkedDocument {
    /// Relative to the first document's folder.
    pub path: String,
    /// What messages call it.
    pub file: PathBuf,
    pub text: String,
    /// Its root element's byte range in `text`.
    pub root: Range<usize>,
    /// That element's offset in the joined text.
    pub start: usize,
}

impl LinkedDocument {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.root.len()
    }
}

/// The path that `url` leads to from the document at `from`.
fn resolve(from: &str, url: &str) -> String {
    format!("{}{}", &from[..from.rfind('/').map_or(0, |slash| slash + 1)], unescape(url.trim()))
}

/// The text of `xml` with the documents that it refers to inside it, and those documents. `None`
/// if it refers to none that are in its archive.
pub fn join(
    reading: &Reading,
    xml: &roxmltree::Document,
) -> Result<Option<(String, Vec<LinkedDocument>)>> {
    let Some(entry) = &reading.file.entry else { return Ok(None) };
    let mut pending: Vec<_> = references(xml, "").collect();
    let (mut seen, mut parts) = (HashSet::from([normalise(&entry.path)]), Vec::new());
    let own = xml.input_text();
    let Some(close) = own[..xml.root_element().range().end].rfind("</") else { return Ok(None) };
    let mut start = close;
    while let Some(path) = pending.pop() {
        if seen.insert(normalise(&entry.join(&path)))
            && let Some((file, text)) = load(reading, entry, &path)?
        {
            let parsed = xml::parse(&file, &text)?;
            pending.extend(references(&parsed, &path));
            let (root, padding) = (parsed.root_element().range(), xml::leading_padding(&text));
            let root = root.start + padding..root.end + padding;
            let end = start + root.len();
            parts.push(LinkedDocument {
                path,
                file,
                text,
                root,
                start: std::mem::replace(&mut start, end),
            });
        }
    }
    if parts.is_empty() {
        return Ok(None);
    }
    let roots = parts.iter().map(|part| &part.text[part.root.clone()]);
    Ok(Some(([&own[..close]].into_iter().chain(roots).chain([&own[close..]]).collect(), parts)))
}

/// The documents that the one at `from` refers to.
fn references<'a>(xml: &'a roxmltree::Document, from: &'a str) -> impl Iterator<Item = String> {
    let base = xml.root_element().attribute((roxmltree::NS_XML_URI, "base"));
    let from = base.map_or_else(|| from.to_owned(), |base| resolve(from, base));
    let urls = xml.descendants().flat_map(|node| {
        let attributes = ["url", "source", "target"].map(|name| node.attribute(name));
        attributes.into_iter().chain([node.text().filter(|_| node.has_tag_name("skeleton"))])
    });
    let files = urls.flatten().filter_map(|url| Some(url.split_once('#')?.0));
    files.filter(|file| !file.trim().is_empty()).map(move |file| resolve(&from, file))
}

fn load(reading: &Reading, entry: &ArchiveEntry, path: &str) -> Result<Option<(PathBuf, String)>> {
    let file_error =
        |error: std::io::Error| Error::new(Location::file(&reading.file.path), error.to_string());
    let Some(bytes) = entry.archive.unzip(&entry.join(path)).map_err(file_error)? else {
        return Ok(None);
    };
    let path = reading.file.path.join(path.trim_start_matches('/'));
    let file = File { path, folder: PathBuf::new(), bytes, entry: None };
    let part = Reading::new(&file, reading.options, reading.log);
    let text = Cow::into_owned(decode_text(&file.bytes, xml::encoding(&file.bytes), &part));
    Ok(Some((file.path, text)))
}
