//! A parsed file: its coordinate system, and its objects as sites for errors.

use std::fmt;

use glam::{DAffine3, DMat3, DVec3};
use ufbx::{CoordinateAxis, ElementType, Exporter};

use crate::diagnostic::{Location, WarningKind, short};
use crate::limits;
use crate::read::common::{Item, Reading, Result, Site, is_usable};

pub struct FbxDocument<'a> {
    pub reading: &'a Reading<'a>,
    pub fbx: &'a ufbx::Scene,
    /// The transform from the file's space to the output's. It only swaps, negates and uniformly
    /// scales axes, and it mirrors if the file is left-handed.
    pub basis: DAffine3,
    pub is_from_blender: bool,
}

/// An object of the file. It prints as the file spells it, such as `Model "Hips"`.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    reading: &'a Reading<'a>,
    element: &'a ufbx::Element,
}

impl<'a> FbxDocument<'a> {
    pub fn new(reading: &'a Reading<'a>, fbx: &'a ufbx::Scene) -> Self {
        let is_from_blender =
            matches!(fbx.metadata.exporter, Exporter::BlenderBinary | Exporter::BlenderAscii);
        Self { reading, fbx, basis: basis(&fbx.settings, reading), is_from_blender }
    }

    pub fn file(&self) -> Item<'a> {
        Item::new(self.reading, "the file")
    }

    pub fn object(&self, element: &'a ufbx::Element) -> Object<'a> {
        Object { reading: self.reading, element }
    }

    /// Converts a transform from the file's space to the output's.
    pub fn convert(&self, transform: DAffine3) -> DAffine3 {
        self.basis * transform * self.basis.inverse()
    }
}

fn basis(settings: &ufbx::SceneSettings, reading: &Reading) -> DAffine3 {
    let (site, space) = (Item::new(reading, "GlobalSettings"), &reading.options.space);
    let direction = |axis, default| match axis {
        CoordinateAxis::PositiveX => DVec3::X,
        CoordinateAxis::NegativeX => DVec3::NEG_X,
        CoordinateAxis::PositiveY => DVec3::Y,
        CoordinateAxis::NegativeY => DVec3::NEG_Y,
        CoordinateAxis::PositiveZ => DVec3::Z,
        CoordinateAxis::NegativeZ => DVec3::NEG_Z,
        CoordinateAxis::Unknown => default,
    };
    let ufbx::CoordinateAxes { right, up, front } = settings.axes;
    let (right, up) = (direction(right, DVec3::X), direction(up, DVec3::Y));
    let mut to_y_up = DMat3::from_cols(right, up, direction(front, right.cross(up))).transpose();
    if to_y_up.determinant() == 0.0 {
        if space.source_up.is_none() {
            site.warn(WarningKind::BadValue, || {
                format!("{site} names one axis twice, so Y is taken as up; see `source_up`")
            });
        }
        to_y_up = DMat3::IDENTITY;
    }
    let mut metres = settings.unit_meters;
    if !(metres > 0.0 && is_usable(metres) && is_usable(1.0 / metres)) {
        if space.source_unit.is_none() {
            site.warn(WarningKind::BadValue, || {
                format!("the unit in {site} is unusable, and is taken as 1 cm; see `source_unit`")
            });
        }
        metres = 0.01;
    }
    let basis = space.basis(to_y_up, metres);
    match space.source_up {
        // Overriding the up axis leaves a left-handed file left-handed: its front is still negated.
        Some(up) if to_y_up.determinant() < 0.0 => {
            let front = (up.to_y_up().transpose() * DVec3::Z).abs();
            basis * DAffine3::from_scale(DVec3::ONE - 2.0 * front)
        }
        _ => basis,
    }
}

impl<'a> Object<'a> {
    /// As the file spells it, or `unnamed` if it has none.
    pub fn name_or(self, unnamed: &'a str) -> Result<&'a str> {
        let name: &str = &self.element.name;
        if name.len() > limits::NAME_BYTES {
            let limit = limits::NAME_BYTES;
            return Err(self.error(format!("the name of {self} passes the limit of {limit} bytes")));
        }
        if name.contains(char::REPLACEMENT_CHARACTER) {
            self.warn(WarningKind::BadText, || {
                format!("the name of {self} is not valid UTF-8; rename it, or export it as UTF-8")
            });
        }
        Ok(if name.is_empty() { unnamed } else { name })
    }
}

impl fmt::Display for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let class = match self.element.type_ {
            ElementType::Node => "Model",
            ElementType::Mesh => "Geometry",
            ElementType::BlendShape => "Shape",
            ElementType::BlendChannel => "BlendShapeChannel",
            ElementType::SkinDeformer => "Skin",
            ElementType::SkinCluster => "Cluster",
            ElementType::Material => "Material",
            ElementType::Texture => "Texture",
            ElementType::AnimStack => "AnimationStack",
            ElementType::AnimLayer => "AnimationLayer",
            _ => "Object",
        };
        match self.element.instances.first() {
            // Maya names only the Model.
            Some(node) if self.element.name.is_empty() => {
                write!(f, "the {class} of Model \"{}\"", short(&node.element.name))
            }
            _ => write!(f, "{class} \"{}\"", short(&self.element.name)),
        }
    }
}

impl Site for Object<'_> {
    fn reading(&self) -> &Reading<'_> {
        self.reading
    }

    fn location(&self) -> Location {
        Location::file(&self.reading.file.path)
    }
}
