//! Reads and aims the bones of a joint chain, in one walk down it.

use glam::{Affine3A, Mat3A, Vec3A};

use super::joint::scaled_arc;
use super::{PoseView, PoseViewMut};
use crate::Joint;

/// Joints from the top down. A bone runs to the next joint, and the last to `tip` in its own space.
#[derive(Clone, Copy)]
pub struct Chain<'j> {
    pub joints: &'j [Joint],
    pub tip: Vec3A,
}

impl Chain<'_> {
    /// Calls `each` with every bone's index and vector, and returns the first joint's position.
    /// `above` maps the space of the first joint's parent to that of the results.
    #[inline]
    #[track_caller]
    pub fn read(
        self,
        pose: PoseView<'_, '_>,
        above: Affine3A,
        mut each: impl FnMut(usize, Vec3A),
    ) -> Vec3A {
        let mut parent = above.matrix3;
        for index in 0..self.joints.len() {
            let (joint, between, end) = self.link(pose, index);
            let axes = parent * pose.local(joint).matrix3;
            each(index, axes * end);
            parent = between.map_or(axes, |between| axes * between);
        }
        above.transform_point3a(pose.translation(pose.state.skeleton.index_of(self.joints[0])))
    }

    /// Rotates each joint until its bone runs along `direction(index)`. `above` is as for [`read`](Self::read).
    #[inline]
    pub fn point(
        self,
        pose: &mut PoseViewMut<'_, '_>,
        above: Mat3A,
        direction: impl Fn(usize) -> Vec3A,
    ) {
        let mut parent = above;
        for index in 0..self.joints.len() {
            let (view, (joint, between, end)) = (pose.view(), self.link(pose.view(), index));
            let (Mat3A { x_axis: x, y_axis: y, z_axis: z }, wanted) = (parent, direction(index));
            // By Cramer's rule, which is quicker than an inverse.
            let across = wanted.cross(z);
            let wanted = Vec3A::new(-across.dot(y), across.dot(x), x.cross(y).dot(wanted))
                / parent.determinant();
            let rotation =
                scaled_arc(view.local(joint).matrix3 * end, wanted) * view.rotation(joint);
            if index + 1 < self.joints.len() {
                let axes = parent * view.local_with(joint, rotation).matrix3;
                parent = between.map_or(axes, |between| axes * between);
            }
            pose.set_rotation(joint, rotation);
        }
    }

    /// A joint's index, the axes of any joints before the next, and its bone's end in its own space.
    #[inline]
    #[track_caller]
    fn link(self, pose: PoseView<'_, '_>, index: usize) -> (usize, Option<Mat3A>, Vec3A) {
        let joint = pose.state.skeleton.index_of(self.joints[index]);
        let Some(&next) = self.joints.get(index + 1) else { return (joint, None, self.tip) };
        let next = pose.state.skeleton.index_of(next);
        match pose.between(joint, next) {
            Some(between) => {
                (joint, Some(between.matrix3), between.transform_point3a(pose.translation(next)))
            }
            None => (joint, None, pose.translation(next)),
        }
    }
}
