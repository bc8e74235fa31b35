//! Cuts a polygon into triangles that keep its winding.

use earcut::Earcut;
use glam::DVec3;

use super::Result;
use super::quota::Quota;
use super::site::Site;

/// Triples of indices into `points`, which are an outline of at least three and then its holes.
pub fn triangulate(
    points: &[DVec3],
    hole_starts: &[u32],
    site: impl Site,
) -> Result<Vec<[usize; 3]>> {
    let outline = &points[..hole_starts.first().map_or(points.len(), |&start| start as usize)];
    let first = outline[0];
    let twice_area: DVec3 =
        outline.windows(2).map(|edge| (edge[0] - first).cross(edge[1] - first)).sum();
    match twice_area.try_normalize() {
        Some(normal) if !hole_starts.is_empty() || !fans_out(outline, normal) => {
            // An outline that crosses itself takes quadratic time.
            Quota::Steps.spend(points.len().saturating_pow(2) / 2, site)?;
            Ok(cut_ears(points, hole_starts, normal))
        }
        _ => Ok((2..outline.len()).map(|at| [0, at - 1, at]).collect()),
    }
}

/// Whether a fan from the first point covers the polygon: it never turns back.
fn fans_out(points: &[DVec3], normal: DVec3) -> bool {
    let first = points[0];
    points[1..].windows(2).all(|edge| (edge[0] - first).cross(edge[1] - first).dot(normal) > 0.0)
}

fn cut_ears(points: &[DVec3], hole_starts: &[u32], normal: DVec3) -> Vec<[usize; 3]> {
    let (u, v) = normal.any_orthonormal_pair();
    let flat = points.iter().map(|point| [point.dot(u), point.dot(v)]);
    let mut ears = Vec::<u32>::new();
    Earcut::new().earcut(flat, hole_starts, &mut ears);
    let wound = |ear: &[u32; 3]| {
        let [a, b, c] = ear.map(|at| at as usize);
        let facing = (points[b] - points[a]).cross(points[c] - points[a]);
        if facing.dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    ears.as_chunks().0.iter().map(wound).collect()
}
