//! How every codec divides a pose: into groups of joints, and each joint into channels.

/// Joints in a group.
pub const LANES: usize = 8;

/// How many groups hold this many joints.
#[must_use]
pub const fn groups(joints: usize) -> usize {
    joints.div_ceil(LANES)
}

/// The parts of a local transform, in the order of a group's entries.
///
/// The matrix is translation × rotation × an upper triangle, with scale on its diagonal and shear
/// (xy, xz, yz) above it. That form holds any affine transform, and interpolates smoothly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// A quaternion, whose sign is continuous from key to key.
    Rotation,
    /// A vector.
    Translation,
    /// A factor for each axis.
    Scale,
    /// The triangle's upper cells.
    Shear,
}

impl Channel {
    /// The channel's identity value. Only a rotation uses the fourth component.
    #[inline(always)]
    pub const fn identity(self) -> [f32; 4] {
        match self {
            Self::Rotation => [0.0, 0.0, 0.0, 1.0],
            Self::Scale => [1.0, 1.0, 1.0, 0.0],
            Self::Translation | Self::Shear => [0.0; 4],
        }
    }
}
