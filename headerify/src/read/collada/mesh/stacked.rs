//! A morph whose base is another morph.
//!
//! A `NORMALIZED` morph scales its base by one minus its weights' sum, which fades the morphs under
//! it. Ours are additive, so the inner morphs' weights are multiplied by that factor.

use std::ops::Range;

use crate::read::collada::Result;
use crate::read::collada::element::Element;
use crate::read::common::{Quota, is_usable};
use crate::scene::{Clip, Curve, KeySide, Knot, Morph, WeightTrack};

/// Linear segments between two keys of a product of weights, which is a parabola there.
const PIECES: usize = 32;

/// `outer` are the targets of `morph` among `morphs`, which are those of the scene's mesh `mesh`.
pub fn fade_inner(
    morph: Element,
    outer: &Range<usize>,
    (mesh, morphs): (usize, &mut [Morph]),
    clips: &mut [Clip],
) -> Result<()> {
    for clip in clips {
        let weight = |index: usize| {
            let track =
                clip.weights.iter().find(|track| (track.mesh, track.morph) == (mesh, index));
            track.map_or_else(
                || Curve::constant(morphs[index].default_weight.into()),
                |track| track.curve.clone(),
            )
        };
        Quota::Steps.spend(outer.end * (clip.weights.len() + 16), morph)?;
        let weights: Vec<_> = (0..outer.end).map(weight).collect();
        let mut knots = [clip.start, clip.end].map(|time| Knot { time, jumps: false }).to_vec();
        weights.iter().for_each(|curve| curve.knots(clip.start, clip.end, &mut knots));
        let mut times: Vec<_> = knots.iter().map(|knot| knot.time).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        Quota::Keys.spend(times.len() * (PIECES + 1) * outer.end, morph)?;

        let mut moments = vec![(clip.start, KeySide::After)];
        for &[from, to] in times.array_windows() {
            moments.extend(
                (1..PIECES)
                    .map(|n| (from + (to - from) * n as f64 / PIECES as f64, KeySide::After)),
            );
            moments.extend([(to, KeySide::Before), (to, KeySide::After)]);
        }
        let left = |&(time, side): &(f64, KeySide)| {
            1.0 - weights[outer.clone()].iter().map(|curve| curve.at(time, side)).sum::<f64>()
        };
        let lefts: Vec<_> = moments.iter().map(left).collect();
        clip.weights.retain(|track| track.mesh != mesh || track.morph >= outer.start);
        for (index, own) in weights[..outer.start].iter().enumerate() {
            let values = moments
                .iter()
                .zip(&lefts)
                .map(|(&(time, side), left)| product(own.at(time, side), *left));
            let curve =
                Curve::straight(moments.iter().map(|&(time, _)| time).collect(), values.collect());
            clip.weights.push(WeightTrack { mesh, morph: index, curve });
        }
    }
    let left = 1.0
        - morphs[outer.clone()].iter().map(|morph| f64::from(morph.default_weight)).sum::<f64>();
    for inner in &mut morphs[..outer.start] {
        inner.default_weight = product(inner.default_weight.into(), left) as f32;
    }
    Ok(())
}

fn product(weight: f64, left: f64) -> f64 {
    Some(weight * left).filter(|&product| is_usable(product)).unwrap_or(0.0)
}
