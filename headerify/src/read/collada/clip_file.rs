//! Reads a document for its clips alone.

use std::cell::RefCell;

use super::animation::{self, MaterialTargets, TargetBinding};
use super::document::ColladaDocument;
use super::graph::ColladaGraph;
use super::{Result, graph, mesh, skeleton, with_document};
use crate::read::common::{ClipRequest, Reading, Site};
use crate::scene::{Material, Mesh, Scene};

pub fn read(document: &ColladaDocument, request: ClipRequest) -> Result<Scene> {
    let graph = ColladaGraph::read(document)?;
    if !graph.nodes.is_empty() {
        return clips_on(&graph, document, request);
    }
    // Modding tools write files with only animations, which target the model's ids.
    let log = RefCell::default();
    let model = Reading::new(request.model, document.reading.options, &log);
    let read =
        with_document(&model, |model| Ok(clips_on(&ColladaGraph::read(model)?, document, request)));
    read.unwrap_or_else(|_| {
        let help = "export it with its skeleton, or use the Collada model that it was made for";
        Err(document.root().error("this clip file has no skeleton").help(help.to_owned()))
    })
}

/// The clips of `document`, whose channels target the nodes of `graph`.
fn clips_on<'a>(
    graph: &ColladaGraph<'a>,
    document: &'a ColladaDocument<'a>,
    request: ClipRequest,
) -> Result<Scene> {
    let stage = graph.document;
    let mut scene = Scene { basis: stage.root().basis().matrix3, ..Scene::default() };
    // An error in a node matters only if the node is selected.
    let joints = graph.nodes.iter().map(|node| {
        skeleton::joint(node, graph::local_transform(node.element).unwrap_or_default())
    });
    scene.joints = joints.collect();
    let controllers = stage.library("library_controllers", "controller");
    let morphs: Vec<_> = controllers.filter_map(|controller| controller.child("morph")).collect();
    for &morph in &morphs {
        // The model has the morph targets, so a clip file's own need not be complete.
        let names = mesh::target_names(morph).unwrap_or_default();
        scene.meshes.push(Mesh::of_names(String::new(), names));
    }
    if morphs.is_empty() && document.library("library_geometries", "geometry").next().is_some() {
        scene.meshes.push(Mesh::default());
    }

    // Visibility is matched by the names of the nodes that hold meshes.
    let mut owners = vec![usize::MAX; scene.meshes.len()];
    for (index, node) in
        graph.nodes.iter().enumerate().filter(|(_, node)| animation::has_mesh(node.element))
    {
        scene.meshes.push(Mesh::of_names(node.name().to_owned(), []));
        owners.push(index);
    }
    let materials: Vec<_> = stage.library("library_materials", "material").enumerate().collect();
    scene.materials = materials
        .iter()
        .map(|(_, own)| Material::plain(own.label().unwrap_or("material")))
        .collect();

    let selection = (request.select)(&scene);
    let nodes = graph.nodes.iter().zip(selection.joints);
    let nodes = nodes.map(|(node, is_selected)| is_selected.then_some(node.element));
    let mut binding = TargetBinding::new(stage, nodes.collect(), std::ptr::eq(stage, document));
    for (mesh, (&morph, targets)) in morphs.iter().zip(&selection.morphs).enumerate() {
        for target in (0..targets.len()).filter(|&target| targets[target]) {
            binding.add_morph(morph, target, (mesh, target));
        }
    }
    scene.clips =
        animation::clips(document, &binding, &MaterialTargets::new(graph, owners, &materials))?;
    Ok(scene)
}
