//! The values of options that no other module owns.

use std::path::PathBuf;

use crate::UnknownName;
use crate::diagnostic::choose;

/// What becomes of a clip's travel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
#[non_exhaustive]
pub enum RootMotionKind {
    /// `auto`: a character's cycle plays in place, and the game gets its travel. One-shots, and
    /// things such as doors, keep theirs.
    #[default]
    Auto,
    /// `keep`: the travel stays in the clip.
    Keep,
    /// `in-place`: the travel along the clip's overall direction is dropped, and the sway stays.
    InPlace,
    /// `travel`: the game gets all movement along the ground.
    Travel,
    /// `travel-and-turn`: the game gets the turning about the up axis too.
    TravelAndTurn,
}

impl std::str::FromStr for RootMotionKind {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let kinds = [
            ("auto", Self::Auto),
            ("keep", Self::Keep),
            ("in-place", Self::InPlace),
            ("travel", Self::Travel),
            ("travel-and-turn", Self::TravelAndTurn),
        ];
        choose("kind of root motion", name, kinds)
    }
}

/// A file to put on a joint.
#[derive(Clone, Debug)]
pub struct Prop {
    pub joint: String,
    pub file: PathBuf,
    /// Whether a hand holds it in its palm. Otherwise its origin and axes are the joint's.
    pub is_in_palm: bool,
    /// The translation from that origin, in output units along the prop's own axes.
    pub offset: [f64; 3],
    /// Degrees about X, then Y, then Z.
    pub rotation: [f64; 3],
    pub scale: f64,
}

impl Prop {
    pub fn new(joint: String, file: PathBuf) -> Self {
        Self { joint, file, is_in_palm: true, offset: [0.0; 3], rotation: [0.0; 3], scale: 1.0 }
    }
}
