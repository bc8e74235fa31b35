//! A skeleton that its poses keep alive.

use alloc::sync::Arc;
use std::sync::Once;

use super::{Heap, Pose};
use crate::{Model, OwnedModel, Skeleton};

/// A copy of a skeleton, which is freed with the last of its poses.
#[derive(Clone, Debug)]
pub struct SharedSkeleton(Arc<(OwnedModel, Once)>);

impl SharedSkeleton {
    /// Copies it.
    #[must_use]
    pub fn new(skeleton: &Skeleton<'_>) -> Self {
        Self(Arc::new((OwnedModel::new(&Model::new(skeleton, &[], &[])), Once::new())))
    }

    /// A rest pose that can be stored anywhere.
    #[must_use]
    pub fn rest_pose(&self) -> Pose<'static, Heap> {
        let mut pose = Pose::new(self.0.0.unbound_skeleton());
        pose.storage.owner = Some(self.clone());
        pose
    }

    /// Leaks the skeleton, since [`Pose::skeleton`] returns a reference that outlives the pose. No
    /// other call exposes it, and this crate reads `state.skeleton` to avoid the leak.
    pub(super) fn keep_forever(&self) {
        self.0.1.call_once(|| core::mem::forget(self.clone()));
    }
}
