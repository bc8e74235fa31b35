//! What every reader needs, whatever its format.

mod archive;
mod clips;
mod curves;
mod extrapolation;
mod file;
mod fit;
mod images;
mod link;
mod mesh;
mod normals;
mod polygon;
mod quota;
mod reading;
mod sandbox;
mod search;
mod site;
mod skeleton;
mod text;
mod weights;
mod weld;

pub use archive::{Archive, normalise};
pub use clips::{ClipRequest, Selection, check_motion, check_span, complete_clips};
pub use curves::{NodeVisibility, knots_of, material_tracks, visibility_tracks};
pub use extrapolation::{Behaviour, Extrapolation};
pub use file::{ArchiveEntry, File, read_bytes, unescape};
#[cfg(feature = "fbx")]
pub use fit::{Signal, fit};
#[cfg(feature = "gltf")]
pub use images::from_data_url;
pub use images::{Images, is_image};
#[cfg(feature = "gltf")]
pub use link::Link;
#[cfg(feature = "gltf")]
pub use mesh::decode_srgb;
pub use mesh::{bind_rigidly, decode_srgb_colors, merge_submeshes, spend_on_copy, transform_mesh};
pub use normals::{Adjacency, Facets, repair_inside_out};
pub use polygon::triangulate;
pub use quota::Quota;
pub use reading::{Options, Reading};
#[cfg(feature = "gltf")]
pub use search::{Found, Search};
pub use search::{Listings, with_subfolders};
pub use site::{Item, Site};
pub use skeleton::{NodeInfo, Skeleton};
pub use text::{check_names, decode_text};
pub use weights::Weights;
pub use weld::{CornerAttributes, Streams, Welder};

use crate::limits;

pub type Result<T> = std::result::Result<T, crate::Error>;

/// Whether it is a number, and within [`limits::MAGNITUDE`].
pub fn is_usable(number: f64) -> bool {
    number.abs() <= limits::MAGNITUDE
}

/// What is wrong with a number that is not usable.
pub fn unusable(number: f64) -> String {
    if number.is_finite() {
        format!("{number:e}, past the limit of {:e}", limits::MAGNITUDE)
    } else {
        format!("{number}, which is not a finite number")
    }
}
