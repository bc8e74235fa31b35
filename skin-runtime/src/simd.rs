//! What the kernels share. Everything is inlined, so that it takes its caller's instruction set.

use fearless_simd::{Level, f32x4, f32x8, prelude::*};

/// The best instruction set that is known to be available.
pub fn level() -> Level {
    Level::try_detect().unwrap_or(Level::baseline())
}

/// Transposes the 4x4 matrix in the low halves, and the one in the high halves.
#[inline(always)]
pub fn transpose<S: Simd>(rows: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let [a, b, c, d] = rows;
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        let simd = a.simd;
        let [a, b, c, d] = transpose_avx2(avx2, [a.into(), b.into(), c.into(), d.into()]);
        return [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)];
    }
    let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
    let (low, high) = (transpose_half([a.0, b.0, c.0, d.0]), transpose_half([a.1, b.1, c.1, d.1]));
    [
        low[0].combine(high[0]),
        low[1].combine(high[1]),
        low[2].combine(high[2]),
        low[3].combine(high[3]),
    ]
}

#[inline(always)]
fn transpose_half<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let ((e, f), (g, h)) = (a.interleave(c), b.interleave(d));
    let ((w, x), (y, z)) = (e.interleave(g), f.interleave(h));
    [w, x, y, z]
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// The portable shuffles cannot work on both halves at once, and take twice the instructions.
    #[inline(always)]
    fn transpose_avx2(avx2: Avx2, rows: [[f32; 8]; 4]) -> [[f32; 8]; 4] {
        use core::arch::x86_64::{
            __m256, _mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps,
        };
        let [a, b, c, d]: [__m256; 4] = bytemuck::must_cast(rows);
        let (e, f) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        let (g, h) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
        bytemuck::must_cast([
            _mm256_shuffle_ps::<0x44>(e, g),
            _mm256_shuffle_ps::<0xee>(e, g),
            _mm256_shuffle_ps::<0x44>(f, h),
            _mm256_shuffle_ps::<0xee>(f, h),
        ])
    }
);

#[inline(always)]
pub fn dot4<S: Simd>(a: &[f32x8<S>; 4], b: &[f32x8<S>; 4]) -> f32x8<S> {
    a[0].mul_add(b[0], a[1] * b[1]) + a[2].mul_add(b[2], a[3] * b[3])
}

/// Clamps a caller's weight to between 0 and 1. NaN is 0.
#[inline(always)]
pub const fn unit(weight: f32) -> f32 {
    if weight > 0.0 { weight.min(1.0) } else { 0.0 }
}

/// Smoothstep of `x` clamped to between 0 and 1. NaN is 0.
#[inline(always)]
pub const fn ease(x: f32) -> f32 {
    let x = unit(x);
    x * x * (3.0 - 2.0 * x)
}
