//! Combines one channel of eight joints with another. A lane at weight 0 keeps its exact bits.

use fearless_simd::{f32x8, prelude::*};

use super::storage::{Group, Row};
use crate::simd::dot4;

#[inline(always)]
pub fn load<S: Simd, const C: usize>(simd: S, rows: &[Row; C]) -> [f32x8<S>; C] {
    let mut value = [f32x8::splat(simd, 0.0); C];
    for (value, row) in value.iter_mut().zip(rows) {
        *value = f32x8::load_array_ref(simd, row);
    }
    value
}

#[inline(always)]
pub fn store<S: Simd, const C: usize>(rows: &mut [Row; C], value: [f32x8<S>; C]) {
    for (row, value) in rows.iter_mut().zip(value) {
        value.store_array(row);
    }
}

/// `rows * keep + new * weight`.
#[inline(always)]
pub fn vectors<S: Simd>(
    simd: S,
    rows: &mut [Row; 3],
    keep: f32x8<S>,
    new: [f32x8<S>; 3],
    weight: f32x8<S>,
) {
    for (row, new) in rows.iter_mut().zip(new) {
        f32x8::load_array_ref(simd, row).mul_add(keep, new * weight).store_array(row);
    }
}

/// Nlerp towards `new` along the shortest path. The result is about as long as `new`.
#[inline(always)]
pub fn rotations<S: Simd>(simd: S, rows: &mut [Row; 4], new: [f32x8<S>; 4], weight: f32x8<S>) {
    let (old, one) = (load(simd, rows), f32x8::splat(simd, 1.0));
    // The reciprocal need not wait for `new` to be decoded.
    let ratio = (dot4(&new, &new) * dot4(&old, &old).recip()).sqrt();
    let keep = weight.simd_gt(0.0).select((one - weight) * ratio, one);
    let signed = weight.copysign(dot4(&old, &new));
    for c in 0..4 {
        old[c].mul_add(keep, new[c] * signed).store_array(&mut rows[c]);
    }
}

/// A quaternion that is already of unit length, within rounding, keeps its exact bits.
#[inline(always)]
pub fn normalize_rotations<S: Simd>(simd: S, groups: &mut [Group]) {
    let one = f32x8::splat(simd, 1.0);
    for group in groups {
        let q = load(simd, &group.rotation);
        let square = dot4(&q, &q);
        let scale = (square - one).abs().simd_gt(1e-6).select(square.sqrt().recip(), one);
        store(&mut group.rotation, [q[0] * scale, q[1] * scale, q[2] * scale, q[3] * scale]);
    }
}

/// Follows each rotation with `weight` of `delta`, about the joint's own axes. The result is about as long as `delta`.
#[inline(always)]
pub fn add_rotations<S: Simd>(
    simd: S,
    rows: &mut [Row; 4],
    delta: [f32x8<S>; 4],
    weight: f32x8<S>,
) {
    let (old, one, is_used) = (load(simd, rows), f32x8::splat(simd, 1.0), weight.simd_gt(0.0));
    let to_unit = dot4(&old, &old).sqrt().recip();
    let rest = is_used.select((one - weight) * to_unit * dot4(&delta, &delta).sqrt(), one);
    let signed = (weight * to_unit).copysign(delta[3]);
    let (x, y, z) = (delta[0] * signed, delta[1] * signed, delta[2] * signed);
    store(rows, product(old, [x, y, z, delta[3].mul_add(signed, rest)]));
}

/// The product of quaternions.
#[inline(always)]
pub fn product<S: Simd>([a, b, c, d]: [f32x8<S>; 4], [x, y, z, w]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    [
        d * x + a * w + b * z - c * y,
        d * y - a * z + b * w + c * x,
        d * z + a * y - b * x + c * w,
        d * w - a * x - b * y - c * z,
    ]
}

/// Multiplies each scale by `weight` of `factor`.
#[inline(always)]
pub fn add_scales<S: Simd>(simd: S, rows: &mut [Row; 3], factor: [f32x8<S>; 3], weight: f32x8<S>) {
    for (row, factor) in rows.iter_mut().zip(factor) {
        (f32x8::load_array_ref(simd, row) * (factor - 1.0).mul_add(weight, 1.0)).store_array(row);
    }
}
