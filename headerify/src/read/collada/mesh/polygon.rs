//! Cuts strips, fans and polygons into triangles that keep their winding.

use std::ops::Range;

use super::primitive::Primitive;
use crate::diagnostic::{Error, WarningKind};
use crate::read::collada::Result;
use crate::read::common::{Quota, Site, triangulate};

impl Primitive<'_> {
    /// Its faces, as triples of corners.
    pub fn triangulate(&self) -> Result<Vec<[u32; 3]>> {
        let element = self.element;
        let mut faces = Triangulator::new(self);
        match element.tag() {
            "polylist" if element.child("vcount").is_some() => {
                let (vcount, mut sizes, mut start) =
                    (element.required_child("vcount")?, Vec::new(), 0);
                vcount.indices(&mut sizes)?;
                let wanted: u64 = sizes.iter().copied().map(u64::from).sum();
                // Twice as many corners more likely means that each has an index for an undeclared
                // input.
                let found = self.corners() as u64;
                if found < wanted || found >= 2 * wanted {
                    return Err(self.miscounted(format!("its <vcount> adds up to {wanted}")));
                } else if found > wanted {
                    element.warn(WarningKind::BadValue, || {
                        format!("{element} has {found} corners, and those past its <vcount> are left out")
                    });
                }
                for size in sizes {
                    faces.polygon(start..start + size as usize, &[])?;
                    start += size as usize;
                }
            }
            "triangles" | "polylist" => {
                if !self.corners().is_multiple_of(3) {
                    return Err(self.miscounted("each triangle takes 3".to_owned()));
                }
                (0..self.corners())
                    .step_by(3)
                    .try_for_each(|at| faces.triangle([at, at + 1, at + 2]))?;
            }
            "polygons" => {
                for rings in self.lists.chunk_by(|_, (next, _)| next.tag() == "h") {
                    let holes: Vec<_> = rings[1..].iter().map(|(_, hole)| hole.clone()).collect();
                    faces.polygon(rings[0].1.clone(), &holes)?;
                }
            }
            "trifans" => self.lists.iter().try_for_each(|(_, fan)| faces.fan(fan.clone()))?,
            _ => self.lists.iter().try_for_each(|(_, strip)| faces.strip(strip.clone()))?,
        }
        faces.finish()
    }

    fn miscounted(&self, but: String) -> Error {
        self.element.error(format!("{} has {} corners, but {but}", self.element, self.corners()))
    }
}

/// Takes and gives corners of one primitive.
struct Triangulator<'a> {
    primitive: &'a Primitive<'a>,
    triangles: Vec<[u32; 3]>,
}

impl<'a> Triangulator<'a> {
    pub fn new(primitive: &'a Primitive<'a>) -> Self {
        Self { primitive, triangles: Vec::new() }
    }

    pub fn finish(self) -> Result<Vec<[u32; 3]>> {
        Quota::Triangles.spend(self.triangles.len(), self.primitive.element)?;
        Ok(self.triangles)
    }

    /// Skips a triangle that repeats a position, since it has no area in any pose. Strips are
    /// joined with those.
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
        let (mut corners, mut hole_starts) = (Vec::from_iter(outline), Vec::new());
        for hole in holes.iter().filter(|hole| hole.len() >= 3) {
            hole_starts.push(corners.len() as u32);
            corners.extend(hole.clone());
        }
        let primitive = self.primitive;
        let point = |&corner: &usize| {
            Ok(primitive.positions.source.usable_row(primitive.origin(corner) as usize)?.into())
        };
        let points = corners.iter().map(point).collect::<Result<Vec<_>>>()?;
        let triangles = triangulate(&points, &hole_starts, primitive.element)?;
        triangles.into_iter().try_for_each(|triangle| self.triangle(triangle.map(|at| corners[at])))
    }
}
