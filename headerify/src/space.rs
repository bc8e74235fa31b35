//! The axes and units that a model is converted to.

use glam::{DAffine3, DMat3, DVec3};

/// One of the three axes of a right-handed space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
pub enum Axis {
    /// The first axis.
    X,
    /// The second axis.
    #[default]
    Y,
    /// The third axis.
    Z,
}

/// One way along an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// `x`
    X,
    /// `-x`
    NegX,
    /// `y`
    Y,
    /// `-y`
    NegY,
    /// `z`
    Z,
    /// `-z`
    NegZ,
}

impl Direction {
    pub(crate) fn vector(self) -> DVec3 {
        DVec3::AXES[self as usize / 2] * [1.0, -1.0][self as usize % 2]
    }
}

impl std::str::FromStr for Direction {
    type Err = crate::UnknownName;

    /// `x`, `-x`, `y`, `-y`, `z` or `-z`, in either case and with or without a `+`.
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        use Direction::{NegX, NegY, NegZ, X, Y, Z};
        let choices = [("x", X), ("-x", NegX), ("y", Y), ("-y", NegY), ("z", Z), ("-z", NegZ)];
        crate::diagnostic::choose("direction", name.strip_prefix('+').unwrap_or(name), choices)
    }
}

/// The output's coordinate system, and overrides for the input's.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Space {
    /// The axis that points up in the output.
    pub up: Axis,
    /// Output units in a metre.
    pub scale: f64,
    /// Replaces the up axis that the files state.
    pub source_up: Option<Axis>,
    /// Replaces the metres in a unit that the files state.
    pub source_unit: Option<f64>,
}

impl Axis {
    pub(crate) fn direction(self) -> DVec3 {
        DVec3::AXES[self as usize]
    }

    /// The rotation that takes this axis to Y.
    pub(crate) fn to_y_up(self) -> DMat3 {
        match self {
            Self::X => DMat3::from_cols(DVec3::Y, DVec3::NEG_X, DVec3::Z),
            Self::Y => DMat3::IDENTITY,
            Self::Z => DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y),
        }
    }
}

/// The conventional forward direction: +Z with Y up.
pub fn usual_forward(up: DVec3) -> DVec3 {
    if up == DVec3::Z { DVec3::NEG_Y } else { DVec3::Z }
}

impl Space {
    /// The transform from a file's space to the output's. `metres` is the file's unit, and
    /// `to_y_up` makes its axes right-handed with Y up.
    pub fn basis(&self, to_y_up: DMat3, metres: f64) -> DAffine3 {
        let rotation =
            self.up.to_y_up().transpose() * self.source_up.map_or(to_y_up, Axis::to_y_up);
        DAffine3::from_mat3(rotation * (self.source_unit.unwrap_or(metres) * self.scale))
    }
}

impl Default for Space {
    fn default() -> Self {
        Self { up: Axis::Y, scale: 1.0, source_up: None, source_unit: None }
    }
}

impl std::str::FromStr for Axis {
    type Err = crate::UnknownName;

    /// `x`, `y` or `z`, in either case.
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        crate::diagnostic::choose("axis", name, [("x", Self::X), ("y", Self::Y), ("z", Self::Z)])
    }
}

impl std::fmt::Display for Axis {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(["x", "y", "z"][*self as usize])
    }
}
