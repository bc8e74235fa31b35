//! Which nodes become joints.

use glam::DAffine3;

use super::graph::{ColladaGraph, Node};
use super::{Result, blender, graph};
use crate::read::common::{NodeInfo, Skeleton};
use crate::scene::Joint;

/// Keeps the nodes that meshes are bound to, the JOINT nodes, the ancestors of both, and sockets.
pub fn choose(graph: &ColladaGraph, bound: &[usize]) -> Skeleton {
    let mut kept: Vec<_> = graph.nodes.iter().map(|node| node.is_joint).collect();
    bound.iter().for_each(|&node| kept[node] = true);
    if !kept.contains(&true) {
        // The FBX exporter types a bone `NODE` if no skin uses it, so a bare skeleton may have no JOINT at all.
        kept = graph.nodes.iter().map(is_empty).collect();
    }
    let candidate = |node: &Node| NodeInfo {
        parent: node.parent,
        is_bone: node.is_joint,
        is_empty: is_empty(node)
            && node.parent.is_some()
            && graph::local_transform(node.element).is_ok(),
    };
    Skeleton::with_ancestors(kept, |node| graph.nodes[node].parent)
        .with_locators(graph.nodes.iter().map(candidate))
}

pub fn joints(graph: &ColladaGraph, skeleton: &Skeleton) -> Result<Vec<Joint>> {
    let describe = |index: usize| {
        let node = &graph.nodes[index];
        let rest = graph::local_transform(node.element)?;
        if skeleton.locators.binary_search(&index).is_err() {
            blender::warn_of_missing_tail(node.element)?;
        }
        Ok(joint(node, rest))
    };
    skeleton.joints(describe, |node| graph.nodes[node].element)
}

/// A node as a joint, whose parent is still the index of a node.
pub fn joint(node: &Node, rest: DAffine3) -> Joint {
    Joint::new(node.name().to_owned(), node.parent, rest, node.is_joint)
}

/// Whether it holds no mesh, skin, camera or light.
fn is_empty(node: &Node) -> bool {
    !node
        .element
        .elements()
        .any(|child| child.tag().starts_with("instance_") && child.tag() != "instance_node")
}
