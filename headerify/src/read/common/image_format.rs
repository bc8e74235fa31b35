//! Tells images from other files, so that a model cannot have just any file embedded.

/// What the files of each format start with, and its extension.
const SIGNATURES: [(&[u8], &str); 13] = [
    (b"\x89PNG\r\n\x1a\n", "png"),
    (b"\xff\xd8\xff", "jpg"),
    (b"GIF87a", "gif"),
    (b"GIF89a", "gif"),
    (b"DDS \x7c\0\0\0", "dds"),
    (b"\xabKTX 20", "ktx2"),
    (b"\xabKTX ", "ktx"),
    (b"II*\0", "tif"),
    (b"MM\0*", "tif"),
    (b"#?RADIANCE", "hdr"),
    (b"#?RGBE", "hdr"),
    (b"\x76\x2f\x31\x01", "exr"),
    (b"8BPS\0", "psd"),
];

/// The extension for the image in `bytes`, which come from a file called `name`.
pub fn extension(bytes: &[u8], name: &str) -> Option<&'static str> {
    if let Some((_, extension)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Some(extension);
    }
    match bytes {
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("webp"),
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => Some("bmp"),
        // TGA has no signature: these are its palette flag and its kinds of image.
        [_, 0 | 1, 1..=3 | 9..=11, ..] if name.to_lowercase().ends_with(".tga") => Some("tga"),
        _ => None,
    }
}

pub fn is_image(bytes: &[u8], name: &str) -> bool {
    extension(bytes, name).is_some()
}
