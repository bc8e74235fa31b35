//! A submesh as Bevy's meshes.

use std::collections::BTreeSet;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::morph::{MAX_MORPH_WEIGHTS, MorphAttributes};
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::pbr::MAX_JOINTS;
use bevy::prelude::*;
use skin_runtime::{Bounds, Level, Skeleton};

use super::influences::{Bone, Palette};
use super::looks::Skin;

/// Triangles that WebGL2 can draw at once, with only the vertices, bones and morphs that they use. Bevy uploads a
/// mesh's bone matrices for each of its entities, so a hat should not carry a whole skeleton's.
pub struct Chunk {
    /// Each with its error.
    pub levels: Vec<(f32, Mesh)>,
    pub skin: Skin,
    pub morphs: Vec<u32>,
    pub bounds: Bounds,
}

/// One, unless it needs too many bones. Several have no levels of detail.
pub fn chunks(
    skeleton: &Skeleton<'_>,
    source: &skin_runtime::Mesh<'_>,
    submesh: usize,
    palette: &Palette,
) -> Vec<Chunk> {
    let triangles = |level: Level| {
        let range = level.submeshes().nth(submesh).map_or(0..0, |submesh| submesh.indices());
        (
            level.error(),
            level.indices().iter().skip(range.start as usize).take(range.len()).collect::<Vec<_>>(),
        )
    };
    let mut levels: Vec<_> =
        source.levels().map(triangles).take_while(|(_, indices)| !indices.is_empty()).collect();
    levels.dedup_by(|coarser, finer| coarser.1 == finer.1);
    let Some((_, whole)) = levels.first() else { return Vec::new() };
    let chunk = |levels: &[(f32, Vec<u32>)]| Chunk::new(skeleton, source, levels, palette);
    match &split(whole, palette)[..] {
        [_] if bones_of(levels.iter().flat_map(|level| &level.1), palette).len() <= MAX_JOINTS => {
            vec![chunk(&levels)]
        }
        runs => runs.iter().map(|run| chunk(&[(0.0, run.clone())])).collect(),
    }
}

fn bones_of<'i>(indices: impl IntoIterator<Item = &'i u32>, palette: &Palette) -> Vec<u32> {
    distinct(
        indices
            .into_iter()
            .flat_map(|&index| palette.vertices[index as usize].map(|(bone, _)| bone)),
    )
}

/// Triangles come in the order of the vertex cache, so a run of them is a patch of the surface.
fn split(indices: &[u32], palette: &Palette) -> Vec<Vec<u32>> {
    if palette.bones.len() <= MAX_JOINTS {
        return vec![indices.to_vec()];
    }
    let (mut runs, mut run, mut bones) = (Vec::new(), Vec::new(), BTreeSet::new());
    for triangle in indices.chunks(3) {
        let own = bones_of(triangle, palette);
        bones.extend(own.iter().copied());
        if bones.len() > MAX_JOINTS {
            runs.push(std::mem::take(&mut run));
            bones = own.into_iter().collect();
        }
        run.extend(triangle);
    }
    runs.push(run);
    runs
}

