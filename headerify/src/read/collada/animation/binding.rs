//! Maps a document's nodes and morphs to the scene's.

use std::collections::{HashMap, HashSet};

use roxmltree::NodeId;

use crate::read::collada::document::ColladaDocument;
use crate::read::collada::element::Element;

/// A mesh, and one of its morphs.
type MorphIndex = (usize, usize);

pub struct TargetBinding<'a> {
    /// Where channels find their targets.
    pub document: &'a ColladaDocument<'a>,
    /// For each joint, its node, unless its channels are not wanted.
    pub nodes: Vec<Option<Element<'a>>>,
    /// Whether a joint that no channel drives gets a track too, as it does in a clip file.
    pub poses_every_joint: bool,
    /// For each node, its joints: one for each instance of it.
    joints: HashMap<NodeId, Vec<usize>>,
    /// The nodes that a skin names.
    bones: HashSet<NodeId>,
    /// For each `<morph>`, the scene's morphs that each of its targets drives.
    morphs: HashMap<NodeId, Vec<Vec<MorphIndex>>>,
}

impl<'a> TargetBinding<'a> {
    pub fn new(
        document: &'a ColladaDocument<'a>,
        nodes: Vec<Option<Element<'a>>>,
        poses_every_joint: bool,
    ) -> Self {
        let mut joints: HashMap<_, Vec<_>> = HashMap::new();
        for (joint, node) in nodes.iter().enumerate() {
            node.iter().for_each(|node| joints.entry(node.key()).or_default().push(joint));
        }
        Self {
            document,
            nodes,
            poses_every_joint,
            joints,
            bones: HashSet::new(),
            morphs: HashMap::new(),
        }
    }

    /// Binds a target of `element`, which is a `<morph>`, to one of the scene's morphs.
    pub fn add_morph(&mut self, element: Element, target: usize, morph: MorphIndex) {
        let targets = self.morphs.entry(element.key()).or_default();
        targets.resize(targets.len().max(target + 1), Vec::new());
        targets[target].push(morph);
    }

    pub fn add_bone(&mut self, node: Element) {
        self.bones.insert(node.key());
    }

    pub fn is_bone(&self, node: Element) -> bool {
        self.bones.contains(&node.key())
    }

    pub fn joints_of(&self, node: Element) -> &[usize] {
        self.joints.get(&node.key()).map_or(&[], Vec::as_slice)
    }

    pub fn has_morph(&self, morph: Element) -> bool {
        self.morphs.contains_key(&morph.key())
    }

    pub fn morphs_of(&self, morph: Element, target: usize) -> &[MorphIndex] {
        self.morphs
            .get(&morph.key())
            .and_then(|targets| targets.get(target))
            .map_or(&[], Vec::as_slice)
    }
}
