//! Reads and overrides one joint.

use glam::{Affine3A, Mat3A, Quat, Vec3A};

use super::storage::Row;
use super::{Pose, Storage, View, ViewMut};
use crate::codec::LANES;
use crate::{BoneMatrix, Joint, Transform};

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// A joint's transform relative to its parent. Any shear from the file is kept apart from it.
    ///
    /// # Panics
    /// If the joint is from another skeleton.
    #[must_use]
    #[track_caller]
    pub fn local_transform(&self, joint: Joint) -> Transform {
        let index = self.state.skeleton.index_of(joint);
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
        let index = self.state.skeleton.index_of(joint);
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
        BoneMatrix::from_affine(self.view().model(Some(self.state.skeleton.index_of(joint))))
    }

    /// Turns a joint, and all below it, about its own position by a quaternion in model space. A
    /// rotation that is not finite is ignored.
    ///
    /// # Panics
    /// If the joint is from another skeleton.
    #[track_caller]
    pub fn rotate_in_model_space(&mut self, joint: Joint, rotation: [f32; 4]) {
        let index = self.state.skeleton.index_of(joint);
        self.view_mut().turn(index, Quat::from_array(rotation));
    }

    /// Moves a joint, and all below it, by an offset in model space, as when hips drop for a foot to
    /// reach the ground. An offset that is not finite is ignored.
    ///
    /// # Panics
    /// If the joint is from another skeleton.
    #[track_caller]
    pub fn translate_in_model_space(&mut self, joint: Joint, offset: [f32; 3]) {
        let index = self.state.skeleton.index_of(joint);
        let pose = self.view_mut();
        let Some(to_parent) = pose.view().to_parent_space(index) else { return };
        let rows = &mut pose.groups[index / LANES].translation;
        let moved = Vec3A::from(read(rows, index)) + to_parent * Vec3A::from(offset);
        if moved.is_finite() {
            write(rows, index, moved.into());
        }
    }
}

pub(crate) fn read<const C: usize>(rows: &[Row; C], joint: usize) -> [f32; C] {
    core::array::from_fn(|c| rows[c][joint % LANES])
}

pub(crate) fn write<const C: usize>(rows: &mut [Row; C], joint: usize, value: [f32; C]) {
    for (row, value) in rows.iter_mut().zip(value) {
        row[joint % LANES] = value;
    }
}

impl View<'_, '_> {
    pub(crate) fn rotation(&self, joint: usize) -> Quat {
        Quat::from_array(read(&self.groups[joint / LANES].rotation, joint))
    }

    pub(crate) fn translation(&self, joint: usize) -> Vec3A {
        read(&self.groups[joint / LANES].translation, joint).into()
    }

    pub(crate) fn scale(&self, joint: usize) -> Vec3A {
        read(&self.groups[joint / LANES].scale, joint).into()
    }

    pub(crate) fn local(&self, joint: usize) -> Affine3A {
        let group = &self.groups[joint / LANES];
        let (axes, [x, y, z]) = (Mat3A::from_quat(self.rotation(joint)), read(&group.scale, joint));
        let mut matrix3 = Mat3A::from_cols(axes.x_axis * x, axes.y_axis * y, axes.z_axis * z);
        if self.state.sheared {
            let [xy, xz, yz] = read(&group.shear, joint);
            matrix3.y_axis += axes.x_axis * xy;
            matrix3.z_axis += axes.x_axis * xz + axes.y_axis * yz;
        }
        Affine3A { matrix3, translation: read(&group.translation, joint).into() }
    }

    /// The identity for no joint.
    pub(crate) fn model(&self, joint: Option<usize>) -> Affine3A {
        self.product(self.state.skeleton.lineage(joint))
    }

