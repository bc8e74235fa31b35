//! How much of a material's surface is transparent, translucent and opaque.

use glam::{Vec2, Vec3};
use skin_runtime::internal::Pixels;

use crate::scene::{Map, Mesh, Wrap};

/// About how many points of a surface are sampled.
const SAMPLES: f32 = 60_000.0;
/// Alphas within this of 0 or 1 count as that.
const SLACK: f32 = 0.04;

/// Fractions of a surface's area.
#[derive(Clone, Copy, Default)]
pub struct Coverage {
    pub clear: f32,
    pub partial: f32,
    pub solid: f32,
}

impl Coverage {
    /// Only the texels that the faces show count, since an atlas is often clear between its islands.
    pub fn of(faces: &[(&Mesh, &[[u32; 3]])], image: Option<(Map, &Pixels)>) -> Self {
        let triangles = || {
            faces.iter().flat_map(|&(mesh, triangles)| {
                triangles.iter().map(move |corners| (mesh, corners.map(|at| at as usize)))
            })
        };
        let area = |(mesh, corners): (&Mesh, [usize; 3])| {
            let [a, b, c] = corners.map(|at| Vec3::from(mesh.positions[at]));
            (b - a).cross(c - a).length()
        };
        let step = (triangles().count() as f32 / SAMPLES).ceil().max(1.0) as usize;
        let (total, mut coverage) =
            (triangles().step_by(step).map(area).sum::<f32>(), Self::default());
        for (mesh, corners) in triangles().step_by(step) {
            let fraction = area((mesh, corners)) / total;
            let count = (fraction * SAMPLES).ceil();
            let alphas =
                Vec3::from(corners.map(|at| mesh.colors.get(at).map_or(1.0, |color| color[3])));
            let uvs = image.map(|(map, _)| {
                let set = if map.uv_set == 1 && !mesh.second_uvs.is_empty() {
                    &mesh.second_uvs
                } else {
                    &mesh.uvs
                };
                corners.map(|at| {
                    map.transform.transform_point2(set.get(at).copied().unwrap_or_default().into())
                })
            });
            for sample in 0..count as u32 {
                // The R2 low-discrepancy sequence, from the plastic number.
                let (u, v) = (
                    (0.3 + sample as f32 * 0.754_877_7).fract(),
                    (0.3 + sample as f32 * 0.569_840_3).fract(),
                );
                let weights = if u + v > 1.0 {
                    Vec3::new(1.0 - u, 1.0 - v, u + v - 1.0)
                } else {
                    Vec3::new(u, v, 1.0 - u - v)
                };
                let mapped = image.zip(uvs).map(|((map, pixels), [a, b, c])| {
                    value(&map, pixels, a * weights.x + b * weights.y + c * weights.z)
                });
                *match alphas.dot(weights) * mapped.unwrap_or(1.0) {
                    ..SLACK => &mut coverage.clear,
                    alpha if alpha < 1.0 - SLACK => &mut coverage.partial,
                    _ => &mut coverage.solid,
                } += fraction / count;
            }
        }
        coverage
    }
}

/// The number that a map gives at a point.
fn value(map: &Map, pixels: &Pixels, uv: Vec2) -> f32 {
    let index = |axis: usize| {
        let along = match map.wrap[axis] {
            Wrap::ClampToEdge => uv[axis],
            Wrap::MirroredRepeat => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
            _ => uv[axis].rem_euclid(1.0),
        };
        ((along * pixels.size[axis] as f32) as usize).min(pixels.size[axis] as usize - 1)
    };
    let ([r, g, b, a], weights) =
        (pixels.texels[index(1) * pixels.size[0] as usize + index(0)], map.channel.weights());
    let value = (r as f32 * weights[0]
        + g as f32 * weights[1]
        + b as f32 * weights[2]
        + a as f32 * weights[3])
        / 255.0;
    if map.inverted { 1.0 - value } else { value }
}
