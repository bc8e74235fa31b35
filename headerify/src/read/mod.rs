//! The readers. Each knows one format and one file, and returns a self-contained [`Scene`].

mod bvh;
mod collada;
pub mod common;
mod detect;
#[cfg(feature = "fbx")]
mod fbx;
#[cfg(feature = "gltf")]
mod gltf;
mod package;

use std::cell::RefCell;

use self::detect::Format;
pub use self::detect::{head_of, is_asset};
pub use self::package::{Pack, Package, on_disk};
use crate::diagnostic::{Error, Location, Log};
use crate::read::common::{ClipRequest, File, Options, Reading, Result, check_names};
use crate::scene::Scene;

/// Reads a model, or with a `request` a clip file.
pub fn read(
    file: &File,
    request: Option<ClipRequest>,
    options: &Options,
    log: &mut Log,
) -> Result<Scene> {
    let format = Format::of_file(&file.path, &file.bytes)?;
    let shared = RefCell::new(std::mem::take(log));
    let reading = Reading::new(file, options, &shared);
    let scene = match format {
        Format::Bvh => bvh::read(&reading, request),
        Format::Collada => collada::read(&reading, request),
        #[cfg(feature = "gltf")]
        Format::Gltf => gltf::read(&reading, request),
        #[cfg(not(feature = "gltf"))]
        Format::Gltf => Err(needs_feature(file, format)),
        #[cfg(feature = "fbx")]
        Format::Fbx => fbx::read(&reading, request),
        #[cfg(not(feature = "fbx"))]
        Format::Fbx => Err(needs_feature(file, format)),
    };
    *log = shared.take();
    let scene = scene?;
    check_names(&scene, &file.path, log)?;
    Ok(scene)
}

/// Whether a clip file's only clip is named after the file. Only Collada's clip names are meaningful.
pub fn names_lone_clip_after_file(file: &File) -> bool {
    Format::of_bytes(&file.bytes) != Some(Format::Collada)
}

/// Refuses a file whose reader this build lacks.
pub fn check_feature(file: &File) -> Result<()> {
    let lacking = Format::of_bytes(&file.bytes).filter(|format| !format.is_enabled());
    lacking.map_or(Ok(()), |format| Err(needs_feature(file, format)))
}

fn needs_feature(file: &File, format: Format) -> Error {
    let (format, feature) = if format == Format::Fbx { ("FBX", "fbx") } else { ("glTF", "gltf") };
    let cause = format!("this is {format}, and reading it needs the `{feature}` feature");
    let help = format!(
        "add `features = [\"{feature}\"]` to `headerify` or `skin-macros` in your Cargo.toml"
    );
    Error::new(Location::file(&file.path), cause).help(help)
}
