//! Cuts strips, fans and polygons into triangles that keep their winding.

use std::ops::Range;

use earcut::Earcut;
use glam::DVec3;

use super::primitive::Primitive;
use crate::formats::collada::Result;
use crate::import::Quota;

/// Takes and gives corners of one primitive.
pub struct Triangulator<'a> {
    primitive: &'a Primitive<'a>,
    triangles: Vec<[u32; 3]>,
    points: Vec<DVec3>,
    earcut: Earcut<f64>,
}

impl<'a> Triangulator<'a> {
    pub fn new(primitive: &'a Primitive<'a>) -> Self {
        Self { primitive, triangles: Vec::new(), points: Vec::new(), earcut: Earcut::new() }
    }

    pub fn finish(self) -> Result<Vec<[u32; 3]>> {
        Quota::Triangles.spend(self.triangles.len(), self.primitive.element)?;
        Ok(self.triangles)
    }

    /// One that names a position twice has no area in any pose. Strips are joined with those.
    pub fn triangle(&mut self, [a, b, c]: [usize; 3]) -> Result<()> {
        let primitive = self.primitive;
        let (p, q, r) = (primitive.origin(a), primitive.origin(b), primitive.origin(c));
        if p != q && q != r && r != p {
            self.triangles.push([a as u32, b as u32, c as u32]);
        }
        Quota::Triangles.check(self.triangles.len(), primitive.element)
    }

    pub fn fan(&mut self, corners: Range<usize>) -> Result<()> {
        (corners.start + 2..corners.end)
            .try_for_each(|at| self.triangle([corners.start, at - 1, at]))
    }

    pub fn strip(&mut self, corners: Range<usize>) -> Result<()> {
        (corners.start + 2..corners.end).try_for_each(|at| {
            let even = (at - corners.start).is_multiple_of(2);
            self.triangle(if even { [at - 2, at - 1, at] } else { [at - 1, at - 2, at] })
        })
    }

    pub fn polygon(&mut self, outline: Range<usize>, holes: &[Range<usize>]) -> Result<()> {
        if outline.len() < 3 || outline.len() == 3 && holes.is_empty() {
            return self.fan(outline);
        }
        self.points.clear();
        self.add_points(outline.clone())?;
        let first = self.points[0];
        let twice_area: DVec3 =
            self.points.windows(2).map(|edge| (edge[0] - first).cross(edge[1] - first)).sum();
        match twice_area.try_normalize() {
            Some(normal) if !holes.is_empty() || !fans_out(&self.points, normal) => {
                self.cut_ears(outline, holes, normal)
            }
            _ => self.fan(outline),
        }
    }

    fn add_points(&mut self, corners: Range<usize>) -> Result<()> {
        for corner in corners {
            let row = self.primitive.origin(corner) as usize;
            self.points.push(self.primitive.positions.source.usable_row(row)?.into());
        }
        Ok(())
    }

    fn cut_ears(
        &mut self,
        outline: Range<usize>,
        holes: &[Range<usize>],
        normal: DVec3,
    ) -> Result<()> {
        let mut corners: Vec<_> = outline.collect();
        let mut hole_starts = Vec::new();
        for hole in holes.iter().filter(|hole| hole.len() >= 3) {
            hole_starts.push(corners.len() as u32);
            corners.extend(hole.clone());
            self.add_points(hole.clone())?;
        }
        // An outline that crosses itself takes quadratic time.
        Quota::Steps.spend(corners.len().saturating_pow(2) / 2, self.primitive.element)?;
        let (u, v) = normal.any_orthonormal_pair();
        let flat = self.points.iter().map(|point| [point.dot(u), point.dot(v)]);
        let mut ears = Vec::<u32>::new();
        self.earcut.earcut(flat, &hole_starts, &mut ears);
        for ear in ears.as_chunks::<3>().0 {
            let [a, b, c] = ear.map(|at| at as usize);
            let facing = (self.points[b] - self.points[a]).cross(self.points[c] - self.points[a]);
            let ear = if facing.dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
            self.triangle(ear.map(|at| corners[at]))?;
        }
        Ok(())
    }
}

/// Whether a fan from the first point covers the polygon: it never turns back.
fn fans_out(points: &[DVec3], normal: DVec3) -> bool {
    let first = points[0];
    points[1..].windows(2).all(|edge| (edge[0] - first).cross(edge[1] - first).dot(normal) > 0.0)
}
