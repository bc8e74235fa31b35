//! Reads and overrides one joint.

use glam::{Affine3A, Mat3A, Quat, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::storage::Row;
use super::{Pose, PoseView, PoseViewMut, Storage};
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
        // Skipping a needless normalisation keeps the rotation's exact bits.
        let rotation = Quat::from_array(read(&group.rotation, index));
        let is_unit = (rotation.length_squared() - 1.0).abs() <= 1e-6;
        Transform {
            translation: read(&group.translation, index),
            rotation: if is_unit { rotation } else { rotation.normalize() }.into(),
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
        if transform.scale != [1.0; 3] {
            pose.state.scaled.insert(index / LANES);
        }
    }

    /// A joint's transform in model space: the socket for a weapon, an effect or a camera. It costs
    /// one matrix product for each joint above it.
    ///
    /// # Panics
    /// If the joint is from another skeleton.
    #[must_use]
    #[track_caller]
    pub fn model_matrix(&self, joint: Joint) -> BoneMatrix {
        self.view().model_matrix(self.state.skeleton.index_of(joint))
    }

    /// Rotates a joint, and all below it, about its own position by a quaternion in model space. A
    /// rotation that is not finite is ignored.
    ///
    /// # Panics
    /// If the joint is from another skeleton.
    #[track_caller]
    pub fn rotate_in_model_space(&mut self, joint: Joint, rotation: [f32; 4]) {
        let index = self.state.skeleton.index_of(joint);
        self.view_mut().rotate(index, Quat::from_array(rotation));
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

impl PoseView<'_, '_> {
    #[inline]
    pub(crate) fn rotation(&self, joint: usize) -> Quat {
        Quat::from_array(read(&self.groups[joint / LANES].rotation, joint)).normalize()
    }

    #[inline]
    pub(crate) fn translation(&self, joint: usize) -> Vec3A {
        read(&self.groups[joint / LANES].translation, joint).into()
    }

    pub(crate) fn scale(&self, joint: usize) -> Vec3A {
        read(&self.groups[joint / LANES].scale, joint).into()
    }

    #[inline]
    pub(crate) fn local(&self, joint: usize) -> Affine3A {
        self.local_with(joint, Quat::from_array(read(&self.groups[joint / LANES].rotation, joint)))
    }

    /// The local matrix with another rotation, which need not be of unit length.
    #[inline]
    pub(crate) fn local_with(&self, joint: usize, rotation: Quat) -> Affine3A {
        let (group, axes) = (&self.groups[joint / LANES], axes_of(rotation.into()));
        let mut matrix3 = axes;
        if self.state.scaled.has(joint / LANES) {
            let [x, y, z] = read(&group.scale, joint);
            matrix3 = Mat3A::from_cols(axes.x_axis * x, axes.y_axis * y, axes.z_axis * z);
        }
        if self.state.sheared {
            let [xy, xz, yz] = read(&group.shear, joint);
            matrix3.y_axis += axes.x_axis * xy;
            matrix3.z_axis += axes.x_axis * xz + axes.y_axis * yz;
        }
        Affine3A { matrix3, translation: read(&group.translation, joint).into() }
    }

    /// A joint's model-space matrix; the identity for `None`.
    pub(crate) fn model(&self, joint: Option<usize>) -> Affine3A {
        joint.map_or(Affine3A::IDENTITY, |joint| self.model_matrix(joint).to_affine())
    }

    /// The matrix from the space of the parent of `lower` to that of its ancestor `upper`. `None`
    /// if `upper` is the parent.
    #[inline]
    pub(crate) fn between(&self, upper: usize, lower: usize) -> Option<Affine3A> {
        let parent = self.state.skeleton.parent_of(lower).filter(|&parent| parent != upper)?;
        let between = self.state.skeleton.lineage(Some(parent)).take_while(|&above| above != upper);
        between.map(|joint| self.local(joint)).reduce(|below, local| local * below)
    }

    /// The model-space matrix of the parent of `lower`, from that of `upper`.
    #[inline]
    pub(crate) fn parent_below(&self, (upper, model): (usize, Affine3A), lower: usize) -> Affine3A {
        self.between(upper, lower).map_or(model, |between| model * between)
    }

    pub(crate) fn position(&self, joint: usize) -> Vec3A {
        self.model(Some(joint)).translation
    }

    /// Takes model-space vectors to the space of a joint's parent, unless its matrix is singular.
    fn to_parent_space(self, joint: usize) -> Option<Mat3A> {
        let parent = self.model(self.state.skeleton.parent_of(joint)).matrix3;
        parent.determinant().is_normal().then(|| parent.inverse())
    }
}

impl PoseViewMut<'_, '_> {
    #[inline]
    pub(crate) fn set_rotation(&mut self, joint: usize, rotation: Quat) {
        if let Some(unit) = Vec4::from(rotation).try_normalize() {
            write(&mut self.groups[joint / LANES].rotation, joint, unit.into());
        }
    }

    pub(crate) fn set_translation(&mut self, joint: usize, translation: Vec3A) {
        write(&mut self.groups[joint / LANES].translation, joint, translation.into());
    }

    /// Applies a model-space rotation. It is exact under uniform scale, mirrored or not.
    pub(crate) fn rotate(&mut self, joint: usize, rotation: Quat) {
        let parent = self.view().model(self.state.skeleton.parent_of(joint));
        self.rotate_under(parent.matrix3, joint, rotation);
    }

    /// As [`rotate`](Self::rotate), for a caller that has the model-space matrix of the joint's
    /// parent.
    pub(crate) fn rotate_under(&mut self, parent: Mat3A, joint: usize, rotation: Quat) {
        // A rotation axis transforms by the adjugate: the inverse times the determinant, whose sign
        // handles mirrors.
        let (Mat3A { x_axis: x, y_axis: y, z_axis: z }, axis) =
            (parent, Vec3A::from(rotation.xyz()));
        let local = Vec3A::new(y.cross(z).dot(axis), z.cross(x).dot(axis), x.cross(y).dot(axis));
        let axis = local.normalize_or_zero() * axis.length();
        let local = Quat::from_xyzw(axis.x, axis.y, axis.z, rotation.w);
        self.set_rotation(joint, local * self.view().rotation(joint));
    }
}

/// The matrix of a quaternion of any length.
#[inline]
fn axes_of(q: Vec4) -> Mat3A {
    let (v, factor) = (Vec3A::from_vec4(q), 2.0 / q.dot_into_vec(q));
    let (factor, w) = (Vec3A::from_vec4(factor), v * Vec3A::from_vec4(q.wwww()));
    let (squares, pairs) = (v * v, v * v.yzx());
    let diagonal = 1.0 - (squares.yzx() + squares.zxy()) * factor;
    let (below, above) = ((pairs + w.zxy()) * factor, (pairs - w.zxy()) * factor);
    Mat3A::from_cols(
        Vec3A::new(diagonal.x, below.x, above.z),
        Vec3A::new(above.x, diagonal.y, below.y),
        Vec3A::new(below.z, above.y, diagonal.z),
    )
}

/// The shortest rotation from one direction to another; the identity if either has no length.
#[inline]
pub(crate) fn arc(from: Vec3A, to: Vec3A) -> Quat {
    scaled_arc(from, to).normalize()
}

/// [`arc`] without normalisation, for a caller that normalises later.
#[inline]
pub(crate) fn scaled_arc(from: Vec3A, to: Vec3A) -> Quat {
    let scale = libm::sqrtf(from.length_squared() * to.length_squared()).recip();
    if !scale.is_normal() {
        return Quat::IDENTITY;
    }
    // glam's `from_rotation_arc` rounds angles under a thousandth of a radian to zero.
    let (cross, cosine) = (from.cross(to) * scale, from.dot(to) * scale);
    if cosine >= 0.0 {
        return Quat::from_vec4(cross.extend(1.0 + cosine));
    }
    let opposite = || from.normalize().any_orthonormal_vector().extend(0.0);
    Quat::from_vec4(
        cross
            .extend(cross.length_squared() / (1.0 - cosine))
            .try_normalize()
            .unwrap_or_else(opposite),
    )
}

/// A `fraction` of a rotation, the shorter way round.
pub(crate) fn fraction_of(rotation: Quat, fraction: f32) -> Quat {
    if fraction == 1.0 {
        return rotation;
    } else if fraction == 0.5 {
        // Halfway along the chord is halfway along the arc.
        return (rotation + Quat::IDENTITY * 1.0_f32.copysign(rotation.w)).normalize();
    }
    let (axis, sine) = Vec3A::from(rotation.xyz()).normalize_and_length();
    if sine == 0.0 {
        return rotation;
    }
    let (sine, cosine) = libm::sincosf(libm::atanf(sine / rotation.w) * fraction);
    Quat::from_vec4((axis * sine).extend(cosine))
}

/// The rotation that a scale's signs imply. A mirror is a 180° rotation and a negation of all three
/// axes. The negation commutes with every rotation, so an orientation can ignore it.
pub(crate) fn flip(scale: Vec3A) -> Quat {
    match scale.is_negative_bitmask() {
        0b001 | 0b110 => Quat::from_xyzw(1.0, 0.0, 0.0, 0.0),
        0b010 | 0b101 => Quat::from_xyzw(0.0, 1.0, 0.0, 0.0),
        0b100 | 0b011 => Quat::from_xyzw(0.0, 0.0, 1.0, 0.0),
        _ => Quat::IDENTITY,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_direction_of_no_length_gives_no_rotation() {
        assert_eq!([arc(Vec3A::ZERO, Vec3A::X), arc(Vec3A::X, Vec3A::ZERO)], [Quat::IDENTITY; 2]);
    }
}
