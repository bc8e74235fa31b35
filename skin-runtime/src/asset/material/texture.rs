//! An image file, and what its header says.

use core::fmt;

use crate::asset::block::{Block, Section};

named! {
    /// How a [`Texture`]'s bytes are encoded.
    ImageFormat {
        /// PNG.
        Png "PNG",
        /// JPEG.
        Jpeg "JPEG",
        /// WebP.
        WebP "WebP",
        /// KTX 2, which often holds Basis Universal data.
        Ktx2 "KTX2",
        /// DirectDraw Surface.
        Dds "DDS",
        /// Truevision TGA.
        Tga "TGA",
        /// Windows bitmap.
        Bmp "BMP",
        /// GIF.
        Gif "GIF",
        /// TIFF.
        Tiff "TIFF",
        /// Radiance HDR.
        Hdr "HDR",
        /// Photoshop.
        Psd "PSD",
    }
}

impl ImageFormat {
    /// The format of a file, by its first bytes.
    #[must_use]
    pub const fn of(bytes: &[u8]) -> Option<Self> {
        Some(match bytes {
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [0xff, 0xd8, 0xff, ..] => Self::Jpeg,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Self::WebP,
            [0xab, b'K', b'T', b'X', b' ', b'2', b'0', 0xbb, ..] => Self::Ktx2,
            [b'D', b'D', b'S', b' ', ..] => Self::Dds,
            [b'B', b'M', _, _, _, _, _, _, _, _, _, _, _, 0, ..] => Self::Bmp,
            [b'G', b'I', b'F', b'8', ..] => Self::Gif,
            [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => Self::Tiff,
            [b'#', b'?', b'R', ..] => Self::Hdr,
            [b'8', b'B', b'P', b'S', 0, ..] => Self::Psd,
            // TGA has no signature, but few colour map types, image types and depths are valid.
            [_, 0 | 1, 1..=3 | 9..=11, ..]
                if bytes.len() >= 18 && matches!(bytes[16], 8 | 15 | 16 | 24 | 32) =>
            {
                Self::Tga
            }
            _ => return None,
        })
    }
}

/// An image in the form that a desktop GPU samples, at a byte a texel.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Bc7Image<'a> {
    /// The width and height of its largest mip level. Each is a multiple of 4.
    pub size: [u32; 2],
    /// How many mip levels it has.
    pub levels: u32,
    /// Their blocks, largest level first.
    pub blocks: &'a [u8],
}

/// An image file that a material uses.
pub struct Texture<'a> {
    pub(crate) name: &'a str,
    pub(crate) bytes: Option<&'a [u8]>,
    pub(crate) block: Block<'a>,
}

impl<'a> Texture<'a> {
    pub(crate) const fn read(block: Block<'a>) -> Self {
        let bytes = block.bytes(Section::Image);
        Self { name: block.name(), bytes: if bytes.is_empty() { None } else { Some(bytes) }, block }
    }

    /// The file's name, with no folder.
    #[must_use]
    pub const fn name(&self) -> &'a str {
        self.name
    }

    /// The file, still encoded: a PNG or a JPEG, unless it has [`bc7`](Self::bc7) blocks. `None` if it was missing, or textures were left out.
    #[must_use]
    pub const fn bytes(&self) -> Option<&'a [u8]> {
        self.bytes
    }

    /// How its bytes are encoded, whatever its name says. `None` if it has no bytes, or they are
    /// in another format.
    #[must_use]
    pub const fn format(&self) -> Option<ImageFormat> {
        match self.bytes {
            Some(bytes) => ImageFormat::of(bytes),
            None => None,
        }
    }

    /// Its BC7 blocks, to upload as they are, if it was converted with `compress_textures`. Its file is then a DDS.
    #[must_use]
    pub fn bc7(&self) -> Option<Bc7Image<'a>> {
        let (header, blocks) = self.bytes?.split_at_checked(148)?;
        let word = |at| u32::from_le_bytes(four(header, at));
        let (size, levels) = ([word(16), word(12)], word(28).max(1));
        let is_bc7 = header.starts_with(b"DDS ")
            && four(header, 84) == *b"DX10"
            && matches!(word(128), 98 | 99);
        let fits = size.iter().all(|side| (4..=1 << 14).contains(side) && side % 4 == 0)
            && levels <= size[0].max(size[1]).ilog2() + 1;
        let level = |level: u32| {
            size.iter().map(|side| (*side >> level).div_ceil(4).max(1) as usize).product::<usize>()
                * 16
        };
        (is_bc7 && fits).then(|| {
            Some(Bc7Image {
                size,
                levels,
                blocks: blocks.get(..(0..levels).map(level).sum::<usize>())?,
            })
        })?
    }

    /// Whether the header of a PNG, WebP, TGA or DDS file declares an alpha channel or a
    /// transparent colour. Its pixels may still all be opaque. False for any other format.
    #[must_use]
    pub const fn has_alpha(&self) -> bool {
        let (Some(bytes), Some(format)) = (self.bytes, self.format()) else { return false };
        match format {
            ImageFormat::Png => png_has_alpha(bytes),
            ImageFormat::WebP => match &four(bytes, 12) {
                b"VP8X" => four(bytes, 20)[0] & 0x10 != 0,
                b"VP8L" => four(bytes, 21)[3] & 0x10 != 0,
                _ => false,
            },
            // The depth of a pixel or of a palette's entry, and the count of alpha bits.
            ImageFormat::Tga => bytes[16] == 32 || bytes[7] == 32 || bytes[17] & 0x0f != 0,
            ImageFormat::Dds => {
                four(bytes, 80)[0] & 1 != 0
                    || matches!(four(bytes, 84), [b'D', b'X', b'T', b'2'..=b'5'])
            }
            _ => false,
        }
    }
}

/// The four bytes from `at`; zeros if the file ends before they do.
const fn four(bytes: &[u8], at: usize) -> [u8; 4] {
    match bytes.split_at_checked(at) {
        Some((_, &[a, b, c, d, ..])) => [a, b, c, d],
        _ => [0; 4],
    }
}

/// Colour types 4 and 6 have alpha, and any other can have a `tRNS` chunk before its pixels.
const fn png_has_alpha(bytes: &[u8]) -> bool {
    if matches!(four(bytes, 24)[1], 4 | 6) {
        return true;
    }
    let mut chunk = 8;
    while chunk < bytes.len() {
        match &four(bytes, chunk + 4) {
            b"tRNS" => return true,
            b"IDAT" => break,
            _ => {}
        }
        let len = u32::from_be_bytes(four(bytes, chunk)) as usize;
        chunk = (chunk + 12).saturating_add(len);
    }
    false
}

impl fmt::Debug for Texture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Texture").field("name", &self.name).finish_non_exhaustive()
    }
}
