//! A material as its block has it. Each enum is stored as the index of its variant.

use super::{Channel, Filter, Map, MapKind, Texture, Wrap, variant};
use crate::asset::curve::CurveRef;

/// A material's `Info`.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(4))]
#[allow(missing_docs)]
pub struct MaterialInfo {
    pub shading: u8,
    pub alpha_mode: u8,
    pub states_alpha_mode: u8,
    pub double_sided: u8,
}
crate::pod!(MaterialInfo, 4);

/// A [`Map`] without its texture.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[allow(missing_docs)]
pub struct MapRow {
    pub uv_transform: [[f32; 3]; 2],
    pub kind: u8,
    pub channel: u8,
    pub is_inverted: u8,
    pub uv_set: u8,
    pub wrap: [u8; 2],
    pub mag_filter: u8,
    /// The low four bits are the minification filter. The high four are the mipmap filter plus 1,
    /// or 0 for none.
    pub min_filters: u8,
}
crate::pod!(MapRow, 32);

impl MapRow {
    /// The value of `min_filters`.
    #[must_use]
    pub fn min_filters(within: Filter, between: Option<Filter>) -> u8 {
        within as u8 | between.map_or(0, |filter| filter as u8 + 1) << 4
    }

    /// The [`Map`] that samples `texture` this way.
    #[must_use]
    pub const fn read<'a>(&self, texture: &'a Texture<'a>) -> Map<'a> {
        Map {
            kind: variant(MapKind::ALL, self.kind),
            texture,
            channel: variant(Channel::ALL, self.channel),
            is_inverted: self.is_inverted != 0,
            uv_set: (self.uv_set != 0) as u8,
            uv_transform: self.uv_transform,
            wrap: [variant(Wrap::ALL, self.wrap[0]), variant(Wrap::ALL, self.wrap[1])],
            mag_filter: variant(Filter::ALL, self.mag_filter),
            min_filter: variant(Filter::ALL, self.min_filters & 15),
            mipmap_filter: match self.min_filters >> 4 {
                0 => None,
                filter => Some(variant(Filter::ALL, filter - 1)),
            },
        }
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn of(map: &Map<'_>) -> Self {
        Self {
            uv_transform: map.uv_transform,
            kind: map.kind as u8,
            channel: map.channel as u8,
            is_inverted: map.is_inverted.into(),
            uv_set: map.uv_set,
            wrap: map.wrap.map(|wrap| wrap as u8),
            mag_filter: map.mag_filter as u8,
            min_filters: Self::min_filters(map.min_filter, map.mipmap_filter),
        }
    }
}

/// One number of a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)]
pub struct Property {
    /// 0 for a factor, or a map's kind plus 1.
    pub map: u16,
    /// An index among the factors' numbers, or among the six of that map's UV transform.
    pub index: u16,
}
crate::pod!(Property, 4);

/// A property that follows a curve.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Animated {
    pub property: Property,
    pub curve: CurveRef,
}
crate::pod!(Animated, 12);
