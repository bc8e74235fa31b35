//! Plain linear keys, in which curves and root motion are stored.

/// A curve's keys: each is a time and then `N - 1` values. There is at least one.
#[derive(Clone, Copy)]
pub struct Keys<'a, const N: usize>(&'a [[f32; N]]);

impl<'a, const N: usize> Keys<'a, N> {
    /// The `count` keys that start at word `at`.
    pub fn new(words: &'a [u32], at: u32, count: u32) -> Self {
        let floats: &[f32] = bytemuck::must_cast_slice(&words[at as usize..][..count as usize * N]);
        Self(floats.as_chunks().0)
    }

    /// The key interpolated at `time`, which clamps to the keys' range. Element 0 is its time.
    pub fn at(self, time: f32) -> [f32; N] {
        let keys = self.0;
        let next = keys.partition_point(|key| key[0] <= time);
        let Some(after) = keys.get(next) else { return keys[next - 1] };
        let Some(before) = keys[..next].last() else { return *after };
        let alpha = (time - before[0]) / (after[0] - before[0]);
        core::array::from_fn(|i| before[i] + (after[i] - before[i]) * alpha)
    }
}
