//! The container of a saved animator.

use core::fmt;

use super::{Reader, RestoreError, Writer, fingerprint};

const MAGIC: [u8; 4] = *b"skin";
const VERSION: u16 = 1;
/// The magic, the version, the number of layers, and a checksum of the rest.
const HEADER: usize = 16;
/// Bytes for each layer: enough for one with every track in use, the header and the speed.
const LAYER_CAPACITY: usize = 852;

/// An [`Animator`](crate::Animator) at one moment, as plain data: for saved games, replays and
/// rollback. [`Animator::save`](crate::Animator::save) makes one.
///
/// Its bytes are the same on every machine, and are about 100 for each layer that plays one clip.
/// With the `serde` feature it serialises as those bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AnimatorState<const LAYERS: usize> {
    /// Zero after `len`.
    bytes: [[u8; LAYER_CAPACITY]; LAYERS],
    len: usize,
}

impl<const LAYERS: usize> AnimatorState<LAYERS> {
    pub(super) const EMPTY: Self = {
        assert!(0 < LAYERS && LAYERS <= u16::MAX as usize, "only 1 to 65,535 layers can be saved");
        Self { bytes: [[0; LAYER_CAPACITY]; LAYERS], len: 0 }
    };

    /// The bytes, to store or to send.
    #[must_use]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes.as_flattened()[..self.len]
    }

    /// Reads what [`as_bytes`](Self::as_bytes) gave.
    ///
    /// # Errors
    /// If the bytes are damaged, or are from a newer version or another number of layers.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RestoreError> {
        let mut from = Reader(bytes);
        if from.get::<[u8; 4]>()? != MAGIC {
            return Err(RestoreError::Corrupt);
        } else if from.get::<u16>()? != VERSION {
            return Err(RestoreError::OtherVersion);
        } else if usize::from(from.get::<u16>()?) != LAYERS {
            return Err(RestoreError::OtherLayerCount);
        }
        let checksum: u64 = from.get()?;
        from.require(checksum == fingerprint(from.0.iter().copied()))?;
        let mut state = Self { len: bytes.len(), ..Self::EMPTY };
        state
            .buffer_mut()
            .get_mut(..bytes.len())
            .ok_or(RestoreError::Corrupt)?
            .copy_from_slice(bytes);
        Ok(state)
    }

    pub(crate) fn write(layers: impl FnOnce(&mut Writer<'_>)) -> Self {
        let mut state = Self::EMPTY;
        let (header, body) = state.buffer_mut().split_at_mut(HEADER);
        let mut out = Writer(body);
        layers(&mut out);
        let len = LAYER_CAPACITY * LAYERS - HEADER - out.0.len();

        let mut out = Writer(header);
        out.put(MAGIC);
        out.put([VERSION, LAYERS as u16]);
        out.put(fingerprint(body[..len].iter().copied()));
        state.len = HEADER + len;
        state
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader(&self.as_bytes()[HEADER..])
    }

    pub(super) fn buffer_mut(&mut self) -> &mut [u8] {
        self.bytes.as_flattened_mut()
    }
}

impl<const LAYERS: usize> fmt::Debug for AnimatorState<LAYERS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AnimatorState({:02x?})", self.as_bytes())
    }
}
