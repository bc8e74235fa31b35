//! Parses a file with ufbx, within our limits, and locates any error.

use ufbx::{AllocatorOpts, ErrorType, LoadOpts, Progress, ProgressCb, ProgressResult, SceneRoot};

use crate::diagnostic::{Error, Location};
use crate::limits;
use crate::read::common::{Reading, Result, decode_text};

/// How much of a file is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    All,
    /// Vertices and images are skipped, and not even decompressed.
    Animation,
}

pub fn load(reading: &Reading, content: Content) -> Result<SceneRoot> {
    let bytes = &reading.file.bytes[..];
    let text = matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
        .then(|| decode_text(bytes, encoding_rs::UTF_8, reading));
    let bytes = text.as_deref().map_or(bytes, str::as_bytes);
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    // ufbx ends a comment only at a line feed, and every ASCII file starts with one.
    let lines: Option<Vec<u8>> = (bytes.starts_with(b";") && !bytes.contains(&b'\n'))
        .then(|| bytes.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect());
    let bytes = lines.as_deref().unwrap_or(bytes);
    let scene = ufbx::load_memory(bytes, options(bytes, content))
        .map_err(|error| explain(&error, bytes, content, reading))?;
    if scene.metadata.ascii && is_cut_short(bytes) {
        return Err(damage(bytes, None, reading));
    }
    Ok(scene)
}

/// ufbx takes the end of an ASCII file as the end of every open block. So this looks for a block
/// that is still open, and for objects whose connections never come.
fn is_cut_short(text: &[u8]) -> bool {
    let (mut depth, mut awaits_connections) = (0_isize, false);
    for line in text.split(|&byte| byte == b'\n') {
        if depth == 0 && line.starts_with(b"Objects:") {
            awaits_connections = true;
        }
        let is_connections = line.trim_ascii_start().starts_with(b"Connections:");
        awaits_connections &= !(is_connections && line.contains(&b'{'));
        let unquoted = line.split(|&byte| byte == b'"').step_by(2).flatten();
        for byte in unquoted.take_while(|&&byte| byte != b';') {
            depth += isize::from(*byte == b'{') - isize::from(*byte == b'}');
        }
    }
    depth > 0 || awaits_connections
}

/// For the parser's scratch space, and again for its result. Parsed numbers take up to twice their
/// decompressed size.
fn memory_limit(bytes: &[u8]) -> u64 {
    2 * limits::unpacked_bytes(bytes.len() as u64)
}

fn options<'a>(bytes: &[u8], content: Content) -> LoadOpts<'a> {
    let allocator = || AllocatorOpts {
        memory_limit: usize::try_from(memory_limit(bytes)).unwrap_or(usize::MAX),
        ..AllocatorOpts::default()
    };
    LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        ignore_geometry: content == Content::Animation,
        ignore_embedded: content == Content::Animation,
        // The default would quietly take the last value in place of one that does not exist.
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        // The bindings hand out strings unchecked, so this must be a mode that repairs them.
        unicode_error_handling: ufbx::UnicodeErrorHandling::ReplacementCharacter,
        generate_missing_normals: true,
        skip_mesh_parts: true,
        use_blender_pbr_material: true,
        ..LoadOpts::default()
    }
}

/// The bindings' `Error::info` can panic, so only the kind and the fixed description are used.
fn explain(error: &ufbx::Error, bytes: &[u8], content: Content, reading: &Reading) -> Error {
    let path = &reading.file.path;
    let file_error = |cause: &str| Error::new(Location::file(path), cause);
    match error.type_ {
        ErrorType::MemoryLimit => file_error(&format!(
            "its arrays and objects unpack to more than the limit of {} bytes for an FBX file of \
             this size",
            memory_limit(bytes)
        )),
        ErrorType::OutOfMemory => file_error("there is not enough memory to read it"),
        ErrorType::UnsupportedVersion => file_error("this version of FBX is not read")
            .help("export it as FBX 2020 or earlier".to_owned()),
        _ if error.description == "Cyclic node hierarchy" => {
            file_error("a Model is its own ancestor")
        }
        ErrorType::TruncatedFile => damage(bytes, None, reading),
        _ => damage(bytes, Some(offset_of_failure(bytes, content)), reading),
    }
}

/// The error for data that goes wrong at or before `offset`, or else ends too soon.
fn damage(bytes: &[u8], offset: Option<usize>, reading: &Reading) -> Error {
    let cause = offset.map_or("the FBX data is cut short", |_| "the FBX data is damaged");
    let (path, offset) = (&reading.file.path, offset.unwrap_or(bytes.len()));
    let error = if bytes.starts_with(b"Kaydara FBX") {
        Error::new(Location::file(path), format!("{cause}, at or before byte {offset}"))
    } else {
        let end = bytes[..offset].trim_ascii_end().len();
        let start = bytes[..end].iter().rposition(u8::is_ascii_whitespace);
        let start = start.map_or(0, |space| space + 1);
        let in_text = |offset| String::from_utf8_lossy(&bytes[..offset]).len();
        let location =
            Location::at(path, &String::from_utf8_lossy(bytes), in_text(start)..in_text(end));
        Error::new(location, format!("{cause}, here or just before"))
    };
    error.help("copy, download or export it again".to_owned())
}

/// ufbx's errors have no offset, but it reports its progress. This loads the file again, with
/// reports so frequent that the last one says where it stopped.
fn offset_of_failure(bytes: &[u8], content: Content) -> usize {
    let mut offset = 0;
    let mut report = |progress: &Progress| {
        offset = progress.bytes_read;
        ProgressResult::Continue
    };
    let options = LoadOpts {
        progress_cb: ProgressCb::Mut(&mut report),
        progress_interval_hint: 1 + (bytes.len() as u64 >> 24),
        ..options(bytes, content)
    };
    drop(ufbx::load_memory(bytes, options));
    bytes.len().min(offset as usize)
}
