//! The product of two affine matrices, a row in each block of four lanes.

use fearless_simd::{f32x4, f32x8, f32x16, prelude::*, u32x4};

use crate::BoneMatrix;

/// A matrix in registers.
pub trait Rows<S: Simd>: Copy {
    fn load(simd: S, matrix: &BoneMatrix) -> Self;

    fn store(self, matrix: &mut BoneMatrix);

    /// Prepares the left side of a product: each of three columns broadcast along the rows, and the
    /// translation alone.
    fn spread(self) -> [Self; 4];

    /// `LOW_LATENCY` shortens the dependency chain, for one more addition.
    fn product<const LOW_LATENCY: bool>(left: &[Self; 4], right: [&[f32; 4]; 3]) -> Self;

    /// A joint's model-space matrix. Its children depend on it, so latency matters.
    #[inline(always)]
    fn child(parent: &[Self; 4], local: [&[f32; 4]; 3]) -> Self {
        Self::product::<true>(parent, local)
    }

    #[inline(always)]
    fn bone(model: &[Self; 4], inverse_bind: &BoneMatrix) -> Self {
        Self::product::<false>(model, inverse_bind.rows.each_ref())
    }
}

/// Two rows, and the third. Some processors take twice as long over eight lanes as over four.
#[derive(Clone, Copy)]
pub struct Narrow<S: Simd>(f32x8<S>, f32x4<S>);

/// All three rows, and an unused block.
#[derive(Clone, Copy)]
pub struct Wide<S: Simd>(f32x16<S>);

#[inline(always)]
pub fn has_wide_vectors<S: Simd>(_: S) -> bool {
    size_of::<S::f32s>() >= size_of::<[f32; 16]>()
}

/// [`Rows::spread`] of the rows in one vector, whose lanes as integers are `$bits`.
macro_rules! spread {
    ($rows:expr, $bits:ident) => {{
        let (rows, simd) = ($rows, $rows.simd);
        let first = fearless_simd::$bits::splat(simd, 0x0302_0100);
        let last = fearless_simd::$bits::block_splat(u32x4::load_array(simd, [0, 0, 0, u32::MAX]));
        [
            rows.swizzle_dyn_within_blocks(first.to_bytes()),
            rows.swizzle_dyn_within_blocks((first + 0x0404_0404).to_bytes()),
            rows.swizzle_dyn_within_blocks((first + 0x0808_0808).to_bytes()),
            (rows.bitcast::<fearless_simd::$bits<S>>() & last).bitcast(),
        ]
    }};
}

#[inline(always)]
fn combine<S: Simd, V: SimdFloat<S, Element = f32, Block = f32x4<S>>, const LOW_LATENCY: bool>(
    simd: S,
    [x, y, z, translation]: [V; 4],
    [a, b, c]: [&[f32; 4]; 3],
) -> V {
    let a = V::block_splat(f32x4::load_array_ref(simd, a));
    let b = V::block_splat(f32x4::load_array_ref(simd, b));
    let c = V::block_splat(f32x4::load_array_ref(simd, c));
    let sum = x.mul_add(a, translation);
    if LOW_LATENCY { sum + y.mul_add(b, z * c) } else { z.mul_add(c, y.mul_add(b, sum)) }
}

impl<S: Simd> Rows<S> for Narrow<S> {
    #[inline(always)]
    fn load(simd: S, matrix: &BoneMatrix) -> Self {
        Self(
            f32x8::from_slice(simd, &matrix.rows.as_flattened()[..8]),
            f32x4::load_array_ref(simd, &matrix.rows[2]),
        )
    }

    #[inline(always)]
    fn store(self, matrix: &mut BoneMatrix) {
        self.0.store_slice(&mut matrix.rows.as_flattened_mut()[..8]);
        self.1.store_array(&mut matrix.rows[2]);
    }

    #[inline(always)]
    fn spread(self) -> [Self; 4] {
        let ([a, b, c, d], [e, f, g, h]) = (spread!(self.0, u32x8), spread!(self.1, u32x4));
        [Self(a, e), Self(b, f), Self(c, g), Self(d, h)]
    }

    #[inline(always)]
    fn product<const LOW_LATENCY: bool>(
        [x, y, z, translation]: &[Self; 4],
        right: [&[f32; 4]; 3],
    ) -> Self {
        let simd = x.0.simd;
        Self(
            combine::<_, _, LOW_LATENCY>(simd, [x.0, y.0, z.0, translation.0], right),
            combine::<_, _, LOW_LATENCY>(simd, [x.1, y.1, z.1, translation.1], right),
        )
    }
}

impl<S: Simd> Rows<S> for Wide<S> {
    #[inline(always)]
    fn load(simd: S, matrix: &BoneMatrix) -> Self {
        let Narrow(upper, lower) = Narrow::load(simd, matrix);
        Self(upper.combine(f32x8::block_splat(lower)))
    }

    #[inline(always)]
    fn store(self, matrix: &mut BoneMatrix) {
        let (upper, lower) = self.0.split();
        Narrow(upper, lower.split().0).store(matrix);
    }

    #[inline(always)]
    fn spread(self) -> [Self; 4] {
        let [x, y, z, translation] = spread!(self.0, u32x16);
        [Self(x), Self(y), Self(z), Self(translation)]
    }

    #[inline(always)]
    fn product<const LOW_LATENCY: bool>(
        [x, y, z, translation]: &[Self; 4],
        right: [&[f32; 4]; 3],
    ) -> Self {
        Self(combine::<_, _, LOW_LATENCY>(x.0.simd, [x.0, y.0, z.0, translation.0], right))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn product<S: Simd, R: Rows<S>>(simd: S, left: &BoneMatrix, right: &BoneMatrix) -> BoneMatrix {
        let mut out = BoneMatrix::IDENTITY;
        R::child(&R::load(simd, left).spread(), right.rows.each_ref()).store(&mut out);
        out
    }

    /// Otherwise only a processor with AVX-512 would run the wide one.
    #[test]
    fn both_widths_multiply_on_any_processor() {
        let left = BoneMatrix::from_rows([[1., 2., 3., 4.], [5., 6., 7., 8.], [9., 10., 11., 12.]]);
        let right = BoneMatrix::from_rows([[0., 1., 0., 2.], [3., 0., 0., 1.], [0., 0., 2., -1.]]);
        let expected =
            BoneMatrix::from_rows([[6., 1., 6., 5.], [18., 5., 14., 17.], [30., 9., 22., 29.]]);
        fearless_simd::dispatch!(crate::simd::level(), simd => {
            assert_eq!(product::<_, Narrow<_>>(simd, &left, &right), expected);
            assert_eq!(product::<_, Wide<_>>(simd, &left, &right), expected);
        });
    }
}
