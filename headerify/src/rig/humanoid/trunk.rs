//! Finds what lies between the limbs: hips, spine, neck, head and collarbones.

use glam::DVec3;

use super::tree::Tree;
use crate::scene::role::{Part, RoleMap, Side};

/// `thighs` and `arms` are the limbs' upper joints.
pub fn find(tree: &Tree, thighs: [usize; 2], arms: [usize; 2], up: DVec3, map: &mut RoleMap) {
    let middle = |[left, right]: [usize; 2]| tree.positions[left].midpoint(tree.positions[right]);
    let (pelvis, shoulders) = (middle(thighs), middle(arms));
    let torso = pelvis.distance(shoulders);
    let head = map.joint(Part::Head).or_else(|| head(tree, map, arms, pelvis, shoulders));
    let Some(top) = head.or_else(|| tree.common_ancestor(&arms)) else { return };
    let mut column: Vec<_> = tree.lineage(top).collect();
    column.reverse();

    // In Rigify's deform bones the limbs are not parented to the spine at all.
    let fork = tree.common_ancestor(&[thighs[0], thighs[1], top]);
    let fork = fork
        .filter(|&joint| tree.is_usable[joint] && tree.positions[joint].distance(pelvis) < torso);
    let usable = column.iter().copied().filter(|&joint| tree.is_usable[joint]);
    let Some(mut hips) = fork.or_else(|| tree.nearest(usable, pelvis)) else { return };
    let is_pelvis = |joint: usize| tree.names[joint].holds(&["pelvis", "hip"]);
    // Biped parents the thighs to the first spine joint.
    if !is_pelvis(hips) && tree.names[hips].holds(&["spine"]) {
        hips = tree.parent(hips).filter(|&parent| is_pelvis(parent)).unwrap_or(hips);
    }
    map.suggest(Part::Hips, [hips]);
    let Some(hips) = map.joint(Part::Hips) else { return };
    map.suggest(Part::Head, head);

    let is_between = |&joint: &usize| {
        joint > hips && Some(joint) != head && tree.is_usable[joint] && !is_pelvis(joint)
    };
    let between: Vec<_> = column.iter().copied().filter(is_between).collect();
    let named_neck = between.iter().position(|&joint| tree.names[joint].holds(&["neck"]));
    let arms_fork = tree.common_ancestor(&arms);
    let after_fork = between.iter().position(|&joint| Some(joint) == arms_fork).map(|at| at + 1);
    let is_high =
        |&joint: &usize| (tree.positions[joint] - shoulders).dot(shoulders - pelvis) > 0.0;
    let neck = named_neck.or(after_fork).or_else(|| between.iter().position(is_high));
    let (spine, neck) = between.split_at(neck.unwrap_or(between.len()));
    map.suggest(Part::Spine, spine.iter().copied());
    map.suggest(Part::Neck, neck.iter().copied());

    for (side, arm) in Side::BOTH.into_iter().zip(arms) {
        let own = tree.scene.ancestors(arm).take_while(|&joint| !tree.contains(joint, top));
        let own = own.filter(|&joint| {
            tree.is_usable[joint] && !tree.contains(joint, arms[1 - side as usize])
        });
        let is_collarbone = |&joint: &usize| {
            let name = &tree.names[joint];
            name.side == Some(side)
                && name.holds(&["clavicle", "collar", "shoulder"])
                && !tree.contains(arm, joint)
        };
        let collarbone = own.last().or_else(|| tree.usable().find(is_collarbone));
        map.suggest(Part::Shoulder.on(side), collarbone);
    }

    let ankle = map.joint(Part::Foot.on(Side::Left)).map_or(pelvis, |foot| tree.positions[foot]);
    let is_on_ground = |&joint: &usize| {
        (tree.positions[joint] - ankle).dot(up).abs() < 0.5 * ankle.distance(pelvis)
    };
    map.suggest(Part::Root, tree.scene.ancestors(hips).find(is_on_ground));
}

fn head(
    tree: &Tree,
    map: &RoleMap,
    arms: [usize; 2],
    pelvis: DVec3,
    shoulders: DVec3,
) -> Option<usize> {
    let is_central = |joint: usize| {
        tree.names[joint].side.is_none()
            && !tree
                .lineage(joint)
                .any(|above| map.role_of(above).is_some_and(|r| r.side.is_some()))
    };
    let rise = |joint: usize| (tree.positions[joint] - shoulders).dot(shoulders - pelvis);
    let is_named = |&joint: &usize| {
        let name = &tree.names[joint];
        (name.has_word(&["head", "skull", "頭"]) || name.stem.ends_with("head"))
            && !name.is_tip()
            && is_central(joint)
    };
    let named: Vec<_> = tree.usable().filter(is_named).collect();
    let skinned = named.iter().find(|&&joint| tree.is_skinned[joint]);
    if let Some(&named) = skinned.or(named.first()) {
        return Some(named);
    }

    // Climb the middle of the body from the chest, until it branches into a face or hair.
    let width = tree.distance(arms[0], arms[1]);
    let across = (tree.positions[arms[0]] - tree.positions[arms[1]]) / width;
    let is_inside = |&joint: &usize| {
        (tree.positions[joint] - shoulders).dot(across).abs() < 0.15 * width
            && is_central(joint)
            && !arms.iter().any(|&arm| tree.contains(joint, arm))
    };
    let top = |&joint: &usize| tree.below(joint).map(rise).fold(rise(joint), f64::max);
    let climb = |joint: usize| {
        tree.children(joint).filter(is_inside).max_by(|a, b| top(a).total_cmp(&top(b)))
    };
    let fork = tree.common_ancestor(&arms).and_then(climb).filter(|joint| top(joint) > 0.0);
    let mut head = fork.or_else(|| {
        let high = tree.usable().filter(|&joint| rise(joint) > 0.0).filter(is_inside);
        tree.nearest(high, shoulders)
    })?;
    let has_skin = tree.is_skinned.contains(&true);
    for steps in 0.. {
        let is_past_chest = rise(head) > 0.0;
        let Some(next) = climb(head).filter(|&next| !is_past_chest || rise(next) > rise(head))
        else {
            break;
        };
        let is_leaf = tree.children(next).next().is_none();
        let is_tip = is_leaf
            && if has_skin {
                !tree.is_skinned[next]
            } else {
                steps > 0
                    && tree.distance(head, next)
                        > 1.2 * tree.parent(head).map_or(0.0, |neck| tree.distance(neck, head))
            };
        if is_past_chest && (tree.children(head).count() > 1 || is_tip || tree.names[next].is_tip())
        {
            break;
        }
        head = next;
    }
    Some(head)
}
