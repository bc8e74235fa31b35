//! A primitive's attributes, decoded once for all the primitives that share them.

use std::collections::BTreeMap;

use super::accessor::{Accessor, check_usable};
use super::document::GltfDocument;
use super::draco::Draco;
use super::json;
use crate::diagnostic::WarningKind;
use crate::read::common::{Item, Quota, Result, Site, is_usable};
use crate::scene::MorphDelta;

/// The most sets of texture coordinates that are looked for.
const MAX_UV_SETS: u32 = 8;

/// Each attribute that is there has an entry for every position.
pub struct Vertices<'a> {
    source: &'a json::Primitive,
    /// The triangles' indices, if Draco holds them.
    pub indices: Option<Vec<u32>>,
    pub positions: Vec<[f32; 3]>,
    pub position_site: Item<'a>,
    /// Of any length.
    pub normals: Option<Vec<[f32; 3]>>,
    pub tangents: Option<Vec<[f32; 4]>>,
    pub uv_sets: BTreeMap<u32, Vec<[f32; 2]>>,
    pub colors: Option<Vec<[f32; 4]>>,
    pub joint_sets: Vec<JointSet<'a>>,
    /// For each morph target, the vertices that it changes.
    pub targets: Vec<Vec<MorphDelta>>,
}

/// Four joints and their weights, for each vertex.
pub struct JointSet<'a> {
    pub joints: Vec<[u32; 4]>,
    pub weights: Vec<[f32; 4]>,
    pub joint_site: Item<'a>,
    pub weight_site: Item<'a>,
}

impl<'a> Vertices<'a> {
    /// `None` if it has no positions. Joints are read only if it `is_skinned`.
    pub fn read(
        document: &'a GltfDocument<'a>,
        source: &'a json::Primitive,
        is_skinned: bool,
        site: &Item<'a>,
    ) -> Result<Option<Self>> {
        let draco = source.extensions.draco.as_ref();
        let draco = draco.map(|draco| Draco::decode(document, draco, site.clone())).transpose()?;
        let attribute = |semantic: &str, count: usize, width: usize| {
            let Some(&index) = source.attributes.get(semantic) else { return Ok(None) };
            let user = site.join(semantic);
            let normalized = document.root.accessors.get(index).is_some_and(|own| own.normalized);
            let packed =
                draco.as_ref().map_or(Ok(None), |draco| draco.attribute(semantic, normalized))?;
            let accessor = packed.map_or_else(|| Accessor::read(document, index, &user), Ok)?;
            accessor.at_least(count, width, &user).map(Some)
        };
        let Some(positions) = attribute("POSITION", 0, 3)? else { return Ok(None) };
        let count = positions.count;
        Quota::Vertices.check(count, site)?;

        let mut uv_sets = BTreeMap::new();
        for set in 0..MAX_UV_SETS {
            if let Some(uvs) = attribute(&format!("TEXCOORD_{set}"), count, 2)? {
                uv_sets.insert(set, or_default(&uvs, [0.0; 2])?);
            }
        }
        let mut joint_sets = Vec::new();
        while is_skinned
            && let Some(joints) = attribute(&format!("JOINTS_{}", joint_sets.len()), count, 1)?
            && let Some(weights) = attribute(&format!("WEIGHTS_{}", joint_sets.len()), count, 1)?
        {
            joint_sets.push(JointSet {
                joints: joints.indices()?,
                weights: weights.floats([0.0; 4])?,
                joint_site: joints.site,
                weight_site: weights.site,
            });
        }
        let targets = source.targets.iter().enumerate().map(|(index, target)| {
            deltas(document, target, count, &site.join(format_args!("targets[{index}]")))
        });
        Ok(Some(Self {
            source,
            indices: draco.as_ref().map(Draco::indices),
            positions: positions.floats([0.0; 3])?,
            normals: attribute("NORMAL", count, 3)?
                .map(|normals| normals.floats([0.0; 3]))
                .transpose()?,
            // Unusable tangents are dropped here, and computed later.
            tangents: attribute("TANGENT", count, 4)
                .ok()
                .flatten()
                .filter(|_| source.attributes.contains_key("NORMAL"))
                .map(|tangents| tangents.floats([0.0; 4]))
                .transpose()?,
            uv_sets,
            colors: attribute("COLOR_0", count, 3)?
                .map(|colors| or_default(&colors, [1.0; 4]))
                .transpose()?,
            joint_sets,
            targets: targets.collect::<Result<_>>()?,
            position_site: positions.site,
        }))
    }

    /// Whether another primitive has the same vertices. VRM files share one set among all of a
    /// mesh's primitives.
    pub fn are_shared_with(&self, other: &json::Primitive) -> bool {
        let is_plain = |primitive: &json::Primitive| primitive.extensions.draco.is_none();
        is_plain(self.source)
            && is_plain(other)
            && self.source.attributes == other.attributes
            && self.source.targets == other.targets
    }
}

/// The rows of an optional attribute, with `default` for those that are not numbers.
fn or_default<const N: usize>(accessor: &Accessor, default: [f32; N]) -> Result<Vec<[f32; N]>> {
    let (mut rows, site) = (accessor.floats(default)?, &accessor.site);
    for row in rows.iter_mut().filter(|row| !row.iter().all(|&part| is_usable(part.into()))) {
        site.warn(WarningKind::BadValue, || {
            format!("a value in {site} is not a number, and was reset")
        });
        *row = default;
    }
    Ok(rows)
}

fn deltas<'a>(
    document: &'a GltfDocument<'a>,
    target: &json::Attributes,
    count: usize,
    site: &Item,
) -> Result<Vec<MorphDelta>> {
    let changes = |semantic: &str| {
        let Some(&index) = target.get(semantic) else { return Ok(Vec::new()) };
        let mut changes =
            Accessor::read(document, index, site)?.at_least(count, 3, site)?.changes()?;
        changes.retain(|&(vertex, _)| (vertex as usize) < count);
        Result::Ok(changes)
    };
    let mut deltas = Vec::new();
    for (vertex, position) in changes("POSITION")? {
        check_usable(&position, vertex as usize, site)?;
        deltas.push(MorphDelta { vertex, position, normal: [0.0; 3] });
    }
    let normal_deltas = changes("NORMAL")?.into_iter();
    let normal_deltas =
        normal_deltas.filter(|(_, normal)| normal.iter().all(|&part| is_usable(part.into())));
    deltas.extend(normal_deltas.map(|(vertex, normal)| MorphDelta {
        vertex,
        position: [0.0; 3],
        normal,
    }));
    deltas.sort_by_key(|delta| delta.vertex);
    deltas.dedup_by(|later, earlier| {
        let is_same = later.vertex == earlier.vertex;
        earlier.normal = if is_same { later.normal } else { earlier.normal };
        is_same
    });
    deltas.shrink_to_fit();
    Quota::Deformations.check(deltas.len(), site)?;
    Ok(deltas)
}
