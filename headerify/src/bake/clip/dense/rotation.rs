//! Encodes a rotation as a three-component offset from a base rotation, as `skin_runtime`'s
//! `codec/dense/layout.rs` describes.

use super::affine::middle;

pub type Quaternion = [f32; 4];

/// The fixed-point scale of a base's components.
const FIXED_POINT_SCALE: f32 = 32768.0;

pub fn product(&[a, b, c, d]: &Quaternion, &[x, y, z, w]: &Quaternion) -> Quaternion {
    [
        a * w + d * x + b * z - c * y,
        b * w + d * y + c * x - a * z,
        c * w + d * z + a * y - b * x,
        d * w - a * x - b * y - c * z,
    ]
}

/// The result is not normalised.
pub fn from_offset(base: &Quaternion, &[x, y, z]: &[f32; 3]) -> Quaternion {
    product(base, &[x, y, z, 1.0 - (x * x + y * y + z * z) / 3.0])
}

/// The offset that decodes to a multiple of `rotation`. It grows without bound as the angle nears
/// 360 degrees.
pub fn to_offset(&[a, b, c, d]: &Quaternion, rotation: &Quaternion) -> [f32; 3] {
    let [x, y, z, w] = product(&[-a, -b, -c, d], rotation);
    let scale = 2.0 / (w + (w * w + (x * x + y * y + z * z) * (4.0 / 3.0)).sqrt() + 1e-6);
    [x * scale, y * scale, z * scale]
}

/// A base in the middle of `rotations`, rounded as it is stored.
pub fn base(rotations: &[Quaternion]) -> Quaternion {
    let mut base = rotations[rotations.len() / 2];
    // Each pass recentres the offsets' bounding box. A few dozen samples estimate the box well enough.
    for _ in 0..3 {
        let some = rotations.iter().step_by(rotations.len().div_ceil(48));
        let middle = middle(some.map(|rotation| to_offset(&base, rotation)));
        base = glam::Vec4::from(from_offset(
            &base,
            &middle.map(|component| component.clamp(-2.0, 2.0)),
        ))
        .normalize()
        .into();
    }
    base.map(|component| (component * (FIXED_POINT_SCALE - 1.0)).round() / FIXED_POINT_SCALE)
}

/// A component of a base, as its 16 bits.
pub fn stored(component: f32) -> u32 {
    u32::from((component * FIXED_POINT_SCALE) as i16 as u16)
}
