//! Reads Collada into a [`Scene`].
//!
//! Only what the scene uses is parsed, so errors elsewhere are ignored. Nothing recurses on the
//! file's structure, and whatever a file can multiply is counted against a quota.

mod animation;
mod asset;
mod blender;
mod clip_file;
mod document;
mod element;
mod escape;
mod graph;
mod manifest;
mod material;
mod mesh;
mod numbers;
mod open;
mod parts;
mod reference;
mod skeleton;
mod source;
mod transform;
mod xml;

use self::animation::{MaterialTargets, TargetBinding};
use self::document::ColladaDocument;
use self::graph::ColladaGraph;
use crate::read::common::{Archive, ClipRequest, Reading, Result, Site, decode_text};
use crate::scene::Scene;

/// Reads a model, or with a `request` a clip file.
pub fn read(reading: &Reading, request: Option<ClipRequest>) -> Result<Scene> {
    with_document(reading, |document| match request {
        None => read_model(document),
        Some(request) => clip_file::read(document, request),
    })
}

/// The path of the document that a `.zae` archive's manifest names, if it has one.
pub fn root_of(archive: &Archive) -> std::io::Result<Option<String>> {
    Ok(manifest::read(archive)?.map(|root| root.path))
}

fn with_document<T>(
    reading: &Reading,
    read: impl FnOnce(&ColladaDocument) -> Result<T>,
) -> Result<T> {
    let bytes = &reading.file.bytes;
    let text = decode_text(bytes, xml::encoding(bytes), reading);
    let xml = xml::parse(&reading.file.path, &text)?;
    let Some((joined, parts)) = parts::join(reading, &xml)? else {
        return read(&ColladaDocument::new(reading, &text, &xml, &[])?);
    };
    read(&ColladaDocument::new(reading, &text, &xml::parse(&reading.file.path, &joined)?, &parts)?)
}

fn read_model(document: &ColladaDocument) -> Result<Scene> {
    let graph = ColladaGraph::read(document)?;
    if graph.nodes.is_empty() {
        let help = match document.library("library_animations", "animation").next() {
            Some(_) => "a file of animations alone is a clip file: list it after its model",
            None => "export the whole scene, or select the model before exporting a selection",
        };
        let root = document.root();
        return Err(root.error("there is no scene with a node in it").help(help.to_owned()));
    }
    let mut scene = Scene { basis: document.root().basis().matrix3, ..Scene::default() };
    let uses = mesh::read_all(&graph, &mut scene)?;
    let skeleton = skeleton::choose(&graph, &uses.nodes);
    scene.joints = skeleton::joints(&graph, &skeleton)?;
    skeleton.rebind(&mut scene.meshes);

    let nodes = skeleton.nodes.iter().map(|&node| Some(graph.nodes[node].element));
    let mut binding = TargetBinding::new(document, nodes.collect(), false);
    uses.bones.iter().for_each(|&node| binding.add_bone(graph.nodes[node].element));
    for used in &uses.morphs {
        for (target, morph) in used.targets.clone().enumerate() {
            binding.add_morph(used.morph, target, (used.mesh, morph));
        }
    }
    scene.clips = animation::clips(
        document,
        &binding,
        &MaterialTargets::new(&graph, uses.owners.clone(), &uses.materials),
    )?;
    for used in
        uses.morphs.iter().filter(|used| used.targets.start > 0 && !mesh::is_relative(used.morph))
    {
        let morphs = &mut scene.meshes[used.mesh].morphs[..];
        mesh::fade_inner(used.morph, &used.targets, (used.mesh, morphs), &mut scene.clips)?;
    }
    Ok(scene)
}
