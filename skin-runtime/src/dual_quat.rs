//! Bones as dual quaternions.

use glam::{Quat, Vec3};

use crate::{BoneMatrix, Transform};

/// A bone for dual-quaternion skinning, which keeps a twisted limb's volume.
///
/// It is `bytemuck::Pod`, and as large as a [`BoneMatrix`]: the rotation, the dual part, and a
/// scale that applies first. It cannot hold shear, which a non-uniform scale above a rotated joint
/// makes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct DualQuatBone {
    pub(crate) real: [f32; 4],
    pub(crate) dual: [f32; 4],
    /// The fourth is unused.
    pub(crate) scale: [f32; 4],
}
crate::pod!(DualQuatBone, 48);

impl DualQuatBone {
    /// The identity.
    pub const IDENTITY: Self =
        Self { real: [0.0, 0.0, 0.0, 1.0], dual: [0.0; 4], scale: [1.0, 1.0, 1.0, 0.0] };
}

impl Default for DualQuatBone {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<BoneMatrix> for DualQuatBone {
    fn from(matrix: BoneMatrix) -> Self {
        let Transform { translation: [x, y, z], rotation, scale } = matrix.to_transform();
        let dual = Quat::from_xyzw(x, y, z, 0.0) * Quat::from_array(rotation) * 0.5;
        Self { real: rotation, dual: dual.into(), scale: Vec3::from(scale).extend(0.0).into() }
    }
}
