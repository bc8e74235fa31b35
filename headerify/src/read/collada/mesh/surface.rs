//! Turns a geometry's corners, each with an index for every attribute, into shared vertices.

use std::collections::BTreeMap;

use super::controller::MeshSources;
use super::faces::{GeometryFaces, Provenance};
use super::morph;
use super::primitive::{self, Input, Primitive};
use crate::diagnostic::WarningKind;
use crate::read::collada::Result;
use crate::read::collada::asset::Exporter;
use crate::read::collada::element::Element;
use crate::read::collada::numbers::NO_INDEX;
use crate::read::common::{
    CornerAttributes, Quota, Site, Streams, Welder, decode_srgb_colors, is_usable,
    repair_inside_out,
};
use crate::scene::{Mesh, Submesh};

/// For a material symbol, the sets of texture coordinates that its maps are bound to.
pub type UvChoice<'a> = BTreeMap<&'a str, [Option<usize>; 2]>;

/// A mesh in its geometry's own space, with a submesh for each primitive, and no weights.
pub struct WeldedGeometry<'a> {
    pub mesh: Mesh,
    /// For each vertex, the index of its position in the file.
    pub origins: Vec<u32>,
    /// For each submesh, its material symbol.
    pub symbols: Vec<&'a str>,
    /// For each `<morph>`, how many of the mesh's morphs are its targets.
    pub target_counts: Vec<usize>,
}

impl<'a> WeldedGeometry<'a> {
    /// `None` if it has no faces.
    pub fn read(sources: &MeshSources<'a>, choice: &UvChoice) -> Result<Option<Self>> {
        let geometry = sources.geometry;
        let Some(element) = geometry.child("mesh") else {
            geometry.warn(WarningKind::SkippedGeometry, || {
                format!("{geometry} is left out: it has no <mesh>")
            });
            return Ok(None);
        };
        let mut primitives = primitive::read_all(element)?;
        for primitive in &mut primitives {
            let sets = choice.get(symbol(primitive)).copied().unwrap_or_default();
            for (slot, set) in sets.into_iter().enumerate().filter(|(_, set)| set.is_some()) {
                if let Some(at) =
                    primitive.uvs.iter().position(|input| input.set == set).filter(|&at| at > slot)
                {
                    primitive.uvs[slot..=at].rotate_right(1);
                }
            }
        }
        let positions = |primitive: &Primitive| primitive.positions.source.element.key();
        if let Some([_, other]) =
            primitives.array_windows().find(|[a, b]| positions(a) != positions(b))
        {
            return Err(other
                .element
                .error(format!("{geometry} has more than one source of positions")));
        }
        let triangles =
            primitives.iter().map(Primitive::triangulate).collect::<Result<Vec<_>>>()?;
        if triangles.iter().all(Vec::is_empty) {
            geometry.warn(WarningKind::SkippedGeometry, || {
                format!("{geometry} is left out: it has no faces")
            });
            return Ok(None);
        }
        let faces = GeometryFaces::new(primitives, triangles);
        let (mut surface, provenance) = Self::weld(&faces, !sources.morphs.is_empty(), geometry)?;
        for &element in &sources.morphs {
            let welded = morph::Welded {
                origins: &surface.origins,
                normals: &surface.mesh.normals,
                provenance: &provenance,
            };
            let morphs = morph::read(element, geometry, &faces, &welded)?;
            surface.target_counts.push(morphs.len());
            surface.mesh.morphs.extend(morphs);
        }
        repair_inside_out(&mut surface.mesh, geometry);
        if matches!(geometry.document.exporter, Exporter::Blender(..)) {
            decode_srgb_colors(&mut surface.mesh);
        }
        Ok(Some(surface))
    }

    /// Gives each vertex's provenance too, if the mesh `morphs`.
    fn weld(
        faces: &GeometryFaces<'a>,
        morphs: bool,
        geometry: Element,
    ) -> Result<(Self, Vec<Provenance>)> {
        let positions = &faces.primitives[0].positions.source;
        Quota::Steps.spend(positions.rows / 16, geometry)?;
        let uv_sets = faces.primitives.iter().map(|primitive| primitive.uvs.len()).max();
        let colored = faces.primitives.iter().any(|primitive| primitive.colors.is_some());
        let streams = Streams { uv_sets: uv_sets.unwrap_or(0), colors: colored, morphs };
        let mut welder = Welder::new(positions.rows, streams);
        let (mut provenance, mut symbols) = (Vec::new(), Vec::new());
        let mut ordinal = 0;
        for (index, (primitive, corners)) in
            faces.primitives.iter().zip(&faces.triangles).enumerate()
        {
            let mut triangles = corners.clone();
            for slot in triangles.as_flattened_mut() {
                let at = Provenance { primitive: index, corner: *slot as usize, ordinal };
                ordinal += 1;
                let (origin, wanted) = (primitive.origin(at.corner), attributes(faces, at));
                *slot = welder.vertex(origin, &wanted, || {
                    Quota::Vertices.spend(1, geometry)?;
                    provenance.extend(morphs.then_some(at));
                    Ok(positions.usable_row(origin as usize)?.map(|part| part as f32))
                })?;
            }
            if !triangles.is_empty() {
                welder.mesh.submeshes.push(Submesh { material: 0, triangles });
                symbols.push(symbol(primitive));
            }
        }
        let Welder { mesh, origins, .. } = welder;
        Ok((Self { mesh, origins, symbols, target_counts: Vec::new() }, provenance))
    }
}

fn symbol<'a>(primitive: &Primitive<'a>) -> &'a str {
    primitive.element.attribute("material").unwrap_or_default()
}

fn attributes(faces: &GeometryFaces, at: Provenance) -> CornerAttributes {
    let primitive = &faces.primitives[at.primitive];
    let uv = |set: usize| {
        let [u, v] = value_or(primitive, primitive.uvs.get(set), at.corner, [0.0; 2]);
        [u as f32, (1.0 - v) as f32]
    };
    let color = value_or(primitive, primitive.colors.as_ref(), at.corner, [1.0; 4]);
    let normals = primitive.normals.as_ref();
    CornerAttributes {
        normal: faces.normal(at),
        uvs: [uv(0), uv(1)],
        color: color.map(|part| part.clamp(0.0, 1.0) as f32),
        normal_index: normals.map_or(NO_INDEX, |input| primitive.index(input, at.corner)),
    }
}

/// An optional attribute of a corner.
fn value_or<const N: usize>(
    primitive: &Primitive,
    input: Option<&Input>,
    corner: usize,
    defaults: [f64; N],
) -> [f64; N] {
    let Some(input) = input else { return defaults };
    let value = primitive.value(input, corner, defaults).unwrap_or(defaults);
    if value.iter().all(|&part| is_usable(part)) {
        return value;
    }
    let source = input.source.element;
    source.warn(WarningKind::BadValue, || {
        format!("a value in {source} is not a number, and was reset")
    });
    defaults
}