impl Chunk {
    fn new(
        skeleton: &Skeleton<'_>,
        source: &skin_runtime::Mesh<'_>,
        levels: &[(f32, Vec<u32>)],
        palette: &Palette,
    ) -> Self {
        let used = distinct(levels.iter().flat_map(|level| &level.1).copied());
        let bones = bones_of(&used, palette);
        let skin = match gather(&bones, &palette.bones, Bone::clone) {
            bones
                if bones.len() == 1
                    && let Bone::One(bone) = bones[0] =>
            {
                Skin::Rigid(bone)
            }
            bones => Skin::Blended(bones),
        };
        let mut morphs = distinct(
            used.iter()
                .flat_map(|&vertex| source.morph_deltas(vertex as usize))
                .map(|delta| delta.morph),
        );
        if morphs.len() > MAX_MORPH_WEIGHTS {
            warn!("mesh `{}`: Bevy draws only its first {MAX_MORPH_WEIGHTS} morphs", source.name());
            morphs.truncate(MAX_MORPH_WEIGHTS);
        }
        let level = |(error, indices): &(f32, Vec<u32>)| {
            let used = distinct(indices.iter().copied());
            let mut mesh = plain_mesh(source, indices, &used);
            if let Skin::Blended(_) = skin {
                let joints = gather(&used, &palette.vertices, |four| {
                    four.map(|(bone, _)| rank(&bones, bone) as u16)
                });
                mesh.insert_attribute(
                    Mesh::ATTRIBUTE_JOINT_INDEX,
                    VertexAttributeValues::Uint16x4(joints),
                );
                mesh.insert_attribute(
                    Mesh::ATTRIBUTE_JOINT_WEIGHT,
                    gather(&used, &palette.vertices, |four| four.map(|(_, weight)| weight)),
                );
            }
            add_morph_targets(&mut mesh, skeleton, source, &used, &morphs);
            (*error, mesh)
        };
        let points = gather(&used, source.vertices(), |vertex| Bounds {
            min: vertex.position(),
            max: vertex.position(),
        });
        Self {
            levels: levels.iter().map(level).collect(),
            bounds: points.into_iter().fold(Bounds::EMPTY, Bounds::union),
            skin,
            morphs,
        }
    }
}

fn plain_mesh(source: &skin_runtime::Mesh<'_>, indices: &[u32], used: &[u32]) -> Mesh {
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default());
    let indices = indices.iter().map(|&index| rank(used, index));
    mesh.insert_indices(match u16::try_from(used.len()) {
        Ok(_) => Indices::U16(indices.map(|index| index as u16).collect()),
        Err(_) => Indices::U32(indices.map(|index| index as u32).collect()),
    });
    let all = source.vertices();
    mesh.insert_attribute(Mesh::ATTRIBUTE_POSITION, gather(used, all, |vertex| vertex.position()));
    mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, gather(used, all, |vertex| vertex.normal()));
    mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, gather(used, all, |vertex| vertex.uv()));
    if let Some(uvs) = source.second_uvs() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_1, gather(used, uvs, |&uv| uv));
    }
    if let Some(tangents) = source.tangents() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_TANGENT, gather(used, tangents, |&tangent| tangent));
    }
    if let Some(colors) = source.colors() {
        let linear = |color: &[u16; 4]| color.map(|part| f32::from(part) / 65535.0);
        mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, gather(used, colors, linear));
    }
    mesh
}

fn add_morph_targets(
    mesh: &mut Mesh,
    skeleton: &Skeleton<'_>,
    source: &skin_runtime::Mesh<'_>,
    used: &[u32],
    morphs: &[u32],
) {
    if morphs.is_empty() {
        return;
    }
    let mut targets = vec![MorphAttributes::default(); morphs.len() * used.len()];
    for (place, &vertex) in used.iter().enumerate() {
        for delta in source.morph_deltas(vertex as usize) {
            if let Ok(target) = morphs.binary_search(&delta.morph) {
                targets[target * used.len() + place] =
                    MorphAttributes::new(delta.position.into(), delta.normal.into(), Vec3::ZERO);
            }
        }
    }
    let names: Vec<_> = skeleton.morphs().map(|(_, name)| name).collect();
    mesh.set_morph_targets(targets);
    mesh.set_morph_target_names(gather(morphs, &names, |&name| name.to_owned()));
}

/// Each item once, ascending.
fn distinct(items: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}

fn rank(sorted: &[u32], item: u32) -> usize {
    sorted.partition_point(|&other| other < item)
}

fn gather<T, U>(indices: &[u32], items: &[T], convert: impl Fn(&T) -> U) -> Vec<U> {
    indices.iter().map(|&index| convert(&items[index as usize])).collect()
}
