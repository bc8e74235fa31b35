//! Rotations as three numbers from a base, as `skin_runtime`'s `format/v2/layout.rs` describes.

use super::affine::middle;

pub type Quaternion = [f32; 4];

/// A base's components are stored in these parts.
const PARTS: f32 = 32768.0;

pub fn product(&[a, b, c, d]: &Quaternion, &[x, y, z, w]: &Quaternion) -> Quaternion {
    [
        a * w + d * x + b * z - c * y,
        b * w + d * y + c * x - a * z,
        c * w + d * z + a * y - b * x,
        d * w - a * x - b * y - c * z,
    ]
}

/// It is not of unit length.
pub fn from_offset(base: &Quaternion, &[x, y, z]: &[f32; 3]) -> Quaternion {
    product(base, &[x, y, z, 1.0 - (x * x + y * y + z * z) / 3.0])
}

/// The offset that gives a multiple of `rotation`. It grows without bound towards a whole turn.
pub fn to_offset(&[a, b, c, d]: &Quaternion, rotation: &Quaternion) -> [f32; 3] {
    let [x, y, z, w] = product(&[-a, -b, -c, d], rotation);
    let scale = 2.0 / (w + (w * w + (x * x + y * y + z * z) * (4.0 / 3.0)).sqrt() + 1e-6);
    [x * scale, y * scale, z * scale]
}

/// A base in the middle of `rotations`, rounded as it is stored.
pub fn base(rotations: &[Quaternion]) -> Quaternion {
    let mut base = rotations[rotations.len() / 2];
    // Each pass centres the box around the offsets. A few dozen of them show the box well enough.
    for _ in 0..3 {
        let some = rotations.iter().step_by(rotations.len().div_ceil(48));
        let middle = middle(some.map(|rotation| to_offset(&base, rotation)));
        base = glam::Vec4::from(from_offset(&base, &middle.map(|part| part.clamp(-2.0, 2.0))))
            .normalize()
            .into();
    }
    base.map(|part| (part * (PARTS - 1.0)).round() / PARTS)
}

/// A component of a base, as its 16 bits.
pub fn stored(part: f32) -> u32 {
    u32::from((part * PARTS) as i16 as u16)
}
