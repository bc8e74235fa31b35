//! A submesh as a Bevy mesh.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::morph::{MAX_MORPH_WEIGHTS, MorphAttributes};
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use skin_runtime::{Skeleton, Submesh};

/// A mesh with only the vertices, bones and morphs that its triangles use. Bevy uploads a mesh's bone
/// matrices for each of its entities, so a prop should not carry a whole skeleton's.
pub struct Converted {
    pub mesh: Mesh,
    /// The skeleton's bone for each joint index.
    pub bones: Vec<u16>,
    /// The skeleton's morph for each morph target.
    pub morphs: Vec<u32>,
}

impl Converted {
    pub fn new(skeleton: &Skeleton, source: &skin_runtime::Mesh, submesh: &Submesh) -> Self {
        let range = submesh.indices();
        let indices = source.indices().iter().skip(range.start as usize).take(range.len());
        let used = distinct(indices.clone());
        let indices = indices.map(|index| rank(&used, index));
        let indices = match u16::try_from(used.len()) {
            Ok(_) => Indices::U16(indices.map(|index| index as u16).collect()),
            Err(_) => Indices::U32(indices.map(|index| index as u32).collect()),
        };
        let vertices = gather(&used, source.vertices(), |vertex| vertex);

        let heaviest = vertices.iter().map(skin_runtime::Vertex::influences);
        let bones = distinct(heaviest.clone().flat_map(|four| {
            let pairs = four.bones().into_iter().zip(four.weights());
            pairs.filter_map(|(bone, weight)| (weight > 0.0).then_some(bone))
        }));
        // A place with no weight may name a bone that is not in the list.
        let joint = |bone| bones.binary_search(&bone).unwrap_or(0) as u16;
        let joints = heaviest.clone().map(|four| four.bones().map(joint)).collect();
        let weights = heaviest.map(|four| Vec4::from(four.weights()));
        let weights: Vec<_> = weights.map(|weights| weights / weights.element_sum()).collect();

        let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default());
        mesh.insert_indices(indices);
        let all = source.vertices();
        mesh.insert_attribute(Mesh::ATTRIBUTE_POSITION, gather(&used, all, |v| v.position()));
        mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, gather(&used, all, |v| v.normal()));
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, gather(&used, all, |v| v.uv()));
        mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, VertexAttributeValues::Uint16x4(joints));
        mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights);
        if let Some(uvs) = source.second_uvs() {
            mesh.insert_attribute(Mesh::ATTRIBUTE_UV_1, gather(&used, uvs, |uv| uv));
        }
        if let Some(tangents) = source.tangents() {
            mesh.insert_attribute(Mesh::ATTRIBUTE_TANGENT, gather(&used, tangents, |t| t));
        }
        if let Some(colors) = source.colors() {
            let linear = |color: [u16; 4]| color.map(|part| f32::from(part) / 65535.0);
            mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, gather(&used, colors, linear));
        }
        let morphs = add_morph_targets(&mut mesh, skeleton, source, &used);
        Self { mesh, bones, morphs }
    }
}

/// Returns the skeleton's morph for each target.
fn add_morph_targets(
    mesh: &mut Mesh,
    skeleton: &Skeleton,
    source: &skin_runtime::Mesh,
    used: &[u32],
) -> Vec<u32> {
    let deltas = used.iter().map(|&vertex| source.morph_deltas(vertex as usize));
    let mut morphs = distinct(deltas.clone().flatten().map(|delta| delta.morph));
    if morphs.len() > MAX_MORPH_WEIGHTS {
        warn!("mesh `{}`: Bevy draws only its first {MAX_MORPH_WEIGHTS} morphs", source.name());
        morphs.truncate(MAX_MORPH_WEIGHTS);
    }
    if morphs.is_empty() {
        return morphs;
    }
    let mut targets = vec![MorphAttributes::default(); morphs.len() * used.len()];
    for (vertex, deltas) in deltas.enumerate() {
        for delta in deltas {
            if let Ok(target) = morphs.binary_search(&delta.morph) {
                targets[target * used.len() + vertex] =
                    MorphAttributes::new(delta.position.into(), delta.normal.into(), Vec3::ZERO);
            }
        }
    }
    let names: Vec<_> = skeleton.morphs().map(|(_, name)| name).collect();
    mesh.set_morph_targets(targets);
    mesh.set_morph_target_names(gather(&morphs, &names, str::to_owned));
    morphs
}

/// Each item once, ascending.
fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}

fn rank(sorted: &[u32], item: u32) -> usize {
    sorted.partition_point(|&other| other < item)
}

fn gather<T: Copy, U>(indices: &[u32], items: &[T], convert: impl Fn(T) -> U) -> Vec<U> {
    indices.iter().map(|&index| convert(items[index as usize])).collect()
}
