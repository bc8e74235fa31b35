//! Finds the nearest point on some triangles, whose vertices move.

use std::ops::Range;

use glam::Vec3;

/// The most triangles in a leaf.
const MAX_LEAF_TRIANGLES: usize = 4;

/// A point on a triangle, which moves with its vertices.
#[derive(Clone, Copy)]
pub struct TrianglePoint {
    pub corners: [u32; 3],
    /// Barycentric.
    pub weights: [f32; 3],
}

impl TrianglePoint {
    pub fn position(&self, positions: &[Vec3]) -> Vec3 {
        // By hand, since build scripts run this unoptimised.
        let ([i, j, k], [u, v, w]) = (self.corners, self.weights);
        let (a, b, c) = (&positions[i as usize], &positions[j as usize], &positions[k as usize]);
        Vec3 {
            x: a.x * u + b.x * v + c.x * w,
            y: a.y * u + b.y * v + c.y * w,
            z: a.z * u + b.z * v + c.z * w,
        }
    }

    /// The point of a triangle that is nearest to `point`. The triangle may be degenerate.
    pub fn nearest(point: Vec3, corners: [u32; 3], positions: &[Vec3]) -> Self {
        let [i, j, k] = corners;
        let a = positions[i as usize];
        let (ab, ac, ap) = (positions[j as usize] - a, positions[k as usize] - a, point - a);
        let (bb, bc, cc, pb, pc) = (ab.dot(ab), ab.dot(ac), ac.dot(ac), ap.dot(ab), ap.dot(ac));
        let area = bb * cc - bc * bc;
        let (v, w) = ((cc * pb - bc * pc) / area, (bb * pc - bc * pb) / area);
        if v >= 0.0 && w >= 0.0 && v + w <= 1.0 {
            return Self { corners, weights: [1.0 - v - w, v, w] };
        }
        let along =
            |dot: f32, length: f32| if length > 0.0 { (dot / length).clamp(0.0, 1.0) } else { 0.0 };
        // The squared distance, minus the squared distance to the first corner.
        let gap = |v: f32, w: f32| v * (v * bb + 2.0 * (w * bc - pb)) + w * (w * cc - 2.0 * pc);
        let across = along(pc - pb + bb - bc, bb + cc - 2.0 * bc);
        let mut best = (along(pb, bb), 0.0);
        for (v, w) in [(0.0, along(pc, cc)), (1.0 - across, across)] {
            if gap(v, w) < gap(best.0, best.1) {
                best = (v, w);
            }
        }
        Self { corners, weights: [1.0 - best.0 - best.1, best.0, best.1] }
    }
}

#[derive(Clone, Copy, Default)]
struct Aabb {
    min: Vec3,
    max: Vec3,
}

impl Aabb {
    fn distance_squared(&self, point: Vec3) -> f32 {
        // By hand, as above.
        let (min, max) = (&self.min, &self.max);
        let outside = |low: f32, at: f32, high: f32| {
            if at < low {
                low - at
            } else if at > high {
                at - high
            } else {
                0.0
            }
        };
        let (x, y, z) = (
            outside(min.x, point.x, max.x),
            outside(min.y, point.y, max.y),
            outside(min.z, point.z, max.z),
        );
        x * x + y * y + z * z
    }

    fn add(&mut self, point: &Vec3) {
        let widen = |low: &mut f32, at: f32, high: &mut f32| {
            *low = if at < *low { at } else { *low };
            *high = if at > *high { at } else { *high };
        };
        widen(&mut self.min.x, point.x, &mut self.max.x);
        widen(&mut self.min.y, point.y, &mut self.max.y);
        widen(&mut self.min.z, point.z, &mut self.max.z);
    }
}

/// A bounding volume hierarchy. Node `n` splits its triangles in half between nodes `2n` and
/// `2n + 1`, and node 1 has them all.
pub struct Bvh {
    triangles: Vec<[u32; 3]>,
    boxes: Vec<Aabb>,
}

fn halves(range: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let middle = range.start.midpoint(range.end);
    (range.end - range.start > MAX_LEAF_TRIANGLES)
        .then_some([range.start..middle, middle..range.end])
}

impl Bvh {
    /// Builds the tree over one or more triangles. Call [`refit`](Self::refit) before using it.
    pub fn new(triangles: Vec<[u32; 3]>, positions: &[Vec3]) -> Self {
        let centre =
            |corners| TrianglePoint { corners, weights: [1.0 / 3.0; 3] }.position(positions);
        let mut centred: Vec<_> =
            triangles.into_iter().map(|corners| (centre(corners), corners)).collect();
        sort(&mut centred);
        let nodes = 2 * centred.len().div_ceil(MAX_LEAF_TRIANGLES).next_power_of_two();
        let triangles = centred.into_iter().map(|(_, corners)| corners).collect();
        Self { triangles, boxes: vec![Aabb::default(); nodes] }
    }

