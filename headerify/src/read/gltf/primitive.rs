//! Adds a primitive's triangles to a mesh, with the vertices that they use.

use glam::{Vec2, Vec3, Vec4};

use super::accessor::{Accessor, check_usable};
use super::document::GltfDocument;
use super::json;
use super::material::UvLayout;
use super::vertices::Vertices;
use crate::diagnostic::WarningKind;
use crate::read::common::{Adjacency, Item, Quota, Result, Site, Weights};
use crate::scene::{Mesh, MorphDelta};

const UNUSED: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub enum Topology {
    List,
    Strip,
    Fan,
}

impl Topology {
    /// `None` for points and lines.
    pub fn of(primitive: &json::Primitive, site: &Item) -> Result<Option<Self>> {
        match primitive.mode.unwrap_or(4) {
            0..=3 => Ok(None),
            4 => Ok(Some(Self::List)),
            5 => Ok(Some(Self::Strip)),
            6 => Ok(Some(Self::Fan)),
            mode => Err(site.error(format!("{site} has the unknown mode {mode}"))),
        }
    }
}

/// Triangles, and the file's vertices that they use.
pub struct PrimitiveFaces<'a> {
    pub vertices: &'a Vertices<'a>,
    pub site: &'a Item<'a>,
    /// Indices into `origins`.
    pub triangles: Vec<[u32; 3]>,
    /// For each vertex of the part, the file's own.
    origins: Vec<u32>,
}

