//! From an instance, through its controllers, to a geometry.

use std::collections::{HashMap, HashSet};

use roxmltree::NodeId;

use crate::read::collada::Result;
use crate::read::collada::asset::Exporter;
use crate::read::collada::document::ColladaDocument;
use crate::read::collada::element::Element;
use crate::read::common::Site;

/// The most morphs on one geometry. A longer chain is taken to be a cycle.
const MAX_MORPHS: usize = 16;
const MESH_TAGS: [&str; 2] = ["geometry", "controller"];

/// What a mesh is made of.
#[derive(Clone)]
pub struct MeshSources<'a> {
    /// The geometry or controller that the instance names.
    pub instantiated: Element<'a>,
    pub geometry: Element<'a>,
    pub skin: Option<Element<'a>>,
    /// The one on the geometry itself comes first.
    pub morphs: Vec<Element<'a>>,
}

pub struct Controllers<'a> {
    /// The morphs that nothing refers to, by their base geometry.
    unreferenced: HashMap<NodeId, Element<'a>>,
    mesh_sources: HashMap<NodeId, MeshSources<'a>>,
}

impl<'a> Controllers<'a> {
    pub fn new(document: &'a ColladaDocument<'a>) -> Self {
        Self { unreferenced: unreferenced_morphs(document), mesh_sources: HashMap::new() }
    }

    pub fn sources(&mut self, instance: Element<'a>) -> Result<MeshSources<'a>> {
        // A geometry and its controller can share an id, so prefer the instance's kind.
        let kind = instance.tag().trim_start_matches("instance_");
        let instantiated = prefer(instance, "url", kind)?;
        if let Some(sources) = self.mesh_sources.get(&instantiated.key()) {
            return Ok(sources.clone());
        }
        let mut sources =
            MeshSources { instantiated, geometry: instantiated, skin: None, morphs: Vec::new() };
        while sources.geometry.tag() == "controller" {
            let controller = sources.geometry;
            let morph = controller.child("morph");
            let element = morph.map_or_else(|| controller.required_child("skin"), Ok)?;
            sources.morphs.splice(..0, morph);
            if sources.morphs.len() > MAX_MORPHS
                || morph.is_none() && sources.skin.replace(element).is_some()
            {
                let cause =
                    format!("{instantiated} puts one <{}> on top of another", element.tag());
                let help = "a mesh can have one skin and a few morphs: merge them before exporting";
                return Err(element.error(cause).help(help.to_owned()));
            }
            sources.geometry = prefer(element, "source", "geometry")?;
        }
        if sources.skin.is_some() || matches!(instance.document.exporter, Exporter::Blender(..)) {
            let lost = self.unreferenced.get(&sources.geometry.key());
            sources.morphs.extend(lost.filter(|_| sources.morphs.is_empty()));
        }
        self.mesh_sources.insert(instantiated.key(), sources.clone());
        Ok(sources)
    }
}

/// The geometry or controller that an attribute refers to; one with `tag` if there is a choice.
fn prefer<'a>(element: Element<'a>, attribute: &str, tag: &str) -> Result<Element<'a>> {
    let found = element.find(element.attribute(attribute).unwrap_or_default(), &[tag])?;
    let tags = if tag == MESH_TAGS[0] { MESH_TAGS } else { [MESH_TAGS[1], MESH_TAGS[0]] };
    found.map_or_else(|| element.follow(attribute, &tags), Ok)
}

/// Blender writes shape keys as a morph that nothing refers to. It belongs to the mesh with the
/// same geometry.
fn unreferenced_morphs<'a>(document: &'a ColladaDocument<'a>) -> HashMap<NodeId, Element<'a>> {
    let controllers = || document.library("library_controllers", "controller");
    let morphs: Vec<_> = controllers().filter_map(|controller| controller.child("morph")).collect();
    if morphs.is_empty() {
        return HashMap::new();
    }
    let target = |element: Element<'a>, attribute, tag| {
        element.find(element.attribute(attribute)?, &[tag]).ok()?.map(Element::key)
    };
    let skins = controllers().filter_map(|controller| controller.child("skin"));
    let instances = document.root().descendants("instance_controller");
    let users = skins.chain(morphs.iter().copied());
    let referenced: HashSet<_> = (users.filter_map(|skin| target(skin, "source", "controller")))
        .chain(instances.filter_map(|instance| target(instance, "url", "controller")))
        .collect();
    (morphs.into_iter().rev())
        .filter(|morph| morph.parent().is_some_and(|parent| !referenced.contains(&parent.key())))
        .filter_map(|morph| Some((target(morph, "source", "geometry")?, morph)))
        .collect()
}
