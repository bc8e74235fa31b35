//! Pairs a model's joints with a clip file's nodes, by name.

use std::collections::HashMap;

use crate::scene::Joint;
use crate::scene::prefix::{shared_prefix, without_namespace};

/// For each joint, the index of its node.
pub fn match_joints(joints: &[Joint], nodes: &[Joint]) -> Vec<Option<usize>> {
    let mut pairs = Pairs { nodes: vec![None; joints.len()], taken: vec![false; nodes.len()] };

    // Where a name repeats, pair bones with bones and other nodes with other nodes, in order, and
    // then the rest.
    let typed =
        |side: &[Joint]| side.iter().map(|node| (node.name.clone(), node.is_bone)).collect();
    pairs.add(typed(joints), typed(nodes), true);
    let keys = |side: &[Joint], key: &dyn Fn(&str) -> String| {
        side.iter().map(|node| key(&node.name)).collect()
    };
    pairs.add(keys(joints, &str::to_owned), keys(nodes, &str::to_owned), true);

    pairs.add(keys(joints, &letters), keys(nodes, &letters), false);
    let (model, clip) = (rig_prefix(joints), rig_prefix(nodes));
    // One side's prefix may be the start of a name on the other, so each is tried alone too.
    for (model, clip) in [("", ""), (model, ""), ("", clip), (model, clip)] {
        let bare = |name: &str, prefix: &str| {
            letters(without_namespace(name.strip_prefix(prefix).unwrap_or(name)))
        };
        pairs.add(
            keys(joints, &|name| bare(name, model)),
            keys(nodes, &|name| bare(name, clip)),
            false,
        );
    }
    pairs.nodes
}

struct Pairs {
    /// For each joint.
    nodes: Vec<Option<usize>>,
    /// For each node.
    taken: Vec<bool>,
}

/// The unpaired joints and nodes that share a key.
#[derive(Default)]
struct KeyGroup {
    joints: Vec<usize>,
    nodes: Vec<usize>,
}

impl Pairs {
    /// Pairs unpaired joints and nodes with equal keys: all of them if `in_order`, or else only
    /// unique matches.
    fn add<K: std::hash::Hash + Eq>(&mut self, joints: Vec<K>, nodes: Vec<K>, in_order: bool) {
        let mut sides: HashMap<K, KeyGroup> = HashMap::new();
        for (joint, key) in
            joints.into_iter().enumerate().filter(|&(joint, _)| self.nodes[joint].is_none())
        {
            sides.entry(key).or_default().joints.push(joint);
        }
        for (node, key) in nodes.into_iter().enumerate().filter(|&(node, _)| !self.taken[node]) {
            sides.entry(key).and_modify(|side| side.nodes.push(node));
        }
        for KeyGroup { joints, nodes } in sides.into_values() {
            if in_order || (joints.len(), nodes.len()) == (1, 1) {
                for (joint, node) in joints.into_iter().zip(nodes) {
                    (self.nodes[joint], self.taken[node]) = (Some(node), true);
                }
            }
        }
    }
}

/// A name without case, spaces and punctuation, which exporters replace or drop as they please.
pub fn letters(name: &str) -> String {
    let letters =
        name.chars().take(256).filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
    Some(letters.collect::<String>())
        .filter(|letters| !letters.is_empty())
        .unwrap_or_else(|| name.to_owned())
}

/// The prefix of a rig's bones.
fn rig_prefix(nodes: &[Joint]) -> &str {
    let typed = nodes.iter().any(|node| node.is_bone);
    let bones = nodes.iter().filter(|node| node.is_bone || !typed);
    shared_prefix(&bones.map(|node| node.name.as_str()).collect::<Vec<_>>())
}
