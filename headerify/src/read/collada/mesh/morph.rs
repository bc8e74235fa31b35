//! `<morph>`: converts whole target meshes into sparse deltas from the base.

use glam::{DVec3, Vec3};

use super::faces::{GeometryFaces, Provenance};
use super::primitive::{self, Primitive};
use crate::read::collada::Result;
use crate::read::collada::element::Element;
use crate::read::collada::source::{NameSource, NumberSource};
use crate::read::common::{Facets, Quota, Site};
use crate::scene::{Morph, MorphDelta};

/// A change in a unit normal below this is the rounding of printed numbers.
const NORMAL_NOISE: f64 = 1e-4;

/// The base mesh's vertices.
pub struct Welded<'a> {
    /// The index of each one's position in the file.
    pub origins: &'a [u32],
    pub normals: &'a [[f32; 3]],
    pub provenance: &'a [Provenance],
}

fn geometries(morph: Element<'_>) -> Result<Vec<Element<'_>>> {
    let names = NameSource::of(morph.required_child("targets")?.required_input("MORPH_TARGET")?)?;
    let ids = names.list(|id| morph.document.with_id(id).len() > 0)?;
    ids.iter().map(|(_, id)| names.array.resolve(id, &["geometry"])).collect()
}

fn name(target: Element) -> String {
    target.label().unwrap_or("morph").to_owned()
}

pub fn target_names(morph: Element) -> Result<Vec<String>> {
    Ok(geometries(morph)?.into_iter().map(name).collect())
}

/// Whether its targets hold differences already.
pub fn is_relative(morph: Element) -> bool {
    morph.attribute("method") == Some("RELATIVE")
}

pub fn read(
    morph: Element,
    base: Element,
    faces: &GeometryFaces,
    welded: &Welded,
) -> Result<Vec<Morph>> {
    let provenance = welded.provenance;
    let relative = is_relative(morph);
    let weights = morph.required_child("targets")?.input("MORPH_WEIGHT");
    let weights = weights.map(|input| NumberSource::of(input, 1)).transpose()?;
    let mut morphs = Vec::new();
    for (index, geometry) in geometries(morph)?.into_iter().enumerate() {
        Quota::Steps.spend(
            provenance.last().map_or(0, |last| last.ordinal / 4) + provenance.len(),
            morph,
        )?;
        let deltas = MorphTarget::read(geometry, base, faces, relative)?.deltas(welded)?;
        Quota::Deformations.spend(deltas.len() + name(geometry).len(), morph)?;
        let weights = weights.as_ref().filter(|weights| index < weights.rows);
        let [weight] = weights.map_or(Ok([0.0]), |weights| weights.usable_row(index))?;
        morphs.push(Morph { name: name(geometry), default_weight: weight as f32, deltas });
    }
    Ok(morphs)
}

struct MorphTarget<'a> {
    base: &'a GeometryFaces<'a>,
    /// Whether it holds differences already.
    relative: bool,
    /// From the target's units and axes to the base's.
    conversion: glam::DMat3,
    positions: NumberSource<'a>,
    /// The normals under `<vertices>`.
    normals: Option<NumberSource<'a>>,
    primitives: Vec<Primitive<'a>>,
}

impl<'a> MorphTarget<'a> {
    fn read(
        geometry: Element<'a>,
        owner: Element,
        base: &'a GeometryFaces<'a>,
        relative: bool,
    ) -> Result<Self> {
        let mesh = geometry.required_child("mesh")?;
        let vertices = mesh.required_child("vertices")?;
        let positions = NumberSource::of(vertices.required_input("POSITION")?, 3)?;
        let needed = &base.primitives[0].positions.source;
        if positions.rows < needed.rows && positions.len() != needed.len() {
            let (found, needed) = (positions.len(), needed.len());
            let cause = format!(
                "the morph target {geometry} has {found} positions, and {owner} has {needed}"
            );
            return Err(geometry.error(cause));
        }
        let same_frame = owner.basis() == geometry.basis();
        let conversion = (owner.basis().inverse() * geometry.basis()).matrix3;
        Ok(Self {
            base,
            relative,
            conversion: if same_frame { glam::DMat3::IDENTITY } else { conversion },
            positions,
            normals: vertices
                .input("NORMAL")
                .map(|input| NumberSource::of(input, 3))
                .transpose()?,
            primitives: primitive::read_all(mesh)?,
        })
    }

    /// The delta of the position at this index.
    fn position_delta(&self, row: usize) -> DVec3 {
        if row >= self.positions.rows {
            return DVec3::ZERO;
        }
        let stated = self.conversion * self.positions.vector(row);
        if self.relative {
            stated
        } else {
            stated - self.base.primitives[0].positions.source.vector(row)
        }
    }

    /// The change in a normal, if the target has a normal for the same corner or position.
    fn stated_normal_delta(&self, at: Provenance, origin: u32, base: DVec3) -> Option<DVec3> {
        self.base.primitives[at.primitive].normals.as_ref()?;
        let twin = (self.primitives.get(at.primitive))
            .filter(|twin| at.corner < twin.corners() && twin.origin(at.corner) == origin);
        let shared = self.normals.as_ref().filter(|normals| (origin as usize) < normals.rows);
        let stated = (twin.and_then(|twin| twin.normal(at.corner)))
            .or_else(|| shared.map(|normals| normals.vector(origin as usize)))?;
        let converted = self.conversion * stated / self.conversion.x_axis.length();
        if self.relative {
            Some(converted).filter(|delta| delta.length() <= 2.0)
        } else {
            Some(converted.try_normalize()? - base)
        }
    }

    /// The change in the normal, computed from the morphed faces.
    fn computed_normal_delta(&self, at: Provenance, morphed: &mut Option<Facets>) -> DVec3 {
        let (adjacency, facets) = self.base.smoothing();
        let positions = &self.base.primitives[0].positions.source;
        let morphed = morphed.get_or_insert_with(|| {
            adjacency.facets(|row| positions.vector(row) + self.position_delta(row))
        });
        let normal = |shape| adjacency.normal(at.ordinal, facets, shape).as_dvec3();
        normal(morphed) - normal(facets)
    }

    fn deltas(&self, welded: &Welded) -> Result<Vec<MorphDelta>> {
        let (mut deltas, mut morphed) = (Vec::new(), None);
        for (vertex, (&origin, &at)) in welded.origins.iter().zip(welded.provenance).enumerate() {
            if (origin as usize) < self.positions.rows {
                self.positions.usable_row::<3>(origin as usize)?;
            }
            let position = self.position_delta(origin as usize).as_vec3();
            let base = Vec3::from(welded.normals[vertex]).as_dvec3();
            let delta = self
                .stated_normal_delta(at, origin, base)
                .unwrap_or_else(|| self.computed_normal_delta(at, &mut morphed));
            let normal = if delta.length() > NORMAL_NOISE { delta.as_vec3() } else { Vec3::ZERO };
            if !position.is_finite() {
                let source = self.positions.element;
                return Err(source.error(format!("{source} is too large in the units of its base")));
            }
            if position != Vec3::ZERO || normal != Vec3::ZERO {
                deltas.push(MorphDelta {
                    vertex: vertex as u32,
                    position: position.into(),
                    normal: normal.into(),
                });
            }
        }
        Ok(deltas)
    }
}
