//! The tree of nodes, and how each inherits its parent's scale.
//!
//! A node need not inherit its parent's scale as a plain matrix product would. Its *total scale* is
//! its own times that of its *scale source*, which is an ancestor or nothing. Where it does not
//! inherit normally, its transform undoes its parent's total scale, rotates, and applies its own.

use glam::{DAffine3, DMat3, DVec3};
use ufbx::{ElementType, InheritMode};

use super::document::{FbxDocument, Object};
use super::math::{flag, quaternion, vector};
use crate::read::common::{NodeInfo, Quota, Result, Site, Skeleton, is_usable, unusable};
use crate::scene::Joint;

/// The minimum magnitude of a scale that a child has to undo. A scale of zero cannot be undone.
pub const MIN_SCALE: f64 = 1e-4;

pub struct FbxNode<'a> {
    pub fbx: &'a ufbx::Node,
    pub parent: Option<usize>,
    pub scale_source: Option<usize>,
    /// The parent, if this node undoes its total scale.
    pub undone: Option<usize>,
    /// Whether some child undoes this node's scale.
    pub is_undone: bool,
    /// Whether no take can show it: it is switched off, in a hidden display layer, or a lower LOD.
    pub is_excluded: bool,
    /// Whether its own `Visibility` is on at rest.
    pub is_visible: bool,
    /// The parent, if this node inherits its visibility.
    pub visibility_parent: Option<usize>,
    /// Whether any of those hide it at rest.
    pub is_hidden: bool,
    pub is_bone: bool,
    /// At rest.
    pub total_scale: DVec3,
}

pub struct FbxGraph<'a> {
    pub document: &'a FbxDocument<'a>,
    /// In depth-first order, without the file's implicit root.
    pub nodes: Vec<FbxNode<'a>>,
    /// The index of each of ufbx's nodes.
    indices: Vec<Option<usize>>,
}

impl FbxNode<'_> {
    /// Its own scale, where the file states `scale`.
    pub fn own_scale(&self, scale: ufbx::Vec3) -> DVec3 {
        let min = if self.is_undone { MIN_SCALE } else { 0.0 };
        vector(scale).map(|part| if part.abs() < min { min.copysign(part) } else { part })
    }

    /// Relative to its parent, in the file's space. `total_scale` gives an ancestor's.
    pub fn local(
        &self,
        stated: &ufbx::Transform,
        total_scale: impl Fn(usize) -> DVec3,
    ) -> DAffine3 {
        let scale =
            self.own_scale(stated.scale) * self.scale_source.map_or(DVec3::ONE, &total_scale);
        let undo = self.undone.map_or(DVec3::ONE, |parent| total_scale(parent).recip());
        let rotation_scale =
            DMat3::from_quat(quaternion(stated.rotation)).mul_diagonal_scale(scale);
        let matrix3 = DMat3::from_diagonal(undo) * rotation_scale;
        DAffine3 { matrix3, translation: vector(stated.translation) }
    }
}

impl<'a> FbxGraph<'a> {
    pub fn read(document: &'a FbxDocument<'a>) -> Result<Self> {
        let fbx = document.fbx;
        Quota::Nodes.spend(fbx.nodes.len(), document.file())?;
        let mut graph = Self { document, nodes: Vec::new(), indices: vec![None; fbx.nodes.len()] };
        let mut in_hidden_layer = vec![false; fbx.nodes.len()];
        let hidden_layers = fbx.display_layers.iter().filter(|layer| !layer.visible);
        for node in hidden_layers.flat_map(|layer| &layer.nodes) {
            in_hidden_layer[node.element.typed_id as usize] = true;
        }

        let mut pending: Vec<_> = fbx.root_node.children.iter().rev().collect();
        while let Some(node) = pending.pop() {
            let id = node.element.typed_id as usize;
            graph.indices[id] = Some(graph.nodes.len());
            graph.push(node, in_hidden_layer[id]);
            pending.extend(node.children.iter().rev());
        }
        for bone in fbx.skin_clusters.iter().filter_map(|cluster| cluster.bone_node.as_ref()) {
            if let Some(index) = graph.index_of(bone) {
                graph.nodes[index].is_bone = true;
            }
        }
        Ok(graph)
    }

