//! Warnings about input that was repaired by a guess, or left out.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::location::{Location, one_line};

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident = $name:literal,)*) => {
        /// A kind of [`Warning`]. It prints and parses as its name, such as `missing-texture`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum WarningKind {
            $($(#[$doc])* $kind,)*
        }

        impl WarningKind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// The name that the command line, the macro and the manifest use.
            #[must_use]
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }
        }
    };
}

kinds! {
    /// A clip or a mesh could not be kept inside the error budget.
    OverBudget = "over-budget",
    /// A clip that is declared a loop does not end as it starts.
    OpenLoop = "open-loop",
    /// A texture's file was not found, may not be read, or is no image that decodes.
    MissingTexture = "missing-texture",
    /// A material or its effect is not in the file, so a grey one is used.
    MissingMaterial = "missing-material",
    /// A material would be invisible as written, and is taken as opaque.
    InvisibleMaterial = "invisible-material",
    /// Lines, curves or surfaces that are not polygons were left out, or a mesh is in no scene or
    /// only in a clip file.
    SkippedGeometry = "skipped-geometry",
    /// Normals that were zero or not numbers were computed from the faces.
    BadNormals = "bad-normals",
    /// A mesh's normals and winding disagreed, and whichever faced inward was flipped.
    InsideOut = "inside-out",
    /// An object is parented to a bone's tail, whose position is not in the file.
    MisplacedProp = "misplaced-prop",
    /// A texture coordinate, a colour, a weight or a unit was not usable, and has its default.
    BadValue = "bad-value",
    /// Keys were out of order, not numbers, or of an interpolation that cannot be followed.
    BadKeys = "bad-keys",
    /// A channel's target is missing or cannot be played, or the channel belongs to no clip.
    SkippedAnimation = "skipped-animation",
    /// A clip file animates a joint or a morph that the model lacks.
    UnmatchedJoint = "unmatched-joint",
    /// A clip had the same name as another, and was given a number.
    DuplicateName = "duplicate-name",
    /// Bytes of the file are not in the encoding that it states.
    BadText = "bad-text",
    /// A mesh has the same triangle more than once.
    DoubledTriangles = "doubled-triangles",
    /// A VRM file's node constraints were left out.
    SkippedConstraint = "skipped-constraint",
}

impl WarningKind {
    /// Whether an earlier release had a kind of this name. Stored manifests may still allow it.
    pub(crate) fn is_retired(name: &str) -> bool {
        ["other-proportions", "hidden-mesh", "dual-quaternion-skin"].contains(&name)
    }
}

impl fmt::Display for WarningKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for WarningKind {
    type Err = crate::diagnostic::UnknownName;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        super::choose("kind of warning", name, Self::ALL.iter().map(|&kind| (kind.name(), kind)))
    }
}

/// Something that was repaired by a guess, or left out. It is reported once for each kind and file,
/// and prints as one line.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Warning {
    pub(crate) kind: WarningKind,
    pub(crate) location: Location,
    pub(crate) message: String,
    pub(crate) count: usize,
}

impl Warning {
    /// What happened.
    #[must_use]
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// The message, without its location, count and kind.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file that it happened in.
    #[must_use]
    pub fn file(&self) -> &Path {
        &self.location.file
    }

    /// The line where it first happened, from 1. `None` if it is about no one line.
    #[must_use]
    pub fn line(&self) -> Option<usize> {
        self.location.line_span.as_ref().map(|line_span| line_span.line)
    }

    /// How often it happened in that file; at least 1.
    #[must_use]
    pub fn count(&self) -> usize {
        self.count
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, one_line(&self.message))?;
        if self.count > 1 {
            write!(f, " (and {} more)", self.count - 1)?;
        }
        write!(f, " [{}]", self.kind)
    }
}
