//! Indexes a parsed document, and reads its `<asset>` elements.

use std::cell::RefCell;

use roxmltree::{Node, NodeId};

use super::Result;
use super::asset::{CoordinateSystem, Exporter};
use super::document::{ColladaDocument, Index};
use super::element::Element;
use super::escape::spellings;
use super::numbers::parse_number;
use super::parts::LinkedDocument;
use crate::diagnostic::{Text, WarningKind, short};
use crate::limits;
use crate::read::common::{Reading, Site};
use crate::space::Axis;

/// The attributes that are hashed or copied for each instance.
const NAME_ATTRIBUTES: [&str; 8] =
    ["id", "sid", "name", "url", "source", "target", "symbol", "material"];

impl<'a> ColladaDocument<'a> {
    pub fn new(
        reading: &'a Reading<'a>,
        text: &'a str,
        xml: &'a roxmltree::Document<'a>,
        parts: &'a [LinkedDocument],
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
        let mut path: Vec<(NodeId, CoordinateSystem)> = Vec::new();
        for node in self.root.descendants().filter(Node::is_element) {
            let element = self.element(node);
            let parent = node.parent().map(|parent| parent.id());
            while path.pop_if(|(open, _)| Some(*open) != parent).is_some() {}
            if path.len() == limits::NESTING {
                let cause = format!("elements nest past the limit of {} levels", limits::NESTING);
                return Err(element.error(cause));
            }

            let inherited = path.last().filter(|_| element.tag() != "COLLADA");
            let mut system =
                inherited.map_or_else(CoordinateSystem::default, |&(_, system)| system);
            if let Some(asset) = element.child("asset") {
                system = system.within(asset)?;
            }
            path.push((node.id(), system));
            if index.systems.last().is_none_or(|&(_, last)| last != system) {
                index.systems.push((node.id().get(), system));
            }

            for attribute in node.attributes() {
                let (name, value) = (attribute.name(), attribute.value());
                if value.len() > limits::NAME_BYTES && NAME_ATTRIBUTES.contains(&name) {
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
}

impl CoordinateSystem {
    /// This coordinate system, overridden by what `asset` states.
    fn within(mut self, asset: Element) -> Result<Self> {
        let space = &asset.document.reading.options.space;
        if space.source_unit.is_none()
            && let Some(unit) = asset.child("unit")
            && let Some(metres) = unit.attribute("meter")
        {
            match parse_number(metres.trim()).filter(|metres| (1e-12..=1e12).contains(metres)) {
                Some(metres) => self.metres = metres,
                None => unit.warn(WarningKind::BadValue, || {
                    format!("a unit of `{}` metres is ignored", short(metres))
                }),
            }
        }
        if space.source_up.is_none()
            && let Some(axis) = asset.child("up_axis")
        {
            self.bad_axis = None;
            self.up =
                match axis.text().trim().to_ascii_uppercase().replace(['-', ' '], "_").as_str() {
                    "X_UP" | "X" => Axis::X,
                    "Y_UP" | "Y" => Axis::Y,
                    "Z_UP" | "Z" => Axis::Z,
                    "" => self.up,
                    // A nested <asset> matters only if its element is used.
                    _ if asset.parent().and_then(Element::parent).is_some() => {
                        self.bad_axis = Some(axis.key());
                        self.up
                    }
                    other => {
                        let help = "write X_UP, Y_UP or Z_UP, or override the source's up axis";
                        let cause = format!("`{}` is no up axis", short(other));
                        return Err(axis.error(cause).help(help.to_owned()));
                    }
                };
        }
        Ok(self)
    }
}

impl Exporter {
    fn of(root: Element) -> Self {
        let contributors = root.children("asset").flat_map(|asset| asset.children("contributor"));
        let mut tools = contributors.filter_map(|contributor| contributor.child("authoring_tool"));
        tools.find_map(|tool| Self::named(tool.text().trim())).unwrap_or_default()
    }
}
