//! Where a pose keeps its numbers.

use crate::format::LANES;

/// One number for each joint of a group.
pub type Row = [f32; LANES];

/// The local transforms of eight joints, one joint a lane.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub struct Group {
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

    /// The rows of translation, scale and shear.
    #[inline(always)]
    pub(super) fn vectors(&self) -> &[Row] {
        &bytemuck::must_cast_ref::<_, [Row; 13]>(self)[4..]
    }

    #[inline(always)]
    pub(super) fn vectors_mut(&mut self) -> &mut [Row] {
        &mut bytemuck::cast_slice_mut(core::slice::from_mut(self))[4..]
    }
}

pub trait Parts {
    fn parts(&self) -> (&[Group], &[f32]);
    fn parts_mut(&mut self) -> (&mut [Group], &mut [f32]);
}

/// Where a [`Pose`](crate::Pose) keeps its numbers. Only this crate implements it.
pub trait Storage: Parts + Send + Sync + 'static {}

/// Keeps a pose in place, with no allocation.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Inline<const GROUPS: usize, const MORPHS: usize> {
    groups: [Group; GROUPS],
    weights: [f32; MORPHS],
}

impl<const GROUPS: usize, const MORPHS: usize> Inline<GROUPS, MORPHS> {
    pub(crate) const ZERO: Self = Self { groups: [Group::ZERO; GROUPS], weights: [0.0; MORPHS] };
}

/// Keeps a pose on the heap, for a skeleton whose size is known only at run time.
#[cfg(feature = "alloc")]
#[derive(Clone, Debug)]
pub struct Heap {
    pub(super) groups: alloc::vec::Vec<Group>,
    pub(super) weights: alloc::vec::Vec<f32>,
}

macro_rules! storage {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> Storage for $type {}

        impl<$($generics)*> Parts for $type {
            #[inline]
            fn parts(&self) -> (&[Group], &[f32]) {
                (&self.groups, &self.weights)
            }

            #[inline]
            fn parts_mut(&mut self) -> (&mut [Group], &mut [f32]) {
                (&mut self.groups, &mut self.weights)
            }
        }
    };
}

storage!([const GROUPS: usize, const MORPHS: usize] Inline<GROUPS, MORPHS>);
#[cfg(feature = "alloc")]
storage!([] Heap);
