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
        // A quad keeps both triangles, even if it is folded or pinched: a pose may open it.
        Some(normal)
            if points.len() == 4
                && !fans_out(outline, normal)
                && fans_out(&[1, 2, 3, 0].map(|at| points[at]), normal) =>
        {
            Ok(vec![[1, 2, 3], [1, 3, 0]])
        }
        Some(normal)
            if !hole_starts.is_empty() || points.len() > 4 && !fans_out(outline, normal) =>
        {
            // An outline that crosses itself takes quadratic time.
            Quota::Steps.spend(points.len().saturating_pow(2) / 2, site)?;
            let mut triangles = clip_ears(points, hole_starts, normal);
            add_dropped_corners(&mut triangles, outline.len());
            Ok(triangles)
        }
        _ => Ok((2..outline.len()).map(|at| [0, at - 1, at]).collect()),
    }
}

/// Whether a fan from the first point covers the polygon, with no triangle reversed.
fn fans_out(points: &[DVec3], normal: DVec3) -> bool {
    let first = points[0];
    points[1..].windows(2).all(|edge| (edge[0] - first).cross(edge[1] - first).dot(normal) > 0.0)
}

fn clip_ears(points: &[DVec3], hole_starts: &[u32], normal: DVec3) -> Vec<[usize; 3]> {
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

/// Ear clipping drops a corner that lies on an edge or on another corner, though a pose may move it
/// off.
fn add_dropped_corners(triangles: &mut Vec<[usize; 3]>, count: usize) {
    let mut is_used = vec![false; count];
    triangles
        .as_flattened()
        .iter()
        .filter(|&&corner| corner < count)
        .for_each(|&corner| is_used[corner] = true);
    let Some(first) = is_used.iter().position(|&is_used| is_used) else {
        return triangles.extend((2..count).map(|at| [0, at - 1, at]));
    };
    let mut anchor = first;
    for corner in (first..first + count).map(|at| at % count) {
        if is_used[corner] {
            anchor = corner;
        } else {
            triangles.push([anchor, corner, (corner + 1) % count]);
        }
    }
}
