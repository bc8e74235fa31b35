//! Times the two formats in turn, with each instruction set that the machine has.

use std::hint::black_box;
use std::time::{Duration, Instant};

use fearless_simd::Level;
use skin_runtime::{BoneMatrix, Mask, Model, Pose, internal};

const CHARACTERS: usize = 1000;
const WEIGHT: f32 = 0.8;
const LENGTH: Duration = Duration::from_millis(600);

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Sample,
    /// Sample, layer and write bone matrices.
    Whole,
}

fn levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = {
        use fearless_simd::Simd;
        [
            ("AVX-512", best.as_avx512().map(Simd::level)),
            ("AVX2", best.as_avx2().map(Simd::level)),
            ("SSE4.2", best.as_sse4_2().map(Simd::level)),
            ("SSE2", Some(Level::baseline())),
        ]
    };
    #[cfg(not(target_arch = "x86_64"))]
    let levels = [("native", Some(best))];
    levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}

/// A number from 0 to 1 that looks random.
fn scattered(seed: usize) -> f32 {
    ((seed as u32).wrapping_mul(0x9e37_79b9).rotate_left(13).wrapping_mul(0x85eb_ca6b) >> 8) as f32
        / 16_777_216.0
}

pub fn compare(models: [&Model; 2]) {
    if models[0].clips().is_empty() {
        return;
    }
    println!("\nns a character, the least of many rounds of {CHARACTERS}, and format 2's ratio");
    let rows = [
        ("sample alone", Work::Sample, true),
        ("whole, at random times", Work::Whole, true),
        ("whole, playing forward", Work::Whole, false),
    ];
    for (name, level) in levels() {
        for (what, work, at_random) in rows {
            let [old, new] = race(models, level, work, at_random);
            println!("{name:<8}{what:<24}{old:>9.0}{new:>9.0}{:>7.2}", new / old);
        }
    }
}

fn race(models: [&Model; 2], level: Level, work: Work, at_random: bool) -> [f64; 2] {
    let skeleton = models[0].skeleton();
    let middle = || skeleton.joints().nth(skeleton.joint_count() / 2);
    let mask =
        Mask::subtree(skeleton.joint("Spine1").or_else(middle).expect("a skeleton has a joint"));
    let mut pose = Pose::new(skeleton);
    internal::set_level(&mut pose, level);
    let mut bones = vec![BoneMatrix::IDENTITY; skeleton.bone_count() * CHARACTERS];

    let (start, mut least) = (Instant::now(), [Duration::MAX; 2]);
    for round in (0..).take_while(|&round| round < 5 || start.elapsed() < LENGTH) {
        let phase = |who| match at_random {
            true => scattered(who + round * CHARACTERS),
            false => (scattered(who) + round as f32 / 600.0).fract(),
        };
        let phases: Vec<f32> = (0..CHARACTERS).map(phase).collect();
        for (model, least) in models.iter().zip(&mut least) {
            let ([.., base, layer] | [base @ layer]) = model.clips() else {
                unreachable!("it has clips")
            };
            let start = Instant::now();
            for (phase, bones) in phases.iter().zip(bones.chunks_exact_mut(skeleton.bone_count())) {
                pose.sample(base, phase * base.duration());
                if work == Work::Whole {
                    pose.layer(layer, phase * layer.duration(), &mask, WEIGHT);
                    pose.bone_matrices(black_box(bones));
                }
                black_box(&mut pose);
            }
            *least = start.elapsed().min(*least);
        }
    }
    least.map(|time| time.as_nanos() as f64 / CHARACTERS as f64)
}
