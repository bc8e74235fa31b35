//! An XML element with its source location, and look-ups in a document.

use std::borrow::Cow;
use std::fmt;

use glam::DAffine3;
use roxmltree::{Node, NodeId};

use super::Result;
use super::asset::Exporter;
use super::document::ColladaDocument;
use crate::diagnostic::{Error, Location, WarningKind, short};
use crate::read::common::{Quota, Reading, Site};

#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub node: Node<'a, 'a>,
    pub document: &'a ColladaDocument<'a>,
}

impl<'a> Element<'a> {
    /// Unique within its document, and ascending in document order.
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

    /// Its display name: its name, else its sid, else its id.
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

    /// The transform from its units and axes to the output's space.
    pub fn basis(self) -> DAffine3 {
        self.document.basis(self)
    }

    /// An error at one of the words of its text, counted from 0.
    pub fn error_at_word(self, index: usize, cause: impl Into<String>) -> Error {
        let source = self.node.document().input_text();
        let runs = self.node.children().filter(Node::is_text);
        let mut words =
            runs.filter_map(|run| source.get(run.range())).flat_map(str::split_ascii_whitespace);
        let location = words.nth(index).map(|word| {
            let start = word.as_ptr().addr() - source.as_ptr().addr();
            self.document.location(start..start + word.len())
        });
        Error::new(location.unwrap_or_else(|| self.location()), cause)
    }
}

impl Site for Element<'_> {
    fn reading(&self) -> &Reading<'_> {
        self.document.reading
    }

    /// Its start tag.
    fn location(&self) -> Location {
        let span = self.node.range();
        let source = self.node.document().input_text().get(span.clone()).unwrap_or_default();
        self.document
            .location(span.start..source.find('>').map_or(span.end, |at| span.start + at + 1))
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

pub fn is_joint(element: Element) -> bool {
    element.attribute("type") == Some("JOINT")
}

/// Whether Blender 2.80 or later wrote it. That version replaced much of the exporter.
pub fn is_recent_blender(element: Element) -> bool {
    matches!(element.document.exporter, Exporter::Blender(major, minor) if (major, minor) >= (2, 80))
}

impl<'a> ColladaDocument<'a> {
    pub fn root(&self) -> Element<'_> {
        self.element(self.root)
    }

    pub fn element<'b>(&'b self, node: Node<'b, 'b>) -> Element<'b> {
        Element { node, document: self }
    }

    /// Everything called `item` in the libraries called `library`.
    pub fn library(
        &self,
        library: &'static str,
        item: &'static str,
    ) -> impl Iterator<Item = Element<'_>> {
        self.root().children(library).flat_map(move |library| library.children(item))
    }

    /// As [`Self::library`], and then the same of each document that this one refers to.
    pub fn shared_library(
        &self,
        library: &'static str,
        item: &'static str,
    ) -> impl Iterator<Item = Element<'_>> {
        let roots = [self.root()].into_iter().chain(self.root().children("COLLADA"));
        roots
            .flat_map(move |root| root.children(library))
            .flat_map(move |library| library.children(item))
    }

    /// Which of the `parts` an element comes from. `None` is the file itself.
    pub fn part_of(&self, element: Element) -> Option<usize> {
        self.part_at(element.node.range().start)
    }

    /// The elements with this id, in document order. Ids should be unique, and are not.
    pub fn with_id<'b>(
        &'b self,
        id: &str,
    ) -> impl ExactSizeIterator<Item = Element<'b>> + DoubleEndedIterator + use<'a, 'b> {
        let found = self.index.ids.get(id).map_or(&[][..], Vec::as_slice);
        found.iter().map(|&node| self.element(node))
    }

    pub fn child_with_sid<'b>(&'b self, parent: Element<'b>, sid: &'b str) -> Option<Element<'b>> {
        self.index.scoped.get(&(parent.key(), sid)).map(|&node| self.element(node))
    }

    /// The element in `scope` with this sid that a breadth-first search finds first.
    pub fn with_sid<'b>(&'b self, scope: Element<'b>, sid: &'b str) -> Result<Option<Element<'b>>> {
        if let Some(child) = self.child_with_sid(scope, sid) {
            return Ok(Some(child));
        }
        let all = self.index.sids.get(sid).map_or(&[][..], Vec::as_slice);
        let later = &all[all.partition_point(|(node, _)| node.id().get() <= scope.key().get())..];
        let inside =
            &later[..later.partition_point(|&(node, _)| scope.contains(self.element(node)))];
        Quota::Steps.spend(inside.len(), scope)?;
        Ok(inside.iter().min_by_key(|&&(_, depth)| depth).map(|&(node, _)| self.element(node)))
    }

    /// The transform from the units and axes at `element` to the output's space.
    pub fn basis(&self, element: Element) -> DAffine3 {
        let systems = &self.index.systems;
        let next = systems.partition_point(|&(first, _)| first <= element.key().get());
        let system = systems[next - 1].1;
        if let Some(axis) = system.bad_axis.and_then(|axis| self.root.document().get_node(axis)) {
            let axis = self.element(axis);
            axis.warn(WarningKind::BadValue, || {
                format!("`{}` is no up axis, and is ignored", short(axis.text().trim()))
            });
        }
        system.basis(&self.reading.options.space)
    }
}
