//! Reads and overrides one joint.

use glam::{Affine3A, Mat3A, Quat, Vec3A};

use super::storage::Row;
use super::{Pose, Storage, View, ViewMut};
use crate::format::LANES;
use crate::{BoneMatrix, Joint, Transform};

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// A joint's transform relative to its parent. Any shear from the file is kept apart from it.
    ///
    /// # Panics
    /// If the joint is from another skeleton.
    #[must_use]
    #[track_caller]
    pub fn local_transform(&self, joint: Joint) -> Transform {
        let index = self.skeleton().index_of(joint);
        let group = &self.view().groups[index / LANES];
        Transform {
            translation: read(&group.translation, index),
            rotation: read(&group.rotation, index),
            scale: read(&group.scale, index),
        }
    }

    /// The shear that [`local_transform`](Self::local_transform) leaves out.
    #[cfg(feature = "std")]
    pub(crate) fn local_shear(&self, joint: usize) -> [f32; 3] {
        read(&self.view().groups[joint / LANES].shear, joint)
    }

    /// Overrides a joint's transform relative to its parent, until the next sample. The rotation is
    /// normalised; one that cannot be is ignored.
    ///
    /// # Panics
    /// If the joint is from another skeleton.
    #[track_caller]
    pub fn set_local_transform(&mut self, joint: Joint, transform: Transform) {
        let index = self.skeleton().index_of(joint);
        let mut pose = self.view_mut();
        pose.set_rotation(index, Quat::from_array(transform.rotation));
        let group = &mut pose.groups[index / LANES];
        write(&mut group.translation, index, transform.translation);
        write(&mut group.scale, index, transform.scale);
    }

    /// A joint's transform in model space: the socket for a weapon, an effect or a camera. It costs
    /// one matrix product for each joint above it.
    ///
    /// # Panics
    /// If the joint is from another skeleton.
    #[must_use]
    #[track_caller]
    pub fn model_matrix(&self, joint: Joint) -> BoneMatrix {
        BoneMatrix::from_affine(self.view().model(Some(self.skeleton().index_of(joint))))
    }

    /// Turns a joint, and all below it, about its own position by a quaternion in model space. A
    /// rotation that is not finite is ignored.
    ///
    /// # Panics
    /// If the joint is from another skeleton.
    #[track_caller]
    pub fn rotate_in_model_space(&mut self, joint: Joint, rotation: [f32; 4]) {
        let index = self.skeleton().index_of(joint);
        self.view_mut().turn(index, Quat::from_array(rotation));
    }

    /// Moves a joint, and all below it, by an offset in model space, as when hips drop for a foot to
    /// reach the ground. An offset that is not finite is ignored.
    ///
    /// # Panics
    /// If the joint is from another skeleton.
    #[track_caller]
    pub fn translate_in_model_space(&mut self, joint: Joint, offset: [f32; 3]) {
        let index = self.skeleton().index_of(joint);
        let pose = self.view_mut();
        let Some(to_parent) = pose.view().to_parent_space(index) else { return };
        let rows = &mut pose.groups[index / LANES].translation;
        let moved = Vec3A::from(read(rows, index)) + to_parent * Vec3A::from(offset);
        if moved.is_finite() {
            write(rows, index, moved.into());
        }
    }
}

pub(super) fn read<const C: usize>(rows: &[Row; C], joint: usize) -> [f32; C] {
    core::array::from_fn(|c| rows[c][joint % LANES])
}

pub(super) fn write<const C: usize>(rows: &mut [Row; C], joint: usize, value: [f32; C]) {
    for (row, value) in rows.iter_mut().zip(value) {
        row[joint % LANES] = value;
    }
}

impl View<'_, '_> {
    pub(super) fn rotation(&self, joint: usize) -> Quat {
        Quat::from_array(read(&self.groups[joint / LANES].rotation, joint))
    }

    pub(super) fn scale(&self, joint: usize) -> Vec3A {
        read(&self.groups[joint / LANES].scale, joint).into()
    }

    pub(super) fn local(&self, joint: usize) -> Affine3A {
        let group = &self.groups[joint / LANES];
        let ([x, y, z], [xy, xz, yz]) = (read(&group.scale, joint), read(&group.shear, joint));
        let stretch = Mat3A::from_cols_array(&[x, 0.0, 0.0, xy, y, 0.0, xz, yz, z]);
        let matrix3 = Mat3A::from_quat(self.rotation(joint)) * stretch;
        Affine3A { matrix3, translation: read(&group.translation, joint).into() }
    }

    /// The identity for no joint.
    pub(super) fn model(&self, joint: Option<usize>) -> Affine3A {
        let lineage = self.state.skeleton.lineage(joint);
        lineage.fold(Affine3A::IDENTITY, |below, joint| self.local(joint) * below)
    }

    pub(super) fn position(&self, joint: usize) -> Vec3A {
        self.model(Some(joint)).translation
    }

    /// Takes model-space vectors to the space of a joint's parent, unless that space is flat.
    fn to_parent_space(self, joint: usize) -> Option<Mat3A> {
        let parent = self.model(self.state.skeleton.parent_of(joint)).matrix3;
        parent.determinant().is_normal().then(|| parent.inverse())
    }
}

impl ViewMut<'_, '_> {
    pub(super) fn set_rotation(&mut self, joint: usize, rotation: Quat) {
        if let Some(unit) = glam::Vec4::from(rotation).try_normalize() {
            write(&mut self.groups[joint / LANES].rotation, joint, unit.into());
        }
    }

    pub(super) fn set_translation(&mut self, joint: usize, translation: Vec3A) {
        write(&mut self.groups[joint / LANES].translation, joint, translation.into());
    }

    /// Applies a model-space rotation. It is exact under uniform scale, mirrored or not.
    pub(super) fn turn(&mut self, joint: usize, rotation: Quat) {
        let Some(to_parent) = self.view().to_parent_space(joint) else { return };
        let axis = Vec3A::from(rotation.xyz());
        let handedness = 1.0_f32.copysign(to_parent.determinant());
        let axis = (to_parent * axis).normalize_or_zero() * axis.length() * handedness;
        let local = Quat::from_xyzw(axis.x, axis.y, axis.z, rotation.w);
        self.set_rotation(joint, local * self.view().rotation(joint));
    }
}

/// The shortest turn from one direction to another; none if either has no length.
pub(super) fn arc(from: Vec3A, to: Vec3A) -> Quat {
    let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) else {
        return Quat::IDENTITY;
    };
    // glam's `from_rotation_arc` rounds turns under a thousandth of a radian to none.
    let cross = from.cross(to);
    let axis = cross.try_normalize().unwrap_or_else(|| from.any_orthonormal_vector());
    Quat::from_axis_angle(axis.into(), libm::atan2f(cross.length(), from.dot(to)))
}
