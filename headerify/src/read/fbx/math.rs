//! ufbx's numbers as glam's.

use glam::{DAffine3, DQuat, DVec3};

pub fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> DVec3 {
    DVec3 { x, y, z }
}

pub fn quaternion(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> DQuat {
    DQuat::from_xyzw(x, y, z, w)
}

pub fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[
        m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23,
    ])
}

/// A property of the object, or else of its template. A scalar is in `x`.
pub fn property(element: &ufbx::Element, name: &str) -> Option<DVec3> {
    let ufbx::Vec4 { x, y, z, .. } = ufbx::find_prop(&element.props, name)?.value_vec4;
    Some(DVec3 { x, y, z })
}

pub fn flag(element: &ufbx::Element, name: &str) -> Option<bool> {
    ufbx::find_prop(&element.props, name).map(|property| property.value_int != 0)
}
