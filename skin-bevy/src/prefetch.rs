//! Asks for memory before it is needed.
//!
//! A crowd outgrows a core's cache, and each character is spread over several allocations. Asking for all of them at
//! once overlaps their cache misses. Without this, a frame of `benches/crowd` takes about a tenth longer.

/// Starts to load up to `limit` bytes of `value`.
#[inline]
pub fn prefetch<T: ?Sized>(value: &T, limit: usize) {
    const CACHE_LINE: usize = 64;
    let start = std::ptr::from_ref(value).cast::<i8>();
    let skew = start.addr() % CACHE_LINE;
    for offset in (0..skew + size_of_val(value).min(limit)).step_by(CACHE_LINE) {
        prefetch_line(start.wrapping_sub(skew).wrapping_add(offset));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn prefetch_line(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has this instruction, and it never faults.
    #[allow(unsafe_code)]
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(address);
    }
}

#[cfg(not(target_arch = "x86_64"))]
const fn prefetch_line(_: *const i8) {}
