//! VRM's humanoid bones, in versions 0 and 1 and in its animation files.

use std::collections::HashMap;

use crate::read::gltf::json;
use crate::scene::Stated;
use crate::scene::role::{Part, Role, RoleMap, Side};

/// Each human bone's name and node.
pub fn human_bones(root: &json::Root) -> impl Iterator<Item = (&str, usize)> {
    let json::RootExtensions { vrm_0, vrm_1, .. } = &root.extensions;
    let old = vrm_0.iter().flat_map(|vrm| &vrm.humanoid.human_bones).map(|bone| (&bone.bone, bone));
    let new = vrm_1.iter().flat_map(|vrm| &vrm.humanoid.human_bones);
    old.chain(new).filter_map(|(name, bone)| Some((name.as_str(), bone.node.0?)))
}

/// `joint_of` gives the joint of one of the file's nodes.
pub fn stated(root: &json::Root, joint_of: impl Fn(usize) -> Option<usize>) -> Stated {
    let nodes: HashMap<_, _> = human_bones(root).collect();
    let mut roles = RoleMap::default();
    for role in Role::all() {
        let side = role.side.map_or("", |side| if side == Side::Left { "left" } else { "right" });
        let joint = |name: &&str| joint_of(*nodes.get(&*format!("{side}{name}"))?);
        roles.suggest(role, bone_names(role.part).iter().filter_map(joint));
    }
    let faces_backwards = root.extensions.vrm_0.is_some() && root.extensions.vrm_1.is_none();
    Stated { roles, faces_backwards, ..Stated::default() }
}

/// From the hips outward. The versions name a thumb's three joints differently.
fn bone_names(part: Part) -> &'static [&'static str] {
    match part {
        Part::Root | Part::ForearmTwist => &[],
        Part::Hips => &["hips"],
        Part::Spine => &["spine", "chest", "upperChest"],
        Part::Neck => &["neck"],
        Part::Head => &["head"],
        Part::Shoulder => &["Shoulder"],
        Part::UpperArm => &["UpperArm"],
        Part::LowerArm => &["LowerArm"],
        Part::Hand => &["Hand"],
        Part::Thumb => &["ThumbMetacarpal", "ThumbProximal", "ThumbIntermediate", "ThumbDistal"],
        Part::Index => &["IndexProximal", "IndexIntermediate", "IndexDistal"],
        Part::Middle => &["MiddleProximal", "MiddleIntermediate", "MiddleDistal"],
        Part::Ring => &["RingProximal", "RingIntermediate", "RingDistal"],
        Part::Little => &["LittleProximal", "LittleIntermediate", "LittleDistal"],
        Part::UpperLeg => &["UpperLeg"],
        Part::LowerLeg => &["LowerLeg"],
        Part::Foot => &["Foot"],
        Part::Toes => &["Toes"],
    }
}
