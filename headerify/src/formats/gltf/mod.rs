//! Reads glTF 2.0 into a [`Scene`].
//!
//! Only what the scene uses is decoded, so a fault in anything else is no fault. A message names
//! its place by a path into the JSON, such as `animations[2].channels[0]`.

mod accessor;
mod animation;
mod container;
mod document;
mod draco;
mod graph;
mod json;
mod material;
mod mesh;
mod meshopt;
mod primitive;
mod sampler;
mod vertices;
mod vrm;

use self::animation::Targets;
use self::document::Document;
use self::graph::Graph;
use crate::import::{ClipRequest, Item, Reading, Result, complete_clips};
use crate::scene::{Mesh, Scene};

/// Reads a model, or with a `request` a clip file.
pub fn read(reading: &Reading, request: Option<ClipRequest>) -> Result<Scene> {
    let (root, binary) = container::open(reading)?;
    let document = Document::new(reading, &root, binary);
    let graph = Graph::read(&document)?;
    let scene = Scene { basis: document.basis.matrix3, ..Scene::default() };
    match request {
        None => read_model(&graph, scene),
        Some(request) => read_clips(&graph, scene, request),
    }
}

fn read_model(graph: &Graph, mut scene: Scene) -> Result<Scene> {
    let mut targets = Targets::default();
    for (mesh, node) in mesh::read_all(graph, &mut scene)?.into_iter().enumerate() {
        targets.add_mesh(
            graph.nodes[node].index,
            mesh,
            vec![true; scene.meshes[mesh].morphs.len()],
        );
    }
    let skeleton = graph.skeleton(&scene.meshes);
    scene.joints = skeleton.joints(|node| Ok(graph.joint(node)), |node| graph.site(node))?;
    skeleton.rebind(&mut scene.meshes);
    scene.stated =
        vrm::stated(graph.document.root, |node| skeleton.joint_of(graph.index_of(node)?));
    for (joint, &node) in skeleton.nodes.iter().enumerate() {
        targets.add_joint(graph.nodes[node].index, joint);
    }
    scene.clips = animation::clips(graph.document, &targets)?;
    Ok(scene)
}

fn read_clips(graph: &Graph, mut scene: Scene, request: ClipRequest) -> Result<Scene> {
    let (document, mut owners) = (graph.document, Vec::new());
    for node in 0..graph.nodes.len() {
        scene.joints.push(graph.joint(node));
        if let Some(names) = mesh::Names::of(graph, node)? {
            scene.meshes.push(Mesh::of_names(names.mesh, names.morphs));
            owners.push(graph.nodes[node].index);
        }
    }
    scene.stated = vrm::stated(document.root, |node| graph.index_of(node));
    let selection = (request.select)(&scene);
    let mut targets = Targets::default();
    for (joint, node) in graph.nodes.iter().enumerate() {
        if selection.joints[joint] {
            targets.add_joint(node.index, joint);
        } else if node.is_bone {
            targets.add_unmatched(node.index);
        }
    }
    for (mesh, (owner, morphs)) in owners.into_iter().zip(&selection.morphs).enumerate() {
        targets.add_mesh(owner, mesh, morphs.clone());
    }
    scene.clips = animation::clips(document, &targets)?;
    if !scene.clips.is_empty() || document.root.animations.is_empty() {
        complete_clips(&mut scene, &selection, Item::new(document.reading, "animations"))?;
    }
    Ok(scene)
}
