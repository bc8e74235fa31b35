//! A text file's bytes, as text.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

use encoding_rs::Encoding;

use super::Result;
use super::reading::Reading;
use crate::diagnostic::{Error, Location, Log, Warning, WarningKind, short};
use crate::scene::Scene;

/// What stands for bytes that do not decode.
const UNDECODED: char = char::REPLACEMENT_CHARACTER;

/// Decodes by the byte order mark, or else as `encoding`. Bytes that do not decode get a warning:
/// their true encoding cannot be known.
pub fn decode_text<'a>(
    bytes: &'a [u8],
    encoding: &'static Encoding,
    reading: &Reading,
) -> Cow<'a, str> {
    let (text, encoding, is_damaged) = encoding.decode(bytes);
    if is_damaged {
        let (file, at) = (&reading.file.path, text.find(UNDECODED).unwrap_or(0));
        reading.log.borrow_mut().warn(WarningKind::BadText, file, || {
            let encoding = encoding.name();
            let message = format!(
                "some bytes are not {encoding}, and became `{UNDECODED}`; save the file as UTF-8"
            );
            (Location::at(file, &text, at..at + UNDECODED.len_utf8()), message)
        });
    }
    text
}

/// Refuses joints whose names are equal only because their bytes did not decode.
pub fn check_names(scene: &Scene, file: &Path, log: &Log) -> Result<()> {
    let is_cause =
        |warning: &&Warning| warning.kind() == WarningKind::BadText && warning.file() == file;
    let Some(warning) = log.warnings.iter().find(is_cause) else { return Ok(()) };
    let mut seen = HashSet::new();
    let mut damaged = scene.joints.iter().filter(|joint| joint.name.contains(UNDECODED));
    damaged.find(|joint| !seen.insert(&joint.name)).map_or(Ok(()), |joint| {
        let cause = format!(
            "two joints are called `{}`, since their names are not valid UTF-8",
            short(&joint.name)
        );
        Err(Error::new(warning.location.clone(), cause)
            .help("export or save the file as UTF-8".to_owned()))
    })
}
