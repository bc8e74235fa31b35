//! Writes a block.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use bytemuck::Pod;

use super::block::{Block, NEEDED, Section, Text, VERSION, slice};

/// Words in a cache line. A section at least this long is aligned to one, so no SIMD load straddles
/// two.
pub(super) const LINE: usize = 16;

/// Collects a block's sections. It copies borrowed data only once, when it finishes.
#[derive(Debug, Default)]
pub struct Writer<'a> {
    sections: Vec<(u32, Cow<'a, [u8]>)>,
    text: Vec<u8>,
}

impl<'a> Writer<'a> {
    /// A block with only a name.
    #[must_use]
    pub fn named(name: &'a str) -> Self {
        Self::default().with(Section::Name, name.as_bytes())
    }

    /// Starts from all of a block's sections, known or not.
    #[must_use]
    pub fn copy_of(block: Block<'a>) -> Self {
        let section = |&[number, start, len]: &[u32; 3]| {
            (
                number,
                Cow::Borrowed(slice(bytemuck::must_cast_slice(&block.0[start as usize..]), 0, len)),
            )
        };
        Self { sections: block.table().iter().map(section).collect(), text: Vec::new() }
    }

    /// Sets a section. With no items it is left out.
    #[must_use]
    pub fn with<T: Pod>(self, section: Section, items: &'a [T]) -> Self {
        self.set(section, Cow::Borrowed(bytemuck::cast_slice(items)))
    }

    /// As [`with`](Self::with), for a few rows that the caller does not keep.
    #[must_use]
    pub fn with_rows<T: Pod>(self, section: Section, rows: impl IntoIterator<Item = T>) -> Self {
        let rows: Vec<T> = rows.into_iter().collect();
        self.set(section, Cow::Owned(bytemuck::cast_slice(&rows).to_vec()))
    }

    /// Sets a section of rows that have names.
    #[must_use]
    pub fn with_named_rows<'n, T: Pod, I>(
        mut self,
        section: Section,
        items: impl IntoIterator<Item = (&'n str, I)>,
        row: impl Fn(Text, I) -> T,
    ) -> Self {
        let named = items.into_iter().map(|(name, item)| {
            let text = Text { start: self.text.len() as u32, len: name.len() as u32 };
            self.text.extend_from_slice(name.as_bytes());
            row(text, item)
        });
        let rows: Vec<T> = named.collect();
        self.with_rows(section, rows)
    }

    /// Adds a section, even an empty one, after any others of its kind.
    pub fn push<T: Pod>(&mut self, section: Section, items: &'a [T]) {
        self.sections.push((section as u32, Cow::Borrowed(bytemuck::cast_slice(items))));
    }

    fn set(mut self, section: Section, bytes: Cow<'a, [u8]>) -> Self {
        self.sections.retain(|(number, _)| number & !NEEDED != section as u32);
        self.sections.extend((!bytes.is_empty()).then_some((section as u32, bytes)));
        self
    }

    /// The block's words.
    #[must_use]
    pub fn finish(self) -> Vec<u32> {
        let mut words = Vec::new();
        self.write_to(|len| {
            words.resize(len, 0);
            &mut words
        });
        words
    }

    /// `allocate` must return as many words as it is asked for, all zero.
    pub(super) fn write_to<'w>(mut self, allocate: impl FnOnce(usize) -> &'w mut [u32]) {
        if !self.text.is_empty() {
            let text = core::mem::take(&mut self.text);
            self = self.set(Section::Text, Cow::Owned(text));
        }
        // So that the same sections give the same bytes, whatever order they were set in.
        self.sections.sort_by_key(|(number, _)| number & !NEEDED);
        let (mut table, mut end) = (Vec::new(), 2 + 3 * self.sections.len());
        for (number, bytes) in &self.sections {
            let len = bytes.len().div_ceil(4);
            let start = if len < LINE { end } else { end.next_multiple_of(LINE) };
            table.push([*number, start as u32, bytes.len() as u32]);
            end = start + len;
        }
        let words = allocate(end);
        words[..2].copy_from_slice(&[VERSION, table.len() as u32]);
        words[2..][..3 * table.len()].copy_from_slice(table.as_flattened());
        for ([_, start, _], (_, bytes)) in table.into_iter().zip(self.sections) {
            bytemuck::must_cast_slice_mut(&mut words[start as usize..])[..bytes.len()]
                .copy_from_slice(&bytes);
        }
    }
}
