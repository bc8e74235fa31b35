//! A state in any of serde's formats. It goes as bytes, since not every format keeps a float's bits.

use core::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{AnimatorState, RestoreError};

impl<const LAYERS: usize> Serialize for AnimatorState<LAYERS> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.as_bytes())
    }
}

impl<'de, const LAYERS: usize> Deserialize<'de> for AnimatorState<LAYERS> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(StateVisitor)
    }
}

struct StateVisitor<const LAYERS: usize>;

impl<'de, const LAYERS: usize> Visitor<'de> for StateVisitor<LAYERS> {
    type Value = AnimatorState<LAYERS>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the bytes of a saved animator")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        AnimatorState::from_bytes(bytes).map_err(E::custom)
    }

    /// Text formats, such as JSON, write bytes as a list.
    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let (mut buffer, mut len) = (AnimatorState::<LAYERS>::EMPTY, 0);
        while let Some(byte) = list.next_element()? {
            let slot = buffer.buffer_mut().get_mut(len);
            *slot.ok_or_else(|| Error::custom(RestoreError::OtherLayerCount))? = byte;
            len += 1;
        }
        self.visit_bytes(&buffer.buffer_mut()[..len])
    }
}
