//! From an instance, through its controllers, to a geometry.

use std::collections::{HashMap, HashSet};

use roxmltree::NodeId;

use crate::read::collada::Result;
use crate::read::collada::asset::Exporter;
use crate::read::collada::document::Document;
use crate::read::collada::element::Element;
use crate::read::common::Site;

/// The most morphs on one geometry. A longer chain is a circle.
const MORPHS: usize = 16;
const SHAPES: [&str; 2] = ["geometry", "controller"];

/// What a mesh is made of.
#[derive(Clone)]
pub struct Recipe<'a> {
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
    recipes: HashMap<NodeId, Recipe<'a>>,
}

impl<'a> Controllers<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self { unreferenced: unreferenced_morphs(document), recipes: HashMap::new() }
    }

    pub fn recipe(&mut self, instance: Element<'a>) -> Result<Recipe<'a>> {
        // A geometry and its controller can share an id, so the instance's kind goes first.
        let kind = instance.tag().trim_start_matches("instance_");
        let instantiated = prefer(instance, "url", kind)?;
        if let Some(recipe) = self.recipes.get(&instantiated.key()) {
            return Ok(recipe.clone());
        }
        let mut recipe =
            Recipe { instantiated, geometry: instantiated, skin: None, morphs: Vec::new() };
        while recipe.geometry.tag() == "controller" {
            let controller = recipe.geometry;
            let morph = controller.child("morph");
            let element = morph.map_or_else(|| controller.required_child("skin"), Ok)?;
            recipe.morphs.splice(..0, morph);
            if recipe.morphs.len() > MORPHS
                || morph.is_none() && recipe.skin.replace(element).is_some()
            {
                let cause =
                    format!("{instantiated} puts one <{}> on top of another", element.tag());
                let help = "a mesh can have one skin and a few morphs: merge them before exporting";
                return Err(element.error(cause).help(help.to_owned()));
            }
            recipe.geometry = prefer(element, "source", "geometry")?;
        }
        if recipe.skin.is_some() || matches!(instance.document.exporter, Exporter::Blender(..)) {
            let lost = self.unreferenced.get(&recipe.geometry.key());
            recipe.morphs.extend(lost.filter(|_| recipe.morphs.is_empty()));
        }
        self.recipes.insert(instantiated.key(), recipe.clone());
        Ok(recipe)
    }
}

/// The geometry or controller that an attribute refers to; one with `tag` if there is a choice.
fn prefer<'a>(element: Element<'a>, attribute: &str, tag: &str) -> Result<Element<'a>> {
    let found = element.find(element.attribute(attribute).unwrap_or_default(), &[tag])?;
    let tags = if tag == SHAPES[0] { SHAPES } else { [SHAPES[1], SHAPES[0]] };
    found.map_or_else(|| element.follow(attribute, &tags), Ok)
}

/// Blender writes shape keys as a morph that nothing refers to. It belongs to the mesh with the
/// same geometry.
fn unreferenced_morphs<'a>(document: &'a Document<'a>) -> HashMap<NodeId, Element<'a>> {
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
