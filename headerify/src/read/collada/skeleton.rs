//! Which nodes become joints.

use glam::DAffine3;

use super::graph::{Graph, Node};
use super::{Result, blender, graph};
use crate::read::common::Skeleton;
use crate::scene::Joint;

/// Keeps the nodes that meshes are bound to, the JOINT nodes, and the ancestors of both.
pub fn choose(graph: &Graph, bound: &[usize]) -> Skeleton {
    let mut kept: Vec<_> = graph.nodes.iter().map(|node| node.is_joint).collect();
    bound.iter().for_each(|&node| kept[node] = true);
    if !kept.contains(&true) {
        kept = untyped_bones(graph);
    }
    Skeleton::with_ancestors(kept, |node| graph.nodes[node].parent)
}

pub fn joints(graph: &Graph, skeleton: &Skeleton) -> Result<Vec<Joint>> {
    let describe = |index: usize| {
        let node = &graph.nodes[index];
        let rest = graph::local_transform(node.element)?;
        blender::warn_of_missing_tail(node.element)?;
        Ok(joint(node, rest))
    };
    skeleton.joints(describe, |node| graph.nodes[node].element)
}

/// A node as a joint, whose parent is still the index of a node.
pub fn joint(node: &Node, rest: DAffine3) -> Joint {
    Joint::new(node.name().to_owned(), node.parent, rest, node.is_joint)
}

/// The FBX exporter types a bone `NODE` if no skin uses it, so a file that is only a skeleton may
/// have no JOINT at all. Then every node is a bone, unless it holds a camera, a light or a skin.
fn untyped_bones(graph: &Graph) -> Vec<bool> {
    let holds_something = |tag: &str| tag.starts_with("instance_") && tag != "instance_node";
    let nodes = graph.nodes.iter();
    nodes.map(|node| !node.element.elements().any(|child| holds_something(child.tag()))).collect()
}
