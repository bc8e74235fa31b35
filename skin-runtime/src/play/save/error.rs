//! Why a state is refused.

use core::fmt;

/// Why an [`AnimatorState`](crate::AnimatorState) cannot be read or restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestoreError {
    /// The bytes were cut short or changed, or were never a state.
    Corrupt,
    /// It was saved by a newer version of this crate, which lays states out differently.
    OtherVersion,
    /// It was saved by an animator with another number of layers.
    OtherLayerCount,
    /// It plays clips of a skeleton that none of the catalog's clips fits.
    OtherModel,
    /// It plays a clip whose name is not in the catalog.
    MissingClip,
    /// It plays a locomotion or a blend space that is not in the catalog, or whose points or clips have
    /// changed.
    MissingBlend,
    /// A layer had a mask that it has no longer, and that is not in the catalog.
    MissingMask,
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Corrupt => "the saved animator is damaged",
            Self::OtherVersion => "the animator was saved by a newer version of skin-runtime",
            Self::OtherLayerCount => "the saved animator has another number of layers",
            Self::OtherModel => "the animator was saved for a model with another skeleton",
            Self::MissingClip => "the saved animator plays a clip that is not in the catalog",
            Self::MissingBlend => "the saved animator plays a locomotion or blend space that is not in the catalog; list it in `with_blends`",
            Self::MissingMask => "a saved layer has a mask that is not in the catalog; list it in `with_masks`",
        })
    }
}

impl core::error::Error for RestoreError {}
