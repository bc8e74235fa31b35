//! Follows URLs from one element to another.

use super::Result;
use super::element::Element;
use super::escape::unescape_id;
use crate::diagnostic::{nearest, short};
use crate::limits;
use crate::read::common::{Quota, Site, normalise, unescape};

impl Element<'_> {
    /// The element with one of `tags` that the URL in an attribute refers to.
    pub fn follow(self, attribute: &str, tags: &[&str]) -> Result<Self> {
        let url = self.attribute(attribute);
        self.resolve(url.ok_or_else(|| self.error(format!("{self} has no `{attribute}`")))?, tags)
    }

    /// As [`Self::find`], but it must be there.
    pub fn resolve(self, url: &str, tags: &[&str]) -> Result<Self> {
        self.find(url, tags)?.ok_or_else(|| {
            let id = url.trim().trim_start_matches('#');
            let cause =
                format!("{self} refers to `{}`, but no <{}> has that id", short(id), tags[0]);
            self.error(cause).help(nearest(id, self.document.ids_of(tags).take(10_000)))
        })
    }

    /// The element with one of `tags` that `url` refers to. A reference into a file that was not
    /// read is an error.
    pub fn find(self, url: &str, tags: &[&str]) -> Result<Option<Self>> {
        let found = self.find_if_read(url, tags)?;
        let file = url.split_once('#').map_or("", |(file, _)| file);
        if found.is_none() && self.part_at(file.trim()).is_none() {
            let cause = format!("{self} refers to another file, `{}`", short(file));
            let help = "export with references merged into one file, or zip them all as a .zae";
            return Err(self.error(cause).help(help.to_owned()));
        }
        Ok(found)
    }

    /// As [`Self::find`], but a file that was not read is no error. Many exporters leave out the
    /// `#`, or escape an id in only the URL or only the element.
    pub fn find_if_read(self, url: &str, tags: &[&str]) -> Result<Option<Self>> {
        let (file, id) = url.split_once('#').unwrap_or(("", url));
        let Some(part) = self.part_at(file.trim()) else {
            return self.nearest_with_id(url, tags, self.document.part_of(self));
        };
        if let Some(found) = self.nearest_with_id(id, tags, part)? {
            return Ok(Some(found));
        }
        let found = self.nearest_with_id(id.trim(), tags, part)?;
        found.map_or_else(
            || self.nearest_with_id(&unescape_id(id.trim()), tags, part),
            |found| Ok(Some(found)),
        )
    }

    /// Makes a relative URL in this element relative to the folder of the file being read, by
    /// applying each enclosing `xml:base` and its own document's path.
    pub fn rebase(self, url: &str) -> String {
        let is_absolute = |url: &str| url.starts_with(['/', '\\']) || url.contains(':');
        let mut path = url.to_owned();
        let mut around = self.ancestors().take(64).collect::<Vec<_>>();
        around.truncate(
            around
                .iter()
                .position(|element| element.tag() == "COLLADA")
                .map_or(64, |root| root + 1),
        );
        let bases = around
            .iter()
            .filter_map(|element| element.node.attribute((roxmltree::NS_XML_URI, "base")));
        for base in
            bases.chain(self.document.part_of(self).map(|part| &*self.document.parts[part].path))
        {
            if !is_absolute(&path) {
                let base = &base[..base.floor_char_boundary(limits::NAME_BYTES)];
                path.insert_str(0, &base[..base.rfind('/').map_or(0, |slash| slash + 1)]);
            }
        }
        path
    }

    /// Which document a URL's path names, if it was read: one of the parts, or the file itself.
    fn part_at(self, url: &str) -> Option<Option<usize>> {
        if url.is_empty() {
            return Some(self.document.part_of(self));
        }
        let file = self.reading().file;
        let disk = std::path::absolute(&file.path).ok()?.to_string_lossy().into_owned();
        let own = file.entry.as_ref().map_or(&disk, |entry| &entry.path);
        let from = |own: &str, path: &str| normalise(&format!("{own}/../{path}"));
        let path = unescape(&self.rebase(url)).into_owned();
        let wanted = from(own, &path);
        if wanted == normalise(own) || from(&disk, &path) == normalise(&disk) {
            return Some(None);
        }
        self.document.parts.iter().position(|part| from(own, &part.path) == wanted).map(Some)
    }

    /// Tools that write one mesh at a time reuse ids, and mean the one in the same mesh.
    fn nearest_with_id(self, id: &str, tags: &[&str], part: Option<usize>) -> Result<Option<Self>> {
        let all = self.document.with_id(id);
        Quota::Steps.spend(all.len(), self)?;
        let (mut before, mut after) = (None, None);
        for found in
            all.filter(|&found| tags.contains(&found.tag()) && self.document.part_of(found) == part)
        {
            if found.key().get() > self.key().get() {
                after = Some(found);
                break;
            }
            before = Some(found);
        }
        let (Some(before), Some(after)) = (before, after) else { return Ok(before.or(after)) };
        for scope in self.ancestors() {
            Quota::Steps.spend(1, self)?;
            if let Some(found) = [before, after].into_iter().find(|&found| scope.contains(found)) {
                return Ok(Some(found));
            }
        }
        Ok(Some(before))
    }
}
