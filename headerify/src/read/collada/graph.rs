//! The scene's nodes as a flat list, with every `<instance_node>` expanded.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use glam::DAffine3;

use super::document::ColladaDocument;
use super::element::{Element, is_joint};
use super::escape::spellings;
use super::numbers::parse_number;
use super::{Result, blender, manifest, transform};
use crate::read::common::{Quota, Site, normalise};

pub struct Node<'a> {
    pub element: Element<'a>,
    pub parent: Option<usize>,
    /// The index after its last descendant.
    pub end: usize,
    /// Whether the file types it `JOINT`.
    pub is_joint: bool,
    pub is_hidden: bool,
    /// How many ancestors it has.
    pub depth: usize,
}

impl<'a> Node<'a> {
    pub fn name(&self) -> &'a str {
        self.element.label().unwrap_or("node")
    }
}

/// An attribute that can identify a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Handle {
    Sid,
    Id,
    Name,
}

pub struct ColladaGraph<'a> {
    pub document: &'a ColladaDocument<'a>,
    /// In depth-first order.
    pub nodes: Vec<Node<'a>>,
    /// A map for each kind of [`Handle`].
    called: [HashMap<Cow<'a, str>, Vec<usize>>; 3],
}

enum Visit<'a> {
    /// A `<node>` or an `<instance_node>`, and its parent.
    Enter(Element<'a>, Option<usize>),
    Leave(usize),
}

impl<'a> ColladaGraph<'a> {
    /// It has no nodes if the file has no scene.
    pub fn read(document: &'a ColladaDocument<'a>) -> Result<Self> {
        let mut graph = Self { document, nodes: Vec::new(), called: Default::default() };
        let mut visits = Vec::new();
        if let Some(scene) = visual_scene(document)? {
            plan_children(scene, None, &mut visits)?;
        }
        graph.walk(visits)?;
        graph.add_library_skeletons()?;
        Ok(graph)
    }

    /// A `<skeleton>` may name a node of a library that no scene instantiates. It becomes a root.
    fn add_library_skeletons(&mut self) -> Result<()> {
        for index in 0..self.nodes.len() {
            let instances = self.nodes[index].element.children("instance_controller");
            for skeleton in instances.flat_map(|instance| instance.children("skeleton")) {
                let url = skeleton.text();
                Quota::Steps.spend(16 + url.len(), skeleton)?;
                let is_absent = |root: &Element| {
                    root.attribute("id").is_some_and(|id| self.called(Handle::Id, id).is_empty())
                };
                let root = skeleton.find(url.trim(), &["node"])?.filter(is_absent);
                for top in root.into_iter().flat_map(Element::ancestors) {
                    Quota::Steps.spend(4, skeleton)?;
                    if top.parent().is_some_and(|parent| parent.tag() == "library_nodes") {
                        self.walk(vec![Visit::Enter(top, None)])?;
                    }
                }
            }
        }
        Ok(())
    }

    fn walk(&mut self, mut visits: Vec<Visit<'a>>) -> Result<()> {
        let mut open = HashSet::new();
        while let Some(visit) = visits.pop() {
            match visit {
                Visit::Leave(index) => {
                    self.nodes[index].end = self.nodes.len();
                    open.remove(&self.nodes[index].element.key());
                }
                Visit::Enter(entry, parent) => {
                    let element = match entry.tag() {
                        "node" => entry,
                        _ => entry.follow("url", &["node", "visual_scene"])?,
                    };
                    if !open.insert(element.key()) {
                        return Err(
                            entry.error(format!("{element} contains an instance of itself"))
                        );
                    }
                    let index = self.push(element, parent);
                    visits.push(Visit::Leave(index));
                    plan_children(element, Some(index), &mut visits)?;
                }
            }
        }
        Ok(())
    }

    fn push(&mut self, element: Element<'a>, parent: Option<usize>) -> usize {
        let index = self.nodes.len();
        for (called, attribute) in self.called.iter_mut().zip(["sid", "id", "name"]) {
            if let Some(value) = element.attribute(attribute) {
                spellings(value).for_each(|value| called.entry(value).or_default().push(index));
            }
        }
        let above = parent.map(|parent| &self.nodes[parent]);
        let is_hidden = is_hidden(element) || above.is_some_and(|above| above.is_hidden);
        let depth = above.map_or(0, |above| above.depth + 1);
        self.nodes.push(Node {
            element,
            parent,
            end: index + 1,
            is_joint: is_joint(element),
            is_hidden,
            depth,
        });
        index
    }

