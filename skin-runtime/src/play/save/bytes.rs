//! Writes and reads the parts of a state.

use bytemuck::Pod;

use super::{Catalog, RestoreError};
use crate::{Clip, Mask};

/// 64-bit FNV-1a.
pub fn fingerprint(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, mix)
}

/// Holds the unwritten part of the buffer.
pub struct Writer<'w>(pub(super) &'w mut [u8]);

impl Writer<'_> {
    pub fn put<T: Pod>(&mut self, value: T) {
        let destination =
            self.0.split_off_mut(..size_of::<T>()).expect("a state has room for full layers");
        destination.copy_from_slice(bytemuck::bytes_of(&value));
    }

    pub fn put_flags<const N: usize>(&mut self, flags: [bool; N]) {
        self.put(flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | u8::from(flag)));
    }

    pub fn put_clip(&mut self, clip: &Clip<'_>) {
        self.put(clip.layout.rig);
        self.put(fingerprint(clip.name().bytes()));
        self.put(clip.duration());
    }

    pub fn put_mask(&mut self, mask: &Mask<'_>) {
        self.put(fingerprint(mask.bytes()));
    }
}

/// Holds the unread bytes.
pub struct Reader<'r>(pub(super) &'r [u8]);

impl Reader<'_> {
    pub fn get<T: Pod>(&mut self) -> Result<T, RestoreError> {
        let bytes = self.0.split_off(..size_of::<T>());
        bytes.map(bytemuck::pod_read_unaligned).ok_or(RestoreError::Corrupt)
    }

    pub fn get_flags<const N: usize>(&mut self) -> Result<[bool; N], RestoreError> {
        let bits: u8 = self.get()?;
        Ok(core::array::from_fn(|flag| bits >> flag & 1 == 1))
    }

    /// Of clips that share the name, it takes the first with the same length, or else the first.
    pub fn get_clip<'a>(
        &mut self,
        catalog: &Catalog<'a, '_>,
    ) -> Result<&'a Clip<'a>, RestoreError> {
        let (skeleton, name, duration): (u32, u64, f32) = (self.get()?, self.get()?, self.get()?);
        let clips = catalog.clips.iter().copied().filter(|clip| clip.layout.is(skeleton));
        let mut named = clips.filter(|clip| fingerprint(clip.name().bytes()) == name);
        let found = named.clone().find(|clip| clip.duration() == duration).or_else(|| named.next());
        found.ok_or_else(|| catalog.missing(skeleton, RestoreError::MissingClip))
    }

    pub fn get_mask<'a>(
        &mut self,
        current: Mask<'a>,
        catalog: &Catalog<'a, '_>,
    ) -> Result<Mask<'a>, RestoreError> {
        let key: u64 = self.get()?;
        let mut masks = [current, Mask::ALL].into_iter().chain(catalog.masks.iter().copied());
        let in_file_order = |mask: &Mask<'_>| {
            catalog
                .all_clips()
                .any(|clip| fingerprint(mask.bytes_in_file_order(clip.layout)) == key)
        };
        let found = masks.clone().find(|mask| fingerprint(mask.bytes()) == key);
        found.or_else(|| masks.find(in_file_order)).ok_or(RestoreError::MissingMask)
    }

    /// Refuses numbers that no animator could have saved.
    pub fn require(&self, valid: bool) -> Result<(), RestoreError> {
        valid.then_some(()).ok_or(RestoreError::Corrupt)
    }
}
