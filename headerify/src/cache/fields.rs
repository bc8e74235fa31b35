//! How the cache serialises fields that serde cannot, or would be slow at.

/// A list of plain data as one copy, which keeps an unoptimised build script quick.
pub mod bulk {
    use bytemuck::Pod;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<T: Pod, S: Serializer>(items: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(items))
    }

    pub fn deserialize<'de, T: Pod, L: From<Vec<T>>, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<L, D::Error> {
        <&[u8]>::deserialize(deserializer).map(|bytes| bytemuck::pod_collect_to_vec(bytes).into())
    }
}

/// One of the runtime's plain structs.
pub mod plain {
    use bytemuck::Pod;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<T: Pod, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::bytes_of(value))
    }

    pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        bytemuck::try_pod_read_unaligned(<&[u8]>::deserialize(deserializer)?)
            .map_err(D::Error::custom)
    }
}
