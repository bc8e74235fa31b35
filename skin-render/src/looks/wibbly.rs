//! A border that crackles like lightning.

use std::f32::consts::TAU;

use glam::{Vec2, Vec4};
use wgpu::TextureView;

use crate::Frame;
use crate::pass::{Effect, Passes};

pub const INK: Vec4 = Vec4::new(0.35, 0.8, 1.6, 1.0);
/// Entries along the picture's shorter side.
const ENTRIES: f32 = 160.0;
/// New tables a second.
const RATE: f32 = 15.0;
/// The largest offset, in entries.
const LIMIT: f32 = 2.6;

/// A random walk of offsets: each is drawn from a normal distribution centred on half the last.
fn noise(random: &mut fastrand::Rng, len: usize) -> Vec<f32> {
    let mut last = 0.0;
    let step = |_| {
        // Box and Muller's transform.
        let normal = (-2.0 * (1.0 - random.f32()).ln()).sqrt() * (TAU * random.f32()).cos();
        last = last / 2.0 + normal * 1.5;
        last
    };
    let walk: Vec<f32> = (0..len + 2).map(step).collect();
    walk.windows(3).map(|three| (three.iter().sum::<f32>() / 3.0).clamp(-LIMIT, LIMIT)).collect()
}

pub fn crackle(passes: &mut Passes<'_>, frame: &Frame<'_>, border: &TextureView) -> TextureView {
    let tick = (frame.time * RATE).floor() as i64;
    let mut random = fastrand::Rng::with_seed(
        fastrand::Rng::with_seed(frame.style.seed).u64(..) ^ tick.cast_unsigned(),
    );
    let entries = passes.size.as_vec2() / passes.size.min_element() as f32 * ENTRIES;
    let mut table = |len: f32, other: f32| {
        let offsets = noise(&mut random, len as usize).into_iter().map(|offset| offset / other);
        passes.gpu.table(&std::iter::once(len.trunc()).chain(offsets).collect::<Vec<_>>())
    };
    let Vec2 { x: across, y: down } = entries;
    let (rows, columns) = (table(down, across), table(across, down));
    let crackled = passes.target("lightning", passes.size, border.texture().format());
    let effect = Effect::new(include_str!("wibbly.wgsl"), "crackle", None);
    passes.fullscreen(
        effect,
        &crackled,
        &[(0, &passes.sampler.clone()), (1, border), (2, &rows), (3, &columns)],
    );
    crackled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_is_centred_clamped_and_smooth() {
        let table = noise(&mut fastrand::Rng::with_seed(1), 20_000);
        let power: f32 = table.iter().map(|offset| offset * offset).sum();
        let with_next: f32 = table.windows(2).map(|pair| pair[0] * pair[1]).sum();
        assert!((table.iter().sum::<f32>() / 20_000.0).abs() < 0.1);
        assert_eq!(table.iter().fold(0.0_f32, |most, offset| most.max(offset.abs())), LIMIT);
        // The mean of three steps that each keep half the last has a correlation of 37/44.
        assert!((with_next / power - 37.0 / 44.0).abs() < 0.03, "{}", with_next / power);
    }
}
