//! Values as bytes, for the cache.
//!
//! Only the build of this crate that wrote them reads them. A list of numbers is one copy, which
//! keeps an unoptimised build script quick.

mod key;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine2, DAffine3, DMat3, DQuat};
use skin_runtime::material::{Channel, Filter, Wrap};

pub use self::key::Key;

pub trait Record: Sized {
    fn put(&self, out: &mut Vec<u8>);

    /// Takes one from the front of `input`. `None` if that holds none.
    fn take(input: &mut &[u8]) -> Option<Self>;

    fn put_all(items: &[Self], out: &mut Vec<u8>) {
        items.iter().for_each(|item| item.put(out));
    }

    fn take_all(count: usize, input: &mut &[u8]) -> Option<Vec<Self>> {
        (0..count).map(|_| Self::take(input)).collect()
    }
}

/// Implements [`Record`] from a list of a struct's fields or an enum's variants. One that is left
/// out does not compile.
macro_rules! record {
    (enum $type:ty { $($variant:ident $(($($field:ident),*))?),* $(,)? }) => {
        impl $crate::record::Record for $type {
            fn put(&self, out: &mut Vec<u8>) {
                enum Tag { $($variant),* }
                match self {$(
                    Self::$variant $(($($field),*))? => {
                        out.push(Tag::$variant as u8);
                        $($($crate::record::Record::put($field, out);)*)?
                    }
                )*}
            }

            fn take(input: &mut &[u8]) -> Option<Self> {
                enum Tag { $($variant),* }
                let tag = *input.split_off_first()?;
                $(if tag == Tag::$variant as u8 {
                    $($(let $field = $crate::record::Record::take(input)?;)*)?
                    return Some(Self::$variant $(($($field),*))?);
                })*
                None
            }
        }
    };
    ($type:ty { $($field:tt),* $(,)? }) => {
        impl $crate::record::Record for $type {
            fn put(&self, out: &mut Vec<u8>) {
                $($crate::record::Record::put(&self.$field, out);)*
            }

            fn take(input: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::record::Record::take(input)?),* })
            }
        }
    };
}
pub(crate) use record;

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Record for $type {
            fn put(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(bytemuck::bytes_of(self));
            }

            fn take(input: &mut &[u8]) -> Option<Self> {
                input.split_off(..size_of::<Self>()).map(bytemuck::pod_read_unaligned)
            }

            fn put_all(items: &[Self], out: &mut Vec<u8>) {
                out.extend_from_slice(bytemuck::cast_slice(items));
            }

            fn take_all(count: usize, input: &mut &[u8]) -> Option<Vec<Self>> {
                let bytes = input.split_off(..count.checked_mul(size_of::<Self>())?)?;
                let mut items = vec![bytemuck::Zeroable::zeroed(); count];
                bytemuck::cast_slice_mut::<Self, u8>(&mut items).copy_from_slice(bytes);
                Some(items)
            }
        }
    )*};
}
numbers!(u8, u16, u32, u64, usize, f32, f64, [u32; 3]);
numbers!([f32; 2], [f32; 3], [f32; 4], [f32; 6], [f64; 2], [f64; 4], [f64; 9], [f64; 12]);

/// Each type is stored as another: how to get that from it, and how to get it back.
macro_rules! by_way_of {
    ($($type:ty => $stored:ty, $to:expr, $from:expr;)*) => {$(
        impl Record for $type {
            fn put(&self, out: &mut Vec<u8>) {
                let to: fn(&Self) -> $stored = $to;
                to(self).put(out);
            }

            fn take(input: &mut &[u8]) -> Option<Self> {
                let from: fn($stored) -> Option<Self> = $from;
                from(Record::take(input)?)
            }
        }
    )*};
}
by_way_of! {
    bool => u8, |&flag| flag.into(), |byte| Some(byte != 0);
    String => Vec<u8>, |text| text.clone().into(), |bytes| Self::from_utf8(bytes).ok();
    // A path that is not Unicode is stored as none, and so is never found in the cache.
    PathBuf => Option<String>, |path| path.to_str().map(Into::into), |text| text.map(Self::from);
    Affine2 => [f32; 6], Self::to_cols_array, |cells| Some(Self::from_cols_array(&cells));
    [Wrap; 2] => (Wrap, Wrap), |&wraps| wraps.into(), |wraps| Some(wraps.into());
    DQuat => [f64; 4], |turn| turn.to_array(), |parts| Some(Self::from_array(parts));
    DMat3 => [f64; 9], Self::to_cols_array, |cells| Some(Self::from_cols_array(&cells));
    DAffine3 => [f64; 12], Self::to_cols_array, |cells| Some(Self::from_cols_array(&cells));
}

/// The runtime's enums may grow, so they cannot be matched whole. A variant that is not listed here
/// is not read back, which only costs the time to work the result out again.
macro_rules! by_index {
    ($($type:ident { $($variant:ident),* })*) => {$(
        impl Record for $type {
            fn put(&self, out: &mut Vec<u8>) {
                [$(Self::$variant),*].iter().take_while(|&variant| variant != self).count().put(out);
            }

            fn take(input: &mut &[u8]) -> Option<Self> {
                [$(Self::$variant),*].get(usize::take(input)?).copied()
            }
        }
    )*};
}
by_index! {
    Channel { Rgb, Red, Green, Blue, Alpha }
    Filter { Nearest, Linear }
    Wrap { Repeat, MirroredRepeat, ClampToEdge }
}

record!(Range<u32> { start, end });
record!(Range<usize> { start, end });
record!(skin_runtime::Bounds { min, max });

impl<A: Record, B: Record> Record for (A, B) {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        Some((A::take(input)?, B::take(input)?))
    }
}

impl<T: Record> Record for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        T::put_all(self.as_slice(), out);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        if bool::take(input)? { T::take(input).map(Some) } else { Some(None) }
    }
}

impl<T: Record, const N: usize> Record for [Option<T>; N] {
    fn put(&self, out: &mut Vec<u8>) {
        Record::put_all(self, out);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        <Option<T> as Record>::take_all(N, input)?.try_into().ok()
    }
}

impl<T: Record> Record for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.len().put(out);
        T::put_all(self, out);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        T::take_all(usize::take(input)?, input)
    }
}

impl<T: Record> Record for Arc<[T]> {
    fn put(&self, out: &mut Vec<u8>) {
        self.len().put(out);
        T::put_all(self, out);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        Vec::take(input).map(Self::from)
    }
}
