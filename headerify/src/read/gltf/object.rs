//! Reads JSON objects more leniently than serde's derive, as glTF needs: the later of two equal
//! keys wins, an integer may be written as `1.0`, and `null` means the default.

use std::collections::BTreeMap;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};

/// Declares structs of optional fields. A field's key is its name in camel case, or the ones after `as`.
macro_rules! objects {
    ($($(#[$doc:meta])* $name:ident { $($(#[$meta:meta])* $field:ident $(as $($key:literal)|+)?: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Default)]
        pub struct $name {
            $($(#[$meta])* pub $field: $type,)*
        }

        impl<'de> serde::de::Visitor<'de> for $name {
            type Value = Self;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("an object")
            }

            #[allow(unused_mut, unused_variables)]
            fn visit_map<A: serde::de::MapAccess<'de>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {

                while let Some(key) = map.next_key::<String>()? {
                    $(if $crate::read::gltf::object::is_key(&key, stringify!($field), &[$($($key),+)?]) {
                        self.$field = $crate::read::gltf::object::next(&mut map)?;
                        continue;
                    })*
                    map.next_value::<serde::de::IgnoredAny>()?;
                }
                Ok(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                deserializer.deserialize_map(Self::default())
            }
        }

        $crate::read::gltf::object::as_written!($name);
    )*};
}
pub(super) use objects;

pub fn is_key(key: &str, field: &str, others: &[&str]) -> bool {
    let mut letters = key.bytes();
    let mut own = field.trim_start_matches("r#").bytes().filter(|&letter| letter != b'_');
    others.contains(&key)
        || others.is_empty()
            && own
                .all(|own| letters.next().is_some_and(|letter| letter.to_ascii_lowercase() == own))
            && letters.len() == 0
}

pub fn next<'de, T: JsonField + Default, A: de::MapAccess<'de>>(
    map: &mut A,
) -> Result<T, A::Error> {
    Ok(map.next_value::<Option<T::Written>>()?.map(T::from_written).unwrap_or_default())
}

/// What a field can hold.
pub trait JsonField {
    type Written: DeserializeOwned;
    fn from_written(written: Self::Written) -> Self;
}

macro_rules! as_written {
    ($($type:ty),*) => {$(
        impl $crate::read::gltf::object::JsonField for $type {
            type Written = Self;
            fn from_written(written: Self) -> Self {
                written
            }
        }
    )*};
}
pub(super) use as_written;

as_written!(
    bool,
    f32,
    f64,
    String,
    serde_json::Value,
    [f32; 2],
    [f32; 3],
    [f32; 4],
    [f64; 3],
    [f64; 4],
    [f64; 16]
);

pub struct Integer(u64);

impl<'de> Deserialize<'de> for Integer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f64::deserialize(deserializer)? {
            number if number >= 0.0 && number.fract() == 0.0 => Ok(Self(number as u64)),
            number => Err(de::Error::custom(format_args!("{number} is no count or index"))),
        }
    }
}

impl JsonField for usize {
    type Written = Integer;
    fn from_written(Integer(number): Integer) -> Self {
        number.try_into().unwrap_or(Self::MAX)
    }
}

impl JsonField for u32 {
    type Written = Integer;
    fn from_written(Integer(number): Integer) -> Self {
        number.try_into().unwrap_or(Self::MAX)
    }
}

/// An index, or the -1 that UniVRM writes for none.
#[derive(Clone, Copy, Default)]
pub struct MaybeIndex(pub Option<usize>);

impl JsonField for MaybeIndex {
    type Written = f64;
    fn from_written(number: f64) -> Self {
        Self((number >= 0.0).then_some(number as usize))
    }
}

impl<T: JsonField> JsonField for Option<T> {
    type Written = T::Written;
    fn from_written(written: T::Written) -> Self {
        Some(T::from_written(written))
    }
}

impl<T: JsonField> JsonField for Box<T> {
    type Written = T::Written;
    fn from_written(written: T::Written) -> Self {
        Self::new(T::from_written(written))
    }
}

impl<T: JsonField> JsonField for Vec<T> {
    type Written = Vec<T::Written>;
    fn from_written(written: Self::Written) -> Self {
        written.into_iter().map(T::from_written).collect()
    }
}

impl<T: JsonField> JsonField for BTreeMap<String, T> {
    type Written = BTreeMap<String, T::Written>;
    fn from_written(written: Self::Written) -> Self {
        written.into_iter().map(|(key, value)| (key, T::from_written(value))).collect()
    }
}
