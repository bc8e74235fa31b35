//! Reads glTF 2.0 into a [`Scene`].
//!
//! Only what the scene uses is decoded, so errors elsewhere are ignored. A message gives its
//! location as a path into the JSON, such as `animations[2].channels[0]`.

mod accessor;
mod animation;
mod container;
mod document;
mod draco;
mod graph;
mod instances;
mod json;
mod material;
mod mesh;
mod meshopt;
mod object;
mod pointer;
mod primitive;
mod sampler;
mod vertices;
mod vrm;

use self::animation::Targets;
use self::document::GltfDocument;
use self::graph::GltfGraph;
use crate::diagnostic::WarningKind;
use crate::read::common::{ClipRequest, Item, Reading, Result, Site, complete_clips};
use crate::scene::{Avatar, Joint, Material, Mesh, Scene};

/// Reads a model, or with a `request` a clip file.
pub fn read(reading: &Reading, request: Option<ClipRequest>) -> Result<Scene> {
    let (mut root, binary) = container::open(reading)?;
    vrm::upgrade_materials(&mut root);
    let document = GltfDocument::new(reading, &root, binary);
    let graph = GltfGraph::read(&document)?;
    if graph.nodes.is_empty() && (request.is_none() || root.animations.is_empty()) {
        let help = "export the whole scene, or select the model before exporting a selection";
        return Err(Item::new(reading, "the scene")
            .error("the glTF file has no scene with a node in it")
            .help(help.to_owned()));
    }
    let scene = Scene { basis: document.basis.matrix3, ..Scene::default() };
    match request {
        None => read_model(&graph, scene),
        Some(request) => read_clips(&graph, scene, request),
    }
}

fn read_model(graph: &GltfGraph, mut scene: Scene) -> Result<Scene> {
    let mut targets = Targets::default();
    mesh::read_all(graph, &mut scene, &mut targets)?;
    let skeleton = graph.skeleton(&scene.meshes, &vrm::spring_nodes(graph)?);
    scene.joints = skeleton.joints(|node| Ok(graph.joint(node)), |node| graph.site(node))?;
    skeleton.rebind(&mut scene.meshes);
    let joint_of = |node| skeleton.joint_of(graph.index_of(node)?);
    scene.stated = vrm::stated(graph.document.root, joint_of);
    let (springs, colliders) = vrm::springs(graph, &scene, joint_of)?;
    scene.avatar =
        Avatar { expressions: vrm::expressions(graph, &scene, &targets)?, springs, colliders };
    for node in (0..graph.nodes.len())
        .filter(|&node| graph.nodes[node].json.extensions.constraint.is_some())
    {
        let site = graph.site(node);
        site.warn(WarningKind::SkippedConstraint, || {
            format!("the constraint on {site} is left out, so it moves only as clips move it")
        });
    }
    for (joint, &node) in skeleton.nodes.iter().enumerate() {
        targets.joints.insert(graph.nodes[node].index, joint);
    }
    scene.clips = animation::clips(graph, &targets)?;
    Ok(scene)
}

fn read_clips(graph: &GltfGraph, mut scene: Scene, request: ClipRequest) -> Result<Scene> {
    let (document, mut owners) = (graph.document, Vec::new());
    for node in 0..graph.nodes.len() {
        scene.joints.push(graph.joint(node));
        if let Some(names) = mesh::MeshNames::of(graph, node)? {
            scene.meshes.push(Mesh::of_names(names.mesh, names.morphs));
            owners.push(node);
        }
    }
    if graph.nodes.is_empty() {
        scene.joints.push(Joint::new("root".to_owned(), None, Default::default(), false));
    }
    scene.stated = vrm::stated(document.root, |node| graph.index_of(node));
    let selection = (request.select)(&scene);
    let mut targets = Targets::default();
    for (joint, node) in graph.nodes.iter().enumerate() {
        if selection.joints[joint] {
            targets.joints.insert(node.index, joint);
        } else if node.is_bone {
            targets.unmatched.insert(node.index);
        }
    }
    targets.meshes = owners.into_iter().zip(selection.morphs.clone()).collect();
    for (index, json) in document.root.materials.iter().enumerate() {
        scene.materials.push(Material::plain(&material::name(json, index)));
        targets.materials.insert(index, index);
    }
    scene.clips = animation::clips(graph, &targets)?;
    if !scene.clips.is_empty() || document.root.animations.is_empty() {
        complete_clips(&mut scene, &selection, Item::new(document.reading, "animations"))?;
    }
    Ok(scene)
}
