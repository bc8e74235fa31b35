//! `<triangles>`, `<polylist>`, `<polygons>`, `<tristrips>` and `<trifans>`.

use std::ops::Range;

use glam::DVec3;

use crate::diagnostic::WarningKind;
use crate::read::collada::Result;
use crate::read::collada::element::Element;
use crate::read::collada::numbers::NO_INDEX;
use crate::read::collada::source::NumberSource;
use crate::read::common::{Quota, Site};

/// A source, and which of a corner's indices chooses its row.
pub struct Input<'a> {
    pub source: NumberSource<'a>,
    pub set: Option<usize>,
    offset: usize,
}

/// Faces of one kind and one material. Every index of a position has been checked.
pub struct Primitive<'a> {
    pub element: Element<'a>,
    pub positions: Input<'a>,
    pub normals: Option<Input<'a>>,
    /// In order of their sets.
    pub uvs: Vec<Input<'a>>,
    pub colors: Option<Input<'a>>,
    /// Indices in a corner.
    stride: usize,
    indices: Vec<u32>,
    /// The `<p>` and `<h>` elements, with the corners that each holds.
    pub lists: Vec<(Element<'a>, Range<usize>)>,
}

/// The primitives of a `<mesh>` that have faces.
pub fn read_all(mesh: Element<'_>) -> Result<Vec<Primitive<'_>>> {
    let mut primitives = Vec::new();
    for element in mesh.elements() {
        match element.tag() {
            "triangles" | "polylist" | "polygons" | "tristrips" | "trifans" => {
                primitives.extend(Primitive::read(element)?);
            }
            "lines" | "linestrips" => element.warn(WarningKind::SkippedGeometry, || {
                format!("{element} is left out: only faces are converted")
            }),
            _ => {}
        }
    }
    Ok(primitives)
}

/// Each `<input>` with its offset, and those of `<vertices>` in place of the VERTEX input.
fn inputs(element: Element<'_>) -> Result<Vec<(Element<'_>, usize)>> {
    let (mut own, mut shared) = (Vec::new(), Vec::new());
    for input in element.children("input") {
        let offset = input.integer_attribute("offset")?.unwrap_or(0);
        own.push((input, offset));
        if input.attribute("semantic") == Some("VERTEX") {
            let url = input.attribute("source").unwrap_or_default();
            let vertices = match input.find(url, &["vertices"])? {
                Some(vertices) => vertices,
                // A mesh has only one, whatever a script calls it.
                None => element.parent().unwrap_or(element).required_child("vertices")?,
            };
            shared.extend(vertices.children("input").map(|input| (input, offset)));
            Quota::Steps.spend(16 * shared.len(), element)?;
        }
    }
    own.append(&mut shared);
    Ok(own)
}

impl<'a> Primitive<'a> {
    fn read(element: Element<'a>) -> Result<Option<Self>> {
        element.count()?;
        let (mut indices, mut lists) = (Vec::new(), Vec::new());
        let rings =
            element.elements().flat_map(|child| std::iter::once(child).chain(child.elements()));
        for list in rings.filter(|list| matches!(list.tag(), "p" | "h")) {
            let start = indices.len();
            list.indices(&mut indices)?;
            lists.push((list, start..indices.len()));
        }
        if indices.is_empty() {
            return Ok(None);
        }

        let inputs = inputs(element)?;
        let stride = inputs.iter().map(|&(_, offset)| offset + 1).max().unwrap_or(1);
        for (list, range) in &mut lists {
            if !range.len().is_multiple_of(stride) {
                let count = range.len();
                let cause = format!("{list} has {count} indices, but each corner takes {stride}");
                return Err(list.error(cause));
            }
            *range = range.start / stride..range.end / stride;
        }
        let all = |semantic, width| {
            let mut found = Vec::new();
            for &(input, offset) in &inputs {
                if input.attribute("semantic") == Some(semantic) {
                    let set = input.attribute("set").and_then(|set| set.trim().parse().ok());
                    found.push((set, input, offset));
                }
            }
            found.sort_by_key(|&(set, ..)| set);
            found.into_iter().map(move |(set, input, offset)| {
                Result::Ok(Input { source: NumberSource::of(input, width)?, set, offset })
            })
        };
        // Exporters declare attributes that the mesh lacks, with an empty source.
        let filled =
            |input: &Result<Input>| !input.as_ref().is_ok_and(|input| input.source.rows == 0);
        let positions = all("POSITION", 3).next();
        let primitive = Self {
            element,
            positions: positions
                .ok_or_else(|| element.error(format!("{element} has no positions")))??,
            normals: all("NORMAL", 3).find(filled).transpose()?,
            uvs: all("TEXCOORD", 2)
                .chain(all("UV", 2))
                .filter(filled)
                .take(8)
                .collect::<Result<_>>()?,
            colors: all("COLOR", 4).find(filled).transpose()?,
            stride,
            indices,
            lists,
        };
        if let Some((list, word, cause)) = primitive.stray_index(&primitive.positions, false) {
            return Err(list.error_at_word(word, cause));
        }
        for input in primitive.normals.iter().chain(&primitive.colors).chain(&primitive.uvs) {
            if let Some((list, _, cause)) = primitive.stray_index(input, true) {
                list.warn(WarningKind::BadValue, || cause + "; a default stands in");
            }
        }
        Ok(Some(primitive))
    }

    /// The first index past an input's rows: its list, its offset in that list, and the message.
    fn stray_index(&self, input: &Input, optional: bool) -> Option<(Element<'a>, usize, String)> {
        let NumberSource { element, rows, .. } = input.source;
        let is_stray = |index: u32| index as usize >= rows && !(optional && index == NO_INDEX);
        let corner = (0..self.corners()).find(|&corner| is_stray(self.index(input, corner)))?;
        let (list, range) =
            &self.lists[self.lists.partition_point(|(_, range)| range.end <= corner)];
        let index = Some(self.index(input, corner))
            .filter(|&index| index != NO_INDEX)
            .map_or(-1, i64::from);
        let cause = format!("index {index} is outside {element}, which has {rows} entries");
        Some((*list, (corner - range.start) * self.stride + input.offset, cause))
    }

    pub fn corners(&self) -> usize {
        self.indices.len() / self.stride
    }

    /// The row of an input at a corner. Only a position is sure to have that row.
    pub fn index(&self, input: &Input, corner: usize) -> u32 {
        self.indices[corner * self.stride + input.offset]
    }

    /// The start of that row, if there is one.
    pub fn value<const N: usize>(
        &self,
        input: &Input,
        corner: usize,
        defaults: [f64; N],
    ) -> Option<[f64; N]> {
        let row = self.index(input, corner) as usize;
        (row < input.source.rows).then(|| input.source.row(row, defaults))
    }

    /// The index of a corner's position, which skins and morphs refer to.
    pub fn origin(&self, corner: usize) -> u32 {
        self.index(&self.positions, corner)
    }

    /// The normal that the file gives a corner, of any length.
    pub fn normal(&self, corner: usize) -> Option<DVec3> {
        self.value(self.normals.as_ref()?, corner, [0.0; 3]).map(DVec3::from)
    }
}
