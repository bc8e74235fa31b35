//! What `scripts/web --check` times in the browser, with wasm's SIMD and without.

/// Poses the hero `count` times, at scattered times. Returns the sum of its last bone's heights, for
/// one build to be checked against another.
#[allow(unsafe_code, reason = "JavaScript calls it by this name")]
#[unsafe(no_mangle)]
pub extern "C" fn pose(count: u32) -> f64 {
    let height = |index: u32| {
        let time = (index % 1000) as f32 * 0.37;
        let bones = std::hint::black_box(hero::run_and_shoot(time, time % 0.5));
        f64::from(bones[hero::BONE_COUNT - 1].translation()[1])
    };
    (0..count).map(height).sum()
}