impl<'a> PrimitiveFaces<'a> {
    pub fn read(
        document: &'a GltfDocument<'a>,
        primitive: &json::Primitive,
        topology: Topology,
        vertices: &'a Vertices<'a>,
        site: &'a Item<'a>,
    ) -> Result<Self> {
        let count = vertices.positions.len();
        let (indices, topology) = match (&vertices.indices, primitive.indices) {
            (Some(decoded), _) => (decoded.clone(), Topology::List),
            (None, Some(index)) => {
                (Accessor::read(document, index, site)?.indices::<1>()?.into_flattened(), topology)
            }
            (None, None) => ((0..count as u32).collect(), topology),
        };
        if let Some(stray) = indices.iter().find(|&&index| index as usize >= count) {
            return Err(site.error(format!("{site} has the index {stray}, but {count} vertices")));
        }
        let mut triangles: Vec<[u32; 3]> = match topology {
            Topology::List => indices.as_chunks().0.to_vec(),
            Topology::Strip => (indices.array_windows().enumerate())
                .map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] })
                .collect(),
            Topology::Fan => {
                indices.array_windows().skip(1).map(|&[b, c]| [indices[0], b, c]).collect()
            }
        };
        drop(indices);
        // Drop triangles that repeat a vertex, since they have no area in any pose. Strips are
        // joined with those.
        triangles.retain(|&[a, b, c]| a != b && b != c && c != a);
        Quota::Triangles.spend(triangles.len(), site)?;
        Quota::Steps.spend(count / 4, site)?;

        let corners = triangles.as_flattened_mut();
        let origins = if vertices.normals.is_some() {
            renumber(corners, count)
        } else {
            // Without normals the faces are flat, so they share no vertex.
            Quota::Vertices.check(corners.len(), site)?;
            corners.iter_mut().zip(0..).map(|(corner, at)| std::mem::replace(corner, at)).collect()
        };
        Quota::Vertices.spend(origins.len(), site)?;
        Ok(Self { vertices, site, triangles, origins })
    }

    fn gather<'b, T: Copy>(&'b self, rows: &'b [T]) -> impl Iterator<Item = T> + 'b {
        self.origins.iter().map(|&origin| rows[origin as usize])
    }

    /// Adds its vertices and their morphs.
    pub fn add_to(&self, mesh: &mut Mesh, layout: &UvLayout, shows_colors: bool) -> Result<()> {
        let (vertices, first) = (self.vertices, mesh.positions.len());
        for (position, &origin) in self.gather(&vertices.positions).zip(&self.origins) {
            check_usable(&position, origin as usize, &vertices.position_site)?;
        }
        mesh.positions.extend(self.gather(&vertices.positions));
        mesh.normals.extend(self.normals(&mesh.positions[first..]));

        let [uvs, second_uvs] = layout.choose(&vertices.uv_sets);
        let transformed = |uv: [f32; 2]| {
            let transformed = layout.baked.transform_point2(Vec2::from(uv));
            if transformed.is_finite() { transformed.into() } else { uv }
        };
        let clamped = |color: [f32; 4]| Vec4::from(color).clamp(Vec4::ZERO, Vec4::ONE).into();
        let colors = vertices
            .colors
            .as_deref()
            .filter(|_| shows_colors)
            .map(|colors| self.gather(colors).map(clamped));
        let span = first..mesh.positions.len();
        extend(&mut mesh.uvs, uvs.map(|uvs| self.gather(uvs).map(transformed)), &span, [0.0; 2]);
        extend(&mut mesh.second_uvs, second_uvs.map(|uvs| self.gather(uvs)), &span, [0.0; 2]);
        let unit = |[x, y, z, sign]: [f32; 4]| {
            Vec3::new(x, y, z)
                .normalize_or_zero()
                .extend(if sign < 0.0 { -1.0 } else { 1.0 })
                .into()
        };
        extend(
            &mut mesh.tangents,
            vertices.tangents.as_deref().map(|tangents| self.gather(tangents).map(unit)),
            &span,
            [0.0; 4],
        );
        extend(&mut mesh.colors, colors, &span, [1.0; 4]);

        for (morph, target) in mesh.morphs.iter_mut().zip(&vertices.targets) {
            let mut deltas = self.deltas(target, &mesh.positions[first..])?;
            deltas.iter_mut().for_each(|delta| delta.vertex += first as u32);
            Quota::Deformations.spend(deltas.len(), self.site)?;
            morph.deltas.append(&mut deltas);
        }
        Ok(())
    }

    fn normals(&self, positions: &[[f32; 3]]) -> Vec<[f32; 3]> {
        let Some(stated) = &self.vertices.normals else {
            let faces = positions.as_chunks().0.iter();
            return faces.flat_map(|face| [facing(face.map(Vec3::from)).into(); 3]).collect();
        };
        let unit =
            |normal: [f32; 3]| Vec3::from(normal).as_dvec3().normalize_or_zero().as_vec3().into();
        let mut normals: Vec<[f32; 3]> = self.gather(stated).map(unit).collect();
        if normals.contains(&[0.0; 3]) {
            let site = self.site;
            site.warn(WarningKind::BadNormals, || {
                format!("a normal of {site} is zero or not a number, and was computed")
            });
            let adjacency = Adjacency::new(self.triangles.clone());
            let facets = adjacency.facets(|vertex| Vec3::from(positions[vertex]).as_dvec3());
            for (corner, &vertex) in self.triangles.as_flattened().iter().enumerate() {
                if normals[vertex as usize] == [0.0; 3] {
                    normals[vertex as usize] = adjacency.normal(corner, &facets, &facets).into();
                }
            }
        }
        normals
    }

    /// A morph target's changes to the part's own vertices, which are at `positions`.
    fn deltas(&self, target: &[MorphDelta], positions: &[[f32; 3]]) -> Result<Vec<MorphDelta>> {
        let mut deltas = Vec::new();
        if self.vertices.normals.is_some() {
            Quota::Steps.spend(target.len() + 1, self.site)?;
            for &delta in target {
                let vertex = self.origins.binary_search(&delta.vertex).ok();
                deltas.extend(vertex.map(|vertex| MorphDelta { vertex: vertex as u32, ..delta }));
            }
            return Ok(deltas);
        }
        Quota::Steps.spend(self.origins.len() + 1, self.site)?;
        let offset = |origin: u32| {
            let found = target.binary_search_by_key(&origin, |delta| delta.vertex);
            found.map_or(Vec3::ZERO, |at| target[at].position.into())
        };
        for (face, origins) in self.origins.as_chunks::<3>().0.iter().enumerate() {
            let offsets = origins.map(offset);
            if offsets != [Vec3::ZERO; 3] {
                let base = [0, 1, 2].map(|corner| Vec3::from(positions[3 * face + corner]));
                let normal =
                    (facing([0, 1, 2].map(|at| base[at] + offsets[at])) - facing(base)).into();
                let corners = (3 * face as u32..).zip(offsets);
                deltas.extend(corners.map(|(vertex, offset)| MorphDelta {
                    vertex,
                    position: offset.into(),
                    normal,
                }));
            }
        }
        Ok(deltas)
    }

    /// Adds its vertices' weights, for a skin of so many `joints`.
    pub fn weigh(&self, weights: &mut Weights, joints: usize, mesh: &mut Mesh) -> Result<()> {
        let sets = &self.vertices.joint_sets;
        Quota::Steps.spend(self.origins.len().saturating_mul(sets.len()), self.site)?;
        let before = mesh.influences.len();
        for &origin in &self.origins {
            for set in sets {
                let (vertex, site) = (origin as usize, &set.joint_site);
                // FBX2glTF writes these for a vertex with no weights.
                if set.weights[vertex].iter().all(|weight| weight.is_nan()) {
                    continue;
                }
                check_usable(
                    &set.weights[vertex].map(|weight| if weight.is_nan() { 0.0 } else { weight }),
                    vertex,
                    &set.weight_site,
                )?;
                for (joint, weight) in set.joints[vertex].into_iter().zip(set.weights[vertex]) {
                    if !Weights::counts(weight.into(), &set.weight_site) {
                        continue;
                    } else if joint as usize >= joints {
                        return Err(site.error(format!(
                            "element {vertex} of {site} names joint {joint}, but its skin has {joints}"
                        )));
                    }
                    weights.add(Some(joint as usize), weight.into());
                }
            }
            weights.end_vertex(mesh);
            Quota::Deformations.check(mesh.influences.len() - before, self.site)?;
        }
        Quota::Deformations.spend(mesh.influences.len() - before, self.site)
    }
}

/// Numbers the vertices that `corners` use from 0, in their order. Returns each one's old number.
fn renumber(corners: &mut [u32], count: usize) -> Vec<u32> {
    let mut numbers = vec![UNUSED; count];
    corners.iter().for_each(|&corner| numbers[corner as usize] = 0);
    let origins: Vec<_> =
        (0..count as u32).filter(|&vertex| numbers[vertex as usize] != UNUSED).collect();
    origins.iter().zip(0..).for_each(|(&origin, number)| numbers[origin as usize] = number);
    corners.iter_mut().for_each(|corner| *corner = numbers[*corner as usize]);
    origins
}

fn facing(corners: [Vec3; 3]) -> Vec3 {
    let [a, b, c] = corners.map(Vec3::as_dvec3);
    (b - a).cross(c - a).try_normalize().map_or(Vec3::Y, |normal| normal.as_vec3())
}

/// Adds the vertices `span` to an optional attribute. Where only some primitives have it, the
/// others get `blank`.
fn extend<T: Copy>(
    all: &mut Vec<T>,
    new: Option<impl Iterator<Item = T>>,
    span: &std::ops::Range<usize>,
    blank: T,
) {
    if let Some(new) = new {
        all.resize(span.start, blank);
        all.extend(new);
    } else if !all.is_empty() {
        all.resize(span.end, blank);
    }
}
