//! Where a pose keeps its numbers.

use crate::codec::LANES;

/// One number for each joint of a group.
pub type Row = [f32; LANES];

/// The local transforms of eight joints, one joint a lane.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub struct Group {
    /// Of about unit length. Each reader allows for that, which costs less than normalising after each step.
    pub rotation: [Row; 4],
    pub translation: [Row; 3],
    pub scale: [Row; 3],
    pub shear: [Row; 3],
}
crate::pod!(Group, 416);

impl Group {
    pub const ZERO: Self = Self {
        rotation: [[0.0; LANES]; 4],
        translation: [[0.0; LANES]; 3],
        scale: [[0.0; LANES]; 3],
        shear: [[0.0; LANES]; 3],
    };

    pub const IDENTITY: Self = Self {
        rotation: [[0.0; LANES], [0.0; LANES], [0.0; LANES], [1.0; LANES]],
        scale: [[1.0; LANES]; 3],
        ..Self::ZERO
    };

    #[inline(always)]
    pub(super) const fn rows(&self) -> &[Row; 13] {
        bytemuck::must_cast_ref(self)
    }

    #[inline(always)]
    pub(super) fn rows_mut(&mut self) -> &mut [Row] {
        bytemuck::cast_slice_mut(core::slice::from_mut(self))
    }
}

/// A bit set of a pose's groups. The last bit stands for all from the 64th on, and is never
/// cleared.
#[derive(Clone, Copy, PartialEq)]
pub struct GroupSet(u64);

impl GroupSet {
    pub const NONE: Self = Self(0);
    const LAST: usize = u64::BITS as usize - 1;

    /// The first `count` groups.
    pub fn first(count: usize) -> Self {
        if count > Self::LAST { Self(u64::MAX) } else { Self((1 << count) - 1) }
    }

    #[inline(always)]
    pub fn has(self, group: usize) -> bool {
        self.0 >> group.min(Self::LAST) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, group: usize) {
        self.0 |= 1 << group.min(Self::LAST);
    }

    #[inline(always)]
    pub fn remove(&mut self, group: usize) {
        if group < Self::LAST {
            self.0 &= !(1 << group);
        }
    }

    pub fn extend(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

pub trait Parts {
    fn parts(&self) -> (&[Group], &[f32]);
    fn parts_mut(&mut self) -> (&mut [Group], &mut [f32]);
    /// Called before the skeleton is lent for longer than the pose lives.
    fn lend_skeleton(&self) {}
}

/// Where a [`Pose`](crate::Pose) keeps its numbers. Only this crate implements it.
pub trait Storage: Parts + Send + Sync + 'static {}

/// Keeps a pose inline, with no allocation.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Inline<const GROUPS: usize, const CURVES: usize> {
    groups: [Group; GROUPS],
    values: [f32; CURVES],
}

impl<const GROUPS: usize, const CURVES: usize> Inline<GROUPS, CURVES> {
    pub(crate) const ZERO: Self = Self { groups: [Group::ZERO; GROUPS], values: [0.0; CURVES] };
}

/// Keeps a pose on the heap, for a skeleton whose size is known only at run time.
#[cfg(feature = "alloc")]
#[derive(Clone, Debug)]
pub struct Heap {
    pub(super) groups: alloc::vec::Vec<Group>,
    pub(super) values: alloc::vec::Vec<f32>,
    #[cfg(feature = "std")]
    pub(super) owner: Option<super::shared::SharedSkeleton>,
}

macro_rules! storage {
    ([$($generics:tt)*] $type:ty $(, $more:item)?) => {
        impl<$($generics)*> Storage for $type {}

        impl<$($generics)*> Parts for $type {
            #[inline]
            fn parts(&self) -> (&[Group], &[f32]) {
                (&self.groups, &self.values)
            }

            #[inline]
            fn parts_mut(&mut self) -> (&mut [Group], &mut [f32]) {
                (&mut self.groups, &mut self.values)
            }

            $($more)?
        }
    };
}

storage!([const GROUPS: usize, const CURVES: usize] Inline<GROUPS, CURVES>);
#[cfg(feature = "alloc")]
storage!([] Heap, #[cfg(feature = "std")] fn lend_skeleton(&self) {
    self.owner.iter().for_each(super::shared::SharedSkeleton::keep_forever);
});
