//! The scene's nodes as a flat list, and which of them become joints.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::document::GltfDocument;
use super::{json, vrm};
use crate::read::common::{Item, Quota, Result, Site, Skeleton};
use crate::scene::{Joint, Mesh};

pub struct GltfNode<'a> {
    pub json: &'a json::Node,
    /// In the file's list.
    pub index: usize,
    pub parent: Option<usize>,
    /// Whether a skin or a humanoid map lists it.
    pub is_bone: bool,
    pub is_hidden: bool,
}

pub struct GltfGraph<'a> {
    pub document: &'a GltfDocument<'a>,
    /// In depth-first order.
    pub nodes: Vec<GltfNode<'a>>,
    /// For each of the file's nodes, its index in `nodes`.
    pub flat_indices: Vec<Option<usize>>,
}

impl<'a> GltfGraph<'a> {
    pub fn read(document: &'a GltfDocument<'a>) -> Result<Self> {
        let root = document.root;
        let whole = Item::new(document.reading, "the scene");
        Quota::Nodes.spend(root.nodes.len(), &whole)?;
        let parents = parents(document)?;
        let mut graph =
            Self { document, nodes: Vec::new(), flat_indices: vec![None; root.nodes.len()] };
        if root.scenes.is_empty() {
            (0..parents.len()).try_for_each(|node| graph.add_tree(node, &parents, &whole))?;
        } else {
            let (scene, site) =
                document.follow("scenes", &root.scenes, root.scene.unwrap_or(0), &whole)?;
            scene.nodes.iter().try_for_each(|&node| graph.add_tree(node, &parents, &site))?;
        }
        // A skin's joints should be in the scene, and are not always.
        let mut is_used = vec![false; root.skins.len()];
        for skin in graph.nodes.iter().filter_map(|node| node.json.skin) {
            is_used.get_mut(skin).into_iter().for_each(|is_used| *is_used = true);
        }
        for (index, skin) in root.skins.iter().enumerate() {
            let site = document.site("skins", index);
            for &joint in &skin.joints {
                if is_used[index] {
                    graph.add_tree(joint, &parents, &site)?;
                }
                if let Some(&Some(flat_index)) = graph.flat_indices.get(joint) {
                    graph.nodes[flat_index].is_bone = true;
                }
            }
        }
        for (_, node) in vrm::human_bones(root) {
            if let Some(index) = graph.index_of(node) {
                graph.nodes[index].is_bone = true;
            }
        }
        Ok(graph)
    }

    /// Adds the tree that holds a node, unless it is there already.
    fn add_tree(&mut self, node: usize, parents: &[Option<usize>], user: &Item) -> Result<()> {
        let all = &self.document.root.nodes;
        let (_, site) = self.document.follow("nodes", all, node, user)?;
        if self.flat_indices[node].is_some() {
            return Ok(());
        }
        let above = std::iter::successors(Some(node), |&node| parents[node]);
        let top = above.take(all.len()).find(|&node| parents[node].is_none());
        let top =
            top.ok_or_else(|| site.error(format!("the nodes above {site} contain themselves")))?;
        let mut pending = vec![(top, None::<usize>)];
        while let Some((index, parent)) = pending.pop() {
            if self.flat_indices[index].is_some() {
                continue;
            }
            let (json, flat_index) = (&all[index], self.nodes.len());
            let is_hidden = json.extensions.visibility.visible == Some(false)
                || parent.is_some_and(|parent| self.nodes[parent].is_hidden);
            self.flat_indices[index] = Some(flat_index);
            self.nodes.push(GltfNode { json, index, parent, is_bone: false, is_hidden });
            pending.extend(json.children.iter().rev().map(|&child| (child, Some(flat_index))));
        }
        Ok(())
    }

    /// The index in `nodes` of one of the file's nodes.
    pub fn index_of(&self, node: usize) -> Option<usize> {
        *self.flat_indices.get(node)?
    }

    pub fn site(&self, node: usize) -> Item<'a> {
        self.document.site("nodes", self.nodes[node].index)
    }

    /// A node as a joint, whose parent is still the index of a node.
    pub fn joint(&self, node: usize) -> Joint {
        let GltfNode { json, index, parent, is_bone, .. } = self.nodes[node];
        let name =
            json::named(json.name.as_ref()).map_or_else(|| format!("node_{index}"), str::to_owned);
        Joint::new(name, parent, self.document.convert(local(json)), is_bone)
    }

    /// The bones, the nodes that `meshes` are bound to, the `needed` ones, and the empty nodes under bones, which are
    /// sockets. With none of these, every empty node is a bone.
    pub fn skeleton(&self, meshes: &[Mesh], needed: &[usize]) -> Skeleton {
        let is_empty = |node: &GltfNode| {
            node.json.mesh.is_none()
                && node.json.camera.is_none()
                && node.json.extensions.light.is_none()
        };
        let mut kept = Vec::<bool>::new();
        for node in &self.nodes {
            kept.push(
                node.is_bone || is_empty(node) && node.parent.is_some_and(|parent| kept[parent]),
            );
        }
        for node in meshes.iter().flat_map(|mesh| &mesh.binds).filter_map(|bind| bind.joint) {
            kept[node] = true;
        }
        needed.iter().for_each(|&node| kept[node] = true);
        if !kept.contains(&true) {
            kept = self.nodes.iter().map(is_empty).collect();
        }
        Skeleton::with_ancestors(kept, |node| self.nodes[node].parent)
    }
}

/// The parent of each of the file's nodes.
fn parents(document: &GltfDocument) -> Result<Vec<Option<usize>>> {
    let nodes = &document.root.nodes;
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate().filter(|(_, node)| !node.children.is_empty()) {
        let site = document.site("nodes", index);
        for &child in &node.children {
            let (_, child_site) = document.follow("nodes", nodes, child, &site)?;
            if let Some(other) = parents[child].replace(index).filter(|&other| other != index) {
                let cause = format!("{child_site} is a child of both nodes[{other}] and {site}");
                return Err(site.error(cause));
            }
        }
    }
    Ok(parents)
}

/// A node's scale, rotation and translation, in the file's space.
pub fn parts(node: &json::Node) -> (DVec3, DQuat, DVec3) {
    let stated = node
        .matrix
        .as_deref()
        .map(DMat4::from_cols_array)
        .filter(|matrix| *matrix != DMat4::IDENTITY);
    if let Some(matrix) = stated {
        let (scale, rotation, translation) =
            DAffine3::from_mat4(matrix).to_scale_rotation_translation();
        return (scale, if rotation.is_finite() { rotation } else { DQuat::IDENTITY }, translation);
    }
    let rotation =
        node.rotation.map_or(DVec4::W, |rotation| DVec4::from(rotation).normalize_or(DVec4::W));
    (
        node.scale.map_or(DVec3::ONE, DVec3::from),
        DQuat::from_vec4(rotation),
        node.translation.unwrap_or_default().into(),
    )
}

fn local(node: &json::Node) -> DAffine3 {
    match node.matrix.as_deref().map(DMat4::from_cols_array) {
        // Some exporters write an identity matrix beside the parts.
        Some(matrix) if matrix != DMat4::IDENTITY => DAffine3::from_mat4(matrix),
        _ => {
            let (scale, rotation, translation) = parts(node);
            DAffine3::from_scale_rotation_translation(scale, rotation, translation)
        }
    }
}
