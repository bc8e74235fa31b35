//! Finds the Delaunay triangle around a point, by walking to it. Nothing is stored, so a blend space
//! is a constant list of points.

use core::ops::Sub;

use super::BLENDED;
use super::blend::GaitWeight;
use crate::Clip;

pub const MAX_POINTS: usize = 64;
/// A triangle whose height is less than this fraction of its base counts as collinear.
const FLAT: f64 = 1e-5;

#[derive(Clone, Copy)]
struct Point {
    x: f64,
    y: f64,
}

impl Point {
    fn new([x, y]: [f32; 2]) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` is to the left.
    fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    fn square(self) -> f64 {
        self.dot(self)
    }

    fn times(self, factor: f64) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

/// The points of a blend space: at least one, and all distinct.
pub struct Points<'a> {
    clips: &'a [([f32; 2], &'a Clip<'a>)],
    /// The maximum squared distance from the first point.
    extent: f64,
}

impl<'a> Points<'a> {
    pub fn new(clips: &'a [([f32; 2], &'a Clip<'a>)]) -> Self {
        let first = Point::new(clips[0].0);
        let squares = clips.iter().map(|(point, _)| (Point::new(*point) - first).square());
        Self { clips, extent: squares.fold(0.0, f64::max) }
    }

    /// The weights at `parameter`, in the order of the points, and a playback rate. If the points
    /// are `velocities`, that rate makes the blend move at the parameter.
    pub fn weigh(&self, parameter: [f32; 2], velocities: bool) -> ([GaitWeight; BLENDED], f32) {
        let mut goal = Point::new(parameter);
        if let Some(parts) = self.in_triangle(goal) {
            return (parts, 1.0);
        }
        let (hull, mut rate) = (self.hull(), 1.0);
        if velocities && let Some(pulled) = self.pull_to_origin(&hull, goal) {
            (goal, rate) = pulled;
        }
        (self.on_nearest_edge(&hull, goal), rate as f32)
    }

    fn at(&self, index: usize) -> Point {
        Point::new(self.clips[index].0)
    }

    /// The first of the points with the least cost.
    fn least(&self, cost: impl Fn(usize) -> Option<f64>) -> Option<usize> {
        let costs = (0..self.clips.len()).filter_map(|index| Some((index, cost(index)?)));
        costs.reduce(|best, next| if next.1 < best.1 { next } else { best }).map(|(index, _)| index)
    }

    /// `None` if `goal` is outside all triangles.
    fn in_triangle(&self, goal: Point) -> Option<[GaitWeight; BLENDED]> {
        // A point and its nearest neighbour always make an edge.
        let mut a = self.least(|i| Some((self.at(i) - goal).square()))?;
        let mut b = self.least(|i| (i != a).then(|| (self.at(i) - self.at(a)).square()))?;
        let side =
            |from: usize, to: usize| (self.at(to) - self.at(from)).cross(goal - self.at(from));
        if side(a, b) < 0.0 {
            (a, b) = (b, a);
        }
        // The walk never meets a triangle twice, and there are fewer than two for each point.
        for _ in 0..2 * self.clips.len() {
            let c = self.apex(a, b)?;
            let areas = [side(b, c), side(c, a), side(a, b)];
            if areas[0] < 0.0 {
                a = c;
            } else if areas[1] < 0.0 {
                b = c;
            } else {
                let total: f64 = areas.iter().sum();
                return Some(parts([a, b, c], areas.map(|area| area / total)));
            }
        }
        None
    }

    /// The third corner of the triangle to the left of an edge: the point whose circle through the
    /// edge bulges least that way.
    fn apex(&self, a: usize, b: usize) -> Option<usize> {
        let (start, edge) = (self.at(a), self.at(b) - self.at(a));
        self.least(|c| {
            let offset = self.at(c) - start;
            let area = edge.cross(offset);
            (area > FLAT * edge.square()).then(|| {
                let along = offset.dot(edge) / edge.square();
                let tie = self.tie_break(c)
                    - self.tie_break(a) * (1.0 - along)
                    - self.tie_break(b) * along;
                (offset.dot(offset - edge) + tie) / area
            })
        })
    }

    /// A tie-break. Four points of a grid lie on one circle, where either diagonal is valid. A
    /// tiny, irregular weight for each point makes every walk choose the same one.
    fn tie_break(&self, index: usize) -> f64 {
        let scrambled =
            (index as u32 + 1).wrapping_mul(0x9e37_79b9).rotate_left(13).wrapping_mul(0x85eb_ca6b);
        f64::from(scrambled) * self.extent * 1e-19
    }

    /// The convex hull by anticlockwise gift wrapping. It keeps the points that lie along an edge.
    fn hull(&self) -> Hull {
        let first = self.least(|i| Some(-(self.at(i) - self.at(0)).square())).unwrap_or(0);
        let mut hull = Hull { corners: [first as u8; 2 * MAX_POINTS], len: 1 };
        let (mut corner, mut heading) = (first, Point { x: 0.0, y: 0.0 });
        while hull.len < hull.corners.len() {
            let start = self.at(corner);
            let others = (0..self.clips.len()).filter(|&i| i != corner);
            let next = others.reduce(|best, i| {
                if comes_first(self.at(i) - start, self.at(best) - start, heading) {
                    i
                } else {
                    best
                }
            });
            let Some(next) = next else { break };
            if next == first {
                break;
            }
            hull.corners[hull.len] = next as u8;
            (corner, heading, hull.len) = (next, self.at(next) - start, hull.len + 1);
        }
        hull
    }

    /// Moves `goal` straight towards the origin until it is on the hull. Returns that point, and
    /// the ratio of the old distance to the new. `None` if the origin is outside.
    fn pull_to_origin(&self, hull: &Hull, mut goal: Point) -> Option<(Point, f64)> {
        // Each edge's outward normal, and the edge's offset along it.
        let planes = hull.edges().map(|[a, b]| {
            let edge = self.at(b) - self.at(a);
            let normal = Point { x: edge.y, y: -edge.x };
            (normal, normal.dot(self.at(a)))
        });
        let margin = FLAT * self.extent;
        if hull.len < 3 || planes.clone().any(|(_, distance)| distance < -margin) {
            return None;
        }
        let fastest = (0..self.clips.len()).map(|i| self.at(i).square()).fold(0.0, f64::max);
        goal = goal.times(libm::sqrt(fastest / goal.square()).min(1.0));
        // No playback rate takes a blend past an edge that runs through the origin.
        for (normal, _) in planes.clone().filter(|&(_, distance)| distance <= margin) {
            goal = goal - normal.times(normal.dot(goal).max(0.0) / normal.square());
        }
        let beyond = planes.filter(|&(_, distance)| distance > margin);
        let rate = beyond.map(|(normal, distance)| normal.dot(goal) / distance).fold(1.0, f64::max);
        Some((goal.times(1.0 / rate), rate))
    }

    fn on_nearest_edge(&self, hull: &Hull, goal: Point) -> [GaitWeight; BLENDED] {
        let nearest = hull.edges().map(|[a, b]| {
            let (offset, edge) = (goal - self.at(a), self.at(b) - self.at(a));
            let along =
                if a == b { 0.0 } else { (offset.dot(edge) / edge.square()).clamp(0.0, 1.0) };
            ((offset - edge.times(along)).square(), [a, b], along)
        });
        let nearest = nearest.reduce(|best, next| if next.0 < best.0 { next } else { best });
        let (_, [a, b], along) = nearest.expect("a hull has an edge");
        parts([a, b, b], [1.0 - along, along, 0.0])
    }
}

/// Whether the step `a` from a corner of the hull, reached along `heading`, is a better next edge than
/// `b`: it is further to the right or, if they are in a line, it goes on and skips no point.
fn comes_first(a: Point, b: Point, heading: Point) -> bool {
    let cross = a.cross(b);
    if cross * cross > FLAT * FLAT * a.square() * b.square() {
        cross > 0.0
    } else if a.dot(b) > 0.0 {
        a.square() < b.square()
    } else {
        a.dot(heading) > 0.0
    }
}

/// The convex hull of the points. If they are collinear, it goes along them and back.
struct Hull {
    corners: [u8; 2 * MAX_POINTS],
    len: usize,
}

impl Hull {
    fn edges(&self) -> impl Iterator<Item = [usize; 2]> + Clone {
        (0..self.len).map(|i| [i, (i + 1) % self.len].map(|i| self.corners[i].into()))
    }
}

/// Sorted by index, since rotations blend a little differently in another order.
fn parts(points: [usize; BLENDED], weights: [f64; BLENDED]) -> [GaitWeight; BLENDED] {
    let mut parts =
        [0, 1, 2].map(|i| GaitWeight { gait: points[i] as u32, weight: weights[i] as f32 });
    parts.sort_unstable_by_key(|part| part.gait);
    parts
}
