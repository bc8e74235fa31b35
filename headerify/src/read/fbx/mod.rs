//! Reads FBX into a [`Scene`].
//!
//! ufbx parses the file and links its objects. It is asked to convert nothing and to add no helper
//! node: units, axes, pivots and inherit modes are folded in here, so that each joint is a node of
//! the file under its own name.

mod animation;
mod blend;
mod document;
mod graph;
mod load;
mod material;
mod math;
mod mesh;

use self::animation::ClipTargets;
use self::blend::FbxBlendChannel;
use self::document::FbxDocument;
use self::graph::FbxGraph;
use self::load::Content;
use crate::read::common::{ClipRequest, Quota, Reading, Result, Site, complete_clips};
use crate::scene::{Material, Mesh, Scene};

/// Reads a model, or with a `request` a clip file.
pub fn read(reading: &Reading, request: Option<ClipRequest>) -> Result<Scene> {
    let content = if request.is_some() { Content::Animation } else { Content::All };
    let parsed = load::load(reading, content)?;
    let document = FbxDocument::new(reading, &parsed);
    let graph = FbxGraph::read(&document)?;
    if graph.nodes.is_empty() {
        let help = "export the whole scene, or select the model before exporting a selection";
        return Err(document.file().error("there is no Model in the scene").help(help.to_owned()));
    }
    match request {
        None => read_model(&graph),
        Some(request) => read_clips(&graph, request),
    }
}

fn read_model(graph: &FbxGraph) -> Result<Scene> {
    let mut scene = Scene { basis: graph.document.basis.matrix3, ..Scene::default() };
    let uses = mesh::read_all(graph, &mut scene)?;
    let skeleton = graph.skeleton(&uses.nodes);
    skeleton.nodes.iter().try_for_each(|&node| graph.check_rest(node))?;
    scene.joints = skeleton.joints(|node| graph.joint(node), |node| graph.site(node))?;
    skeleton.rebind(&mut scene.meshes);

    let nodes = skeleton.nodes.iter().copied().map(Some).collect();
    let binding = ClipTargets {
        nodes,
        channels: uses.channels,
        owners: uses.owners,
        materials: uses.materials,
        unmatched: Vec::new(),
    };
    scene.clips = animation::clips(graph, &binding)?;
    Ok(scene)
}

fn read_clips(graph: &FbxGraph, request: ClipRequest) -> Result<Scene> {
    let document = graph.document;
    let mut scene = Scene { basis: document.basis.matrix3, ..Scene::default() };
    scene.joints = (0..graph.nodes.len()).map(|node| graph.joint(node)).collect::<Result<_>>()?;
    let mut binding = ClipTargets::default();
    for (index, node) in graph.nodes.iter().enumerate() {
        let Some(mesh) = &node.fbx.mesh else { continue };
        Quota::Meshes.spend(1, graph.site(index))?;
        let own = FbxBlendChannel::all_of(mesh, document)?;
        let names = own.iter().flat_map(|channel| &channel.targets).map(|target| &target.name);
        scene.meshes.push(Mesh::of_names(scene.joints[index].name.clone(), names.cloned()));
        binding.channels.push(own);
        binding.owners.push(index);
    }
    for (index, material) in document.fbx.materials.iter().enumerate() {
        scene.materials.push(Material::plain(&material.element.name));
        binding.materials.push((index, material));
    }

    let selection = (request.select)(&scene);
    for (index, (node, &is_selected)) in graph.nodes.iter().zip(&selection.joints).enumerate() {
        binding.nodes.push(is_selected.then_some(index));
        if is_selected {
            graph.check_rest(index)?;
        } else if node.is_bone {
            binding.unmatched.push(&node.fbx.element);
        }
    }
    for (own, selected) in binding.channels.iter_mut().zip(&selection.morphs) {
        let lacking = own.extract_if(.., |channel| !selected[channel.morphs()].contains(&true));
        binding.unmatched.extend(lacking.map(|channel| &channel.fbx.element));
    }
    scene.clips = animation::clips(graph, &binding)?;
    scene.clips.retain(|clip| {
        !clip.tracks.is_empty() || !clip.weights.is_empty() || !clip.curves.is_empty()
    });
    complete_clips(&mut scene, &selection, document.file())?;
    Ok(scene)
}
