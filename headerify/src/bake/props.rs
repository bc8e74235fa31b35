//! Separates the rig's joints from its props', and puts the props last.

use std::collections::HashMap;

use skin_runtime::internal::{Identity, Prop, hash};

use crate::scene::Scene;
use crate::space::Space;

/// The order of a baked skeleton's joints.
#[derive(Debug, serde::Serialize)]
pub struct JointOrder {
    #[serde(with = "crate::cache::plain")]
    pub identity: Identity,
    #[serde(with = "crate::cache::bulk")]
    pub props: Vec<Prop>,
    /// The new index of each joint of the file.
    pub indices: Vec<usize>,
}

impl JointOrder {
    /// Reorders the scene's joints. Those in `roles`, which the humanoid map uses, are part of the rig.
    pub fn apply(scene: &mut Scene, roles: &[usize], space: Space) -> Self {
        let count = scene.joints.len();
        let is_bone = bones(scene, roles);
        let is_prop = props(scene, &is_bone);
        let is_unlisted = unlisted(scene, &is_prop);
        let (locators, listed): (Vec<_>, Vec<_>) =
            (0..count).partition(|&joint| is_unlisted[joint]);
        let id = tree_hash(scene, &listed, |_| true, space);
        let armature = armature(scene, &is_bone, &is_prop);

        let (props, mut order): (Vec<_>, Vec<_>) =
            listed.iter().partition(|&&joint| is_prop[joint]);
        let rig_len = order.len();
        order.extend(props.iter().chain(&locators));
        let indices = scene.reorder_joints(&order);
        let rig = tree_hash(
            scene,
            &Vec::from_iter(0..rig_len),
            |joint| !armature.contains(&order[joint]),
            space,
        );

        let (mut rows, mut repeats) = (Vec::<Prop>::new(), HashMap::new());
        let file_indices = props
            .iter()
            .map(|joint| listed.partition_point(|other| other < joint))
            .chain(usize::from(Prop::UNLISTED)..);
        for (joint, file_index) in scene.joints[rig_len..].iter().zip(file_indices) {
            let repeat = *repeats.entry(&joint.name).and_modify(|count| *count += 1).or_insert(0);
            let anchor = joint.parent.map_or(u16::MAX, |parent| {
                parent.checked_sub(rig_len).map_or(parent as u16, |prop| rows[prop].anchor)
            });
            let id = hash(&[joint.name.as_bytes()]).wrapping_add(repeat);
            rows.push(Prop { id, file_index: file_index as u16, anchor });
        }
        Self {
            identity: Identity { id, rig, rig_len: rig_len as u16, len: count as u16 },
            props: rows,
            indices,
        }
    }
}

/// For each joint, whether it is one of the model's own bones, by its type, its skin or its role.
fn bones(scene: &Scene, roles: &[usize]) -> Vec<bool> {
    let mut is_bone: Vec<_> =
        scene.joints.iter().map(|joint| joint.is_bone && !joint.is_added).collect();
    for mesh in scene.meshes.iter().filter(|mesh| mesh.binds.len() > 1) {
        for joint in mesh.binds.iter().filter_map(|bind| bind.joint) {
            // Vertices with no weight follow the mesh's own node.
            is_bone[joint] |=
                scene.joints[joint].name != mesh.name && !scene.joints[joint].is_added;
        }
    }
    roles.iter().for_each(|&joint| is_bone[joint] = true);
    is_bone
}

/// A prop is a branch with no bone that carries a mesh, or that was added to the model.
///
/// A bare node stays in the rig: glTF has no way to say that a joint with no weights is a bone.
fn props(scene: &Scene, is_bone: &[bool]) -> Vec<bool> {
    let (mut subtree_has_bone, mut subtree_has_mesh) =
        (is_bone.to_vec(), vec![false; is_bone.len()]);
    let binds = scene.meshes.iter().flat_map(|mesh| &mesh.binds);
    binds.filter_map(|bind| bind.joint).for_each(|joint| subtree_has_mesh[joint] = true);
    for (index, joint) in scene.joints.iter().enumerate().rev() {
        if let Some(parent) = joint.parent {
            subtree_has_bone[parent] |= subtree_has_bone[index];
            subtree_has_mesh[parent] |= subtree_has_mesh[index] && !joint.is_added;
        }
    }
    let (has_bones, mut is_prop) = (is_bone.contains(&true), Vec::<bool>::new());
    for (index, joint) in scene.joints.iter().enumerate() {
        let starts_prop =
            !subtree_has_bone[index] && (joint.is_added || has_bones && subtree_has_mesh[index]);
        is_prop.push(starts_prop || joint.parent.is_some_and(|parent| is_prop[parent]));
    }
    is_prop
}

/// The branches of the rig that hold nothing but locators.
fn unlisted(scene: &Scene, is_prop: &[bool]) -> Vec<bool> {
    let mut is_bare: Vec<_> = scene
        .joints
        .iter()
        .zip(is_prop)
        .map(|(joint, &is_prop)| joint.is_locator && is_prop)
        .collect();
    for (index, joint) in scene.joints.iter().enumerate().rev() {
        joint.parent.into_iter().for_each(|parent| is_bare[parent] &= is_bare[index]);
    }
    for (index, joint) in scene.joints.iter().enumerate() {
        is_bare[index] &= joint.parent.is_some_and(|parent| is_bare[parent] || !is_prop[parent]);
    }
    is_bare
}

/// The ancestors of the first bone, which each exporter names differently. With no bones, it is the
/// root, if that has children.
fn armature(scene: &Scene, is_bone: &[bool], is_prop: &[bool]) -> Vec<usize> {
    match is_bone.iter().position(|&is_bone| is_bone) {
        Some(first) => scene.ancestors(first).collect(),
        None => scene
            .joints
            .get(1)
            .and_then(|second| second.parent)
            .filter(|_| !is_prop[1])
            .into_iter()
            .collect(),
    }
}

/// Hashes `joints`, which ascend and include their parents. Saved games and clips baked earlier
/// identify a skeleton by this hash, so its inputs must never change.
fn tree_hash(
    scene: &Scene,
    joints: &[usize],
    is_named: impl Fn(usize) -> bool,
    space: Space,
) -> u32 {
    let mut bytes = Vec::new();
    for &index in joints {
        let joint = &scene.joints[index];
        bytes.extend(joint.name.bytes().filter(|_| is_named(index)));
        // A separator that never occurs in UTF-8.
        bytes.push(0xff);
        bytes.extend(
            (joints.partition_point(|&other| other < joint.parent.unwrap_or(index)) as u16)
                .to_le_bytes(),
        );
    }
    hash(&[&bytes, &(space.scale as f32).to_le_bytes(), &[space.up as u8]])
}
