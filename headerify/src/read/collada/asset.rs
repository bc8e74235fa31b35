//! What `<asset>` says: units, the up axis, and who wrote the file.

use glam::DAffine3;
use roxmltree::NodeId;

use crate::space::{Axis, Space};

/// The unit and up axis that apply to an element and its descendants.
#[derive(Clone, Copy, PartialEq)]
pub struct CoordinateSystem {
    pub metres: f64,
    pub up: Axis,
    /// An invalid `<up_axis>` that was ignored.
    pub bad_axis: Option<NodeId>,
}

impl Default for CoordinateSystem {
    fn default() -> Self {
        Self { metres: 1.0, up: Axis::Y, bad_axis: None }
    }
}

impl CoordinateSystem {
    /// The transform from this coordinate system to the output's space.
    pub fn basis(self, space: &Space) -> DAffine3 {
        space.basis(self.up.to_y_up(), self.metres)
    }
}

/// The exporters whose quirks cannot be detected from the data, with major and minor version.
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
    pub fn named(tool: &str) -> Option<Self> {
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
