//! Quantises a vertex's skin weights.

use crate::scene::Influence;

/// The weights of the heaviest `kept` influences, in whole 65,535ths. Rounding the running sum makes
/// them add up to exactly 1, so that a character far from the origin does not come apart.
pub fn packed_weights(influences: &[Influence], kept: usize) -> impl Iterator<Item = f32> {
    let kept = &influences[..influences.len().min(kept)];
    let total: f32 = kept.iter().map(|influence| influence.weight).sum();
    let (mut sum, mut previous) = (0.0, 0.0);
    kept.iter().map(move |influence| {
        sum += influence.weight;
        let rounded = (sum / total * 65535.0_f32).round();
        (rounded - std::mem::replace(&mut previous, rounded)) / 65535.0
    })
}
