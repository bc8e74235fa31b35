//! A skeleton's local transforms at one moment, and what can be done to them.

pub mod chain;
mod curves;
pub mod expression;
mod fk;
mod inertia;
pub mod joint;
mod layer;
mod layer_weight;
mod lod;
mod mix;
mod model_space;
mod sample;
#[cfg(feature = "std")]
pub mod shared;
mod source;
mod storage;
mod weighted;

use core::fmt;

use fearless_simd::Level;

use crate::Skeleton;
use crate::check_len;
pub use inertia::Inertializer;
use layer_weight::LayerWeight;
#[cfg(feature = "alloc")]
pub use storage::Heap;
use storage::{Group, GroupSet};
pub use storage::{Inline, Storage};
pub use weighted::WeightedClip;

/// Every joint's transform relative to its parent, and the value of every morph and other curve.
///
/// A generated module's `rest_pose()` makes one on the stack, and its `Pose` names that type.
/// A reference to any pose coerces to plain `&Pose` or `&mut Pose`, so one function serves all of a
/// game's characters:
///
/// ```
/// use skin_runtime::{Clip, Mask, Pose};
///
/// fn run_and_shoot(pose: &mut Pose, run: &Clip, shoot: &Clip, upper_body: &Mask, time: f32) {
///     pose.sample_looped(run, time);
///     pose.layer(shoot, time, upper_body, 1.0);
/// }
/// ```
#[derive(Clone)]
pub struct Pose<'a, S: Storage + ?Sized = dyn Storage> {
    pub(crate) state: PoseState<'a>,
    storage: S,
}

#[derive(Clone, Copy)]
pub(crate) struct PoseState<'a> {
    pub skeleton: &'a Skeleton<'a>,
    pub level: Level,
    /// While this is false every shear is zero, and the kernels skip it.
    sheared: bool,
    /// The groups that may be scaled. Every scale is 1 in the others.
    scaled: GroupSet,
    /// Above 0 only if the skeleton has LOD errors.
    allowed_error: f32,
}

impl<'a> PoseState<'a> {
    /// The state for groups whose contents are unknown.
    fn new(skeleton: &'a Skeleton<'a>) -> Self {
        Self {
            skeleton,
            level: crate::simd::level(),
            sheared: true,
            scaled: GroupSet::first(crate::codec::groups(skeleton.joint_count())),
            allowed_error: 0.0,
        }
    }

    /// Whether no joint is scaled or sheared.
    pub fn is_rigid(&self) -> bool {
        !self.sheared && self.scaled == GroupSet::NONE
    }
}

/// A pose of any size, to read.
///
/// Every kernel is entered through a method of this or of [`PoseViewMut`] that is neither generic nor
/// inlined. Otherwise the game's crate would compile it, unoptimised in a debug build.
#[derive(Clone, Copy)]
pub(crate) struct PoseView<'p, 'a> {
    pub state: PoseState<'a>,
    pub groups: &'p [Group],
    values: &'p [f32],
}

/// A pose of any size, to change.
pub(crate) struct PoseViewMut<'p, 'a> {
    pub state: &'p mut PoseState<'a>,
    pub groups: &'p mut [Group],
    /// One for each of the skeleton's curves.
    values: &'p mut [f32],
}

impl<'a> PoseViewMut<'_, 'a> {
    pub fn view(&self) -> PoseView<'_, 'a> {
        PoseView { state: *self.state, groups: self.groups, values: self.values }
    }
}

impl<'a, S: Storage> Pose<'a, S> {
    #[track_caller]
    pub(crate) fn at_rest(skeleton: &'a Skeleton<'a>, storage: S) -> Self {
        let (groups, values) = storage.parts();
        check_len("joint groups", groups.len(), crate::codec::groups(skeleton.joint_count()));
        check_len("curves", values.len(), skeleton.curves.len());
        let mut pose = Self { state: PoseState::new(skeleton), storage };
        pose.reset();
        pose
    }

    #[cfg(feature = "std")]
    pub(crate) fn into_storage(self) -> S {
        self.storage
    }
}

#[cfg(feature = "alloc")]
impl<'a> Pose<'a, Heap> {
    /// The rest pose of a skeleton that is known only at run time. It allocates, once.
    #[must_use]
    pub fn new(skeleton: &'a Skeleton<'a>) -> Self {
        let groups = alloc::vec![Group::ZERO; crate::codec::groups(skeleton.joint_count())];
        let storage = Heap {
            groups,
            values: alloc::vec![0.0; skeleton.curves.len()],
            #[cfg(feature = "std")]
            owner: None,
        };
        Self::at_rest(skeleton, storage)
    }
}

impl<'a, S: Storage + ?Sized> Pose<'a, S> {
    /// The skeleton that it poses.
    #[must_use]
    pub fn skeleton(&self) -> &'a Skeleton<'a> {
        self.storage.lend_skeleton();
        self.state.skeleton
    }

    #[inline]
    pub(crate) fn view(&self) -> PoseView<'_, 'a> {
        let (groups, values) = self.storage.parts();
        PoseView { state: self.state, groups, values }
    }

    #[inline]
    pub(crate) fn view_mut(&mut self) -> PoseViewMut<'_, 'a> {
        let (groups, values) = self.storage.parts_mut();
        PoseViewMut { state: &mut self.state, groups, values }
    }
}

impl<S: Storage + ?Sized> fmt::Debug for Pose<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let skeleton = self.state.skeleton;
        let joints = skeleton.joints().map(|j| (skeleton.joint_name(j), self.local_transform(j)));
        f.debug_map().entries(joints).finish()
    }
}
