//! Reads and points the bones of a chain of joints, in one walk down it.

use glam::{Affine3A, Vec3, Vec3A};

use super::joint::arc;
use super::{Pose, View};
use crate::Joint;

impl Pose<'_> {
    /// Gives `each` the index of every bone and its vector, and returns where the first joint is, all
    /// in model space. A bone runs to the next joint, and the last to `tip` in its own space.
    #[track_caller]
    pub(crate) fn read_chain(
        &self,
        joints: &[Joint],
        tip: Vec3,
        each: &mut dyn FnMut(usize, Vec3),
    ) -> Vec3 {
        let pose = self.view();
        let mut model = pose.model(Some(self.state.skeleton.index_of(joints[0])));
        let root = model.translation;
        for index in 0..joints.len() {
            let onward = pose.onward(joints, index, tip);
            each(index, (model.matrix3 * onward.translation).into());
            model *= onward;
        }
        root.into()
    }

    /// Turns each joint until its bone runs along `direction(index)` in model space.
    pub(crate) fn point_chain(
        &mut self,
        joints: &[Joint],
        tip: Vec3,
        direction: &dyn Fn(usize) -> Vec3,
    ) {
        let mut pose = self.view_mut();
        let skeleton = pose.state.skeleton;
        let mut parent = pose.view().model(skeleton.parent_of(skeleton.index_of(joints[0])));
        for (index, joint) in joints.iter().map(|&joint| skeleton.index_of(joint)).enumerate() {
            let onward = pose.view().onward(joints, index, tip);
            let bone = pose.view().local(joint).matrix3 * onward.translation;
            let wanted = parent.matrix3.inverse() * Vec3A::from(direction(index));
            pose.set_rotation(joint, arc(bone, wanted) * pose.view().rotation(joint));
            if let Some(next) = joints.get(index + 1) {
                parent = pose.view().parent_below(
                    (joint, parent * pose.view().local(joint)),
                    skeleton.index_of(*next),
                );
            }
        }
    }
}

impl View<'_, '_> {
    /// The transform of the chain's next joint, or of its tip, in the space of the one at `index`.
    fn onward(&self, joints: &[Joint], index: usize, tip: Vec3) -> Affine3A {
        joints.get(index + 1).map_or(Affine3A::from_translation(tip), |&next| {
            let [own, next] =
                [joints[index], next].map(|joint| self.state.skeleton.index_of(joint));
            self.between(own, next).map_or(self.local(next), |between| between * self.local(next))
        })
    }
}
