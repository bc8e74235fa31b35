//! Finds a limb's fingers, toes and twist joints.

use super::implied::palms;
use super::tree::Tree;
use super::words::Name;
use crate::scene::role::{Part, RoleMap, Side};

/// The little finger comes before the ring finger, for the sake of `RingPinky`.
const FINGERS: [(Part, &[&str]); 5] = [
    (Part::Thumb, &["thumb", "親指"]),
    (Part::Little, &["pinky", "pinkie", "little", "small", "小指"]),
    (Part::Index, &["index", "pointer", "人指"]),
    (Part::Middle, &["mid", "中指"]),
    (Part::Ring, &["ring", "薬指"]),
];

pub fn is_finger(name: &Name) -> bool {
    name.holds(&["finger"]) || FINGERS.iter().any(|(_, words)| name.holds(words))
}

pub fn find(tree: &Tree, side: Side, map: &mut RoleMap) {
    if let Some([_, elbow, hand]) = map.limb(Part::ARM, side) {
        let forearm = tree.positions[hand] - tree.positions[elbow];
        let is_twist = |&joint: &usize| {
            let offset = tree.positions[joint] - tree.positions[elbow];
            !tree.contains(hand, joint)
                && (tree.contains(joint, hand) || tree.names[joint].is_twist())
                && offset.reject_from(forearm).length() < 0.15 * forearm.length()
        };
        map.suggest(Part::ForearmTwist.on(side), tree.below(elbow).filter(is_twist));
        // Palm bones that replace a hand joint are all children of the forearm.
        let top = tree.parent(hand).filter(|_| palms(tree, elbow, hand).len() > 1).unwrap_or(hand);
        let mut fingers = named_fingers(tree, top, hand);
        if top == hand && fingers.iter().all(|(part, _)| *part == Part::Thumb) {
            fingers.extend(fingers_by_shape(tree, hand));
        }
        // Motion capture's single joint for all the fingers is not mapped as a finger.
        for (part, chain) in fingers.into_iter().filter(|(_, chain)| chain.len() > 1) {
            map.suggest(part.on(side), chain.into_iter().take(3));
        }
    }
    if let Some([_, knee, foot]) = map.limb(Part::LEG, side) {
        let is_apart = |&joint: &usize| {
            tree.distance(foot, joint) > 0.1 * tree.distance(knee, foot)
                && !tree.names[joint].holds(&["heel", "metatars"])
                && (!tree.names[joint].is_tip() || tree.is_skinned[joint])
        };
        let named = |&joint: &usize| tree.names[joint].holds(&["toe", "ball"]);
        let toes = tree.below(foot).filter(is_apart).find(named);
        map.suggest(
            Part::Toes.on(side),
            toes.or_else(|| tree.path_from(foot).into_iter().find(is_apart)),
        );
    }
}

/// The fingers below `top`.
fn named_fingers(tree: &Tree, top: usize, hand: usize) -> Vec<(Part, Vec<usize>)> {
    let finger_of = |joint: usize| {
        let name = &tree.names[joint];
        let (part, _) = FINGERS.into_iter().find(|(_, words)| name.holds(words))?;
        let is_in_palm = name.holds(&["carpal", "palm", "inhand"]) && part != Part::Thumb;
        (!is_in_palm).then_some(part)
    };
    let chain = |(part, _)| {
        let joints = tree.below(top).filter(|&joint| finger_of(joint) == Some(part));
        let first =
            joints.max_by(|&a, &b| tree.reach(a).total_cmp(&tree.reach(b)).then(b.cmp(&a)))?;
        Some((part, phalanges(tree, hand, first, part)))
    };
    FINGERS.into_iter().filter_map(chain).collect()
}

/// The thumb starts nearest to the wrist, and the others follow in a row.
fn fingers_by_shape(tree: &Tree, hand: usize) -> Vec<(Part, Vec<usize>)> {
    let starts_finger = |&joint: &usize| {
        let is_branch = |joint: usize| tree.children(joint).count() > 1;
        tree.parent(joint).is_some_and(is_branch)
            && tree.children(joint).count() == 1
            && !tree.below(joint).any(is_branch)
    };
    let mut starts: Vec<_> = tree.below(hand).filter(starts_finger).take(6).collect();
    let span =
        |&start: &usize| tree.distance(hand, start) + tree.distance(hand, tree.path_from(start)[1]);
    let thumb = starts.iter().copied().min_by(|a, b| span(a).total_cmp(&span(b)));
    let Some(thumb) = thumb.filter(|_| (2..=5).contains(&starts.len())) else { return Vec::new() };
    starts.retain(|&start| start != thumb);
    // Along the row of knuckles, from the end that is nearer to the thumb.
    let knuckle = |start: usize| {
        tree.positions[phalanges(tree, hand, start, Part::Index).first().copied().unwrap_or(start)]
    };
    let middle = starts.iter().map(|&start| knuckle(start) - tree.positions[hand]).sum();
    let toward_thumb =
        (tree.positions[tree.path_from(thumb)[1]] - tree.positions[hand]).reject_from(middle);
    starts.sort_by(|&a, &b| knuckle(b).dot(toward_thumb).total_cmp(&knuckle(a).dot(toward_thumb)));
    let parts = [(Part::Thumb, thumb)].into_iter().chain(Part::FINGERS.into_iter().zip(starts));
    parts.map(|(part, start)| (part, phalanges(tree, hand, start, part))).collect()
}

/// The joints of the finger that starts at `first`, without its metacarpal and its tip.
fn phalanges(tree: &Tree, hand: usize, first: usize, part: Part) -> Vec<usize> {
    let mut path = tree.path_from(first);
    path.retain(|&joint| !tree.names[joint].is_tip() || tree.is_skinned[joint]);
    if part != Part::Thumb
        && path.len() > 3
        && tree.distance(hand, path[0]) < 0.45 * tree.distance(hand, path[1])
    {
        path.remove(0);
    }
    path
}
