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

use super::block::VERSION;
use super::writer::{LINE, Writer};
pub use error::LoadError;
pub use owned::OwnedModel;

/// As in PNG, its last four bytes show a copy that was made as text.
const MAGIC: [u8; 8] = *b"SKIN\r\n\x1a\n";
const HEADER_WORDS: usize = LINE;

/// Whether `bytes` start as a `.skin` file does.
#[must_use]
pub fn is_skin_file(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC[..4])
}

/// A file's words, which start a cache line.
pub struct FileWords {
    padded: Vec<u32>,
    start: usize,
}

impl FileWords {
    /// The file that has these sections.
    pub fn write(sections: Writer<'_>) -> Self {
        let (mut padded, mut start) = (Vec::new(), 0);
        sections.append_to(&mut padded, |words| {
            start = padding_of(words);
            words.resize(start + HEADER_WORDS, 0);
        });
        seal(&mut padded[start..]);
        Self { padded, start }
    }

    /// Copies a file, if its header and its checksum hold.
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
        let mut padded = Vec::with_capacity(len as usize + LINE);
        let start = padding_of(&padded);
        padded.resize(start, 0);
        // In pieces, so that the checksum finds each in the cache.
        let mut checksum = Checksum::default();
        let (header, block) = bytes.as_chunks().0.split_at(HEADER_WORDS);
        padded.extend(header.iter().copied().map(u32::from_le_bytes));
        for piece in block.chunks(256 * LINE) {
            padded.extend(piece.iter().copied().map(u32::from_le_bytes));
            checksum.add(&padded[padded.len() - piece.len()..]);
        }
        if checksum.finish() != sum
            || padded[start + 6..start + HEADER_WORDS].iter().any(|&spare| spare != 0)
        {
            return Err(LoadError::Damaged("its checksum is wrong"));
        }
        Ok(Self { padded, start })
    }
}

/// The words before the first cache line in a vector's room.
fn padding_of(words: &[u32]) -> usize {
    words.as_ptr().addr().wrapping_neg() % (4 * LINE) / 4
}

/// Writes the header of a file, whose block is in place.
pub fn seal(file: &mut [u32]) {
    let [first, second]: [u32; 2] = bytemuck::must_cast(MAGIC);
    let mut checksum = Checksum::default();
    checksum.add(&file[HEADER_WORDS..]);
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
    /// Only the last call may end inside a line.
    fn add(&mut self, words: &[u32]) {
        let (lines, rest) = words.as_chunks::<LINE>();
        let last = core::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(0));
        let Self { mut sums, mut sums_of_sums } = *self;
        let mut add = |line: &[u32; LINE]| {
            for lane in 0..LINE {
                sums[lane] = sums[lane].wrapping_add(line[lane]);
                sums_of_sums[lane] = sums_of_sums[lane].wrapping_add(sums[lane]);
            }
        };
        lines.iter().for_each(&mut add);
        if !rest.is_empty() {
            add(&last);
        }
        *self = Self { sums, sums_of_sums };
    }

    fn finish(&self) -> [u32; 2] {
        [&self.sums, &self.sums_of_sums].map(|lanes| super::hash(&[bytemuck::bytes_of(lanes)]))
    }
}
