//! The elementary transforms that a joint's own is the product of.

use glam::{DAffine3, DMat3, DVec3};

use crate::limits;

/// The steepest skew, in degrees. At 90 it is infinite.
const MAX_SKEW: f64 = 89.9;

/// A way to make a transform from a few numbers. Angles are in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Operation {
    /// Three rows of four cells.
    Matrix,
    Translate,
    /// An axis, then an angle.
    Rotate,
    Scale,
    /// An eye, the point that its -Z looks at, and a direction that is up.
    LookAt,
    /// An angle, the direction that is rotated by it, and the direction that points slide along.
    Skew,
}

impl Operation {
    /// The most numbers that any operation takes.
    pub const MAX_WIDTH: usize = 12;

    /// How many numbers it takes.
    pub fn width(self) -> usize {
        match self {
            Self::Matrix => 12,
            Self::Translate | Self::Scale => 3,
            Self::Rotate => 4,
            Self::LookAt => 9,
            Self::Skew => 7,
        }
    }

    /// Which of the numbers is an angle.
    pub fn angle(self) -> Option<usize> {
        match self {
            Self::Rotate => Some(3),
            Self::Skew => Some(0),
            _ => None,
        }
    }

    /// The index that the number at `at` has in another space, and its factor. `change` is the
    /// change of basis, and only swaps, negates and uniformly scales axes.
    pub fn remap_component(self, at: usize, change: &DMat3) -> (usize, f64) {
        let scale = change.x_axis.length();
        // The new index and sign of the component at `at`, in a vector that starts at `first`.
        let remap_axis = |first: usize, at: usize| {
            let axis = change.col((at - first) % 3);
            let along = axis.abs().max_position();
            (at - (at - first) % 3 + along, axis[along].signum())
        };
        match (self, at) {
            (Self::Rotate, 3) | (Self::Skew, 0) => (at, 1.0),
            (Self::Rotate, _) | (Self::LookAt, 6..) => remap_axis(0, at),
            (Self::Skew, _) => remap_axis(1, at),
            (Self::Scale, _) => (remap_axis(0, at).0, 1.0),
            (Self::Translate | Self::LookAt, _) => {
                (remap_axis(0, at).0, remap_axis(0, at).1 * scale)
            }
            (Self::Matrix, _) => {
                let (row, sign) = remap_axis(0, at / 4);
                let (column, factor) = if at % 4 == 3 { (3, scale) } else { remap_axis(0, at % 4) };
                (row * 4 + column, sign * factor)
            }
        }
    }

    /// A zero-length axis gives no rotation or skew.
    pub fn apply(self, n: &[f64]) -> DAffine3 {
        let vector = |at: usize| DVec3::new(n[at], n[at + 1], n[at + 2]);
        match self {
            Self::Matrix => {
                let column = |at: usize| DVec3::new(n[at], n[at + 4], n[at + 8]);
                DAffine3::from_cols(column(0), column(1), column(2), column(3))
            }
            Self::Translate => DAffine3::from_translation(vector(0)),
            Self::Scale => DAffine3::from_scale(vector(0)),
            Self::Rotate => vector(0).try_normalize().map_or(DAffine3::IDENTITY, |axis| {
                DAffine3::from_axis_angle(axis, n[3].to_radians())
            }),
            Self::LookAt => look_at(vector(0), vector(3), vector(6)),
            Self::Skew => skew(n[0], vector(1), vector(4)).unwrap_or(DAffine3::IDENTITY),
        }
    }

    /// Bounds on its scale and its translation, given a bound on each number.
    pub(super) fn reach(self, bounds: &[f64]) -> (f64, f64) {
        match self {
            Self::Matrix | Self::Translate | Self::Scale => reach(&self.apply(bounds)),
            Self::Rotate => (1.0, 0.0),
            Self::LookAt => (1.0, DVec3::from_slice(bounds).length()),
            Self::Skew => (1.0 + 2.0 * MAX_SKEW.to_radians().tan(), 0.0),
        }
    }
}

/// Bounds on a transform's scale and translation. A rotation has a scale of 1.
pub(super) fn reach(transform: &DAffine3) -> (f64, f64) {
    let gram = (transform.matrix3.transpose() * transform.matrix3).abs();
    ((gram * DVec3::ONE).max_element().sqrt(), transform.translation.length())
}

/// Whether every cell is a number within [`limits::MAGNITUDE`].
pub fn is_moderate(transform: &DAffine3) -> bool {
    transform.to_cols_array().iter().all(|cell| cell.abs() <= limits::MAGNITUDE)
}

fn look_at(eye: DVec3, interest: DVec3, up: DVec3) -> DAffine3 {
    let z = (eye - interest).normalize_or(DVec3::Z);
    let x = up.cross(z).try_normalize().unwrap_or_else(|| z.any_orthonormal_vector());
    DAffine3::from_cols(x, z.cross(x), z, eye)
}

fn skew(degrees: f64, rotated: DVec3, along: DVec3) -> Option<DAffine3> {
    let along = along.try_normalize()?;
    let across = rotated.reject_from_normalized(along).try_normalize()?;
    let lean = rotated.dot(along).atan2(rotated.dot(across)).to_degrees();
    let slope = |degrees: f64| degrees.clamp(-MAX_SKEW, MAX_SKEW).to_radians().tan();
    let slide = along * (slope(lean + degrees) - slope(lean));
    let shear = DMat3::from_cols(slide * across.x, slide * across.y, slide * across.z);
    Some(DAffine3::from_mat3(DMat3::IDENTITY + shear))
}
