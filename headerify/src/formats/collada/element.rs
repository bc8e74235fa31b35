//! An XML element that can follow references and say where it stands.

use std::borrow::Cow;
use std::fmt;

use glam::DAffine3;
use roxmltree::{Node, NodeId};

use super::Result;
use super::document::Document;
use crate::diagnostic::{Error, Place, nearest, short};
use crate::import::{Quota, Reading, Site, normalise, unescape};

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

    /// The element with one of `tags` that `url` refers to. Many exporters leave out the `#`, or
    /// escape an id in only one of the two places.
    pub fn find(self, url: &str, tags: &[&str]) -> Result<Option<Self>> {
        let (file, id) = url.split_once('#').unwrap_or(("", url));
        if self.is_this_file(file.trim()) {
            for id in [id, id.trim(), &unescape(id.trim())] {
                if let Some(found) = self.nearest_with_id(id, tags)? {
                    return Ok(Some(found));
                }
            }
            return Ok(None);
        }
        self.nearest_with_id(url, tags)?.map(Some).ok_or_else(|| {
            let cause = format!("{self} refers to another file, `{}`", short(file));
            self.error(cause).help("export with references merged into one file".to_owned())
        })
    }

    fn is_this_file(self, url: &str) -> bool {
        let leads_back =
            |own: &str| normalise(&format!("{own}/../{}", unescape(url))) == normalise(own);
        let path = &self.reading().file.path;
        url.is_empty()
            || std::path::absolute(path).is_ok_and(|own| leads_back(&own.to_string_lossy()))
    }

    /// Tools that write one mesh at a time reuse ids, and mean the one in the same mesh.
    fn nearest_with_id(self, id: &str, tags: &[&str]) -> Result<Option<Self>> {
        let all = self.document.with_id(id);
        Quota::Steps.spend(all.len(), self)?;
        let (mut before, mut after) = (None, None);
        for found in all.filter(|found| tags.contains(&found.tag())) {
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
