//! The order of a skeleton's joints, and how clips of other skeletons map onto it.
//!
//! The *rig* comes first, in depth-first order. *Props* follow: rigid meshes, sockets, and the
//! joints that an outfit adds. So the characters of one rig agree on its indices, whatever each
//! carries. Formats 1 and 2 have no props, and keep every joint in *file order*, which is
//! depth-first throughout.

use super::block::{Block, Section};
use crate::codec::LANES;

/// The maximum number of joints, or of curves, in a skeleton.
pub const MAX_JOINTS: usize = 16_384;

/// A joint that is no part of the rig.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Prop {
    /// The hash of its name.
    pub id: u32,
    /// Its index in file order, or a number from [`Prop::UNLISTED`] up. Props are sorted by it.
    pub file_index: u16,
    /// Its nearest ancestor in the rig, or `u16::MAX`.
    pub anchor: u16,
}
crate::pod!(Prop, 8);

impl Prop {
    /// The first `file_index` of the sockets that formats 1 and 2 left out. They are no part of an [`Identity::id`].
    pub const UNLISTED: u16 = 1 << 15;
}

/// Identifies a skeleton. It starts the `Info` of a skeleton and of a clip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Identity {
    /// A hash of every joint's name and parent in file order, the scale and the up axis.
    pub id: u32,
    /// The same hash of the rig alone, without the names of the nodes above its bones.
    pub rig: u32,
    /// How many joints the rig has.
    pub rig_len: u16,
    /// How many joints there are, props included.
    pub len: u16,
}
crate::pod!(Identity, 12);

#[derive(Clone, Copy, Debug)]
pub struct Layout<'a> {
    pub id: u32,
    pub rig: u32,
    pub rig_len: u16,
    /// 0 for a clip of format 1 or 2, which does not store it.
    pub len: u16,
    pub props: &'a [Prop],
}

impl<'a> Layout<'a> {
    pub const fn read(Identity { id, rig, rig_len, len }: Identity, block: Block<'a>) -> Self {
        Self { id, rig, rig_len, len, props: block.rows::<_, 2>(Section::Props) }
    }

    /// A layout of format 1 or 2.
    pub const fn stored(id: u32, len: u16) -> Self {
        Self { id, rig: id, rig_len: u16::MAX, len, props: &[] }
    }

    #[cfg(feature = "alloc")]
    pub const fn identity(&self) -> Identity {
        Identity { id: self.id, rig: self.rig, rig_len: self.rig_len, len: self.len }
    }

    pub const fn is_stored(&self) -> bool {
        self.rig_len == u16::MAX
    }

    /// Whether both have one rig. It compares the joint counts too, since a file can claim any id.
    #[inline]
    pub const fn fits(&self, other: &Self) -> bool {
        let is_unknown = self.len == 0 || other.len == 0;
        if self.id == other.id {
            is_unknown || self.listed_len() == other.listed_len()
        } else {
            let (own, others) =
                (self.len - self.props.len() as u16, other.len - other.props.len() as u16);
            self.rig == other.rig && (own == others || is_unknown)
        }
    }

    /// How many joints have an index in file order.
    pub const fn listed_len(&self) -> u16 {
        let (mut len, mut props) = (self.len, self.props);
        while let [rest @ .., Prop { file_index: Prop::UNLISTED.., .. }] = props {
            (len, props) = (len - 1, rest);
        }
        len
    }

    /// Whether `id`, from a saved state or a humanoid map, names this skeleton.
    pub const fn is(&self, id: u32) -> bool {
        self.rig == id || self.id == id
    }

    /// `None` for a joint of the rig.
    #[inline]
    pub const fn prop(&self, joint: usize) -> Option<&'a Prop> {
        match joint.checked_sub(self.rig_len as usize) {
            Some(index) if index < self.props.len() => Some(&self.props[index]),
            _ => None,
        }
    }

    pub fn prop_with_id(&self, id: u32) -> Option<usize> {
        Some(usize::from(self.rig_len) + self.props.iter().position(|prop| prop.id == id)?)
    }

    pub fn file_index(&self, joint: usize) -> usize {
        let past = |index, prop: &Prop| index + usize::from(usize::from(prop.file_index) <= index);
        self.prop(joint)
            .map_or_else(|| self.props.iter().fold(joint, past), |prop| prop.file_index.into())
    }

    pub fn at_file_index(&self, index: usize) -> usize {
        match self.props.binary_search_by_key(&index, |prop| prop.file_index.into()) {
            Ok(prop) => usize::from(self.rig_len) + prop,
            Err(props_before) => index - props_before,
        }
    }

    /// The index in `source`, which must fit, of one of this layout's joints. `None` for a prop that it lacks.
    pub fn index_in(&self, source: &Self, joint: usize) -> Option<usize> {
        if self.id == source.id && self.file_index(joint) < Prop::UNLISTED.into() {
            return Some(source.at_file_index(self.file_index(joint)));
        }
        self.prop(joint).map_or(Some(joint), |prop| source.prop_with_id(prop.id))
    }

    /// Whether every joint has the same index in `other`, as in a model's own clips.
    #[inline]
    pub const fn is_twin_of(&self, other: &Self) -> bool {
        self.id == other.id
            && self.rig == other.rig
            && self.props.len() == other.props.len()
            && (self.len == other.len || other.len == 0)
    }

    /// How many leading groups, out of `groups`, have the same joints in `source`, which must fit.
    #[inline]
    pub fn groups_shared_with(&self, source: &Self, groups: usize) -> usize {
        if self.is_twin_of(source) {
            return groups;
        }
        let first_prop = |layout: &Self| {
            layout.props.first().map(|prop| usize::from(prop.file_index.min(layout.rig_len)))
        };
        match (first_prop(self), first_prop(source)) {
            (None, _) if self.id != source.id => groups,
            _ if self.id != source.id => usize::from(self.rig_len) / LANES,
            (own, other) => {
                own.into_iter().chain(other).min().map_or(groups, |first| first / LANES)
            }
        }
    }
}

#[cfg(feature = "alloc")]
impl Layout<'_> {
    pub(super) fn is_valid(&self) -> bool {
        let (len, props) = (usize::from(self.len), self.props);
        let listed = if props.len() <= len { self.listed_len() } else { return false };
        let in_range = |prop: &Prop| {
            (prop.file_index < listed || prop.file_index >= Prop::UNLISTED)
                && (prop.anchor < self.rig_len || prop.anchor == u16::MAX)
        };
        (1..=MAX_JOINTS).contains(&len)
            && (self.is_stored() && props.is_empty()
                || usize::from(self.rig_len) + props.len() == len)
            && props.is_sorted_by(|a, b| a.file_index < b.file_index)
            && props.iter().all(in_range)
    }
}
