//! Every mesh that the scene shows, with its skin.

use std::collections::{HashMap, HashSet};

use glam::{DAffine3, DMat4, Mat4};

use super::accessor::{Accessor, check_usable};
use super::animation::Targets;
use super::graph::GltfGraph;
use super::material::GltfMaterials;
use super::primitive::{PrimitiveFaces, Topology};
use super::vertices::Vertices;
use super::{instances, json};
use crate::diagnostic::WarningKind;
use crate::limits;
use crate::read::common::{
    Item, Quota, Result, Site, Weights, bind_rigidly, is_usable, merge_submeshes, spend_on_copy,
    transform_mesh,
};
use crate::scene::{Bind, Mesh, Scene, Submesh, is_moderate};

/// What a node's mesh and its morphs are called.
pub struct MeshNames {
    pub mesh: String,
    pub morphs: Vec<String>,
}

impl MeshNames {
    /// `None` if the node has no mesh.
    pub fn of(graph: &GltfGraph, node: usize) -> Result<Option<Self>> {
        let (document, json) = (graph.document, graph.nodes[node].json);
        let Some(index) = json.mesh else { return Ok(None) };
        let (source, site) =
            document.follow("meshes", &document.root.meshes, index, &graph.site(node))?;
        // People name the object, and exporters make up a name for its mesh.
        let mesh = json::named(json.name.as_ref()).or(json::named(source.name.as_ref()));
        let mesh = mesh.map_or_else(|| format!("mesh_{index}"), str::to_owned);
        // Most exporters keep the morphs' names on the mesh, and UniVRM on each primitive.
        let extras =
            [&source.extras].into_iter().chain(source.primitives.iter().map(|first| &first.extras));
        let listed = extras.take(2).find_map(|extras| extras["targetNames"].as_array());
        Quota::Steps.spend(source.primitives.len(), &site)?;
        let count = source.primitives.iter().map(|primitive| primitive.targets.len()).max();
        if count > Some(limits::CURVES) {
            return Err(
                site.error(format!("{site} passes the limit of {} morph targets", limits::CURVES))
            );
        }
        // Early FBX2glTF keeps them on the targets' accessors.
        let of_accessor = |morph: usize| {
            json::named(
                document
                    .root
                    .accessors
                    .get(*source.primitives.first()?.targets.get(morph)?.get("POSITION")?)?
                    .name
                    .as_ref(),
            )
        };
        let distinct: HashSet<_> = (0..count.unwrap_or(0))
            .filter_map(of_accessor)
            .filter(|name| {
                !name.to_lowercase().contains("position") && !name.starts_with("accessor")
            })
            .collect();
        let mut morphs = Vec::new();
        for morph in 0..count.unwrap_or(0) {
            let name =
                listed.and_then(|names| names.get(morph)?.as_str()).filter(|name| !name.is_empty());
            let name =
                name.or_else(|| of_accessor(morph).filter(|_| Some(distinct.len()) == count));
            let name = name.map_or_else(|| format!("{mesh}_{morph}"), str::to_owned);
            Quota::Deformations.spend(16 + name.len(), &site)?;
            morphs.push(name);
        }
        Ok(Some(Self { mesh, morphs }))
    }
}

/// The first instance of a mesh, which later ones copy.
#[derive(Clone)]
struct BuiltMesh {
    mesh: usize,
    /// For each bind, which of the skin's joints it stands for.
    slots: Vec<Option<usize>>,
}

/// Fills in the scene's meshes, materials and images, and lists them in `targets`. Binds name nodes,
/// not yet joints.
pub fn read_all(graph: &GltfGraph, scene: &mut Scene, targets: &mut Targets) -> Result<()> {
    let document = graph.document;
    let mut materials = GltfMaterials::new(document);
    // By mesh, and by the number of its skin's joints. `None` for a mesh with no faces.
    let mut built_meshes: HashMap<(usize, Option<usize>), Option<BuiltMesh>> = HashMap::new();
    for (flat_index, node) in graph.nodes.iter().enumerate() {
        let (Some(index), Some(names)) = (node.json.mesh, MeshNames::of(graph, flat_index)?) else {
            continue;
        };
        let (source, site) = (&document.root.meshes[index], graph.site(flat_index));
        Quota::Meshes.spend(1, &site)?;
        let has_joints =
            source.primitives.iter().any(|part| part.attributes.contains_key("JOINTS_0"));
        let skin = node.json.skin.filter(|_| has_joints);
        let skin = skin
            .map(|skin| document.follow("skins", &document.root.skins, skin, &site))
            .transpose()?;
        let joints = skin.as_ref().map(|(skin, _)| skin.joints.len());
        let built = if let Some(known) = built_meshes.get(&(index, joints)) {
            if let Some(built) = known {
                spend_on_copy(&scene.meshes[built.mesh], &site)?;
                scene.meshes.push(scene.meshes[built.mesh].clone());
            }
            known.clone()
        } else {
            let blank = Mesh::of_names(String::new(), names.morphs.clone());
            let built = build(graph, index, joints, blank, &mut materials)?.map(|(mesh, slots)| {
                scene.meshes.push(mesh);
                BuiltMesh { mesh: scene.meshes.len() - 1, slots }
            });
            built_meshes.entry((index, joints)).or_insert(built).clone()
        };
        let (Some(built), Some(mesh)) = (built, scene.meshes.last_mut()) else { continue };

        (mesh.name, mesh.is_hidden) = (names.mesh, node.is_hidden);
        let weights = node.json.weights.as_ref().unwrap_or(&source.weights);
        for (at, (morph, name)) in mesh.morphs.iter_mut().zip(names.morphs).enumerate() {
            let weight = weights.get(at).copied().filter(|&weight| is_usable(weight.into()));
            (morph.name, morph.default_weight) = (name, weight.unwrap_or(0.0));
        }
        match skin {
            Some((skin, site)) => mesh.binds = binds(graph, skin, &built.slots, &site)?,
            None => bind_rigidly(mesh, flat_index),
        }
        targets.meshes.push((flat_index, vec![true; mesh.morphs.len()]));
    }
    if built_meshes.is_empty() && !document.root.meshes.is_empty() {
        let site = document.site("meshes", 0);
        site.warn(WarningKind::SkippedGeometry, || {
            format!("the model has no mesh, since no node of the scene shows {site}")
        });
    }
    for (mesh, &(node, _)) in scene.meshes.iter_mut().zip(&targets.meshes) {
        instances::expand(mesh, graph, node)?;
    }
    (targets.materials, targets.baked_uvs) = (materials.indices(), materials.baked_uvs());
    (scene.materials, scene.images) = materials.finish();
    Ok(())
}

