//! Skeleton LOD: skips the joints that are too small to see.

use fearless_simd::{f32x8, prelude::*};

use super::{Pose, Storage};
use crate::Skeleton;
use crate::codec::LANES;

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Makes posing cheaper for a character that is small on the screen, by leaving out the joints that cannot move
    /// a vertex as far as `error`, such as fingers. `View::allowed_error` gives the error of a pixel. It starts at 0.
    ///
    /// Such a joint gets its parent's bone matrix. Sampling and layering may skip it, so set 0 and sample again
    /// before you read its transform. A model from before version 0.2 keeps every joint.
    #[doc(alias = "lod")]
    pub fn set_allowed_error(&mut self, error: f32) {
        let leaves_out = error > 0.0 && !self.state.skeleton.lod_errors.is_empty();
        self.state.allowed_error = if leaves_out { error.min(f32::MAX) } else { 0.0 };
    }
}

/// Whether LOD skips all of a group's joints.
#[inline(always)]
pub fn lod_skips<S: Simd>(
    simd: S,
    skeleton: &Skeleton<'_>,
    group: usize,
    allowed_error: f32,
) -> bool {
    allowed_error > 0.0
        && f32x8::load_array_ref(simd, &skeleton.lod_errors()[group])
            .simd_lt(allowed_error)
            .all_true()
}

/// A bit for each of a group's joints that LOD skips.
#[inline(always)]
pub fn skipped_lanes<S: Simd>(
    simd: S,
    skeleton: &Skeleton<'_>,
    group: usize,
    allowed_error: f32,
) -> u64 {
    let joints = (skeleton.joint_count() - group * LANES).min(LANES);
    let errors = f32x8::load_array_ref(simd, &skeleton.lod_errors()[group]);
    errors.simd_lt(allowed_error).to_bitmask() & ((1 << joints) - 1)
}
