//! Converts eight joints' local transforms to matrices at once.

use fearless_simd::{f32x8, prelude::*};

use crate::codec::LANES;
use crate::pose::PoseView;
use crate::pose::mix::load;
use crate::simd::transpose;

/// Row `r` of the matrix of a group's joint `j` is at `8 * r + 2 * (j % 4) + j / 4`, as a transpose leaves it.
#[derive(Default)]
#[repr(align(32))]
pub struct Locals([[f32; 4]; 3 * LANES]);

impl Locals {
    #[inline(always)]
    pub fn of(&self, joint: usize) -> [&[f32; 4]; 3] {
        let rows = &self.0[(0x7531_6420_u32 >> (joint % LANES * 4)) as usize % LANES..];
        [&rows[0], &rows[LANES], &rows[2 * LANES]]
    }

    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, pose: &PoseView<'_, '_>, index: usize) {
        let group = &pose.groups[index];
        let [x, y, z, w] = load(simd, &group.rotation);
        let (xx, zz) = (x * x, z * z);
        let xx_yy = y.mul_add(y, xx);
        // The rotation is not of unit length. This factor is applied last, so that the products
        // need not wait for the division.
        let factor = f32x8::splat(simd, 2.0) / (xx_yy + w.mul_add(w, zz));
        let (wx, wy, wz) = (w * x, w * y, w * z);
        let products = [
            [y.mul_add(y, zz), x.mul_sub(y, wz), x.mul_add(z, wy)],
            [x.mul_add(y, wz), xx + zz, y.mul_sub(z, wx)],
            [x.mul_sub(z, wy), y.mul_add(z, wx), xx_yy],
        ];
        if pose.state.sheared {
            let ([x, y, z], [xy, xz, yz]) = (load(simd, &group.scale), load(simd, &group.shear));
            self.store(
                simd,
                products,
                factor,
                &group.translation,
                #[inline(always)]
                |[a, b, c]| [a * x, a.mul_add(xy, b * y), a.mul_add(xz, b.mul_add(yz, c * z))],
            );
        } else if pose.state.scaled.has(index) {
            let [x, y, z] = load(simd, &group.scale);
            self.store(
                simd,
                products,
                factor,
                &group.translation,
                #[inline(always)]
                |[a, b, c]| [a * x, b * y, c * z],
            );
        } else {
            self.store(
                simd,
                products,
                factor,
                &group.translation,
                #[inline(always)]
                |row| row,
            );
        }
    }

    /// Inlined into each caller with no branch, which keeps its values in registers.
    #[inline(always)]
    fn store<S: Simd>(
        &mut self,
        simd: S,
        products: [[f32x8<S>; 3]; 3],
        factor: f32x8<S>,
        translation: &[[f32; LANES]; 3],
        stretch: impl Fn([f32x8<S>; 3]) -> [f32x8<S>; 3],
    ) {
        for r in 0..3 {
            let [a, b, c] = products[r];
            let mut row = [a * factor, b * factor, c * factor];
            row[r] = (-products[r][r]).mul_add(factor, 1.0);
            let [a, b, c] = stretch(row);
            // With debug assertions, an iterator over these keeps them in memory, at several times the cost.
            let [a, b, c, d] = transpose([a, b, c, f32x8::load_array_ref(simd, &translation[r])]);
            let out = &mut self.0[r * LANES..];
            a.store_slice(out[..2].as_flattened_mut());
            b.store_slice(out[2..4].as_flattened_mut());
            c.store_slice(out[4..6].as_flattened_mut());
            d.store_slice(out[6..8].as_flattened_mut());
        }
    }
}
