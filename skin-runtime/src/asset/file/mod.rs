//! `.skin` files: a header, and then one block whose sections are a model's blocks.
//!
//! | words | what |
//! |---|---|
//! | 0, 1 | [`MAGIC`] |
//! | 2 | the format's version |
//! | 3 | the file's length in words |
//! | 4, 5 | the [`Checksum`] of the block |
//! | 16 on | the block |

mod arena;
mod check;
mod copy;
mod error;
mod owned;

use alloc::vec::Vec;

use fearless_simd::{dispatch, prelude::*, u32x16};

use super::block::VERSION;
use super::writer::{LINE, Writer};
pub use error::LoadError;
pub use owned::OwnedModel;

/// As in PNG, its last four bytes detect converted line endings.
const MAGIC: [u8; 8] = *b"SKIN\r\n\x1a\n";
const HEADER_WORDS: usize = LINE;

/// Whether `bytes` start with a `.skin` file's signature.
#[must_use]
pub fn is_skin_file(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC[..4])
}

/// A file's words, aligned to a cache line.
pub struct FileWords {
    lines: Vec<Line>,
    len: usize,
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Line([u32; LINE]);
crate::pod!(Line, 64);

impl Line {
    /// The bytes after a file's last whole line, padded with zeros.
    fn padded(rest: &[u8]) -> Self {
        let mut line = Self([0; LINE]);
        bytemuck::bytes_of_mut(&mut line)[..rest.len()].copy_from_slice(rest);
        line
    }
}

impl FileWords {
    /// The file that has these sections.
    pub fn write(sections: Writer<'_>) -> Self {
        let (mut lines, mut len) = (Vec::new(), 0);
        sections.write_to(|block| {
            len = HEADER_WORDS + block;
            lines = alloc::vec![Line([0; LINE]); len.div_ceil(LINE)];
            &mut bytemuck::must_cast_slice_mut(&mut lines)[HEADER_WORDS..len]
        });
        seal(&mut bytemuck::must_cast_slice_mut(&mut lines)[..len]);
        Self { lines, len }
    }

    fn words(&self) -> &[u32] {
        &bytemuck::must_cast_slice(&self.lines)[..self.len]
    }

    /// Also checksums all but the header, while each line is in registers.
    fn copy(bytes: &[u8]) -> (Self, [u32; 2]) {
        let ((whole, rest), mut lines) =
            (bytes.as_chunks::<{ 4 * LINE }>(), Vec::with_capacity(bytes.len().div_ceil(4 * LINE)));
        lines.push(bytemuck::must_cast(whole[0]));
        let mut checksum = dispatch!(crate::simd::level(), simd => {
            let (mut sums, mut sums_of_sums) = (u32x16::splat(simd, 0), u32x16::splat(simd, 0));
            for &bytes in &whole[1..] {
                let line: Line = bytemuck::must_cast(bytes);
                sums += u32x16::load_array(simd, line.0);
                sums_of_sums += sums;
                lines.push(line);
            }
            Checksum { sums: sums.into(), sums_of_sums: sums_of_sums.into() }
        });
        if !rest.is_empty() {
            lines.push(Line::padded(rest));
            checksum.add(Line::padded(rest));
        }
        (Self { lines, len: bytes.len() / 4 }, checksum.finish())
    }

    /// Copies a file, if its header and its checksum are valid.
    fn read(bytes: &[u8]) -> Result<Self, LoadError> {
        let header =
            bytes.first_chunk::<24>().map(|&header| bytemuck::must_cast::<_, [u32; 6]>(header));
        let [_, _, version, len, sum @ ..] = match header {
            _ if !is_skin_file(bytes) => return Err(LoadError::NotSkin),
            Some(header) if bytes.starts_with(&MAGIC) => header,
            Some(_) => {
                return Err(LoadError::Damaged("its line ends were changed, as if it were text"));
            }
            None => return Err(LoadError::Cut),
        };
        if version > VERSION {
            return Err(LoadError::Newer);
        } else if (bytes.len() as u64) < 4 * u64::from(len) {
            return Err(LoadError::Cut);
        } else if bytes.len() as u64 > 4 * u64::from(len)
            || (len as usize) < HEADER_WORDS
            || version < VERSION
        {
            return Err(LoadError::Damaged("its header is wrong"));
        }
        let (file, checksum) = Self::copy(bytes);
        if checksum != sum || file.words()[6..HEADER_WORDS].iter().any(|&spare| spare != 0) {
            return Err(LoadError::Damaged("its checksum is wrong"));
        }
        Ok(file)
    }
}

/// Writes the header of a file whose block is already written.
pub fn seal(file: &mut [u32]) {
    let [first, second]: [u32; 2] = bytemuck::must_cast(MAGIC);
    let mut checksum = Checksum::default();
    file[HEADER_WORDS..]
        .chunks(LINE)
        .for_each(|line| checksum.add(Line::padded(bytemuck::must_cast_slice(line))));
    let ([low, high], len) = (checksum.finish(), file.len() as u32);
    file[..HEADER_WORDS].fill(0);
    file[..6].copy_from_slice(&[first, second, VERSION, len, low, high]);
}

/// Fletcher's two sums in each of 16 lanes, which is as quick as a copy. It finds damage, not forgery.
#[derive(Default)]
struct Checksum {
    sums: [u32; LINE],
    sums_of_sums: [u32; LINE],
}

impl Checksum {
    fn add(&mut self, Line(line): Line) {
        for ((sum, sum_of_sums), word) in self.sums.iter_mut().zip(&mut self.sums_of_sums).zip(line)
        {
            *sum = sum.wrapping_add(word);
            *sum_of_sums = sum_of_sums.wrapping_add(*sum);
        }
    }

    fn finish(&self) -> [u32; 2] {
        [&self.sums, &self.sums_of_sums].map(|lanes| super::hash(&[bytemuck::bytes_of(lanes)]))
    }
}