/// Fills `mesh`, which has its morphs' names, with all but its own name and its binds. Returns it
/// with each bind's slot, unless it has no faces.
fn build(
    graph: &GltfGraph,
    index: usize,
    joints: Option<usize>,
    mut mesh: Mesh,
    materials: &mut GltfMaterials,
) -> Result<Option<(Mesh, Vec<Option<usize>>)>> {
    let (document, whole) = (graph.document, graph.document.site("meshes", index));
    Quota::Steps.spend(joints.unwrap_or(0), &whole)?;
    let (mut weights, mut shared) = (Weights::new(joints.unwrap_or(0)), None::<Vertices>);
    for (at, primitive) in document.root.meshes[index].primitives.iter().enumerate() {
        let site = whole.join(format_args!("primitives[{at}]"));
        let skip = |why: &str| {
            site.warn(WarningKind::SkippedGeometry, || format!("{site} is left out: {why}"))
        };
        let Some(topology) = Topology::of(primitive, &site)? else {
            skip("only faces are converted");
            continue;
        };
        if !shared.as_ref().is_some_and(|vertices| vertices.are_shared_with(primitive)) {
            drop(shared.take());
            shared = Vertices::read(document, primitive, joints.is_some(), &site)?;
        }
        let part = shared
            .as_ref()
            .map(|vertices| PrimitiveFaces::read(document, primitive, topology, vertices, &site));
        let Some(mut part) = part.transpose()?.filter(|part| !part.triangles.is_empty()) else {
            skip("it has no faces");
            continue;
        };
        let (first, (material, layout)) =
            (mesh.positions.len() as u32, materials.get(primitive.material, &site)?);
        part.add_to(&mut mesh, &layout, materials.shows_colors(material))?;
        joints.map_or(Ok(()), |joints| part.weigh(&mut weights, joints, &mut mesh))?;
        part.triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner += first);
        mesh.submeshes.push(Submesh { material, triangles: part.triangles });
    }
    if mesh.submeshes.is_empty() {
        return Ok(None);
    }
    if mesh.uvs.is_empty() {
        mesh.uvs = vec![[0.0; 2]; mesh.second_uvs.len()];
    }
    transform_mesh(&mut mesh, document.basis, &whole)?;
    merge_submeshes(&mut mesh);
    Ok(Some((mesh, weights.finish())))
}

/// A skinned mesh follows its joints alone, wherever its own node is.
fn binds(
    graph: &GltfGraph,
    skin: &json::Skin,
    slots: &[Option<usize>],
    site: &Item,
) -> Result<Vec<Bind>> {
    let document = graph.document;
    let needed = slots.iter().flatten().max().map_or(0, |last| last + 1);
    let read = |index| {
        Accessor::read(document, index, site)?.at_least(needed, 16, site)?.floats([0.0; 16])
    };
    let matrices = skin.inverse_bind_matrices.map(read).transpose()?;
    let bind = |&slot: &Option<usize>| {
        let Some(slot) = slot else {
            return Ok(Bind { joint: None, inverse_bind: DAffine3::IDENTITY });
        };
        let cells =
            matrices.as_ref().map_or(Mat4::IDENTITY.to_cols_array(), |matrices| matrices[slot]);
        check_usable(&cells, slot, &site.join("inverseBindMatrices"))?;
        let inverse_bind =
            document.convert(DAffine3::from_mat4(DMat4::from_cols_array(&cells.map(f64::from))));
        if !is_moderate(&inverse_bind) {
            let limit = limits::MAGNITUDE;
            return Err(
                site.error(format!("an inverse bind of {site} passes the limit of {limit:e}"))
            );
        }
        let node = graph.flat_indices.get(skin.joints[slot]).copied().flatten();
        let node =
            node.ok_or_else(|| site.error(format!("joint {slot} of {site} is not in the scene")))?;
        Ok(Bind { joint: Some(node), inverse_bind })
    };
    slots.iter().map(bind).collect()
}
