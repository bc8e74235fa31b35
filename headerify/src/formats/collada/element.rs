//! An XML element that can follow references and say where it stands.

use std::borrow::Cow;
use std::fmt;

use glam::DAffine3;
use roxmltree::{Node, NodeId};

use super::Result;
use super::document::Document;
use super::escape::unescape_id;
use crate::diagnostic::{Error, Place, nearest, short};
use crate::import::{Quota, Reading, Site, normalise, unescape};
use crate::limits;

#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub node: Node<'a, 'a>,
    pub document: &'a Document<'a>,
}

impl<'a> Element<'a> {
    /// Tells it from the other elements of its document, and ascends in document order.
    pub fn key(self) -> NodeId {
        self.node.id()
    }

    /// Without a namespace, which differs between versions and is often missing.
    pub fn tag(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name)
    }

    /// What a person knows it by: its name, else its sid, else its id.
    pub fn label(self) -> Option<&'a str> {
        let mut labels = ["name", "sid", "id"].into_iter().filter_map(|name| self.attribute(name));
        labels.find(|label| !label.is_empty())
    }

    fn beside(self, node: Node<'a, 'a>) -> Self {
        Self { node, ..self }
    }

    pub fn parent(self) -> Option<Self> {
        self.node.parent_element().map(|node| self.beside(node))
    }

    /// Itself, its parent, and so on.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |element| element.parent())
    }

    pub fn elements(self) -> impl DoubleEndedIterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| self.beside(node))
    }

    pub fn children(self, tag: &'static str) -> impl DoubleEndedIterator<Item = Self> {
        self.elements().filter(move |child| child.tag() == tag)
    }

    pub fn child(self, tag: &'static str) -> Option<Self> {
        self.children(tag).next()
    }

    pub fn descendants(self, tag: &'static str) -> impl Iterator<Item = Self> {
        let all = self.node.descendants().map(move |node| self.beside(node));
        all.filter(move |element| element.tag() == tag)
    }

    pub fn contains(self, other: Self) -> bool {
        self.node.range().contains(&other.node.range().start)
    }

    pub fn required_child(self, tag: &'static str) -> Result<Self> {
        self.child(tag).ok_or_else(|| self.error(format!("{self} has no <{tag}>")))
    }

    /// The first `<input>` with this semantic.
    pub fn input(self, semantic: &str) -> Option<Self> {
        self.children("input").find(|input| input.attribute("semantic") == Some(semantic))
    }

    pub fn required_input(self, semantic: &str) -> Result<Self> {
        self.input(semantic).ok_or_else(|| self.error(format!("{self} has no {semantic} input")))
    }

    /// All of its text, across comments.
    pub fn text(self) -> Cow<'a, str> {
        let mut runs = self.node.children().filter(Node::is_text).filter_map(|node| node.text());
        let first = Cow::Borrowed(runs.next().unwrap_or_default());
        runs.fold(first, |text, run| text + run)
    }

    /// Takes a point in its units and axes to the output's space.
    pub fn basis(self) -> DAffine3 {
        self.document.basis(self)
    }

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

    /// The element with one of `tags` that `url` refers to, which may not be in a file that was not
    /// read.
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

    /// As [`Self::find`], for what can be done without. Many exporters leave out the `#`, or escape
    /// an id in only one of the two places.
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

    /// Where a relative URL in this element leads, from the folder of the file that is being read.
    /// It counts from its own document, and then from each `xml:base` around it.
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

    /// An error at one of the words of its text, counted from 0.
    pub fn error_at_word(self, index: usize, cause: impl Into<String>) -> Error {
        let source = self.node.document().input_text();
        let runs = self.node.children().filter(Node::is_text);
        let mut words =
            runs.filter_map(|run| source.get(run.range())).flat_map(str::split_ascii_whitespace);
        let place = words.nth(index).map(|word| {
            let start = word.as_ptr().addr() - source.as_ptr().addr();
            self.document.place(start..start + word.len())
        });
        Error::new(place.unwrap_or_else(|| self.place()), cause)
    }
}

impl Site for Element<'_> {
    fn reading(&self) -> &Reading<'_> {
        self.document.reading
    }

    /// Its start tag.
    fn place(&self) -> Place {
        let span = self.node.range();
        let source = self.node.document().input_text().get(span.clone()).unwrap_or_default();
        self.document.place(span.start..source.find('>').map_or(span.end, |at| span.start + at + 1))
    }
}

/// The tag, and the id or name if there is one.
impl fmt::Display for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", short(self.tag()))?;
        let id = self.attribute("id").filter(|id| !id.is_empty()).or_else(|| self.label());
        id.map_or(Ok(()), |id| write!(f, " `{}`", short(id)))
    }
}
