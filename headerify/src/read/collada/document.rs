//! A parsed file, with the indices that make each look-up quick.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use roxmltree::{Node, NodeId};

use super::asset::{CoordinateSystem, Exporter};
use super::parts::LinkedDocument;
use super::xml::leading_padding;
use crate::diagnostic::{Location, Text};
use crate::read::common::Reading;

/// Elements in document order.
type Elements<'a> = Vec<Node<'a, 'a>>;

#[derive(Default)]
pub struct Index<'a> {
    pub ids: HashMap<Cow<'a, str>, Elements<'a>>,
    /// Each with its depth.
    pub sids: HashMap<&'a str, Vec<(Node<'a, 'a>, usize)>>,
    /// By parent and sid.
    pub scoped: HashMap<(NodeId, &'a str), Node<'a, 'a>>,
    /// Each coordinate system, with the first element of a run of the document that uses it.
    pub systems: Vec<(u32, CoordinateSystem)>,
}

pub struct ColladaDocument<'a> {
    pub reading: &'a Reading<'a>,
    pub exporter: Exporter,
    /// The numbers of each element that has been parsed.
    pub arrays: RefCell<HashMap<NodeId, Rc<Vec<f64>>>>,
    /// The file's own text, and that of each of `parts`.
    pub text: Text<'a>,
    pub part_texts: Vec<Text<'a>>,
    pub parts: &'a [LinkedDocument],
    pub root: Node<'a, 'a>,
    pub index: Index<'a>,
}

impl<'a> ColladaDocument<'a> {
    pub fn part_at(&self, offset: usize) -> Option<usize> {
        let index = self.parts.partition_point(|part| part.span().end <= offset);
        self.parts.get(index).filter(|part| part.start <= offset).map(|_| index)
    }

    /// The ids of all elements with one of these tags.
    pub fn ids_of(&self, tags: &[&str]) -> impl Iterator<Item = &str> {
        let tagged = self.root.descendants().filter(|node| tags.contains(&node.tag_name().name()));
        tagged.filter_map(|node| node.attribute("id"))
    }

    /// The location of a range of the XML's bytes.
    pub fn location(&self, span: Range<usize>) -> Location {
        if let Some(index) = self.part_at(span.start) {
            let start = span.start - self.parts[index].start + self.parts[index].root.start;
            return self.part_texts[index].location(start..start + span.len());
        }
        let padding = leading_padding(self.text.as_str());
        self.text.location(span.start + padding..span.end + padding)
    }
}