    /// In ascending order.
    pub fn called(&self, handle: Handle, value: &str) -> &[usize] {
        self.called[handle as usize].get(value).map_or(&[], Vec::as_slice)
    }

    /// The node, its parent, and so on.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// Chooses the node that `user` refers to, from candidates in ascending order: a JOINT if there
    /// is one, and then its closest relative, which is in the same instance of a character.
    pub fn choose(&self, mut nodes: Vec<usize>, user: usize) -> Result<Option<usize>> {
        if nodes.iter().any(|&node| self.nodes[node].is_joint) {
            nodes.retain(|&node| self.nodes[node].is_joint);
        } else if nodes.len() > 1 && nodes.contains(&user) {
            // The node that holds a skin is not its own bone.
            nodes.retain(|&node| node != user);
        }
        if nodes.len() > 1 {
            for scope in self.ancestors(user) {
                Quota::Steps.spend(4, self.nodes[user].element)?;
                let first = nodes.get(nodes.partition_point(|&node| node < scope));
                if let Some(&node) = first.filter(|&&node| node < self.nodes[scope].end) {
                    return Ok(Some(node));
                }
            }
        }
        Ok(nodes.first().copied())
    }

    /// A node's transform at rest, relative to an ancestor or else to the world.
    pub fn rest_within(&self, node: usize, ancestor: Option<usize>) -> Result<DAffine3> {
        let mut product = DAffine3::IDENTITY;
        for node in self.ancestors(node).take_while(|&node| Some(node) != ancestor) {
            let element = self.nodes[node].element;
            Quota::Steps.spend(16 * element.elements().count(), element)?;
            product = local_transform(element)? * product;
        }
        Ok(product)
    }
}

/// FCollada, OpenCOLLADA and the FBX exporter keep a node's visibility in an `<extra>`.
pub fn is_hidden(node: Element) -> bool {
    let techniques = node.children("extra").take(8).flat_map(|extra| extra.elements().take(8));
    let mut flags = techniques.filter_map(|technique| {
        technique.elements().take(64).find(|flag| flag.tag() == "visibility")
    });
    flags.any(|flag| flag.text().trim() == "false" || parse_number(flag.text().trim()) == Some(0.0))
}

fn plan_children<'a>(
    element: Element<'a>,
    index: Option<usize>,
    visits: &mut Vec<Visit<'a>>,
) -> Result<()> {
    // Comments and white space are walked over for each instance too.
    Quota::Steps.spend(4 * element.node.children().count(), element)?;
    for child in element.elements().rev() {
        Quota::Nodes.spend(1, child)?;
        if matches!(child.tag(), "node" | "instance_node")
            && !blender::is_early_copy_of_armature(child)
        {
            visits.push(Visit::Enter(child, index));
        }
    }
    Ok(())
}

/// The scene to show. The FBX exporter refers to its only one as `#`, and some scripts not at all.
fn visual_scene<'a>(document: &'a ColladaDocument<'a>) -> Result<Option<Element<'a>>> {
    let entry = document.reading.file.entry.as_ref();
    let chosen = entry.and_then(|entry| {
        let root = manifest::read(&entry.archive).ok()??;
        root.scene.filter(|_| normalise(&root.path) == normalise(&entry.path))
    });
    if let Some(id) = chosen
        && let Some(scene) = document.root().find(&format!("#{id}"), &["visual_scene"])?
    {
        return Ok(Some(scene));
    }
    let mut scenes = document.library("library_visual_scenes", "visual_scene");
    let first = scenes.next();
    let Some(instance) = document.library("scene", "instance_visual_scene").next() else {
        return Ok(first);
    };
    let url = instance.attribute("url").unwrap_or_default();
    match instance.find(url, &["visual_scene"])? {
        None if url == "#" || scenes.next().is_none() => Ok(first),
        None => instance.resolve(url, &["visual_scene"]).map(Some),
        found => Ok(found),
    }
}

/// A node's transform relative to its parent, in the output's space.
pub fn local_transform(node: Element) -> Result<DAffine3> {
    let own = transform::convert(transform::stated(node)?, node);
    Ok(blender::bone_tail_offset(node)?.map_or(own, |step| step * own))
}
