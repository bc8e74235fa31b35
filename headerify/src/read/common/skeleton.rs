//! From the nodes that a reader keeps to a scene's joints.

use glam::DAffine3;

use super::Result;
use super::site::Site;
use crate::limits;
use crate::scene::{Joint, Mesh, is_moderate};

/// Some of a file's nodes, which are numbered in depth-first order.
pub struct Skeleton {
    /// The node of each joint, in ascending order.
    pub nodes: Vec<usize>,
    /// Those of the nodes that are only there as sockets, in ascending order.
    pub locators: Vec<usize>,
}

/// A node, as [`Skeleton::with_locators`] sees it.
pub struct NodeInfo {
    pub parent: Option<usize>,
    pub is_bone: bool,
    /// Whether it holds no mesh, camera or light.
    pub is_empty: bool,
}

impl Skeleton {
    /// The nodes that are `kept`, and their ancestors.
    pub fn with_ancestors(mut kept: Vec<bool>, parent: impl Fn(usize) -> Option<usize>) -> Self {
        for node in (0..kept.len()).rev() {
            if let Some(parent) = parent(node) {
                kept[parent] |= kept[node];
            }
        }
        Self { nodes: (0..kept.len()).filter(|&node| kept[node]).collect(), locators: Vec::new() }
    }

    /// Adds the empty nodes under bones, which are sockets.
    pub fn with_locators(mut self, nodes: impl Iterator<Item = NodeInfo>) -> Self {
        let mut holds_sockets = Vec::<bool>::new();
        for (index, node) in nodes.enumerate() {
            let is_locator = node.is_empty
                && node.parent.is_some_and(|parent| holds_sockets[parent])
                && self.joint_of(index).is_none();
            self.locators.extend(is_locator.then_some(index));
            holds_sockets.push(is_locator || node.is_bone);
        }
        self.nodes.extend(&self.locators);
        self.nodes.sort_unstable();
        self
    }

    pub fn joint_of(&self, node: usize) -> Option<usize> {
        self.nodes.binary_search(&node).ok()
    }

    /// Remaps binds from node indices to joint indices.
    pub fn rebind(&self, meshes: &mut [Mesh]) {
        for bind in meshes.iter_mut().flat_map(|mesh| &mut mesh.binds) {
            bind.joint = bind.joint.and_then(|node| self.joint_of(node));
        }
    }

    /// At least one joint. `describe` gives a node as a joint whose parent is a node.
    pub fn joints<S: Site>(
        &self,
        describe: impl Fn(usize) -> Result<Joint>,
        site: impl Fn(usize) -> S,
    ) -> Result<Vec<Joint>> {
        if let Some(&extra) = self.nodes.get(limits::JOINTS) {
            let cause = format!("{} joints pass the limit of {}", self.nodes.len(), limits::JOINTS);
            let help =
                "each node with a mesh of its own is a joint: join meshes that move together";
            return Err(site(extra).error(cause).help(help.to_owned()));
        }
        let (mut joints, mut worlds) = (Vec::new(), Vec::<DAffine3>::new());
        for &node in &self.nodes {
            let mut joint = describe(node)?;
            joint.is_locator = self.locators.binary_search(&node).is_ok();
            joint.is_added = joint.is_locator;
            joint.parent = joint.parent.and_then(|parent| self.joint_of(parent));
            let world = joint.parent.map_or(joint.rest, |parent| worlds[parent] * joint.rest);
            if !is_moderate(&joint.rest) || !is_moderate(&world) {
                let (site, limit) = (site(node), limits::MAGNITUDE);
                let cause = format!("{site} is moved or scaled past the limit of {limit:e}");
                return Err(site.error(cause));
            }
            joints.push(joint);
            worlds.push(world);
        }
        if joints.is_empty() {
            let (name, rest) = ("root".to_owned(), DAffine3::IDENTITY);
            joints.push(Joint::new(name, None, rest, false));
        }
        Ok(joints)
    }
}