    /// Neighbours in this list are mostly near each other.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Fits the boxes to the vertices' new positions.
    pub fn refit(&mut self, positions: &[Vec3]) {
        self.refit_node(1, 0..self.triangles.len(), positions);
    }

    fn refit_node(&mut self, node: usize, range: Range<usize>, positions: &[Vec3]) -> Aabb {
        let mut bounds = Aabb { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
        if let Some([left, right]) = halves(&range) {
            bounds = self.refit_node(2 * node, left, positions);
            let other = self.refit_node(2 * node + 1, right, positions);
            bounds.add(&other.min);
            bounds.add(&other.max);
        } else {
            for &vertex in self.triangles[range].as_flattened() {
                bounds.add(&positions[vertex as usize]);
            }
        }
        self.boxes[node] = bounds;
        bounds
    }

    /// Moves `anchor` to the surface point nearest to `point`, and returns the squared distance. It
    /// stops early at any squared distance up to `enough`, which is often met where the anchor
    /// already is, or on the triangle of a `neighbour`'s anchor.
    pub fn closest_point(
        &self,
        point: Vec3,
        anchor: &mut TrianglePoint,
        neighbour: TrianglePoint,
        enough: f32,
        positions: &[Vec3],
    ) -> f32 {
        // By hand, as above.
        let other = anchor.position(positions);
        let (x, y, z) = (other.x - point.x, other.y - point.y, other.z - point.z);
        if x * x + y * y + z * z <= enough {
            return x * x + y * y + z * z;
        }
        *anchor = TrianglePoint::nearest(point, neighbour.corners, positions);
        let distance = anchor.position(positions).distance_squared(point);
        let mut search = NearestQuery { point, anchor, distance, enough, positions };
        self.search(1, 0..self.triangles.len(), &mut search);
        search.distance
    }

    fn search(&self, node: usize, range: Range<usize>, search: &mut NearestQuery<'_>) {
        let Some([left, right]) = halves(&range) else {
            for &corners in &self.triangles[range] {
                let anchor = TrianglePoint::nearest(search.point, corners, search.positions);
                let distance = anchor.position(search.positions).distance_squared(search.point);
                if distance < search.distance {
                    (*search.anchor, search.distance) = (anchor, distance);
                }
            }
            return;
        };
        let child =
            |node: usize, range| (self.boxes[node].distance_squared(search.point), node, range);
        let (left, right) = (child(2 * node, left), child(2 * node + 1, right));
        for (distance, node, range) in if left.0 <= right.0 { [left, right] } else { [right, left] }
        {
            if distance < search.distance && search.distance > search.enough {
                self.search(node, range, search);
            }
        }
    }
}

struct NearestQuery<'a> {
    point: Vec3,
    /// The nearest so far, and its squared distance.
    anchor: &'a mut TrianglePoint,
    distance: f32,
    enough: f32,
    positions: &'a [Vec3],
}

/// Splits at the median along the longest side, as [`halves`] does.
fn sort(centred: &mut [(Vec3, [u32; 3])]) {
    let Some([left, _]) = halves(&(0..centred.len())) else { return };
    let mut bounds = Aabb { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
    centred.iter().for_each(|(centre, _)| bounds.add(centre));
    let axis = (bounds.max - bounds.min).max_position();
    centred.select_nth_unstable_by(left.end, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (left, right) = centred.split_at_mut(left.end);
    sort(left);
    sort(right);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_point_is_inside_on_an_edge_or_at_a_corner() {
        let positions = [Vec3::ZERO, Vec3::X * 2.0, Vec3::Y * 2.0];
        let cases = [
            ([0.5, 0.5, 3.0], [0, 1, 2], [0.5, 0.5, 0.0]),
            ([1.0, -1.0, 0.0], [0, 1, 2], [1.0, 0.0, 0.0]),
            ([-1.0, 1.5, 1.0], [0, 1, 2], [0.0, 1.5, 0.0]),
            ([2.5, 1.5, 0.0], [0, 1, 2], [1.5, 0.5, 0.0]),
            ([5.0, -1.0, 0.0], [0, 1, 2], [2.0, 0.0, 0.0]),
            ([1.0, 1.0, 0.0], [0, 1, 1], [1.0, 0.0, 0.0]),
        ];
        for (point, corners, expected) in cases {
            let found =
                TrianglePoint::nearest(point.into(), corners, &positions).position(&positions);
            assert!(found.abs_diff_eq(expected.into(), 1e-6), "{point:?} gives {found}");
        }
    }
}
