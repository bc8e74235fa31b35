//! Translation, rotation and scale.

use glam::{Affine3A, Mat3A, Quat, Vec3};

use crate::portable_quat::PortableQuat;
use crate::{BoneMatrix, RootMotion};

/// Scales, then rotates, then translates.
#[doc(alias = "TRS")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In the model's units.
    pub translation: [f32; 3],
    /// A unit quaternion, `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// A factor for each axis. A negative one mirrors.
    pub scale: [f32; 3],
}

impl Transform {
    /// The identity.
    pub const IDENTITY: Self = Self::from_translation([0.0; 3]);

    /// Only translates.
    #[must_use]
    pub const fn from_translation(translation: [f32; 3]) -> Self {
        Self { translation, rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }
    }

    /// Rotated by `angle` radians about `axis` through its own position, anticlockwise as seen from
    /// the axis's tip. An axis of no length changes nothing.
    #[must_use]
    pub fn rotated(self, axis: [f32; 3], angle: f32) -> Self {
        let delta = Quat::from_scaled_axis(Vec3::from(axis).normalize_or_zero() * angle);
        Self { rotation: (delta * Quat::from_array(self.rotation)).normalize().into(), ..self }
    }

    /// The same transform as a matrix.
    #[must_use]
    pub fn to_matrix(&self) -> BoneMatrix {
        BoneMatrix::from_affine(Affine3A::from_scale_rotation_translation(
            self.scale.into(),
            Quat::from_array(self.rotation),
            self.translation.into(),
        ))
    }

    /// `point`, transformed. For a character's placement, that is from model space to the world.
    #[must_use]
    pub fn transform_point(&self, point: [f32; 3]) -> [f32; 3] {
        let scaled = Vec3::from(self.scale) * Vec3::from(point);
        (PortableQuat::from(self.rotation).rotate(scaled) + Vec3::from(self.translation)).into()
    }

    /// `point`, transformed by the inverse. For a character's placement, that is from the world to
    /// model space, where IK takes its targets. With a scale of 0 it is not finite, and IK ignores
    /// it.
    #[must_use]
    pub fn inverse_transform_point(&self, point: [f32; 3]) -> [f32; 3] {
        let offset = Vec3::from(point) - Vec3::from(self.translation);
        (Quat::from_array(self.rotation).conjugate() * offset / Vec3::from(self.scale)).into()
    }

    /// Moves a character's placement in the world by `motion`, along the way that it faces. A larger
    /// character takes longer steps, and a mirrored one turns the other way.
    pub fn advance(&mut self, motion: RootMotion) {
        self.translation = self.transform_point(motion.translation());
        let signs = Vec3::from(self.scale).signum();
        let mut delta = PortableQuat::from(motion.rotation());
        delta.axis *= signs * signs.element_product();
        self.rotation = PortableQuat::from(self.rotation).then_local(delta).into();
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl BoneMatrix {
    /// The nearest translation, rotation and scale. Shear is lost, and a mirror shows as a negative
    /// scale in x. With a scale of 0 on any axis, the rotation is the identity.
    #[must_use]
    pub fn to_transform(&self) -> Transform {
        let m = self.to_affine().matrix3;
        let mirror = if m.determinant() < 0.0 { -1.0 } else { 1.0 };
        let axes = (m.x_axis * mirror).try_normalize().and_then(|x| {
            let y = m.y_axis.reject_from_normalized(x).try_normalize()?;
            Some(Mat3A::from_cols(x, y, x.cross(y)))
        });
        Transform {
            translation: self.translation(),
            rotation: axes
                .map_or(Quat::IDENTITY, |axes| Quat::from_mat3a(&axes).normalize())
                .into(),
            scale: [m.x_axis.length() * mirror, m.y_axis.length(), m.z_axis.length()],
        }
    }
}

impl From<Transform> for BoneMatrix {
    fn from(transform: Transform) -> Self {
        transform.to_matrix()
    }
}