    fn push(&mut self, fbx: &'a ufbx::Node, in_hidden_layer: bool) {
        let is_special = |node: &ufbx::Node| node.inherit_mode != InheritMode::Normal;
        let parent = fbx.parent.as_ref().and_then(|parent| self.index_of(parent));
        let is_lower_lod = fbx.parent.as_ref().is_some_and(|parent| {
            parent.attrib_type == ElementType::LodGroup && !std::ptr::eq(&parent.children[0], fbx)
        });
        let is_excluded =
            is_lower_lod || in_hidden_layer || flag(&fbx.element, "Show") == Some(false);
        let visibility_parent =
            parent.filter(|_| flag(&fbx.element, "Visibility Inheritance") != Some(false));
        // Before version 6, only a take states visibility, and ufbx reads its lack as hidden.
        let is_visible = fbx.visible || self.document.fbx.metadata.version < 6000;
        let mut node = FbxNode {
            fbx,
            parent,
            scale_source: fbx.inherit_scale_node.as_ref().and_then(|source| self.index_of(source)),
            undone: parent.filter(|_| is_special(fbx)),
            is_undone: fbx.children.iter().any(|child| is_special(child)),
            is_excluded,
            is_visible,
            visibility_parent,
            is_hidden: is_excluded
                || !is_visible
                || visibility_parent.is_some_and(|parent| self.nodes[parent].is_hidden),
            is_bone: fbx.bone.is_some(),
            total_scale: DVec3::ONE,
        };
        node.total_scale = node.own_scale(fbx.local_transform.scale)
            * node.scale_source.map_or(DVec3::ONE, |source| self.nodes[source].total_scale);
        self.nodes.push(node);
    }

    /// `None` for the file's implicit root.
    pub fn index_of(&self, node: &ufbx::Node) -> Option<usize> {
        self.indices[node.element.typed_id as usize]
    }

    pub fn site(&self, node: usize) -> Object<'a> {
        self.document.object(&self.nodes[node].fbx.element)
    }

    /// A node, its scale source, that one's, and so on: their scales make its total scale.
    pub fn scale_chain(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].scale_source)
    }

    fn rest(&self, node: usize) -> DAffine3 {
        let node = &self.nodes[node];
        node.local(&node.fbx.local_transform, |above| self.nodes[above].total_scale)
    }

    /// An error in a node matters only if the node is used.
    pub fn check_rest(&self, node: usize) -> Result<()> {
        let cell = self.rest(node).to_cols_array().into_iter().find(|&cell| !is_usable(cell));
        cell.map_or(Ok(()), |cell| {
            let site = self.site(node);
            Err(site.error(format!("the transform of {site} holds {}", unusable(cell))))
        })
    }

    /// A node as a joint, whose parent is still the index of a node. It rests at the identity
    /// where [`Self::check_rest`] would fail.
    pub fn joint(&self, node: usize) -> Result<Joint> {
        let FbxNode { parent, is_bone, .. } = self.nodes[node];
        let rest = Some(self.rest(node)).filter(crate::scene::is_moderate).unwrap_or_default();
        let name = self.site(node).name_or("node")?.to_owned();
        Ok(Joint::new(name, parent, self.document.convert(rest), is_bone))
    }

    /// The bones, the nodes that meshes are `bound` to, the ancestors of both, and sockets. A file with
    /// none of these keeps all its plain nodes.
    pub fn skeleton(&self, bound: &[usize]) -> Skeleton {
        let mut kept: Vec<_> = self.nodes.iter().map(|node| node.is_bone).collect();
        bound.iter().for_each(|&node| kept[node] = true);
        let is_plain = |node: &FbxNode| {
            matches!(
                node.fbx.attrib_type,
                ElementType::Unknown | ElementType::Empty | ElementType::Marker
            )
        };
        if !kept.contains(&true) {
            kept = self.nodes.iter().map(is_plain).collect();
        }
        let candidate = |(index, node): (usize, &FbxNode)| NodeInfo {
            parent: node.parent,
            is_bone: node.is_bone,
            is_empty: is_plain(node) && self.check_rest(index).is_ok(),
        };
        Skeleton::with_ancestors(kept, |node| self.nodes[node].parent)
            .with_locators(self.nodes.iter().enumerate().map(candidate))
    }
}
