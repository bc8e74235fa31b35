//! What `<asset>` says: units, the up axis, and who wrote the file.

use glam::DAffine3;
use roxmltree::NodeId;

use super::Result;
use super::element::Element;
use super::numbers::parse_number;
use crate::diagnostic::{WarningKind, short};
use crate::import::Site;
use crate::space::{Axis, Space};

/// The units and axes that hold for an element and all inside it.
#[derive(Clone, Copy, PartialEq)]
pub struct Frame {
    metres: f64,
    up: Axis,
    /// An `<up_axis>` that names no axis, and was passed over.
    pub doubt: Option<NodeId>,
}

impl Default for Frame {
    fn default() -> Self {
        Self { metres: 1.0, up: Axis::Y, doubt: None }
    }
}

impl Frame {
    /// This frame, with what `asset` states in place of what it inherits.
    pub fn within(mut self, asset: Element) -> Result<Self> {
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
            self.doubt = None;
            self.up =
                match axis.text().trim().to_ascii_uppercase().replace(['-', ' '], "_").as_str() {
                    "X_UP" | "X" => Axis::X,
                    "Y_UP" | "Y" => Axis::Y,
                    "Z_UP" | "Z" => Axis::Z,
                    "" => self.up,
                    // It matters only if what it stands in is used.
                    _ if asset.parent().and_then(Element::parent).is_some() => {
                        self.doubt = Some(axis.key());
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

    /// Takes a point in this frame to the output's space.
    pub fn basis(self, space: &Space) -> DAffine3 {
        space.basis(self.up.to_y_up(), self.metres)
    }
}

/// The exporters whose habits cannot be told from the data, with major and minor version.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Exporter {
    Blender(u32, u32),
    SketchUp(u32, u32),
    /// Autodesk's, which Maya and 3ds Max ship.
    Fbx,
    Mixamo,
    Assimp,
    #[default]
    Other,
}

impl Exporter {
    pub fn of(root: Element) -> Self {
        let contributors = root.children("asset").flat_map(|asset| asset.children("contributor"));
        let mut tools = contributors.filter_map(|contributor| contributor.child("authoring_tool"));
        tools.find_map(|tool| Self::named(tool.text().trim())).unwrap_or_default()
    }

    fn named(tool: &str) -> Option<Self> {
        if tool.starts_with("FBX COLLADA") {
            return Some(Self::Fbx);
        } else if tool.starts_with("COLLADA Mixamo") {
            return Some(Self::Mixamo);
        } else if tool.starts_with("Assimp") {
            return Some(Self::Assimp);
        }
        let version = |name| {
            let mut parts = tool.strip_prefix(name)?.split(['.', ' ']).map(str::parse);
            Some((parts.next()?.ok()?, parts.next()?.ok()?))
        };
        (version("Blender ").map(|(major, minor)| Self::Blender(major, minor))).or_else(|| {
            version("Google SketchUp ").map(|(major, minor)| Self::SketchUp(major, minor))
        })
    }
}
