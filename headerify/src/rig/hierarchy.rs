//! Which of a clip file's nodes drive which of the model's joints.

use super::names::match_joints;
use crate::scene::Scene;

pub struct Pairing<'a> {
    model: &'a Scene,
    source: &'a Scene,
    /// For each of the model's joints, its node in the clip file.
    pub nodes: Vec<Option<usize>>,
    /// For each node, the nearest one above it that has a joint.
    paired_above: Vec<Option<usize>>,
    /// For each joint, whether it is a bone, which a prop and the armature's own node are not.
    pub is_bone: Vec<bool>,
    /// The paired bones that have no paired bone above them.
    pub roots: Vec<usize>,
}

impl<'a> Pairing<'a> {
    pub fn by_name(model: &'a Scene, source: &'a Scene) -> Self {
        let mut is_bone: Vec<_> = model.joints.iter().map(|joint| joint.is_bone).collect();
        let skins = model.meshes.iter().filter(|mesh| mesh.binds.len() > 1);
        for joint in skins.flat_map(|mesh| &mesh.binds).filter_map(|bind| bind.joint) {
            is_bone[joint] = true;
        }
        let nodes = match_joints(&model.joints, &source.joints);
        let (mut roots, mut in_skeleton) = (Vec::new(), vec![false; nodes.len()]);
        for (joint, node) in nodes.iter().enumerate() {
            in_skeleton[joint] =
                model.joints[joint].parent.is_some_and(|parent| in_skeleton[parent]);
            if node.is_some() && is_bone[joint] && !in_skeleton[joint] {
                in_skeleton[joint] = true;
                roots.push(joint);
            }
        }
        let mut pairing = Self { model, source, nodes, paired_above: Vec::new(), is_bone, roots };
        pairing.find_paired_above();
        pairing
    }

    fn find_paired_above(&mut self) {
        let mut is_paired = vec![false; self.source.joints.len()];
        self.nodes.iter().flatten().for_each(|&node| is_paired[node] = true);
        self.paired_above.clear();
        for node in &self.source.joints {
            let above =
                |parent| if is_paired[parent] { Some(parent) } else { self.paired_above[parent] };
            self.paired_above.push(node.parent.and_then(above));
        }
    }

    /// Unpairs the ancestors of these joints, so that they stay at rest.
    pub fn unpair_above(&mut self, joints: &[usize]) {
        for above in joints.iter().flat_map(|&joint| self.model.ancestors(joint)) {
            self.nodes[above] = None;
        }
        self.find_paired_above();
    }

    /// Whether a paired joint has the same parent in both files, or none in either.
    pub fn has_same_parent(&self, joint: usize) -> bool {
        let above = self.nodes[joint].and_then(|node| self.paired_above[node]);
        self.model.joints[joint].parent.map(|parent| self.nodes[parent]) == above.map(Some)
    }

    /// The nodes whose product is a joint's transform, outermost first. Nodes that only the clip
    /// file has between a joint and its parent are part of the joint.
    pub fn chain(&self, joint: usize) -> Vec<usize> {
        let Some(node) = self.nodes[joint] else { return Vec::new() };
        let mut chain = vec![node];
        if self.has_same_parent(joint) {
            let between = |&above: &usize| Some(above) != self.paired_above[node];
            chain.extend(self.source.ancestors(node).take_while(between));
        }
        chain.reverse();
        chain
    }

    /// For each node, whether its motion can affect the model.
    pub fn used_nodes(&self) -> Vec<bool> {
        let mut used = vec![false; self.source.joints.len()];
        let roots = self.roots.iter().filter_map(|&root| self.nodes[root]);
        let above_roots = roots.flat_map(|node| self.source.ancestors(node));
        for node in (0..self.nodes.len()).flat_map(|joint| self.chain(joint)).chain(above_roots) {
            used[node] = true;
        }
        used
    }
}