    /// From the space of the parent of `lower` to that of `upper`, which is above it. `None` where they
    /// are one space.
    pub(crate) fn between(&self, upper: usize, lower: usize) -> Option<Affine3A> {
        let parent = self.state.skeleton.parent_of(lower).filter(|&parent| parent != upper)?;
        Some(
            self.product(
                self.state.skeleton.lineage(Some(parent)).take_while(|&above| above != upper),
            ),
        )
    }

    /// The model-space matrix of the parent of `lower`, from that of `upper`.
    pub(crate) fn parent_below(&self, (upper, model): (usize, Affine3A), lower: usize) -> Affine3A {
        self.between(upper, lower).map_or(model, |between| model * between)
    }

    fn product(&self, mut lineage: impl Iterator<Item = usize>) -> Affine3A {
        let Some(lowest) = lineage.next() else { return Affine3A::IDENTITY };
        lineage.fold(self.local(lowest), |below, joint| self.local(joint) * below)
    }

    pub(crate) fn position(&self, joint: usize) -> Vec3A {
        self.model(Some(joint)).translation
    }

    /// Takes model-space vectors to the space of a joint's parent, unless that space is flat.
    fn to_parent_space(self, joint: usize) -> Option<Mat3A> {
        let parent = self.model(self.state.skeleton.parent_of(joint)).matrix3;
        parent.determinant().is_normal().then(|| parent.inverse())
    }
}

impl ViewMut<'_, '_> {
    pub(crate) fn set_rotation(&mut self, joint: usize, rotation: Quat) {
        if let Some(unit) = glam::Vec4::from(rotation).try_normalize() {
            write(&mut self.groups[joint / LANES].rotation, joint, unit.into());
        }
    }

    pub(crate) fn set_translation(&mut self, joint: usize, translation: Vec3A) {
        write(&mut self.groups[joint / LANES].translation, joint, translation.into());
    }

    /// Applies a model-space rotation. It is exact under uniform scale, mirrored or not.
    pub(crate) fn turn(&mut self, joint: usize, rotation: Quat) {
        let parent = self.view().model(self.state.skeleton.parent_of(joint));
        self.turn_under(parent.matrix3, joint, rotation);
    }

    /// As [`turn`](Self::turn), for a caller that has the model-space matrix of the joint's parent.
    pub(crate) fn turn_under(&mut self, parent: Mat3A, joint: usize, rotation: Quat) {
        // An axis goes through the adjugate, which is the inverse times the determinant and so its sign.
        let (Mat3A { x_axis: x, y_axis: y, z_axis: z }, axis) =
            (parent, Vec3A::from(rotation.xyz()));
        let local = Vec3A::new(y.cross(z).dot(axis), z.cross(x).dot(axis), x.cross(y).dot(axis));
        let axis = local.normalize_or_zero() * axis.length();
        let local = Quat::from_xyzw(axis.x, axis.y, axis.z, rotation.w);
        self.set_rotation(joint, local * self.view().rotation(joint));
    }
}

/// The shortest turn from one direction to another; none if either has no length.
pub(crate) fn arc(from: Vec3A, to: Vec3A) -> Quat {
    let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) else {
        return Quat::IDENTITY;
    };
    // glam's `from_rotation_arc` rounds angles under a thousandth of a radian to none.
    let (cross, cosine) = (from.cross(to), from.dot(to));
    let w = if cosine >= 0.0 { 1.0 + cosine } else { cross.length_squared() / (1.0 - cosine) };
    let half_turn = || from.any_orthonormal_vector().extend(0.0);
    Quat::from_vec4(cross.extend(w).try_normalize().unwrap_or_else(half_turn))
}

/// A `fraction` of a rotation, the shorter way round.
pub(crate) fn fraction_of(rotation: Quat, fraction: f32) -> Quat {
    let (axis, sine) = Vec3A::from(rotation.xyz()).normalize_and_length();
    if fraction == 1.0 || sine == 0.0 {
        return rotation;
    }
    let (sine, cosine) = libm::sincosf(libm::atanf(sine / rotation.w) * fraction);
    Quat::from_vec4((axis * sine).extend(cosine))
}
