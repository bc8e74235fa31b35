//! A parsed file, with the indices that make each look-up quick.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use glam::DAffine3;
use roxmltree::{Node, NodeId};

use super::Result;
use super::asset::{Exporter, Frame};
use super::element::Element;
use super::escape::spellings;
use super::parts::Part;
use super::xml::leading_padding;
use crate::diagnostic::{Place, Text, WarningKind, short};
use crate::import::{Quota, Reading, Site};
use crate::limits;

/// Elements in document order.
type Found<'a> = Vec<Node<'a, 'a>>;

#[derive(Default)]
struct Index<'a> {
    ids: HashMap<Cow<'a, str>, Found<'a>>,
    /// Each with its depth.
    sids: HashMap<&'a str, Vec<(Node<'a, 'a>, usize)>>,
    /// By parent and sid.
    scoped: HashMap<(NodeId, &'a str), Node<'a, 'a>>,
    /// Each frame, and the first element of a stretch of the document where it holds.
    frames: Vec<(u32, Frame)>,
}

pub struct Document<'a> {
    pub reading: &'a Reading<'a>,
    pub exporter: Exporter,
    /// The numbers of each element that has been parsed.
    pub arrays: RefCell<HashMap<NodeId, Rc<Vec<f64>>>>,
    /// The file's own text, and that of each of `parts`.
    text: Text<'a>,
    part_texts: Vec<Text<'a>>,
    pub parts: &'a [Part],
    root: Node<'a, 'a>,
    index: Index<'a>,
}

impl<'a> Document<'a> {
    pub fn new(
        reading: &'a Reading<'a>,
        text: &'a str,
        xml: &'a roxmltree::Document<'a>,
        parts: &'a [Part],
    ) -> Result<Self> {
        let mut document = Self {
            reading,
            exporter: Exporter::default(),
            arrays: RefCell::default(),
            text: Text::new(&reading.file.path, text),
            part_texts: parts.iter().map(|part| Text::new(&part.file, &part.text)).collect(),
            parts,
            root: xml.root_element(),
            index: Index::default(),
        };
        let root = document.root();
        if !root.tag().eq_ignore_ascii_case("COLLADA") {
            return Err(root.error(format!("this is XML, but its root is {root}, not <COLLADA>")));
        }
        (document.exporter, document.index) = (Exporter::of(root), document.build_index()?);
        Ok(document)
    }

    fn build_index(&self) -> Result<Index<'a>> {
        let mut index = Index::default();
        let mut path: Vec<(NodeId, Frame)> = Vec::new();
        for node in self.root.descendants().filter(Node::is_element) {
            let element = self.element(node);
            let parent = node.parent().map(|parent| parent.id());
            while path.pop_if(|(open, _)| Some(*open) != parent).is_some() {}
            if path.len() == limits::NESTING {
                let cause = format!("elements nest past the limit of {} levels", limits::NESTING);
                return Err(element.error(cause));
            }

            let inherited = path.last().filter(|_| element.tag() != "COLLADA");
            let mut frame = inherited.map_or_else(Frame::default, |&(_, frame)| frame);
            if let Some(asset) = element.child("asset") {
                frame = frame.within(asset)?;
            }
            path.push((node.id(), frame));
            if index.frames.last().is_none_or(|&(_, last)| last != frame) {
                index.frames.push((node.id().get(), frame));
            }

            for attribute in node.attributes() {
                let (name, value) = (attribute.name(), attribute.value());
                if value.len() > limits::NAME_BYTES && NAMING.contains(&name) {
                    let limit = limits::NAME_BYTES;
                    return Err(
                        element.error(format!("`{name}` passes the limit of {limit} bytes"))
                    );
                } else if name == "id" {
                    spellings(value).for_each(|id| index.ids.entry(id).or_default().push(node));
                } else if let ("sid", Some(parent)) = (name, parent) {
                    index.sids.entry(value).or_default().push((node, path.len()));
                    index.scoped.entry((parent, value)).or_insert(node);
                }
            }
        }
        Ok(index)
    }

    pub fn root(&self) -> Element<'_> {
        self.element(self.root)
    }

    fn element<'b>(&'b self, node: Node<'b, 'b>) -> Element<'b> {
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

    fn part_at(&self, offset: usize) -> Option<usize> {
        let index = self.parts.partition_point(|part| part.span().end <= offset);
        self.parts.get(index).filter(|part| part.start <= offset).map(|_| index)
    }

    /// The elements with this id, in document order. Ids should be unique, and are not.
    pub fn with_id<'b>(
        &'b self,
        id: &str,
    ) -> impl ExactSizeIterator<Item = Element<'b>> + DoubleEndedIterator + use<'a, 'b> {
        let found = self.index.ids.get(id).map_or(&[][..], Vec::as_slice);
        found.iter().map(|&node| self.element(node))
    }

    /// The ids of all elements with one of these tags.
    pub fn ids_of(&self, tags: &[&str]) -> impl Iterator<Item = &str> {
        let tagged = self.root.descendants().filter(|node| tags.contains(&node.tag_name().name()));
        tagged.filter_map(|node| node.attribute("id"))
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

    /// Takes a point in the units and axes that hold at `element` to the output's space.
    pub fn basis(&self, element: Element) -> DAffine3 {
        let frames = &self.index.frames;
        let next = frames.partition_point(|&(first, _)| first <= element.key().get());
        let frame = frames[next - 1].1;
        if let Some(axis) = frame.doubt.and_then(|axis| self.root.document().get_node(axis)) {
            let axis = self.element(axis);
            axis.warn(WarningKind::BadValue, || {
                format!("`{}` is no up axis, and is ignored", short(axis.text().trim()))
            });
        }
        frame.basis(&self.reading.options.space)
    }

    /// The place of some bytes of the XML.
    pub fn place(&self, span: Range<usize>) -> Place {
        if let Some(index) = self.part_at(span.start) {
            let start = span.start - self.parts[index].start + self.parts[index].root.start;
            return self.part_texts[index].place(start..start + span.len());
        }
        let padding = leading_padding(self.text.as_str());
        self.text.place(span.start + padding..span.end + padding)
    }
}

/// The attributes that are hashed or copied for each instance.
const NAMING: [&str; 8] = ["id", "sid", "name", "url", "source", "target", "symbol", "material"];
