//! Finds arms and legs by the skeleton's shape, where names say nothing.

use glam::DVec3;

use super::ambiguity::{Ambiguity, list};
use super::tree::Tree;
use crate::rig::skin;
use crate::scene::role::{Part, RoleMap, Side};

/// Two branches of one joint that are about as long as each other.
struct BranchPair {
    paths: [Vec<usize>; 2],
    length: f64,
}

impl BranchPair {
    fn tips(&self, tree: &Tree) -> DVec3 {
        self.paths.iter().map(|path| tree.positions[path[path.len() - 1]] / 2.0).sum()
    }

    fn start(&self, tree: &Tree) -> DVec3 {
        let [left, right] = &self.paths;
        tree.positions[left[0]].midpoint(tree.positions[right[0]])
    }

    fn holds(&self, tree: &Tree, joint: usize) -> bool {
        self.paths.iter().any(|path| tree.contains(path[0], joint))
    }
}

/// Adds the limbs that the map lacks.
pub fn find_limbs(tree: &Tree, up: DVec3, map: &mut RoleMap) -> Result<(), Ambiguity> {
    let has = |map: &RoleMap, parts: [Part; 3]| {
        Side::BOTH.iter().all(|&side| parts.iter().all(|part| map.is_settled(part.on(side))))
    };
    if has(map, Part::LEG) && has(map, Part::ARM) {
        return Ok(());
    }
    let mut twins = twins(tree);
    let longest = twins.iter().map(|pair| pair.length).fold(0.0, f64::max);
    twins.retain(|pair| pair.length > 0.3 * longest);
    if !has(map, Part::LEG) {
        // A skirt hangs as low, but is not as long.
        let depth = |pair: &&BranchPair| pair.length * 0.1 - pair.tips(tree).dot(up);
        let given = Side::BOTH.into_iter().flat_map(|side| Part::LEG.map(|part| part.on(side)));
        let given: Vec<_> = given.filter_map(|role| map.joint(role)).collect();
        let fitting = twins.iter().filter(|pair| given.iter().all(|&j| pair.holds(tree, j)));
        let Some(legs) = fitting.max_by(|a, b| depth(a).total_cmp(&depth(b))) else {
            return Ok(());
        };
        let [Some(one), Some(other)] = legs.paths.each_ref().map(|path| leg(tree, path)) else {
            return Ok(());
        };
        let limbs = match side_of(tree, map, &legs.paths).or_else(|| by_toes(tree, up, one, other))
        {
            Some(Side::Left) => [one, other],
            Some(Side::Right) => [other, one],
            None => {
                let joints = list(tree.scene, &[one[0], other[0]]);
                let roles = Side::BOTH.map(|side| Part::UpperLeg.on(side));
                return Err(Ambiguity {
                    cause: format!("{joints} are legs, but nothing says which is the left"),
                    guesses: vec![(roles[0], Some(one[0])), (roles[1], Some(other[0]))],
                });
            }
        };
        suggest(map, Part::LEG, limbs);
    }
    if has(map, Part::ARM) { Ok(()) } else { find_arms(tree, twins, map) }
}

fn find_arms(tree: &Tree, mut twins: Vec<BranchPair>, map: &mut RoleMap) -> Result<(), Ambiguity> {
    let [Some(left), Some(right)] = Side::BOTH.map(|side| map.joint(Part::UpperLeg.on(side)))
    else {
        return Ok(());
    };
    let hips = tree.positions[left].midpoint(tree.positions[right]);
    let across = (tree.positions[left] - tree.positions[right]).normalize_or_zero();
    let leg = map
        .joint(Part::Foot.on(Side::Left))
        .map_or(tree.reach(left), |foot| tree.distance(left, foot));
    let given = Side::BOTH.into_iter().flat_map(|side| Part::ARM.map(|part| part.on(side)));
    let given: Vec<_> = given.filter_map(|role| map.joint(role)).collect();
    twins.retain(|pair| {
        pair.paths
            .iter()
            .all(|path| !tree.contains(left, path[0]) && !tree.contains(right, path[0]))
            && !pair.holds(tree, left)
            && pair.start(tree).distance(hips) > 0.2 * leg
            && given.iter().all(|&joint| pair.holds(tree, joint))
    });
    // Fingers distinguish arms from wings and plaits.
    let has_hands = |pair: &BranchPair| pair.paths.iter().all(|path| palm(tree, path).is_some());
    if twins.iter().any(has_hands) {
        twins.retain(has_hands);
    }
    twins.sort_by(|a, b| b.length.total_cmp(&a.length));
    let arms_of = |pair: &BranchPair| {
        let offset = |joint: usize| (tree.positions[joint] - pair.start(tree)).dot(across);
        let [one, other] = pair.paths.each_ref().map(|path| arm(tree, path, offset));
        let (one, other) = (one?, other?);
        Some(if offset(one[0]) > offset(other[0]) { [one, other] } else { [other, one] })
    };
    let likely = twins.iter().filter(|pair| pair.length > 0.75 * twins[0].length);
    match likely.filter_map(arms_of).collect::<Vec<_>>()[..] {
        [] => {}
        [only] => suggest(map, Part::ARM, only),
        ref several => {
            let lefts: Vec<_> =
                several.iter().map(|&[[left_upper_arm, ..], _]| left_upper_arm).collect();
            return Err(Ambiguity::between(tree.scene, Part::UpperArm.on(Side::Left), &lefts));
        }
    }
    Ok(())
}

fn suggest(map: &mut RoleMap, parts: [Part; 3], limbs: [[usize; 3]; 2]) {
    for (side, limb) in Side::BOTH.into_iter().zip(limbs) {
        parts.into_iter().zip(limb).for_each(|(part, joint)| map.suggest(part.on(side), [joint]));
    }
}

fn twins(tree: &Tree) -> Vec<BranchPair> {
    let mut found = Vec::new();
    for parent in (0..tree.positions.len()).filter(|&parent| tree.children(parent).nth(1).is_some())
    {
        let length = |path: &[usize]| tree.reach(path[0]) + tree.distance(parent, path[0]);
        let paths =
            tree.children(parent).map(|child| without_empty_links(tree, tree.path_from(child)));
        let mut paths: Vec<_> = paths.filter(|path| path.len() >= 3).collect();
        paths.sort_by(|a, b| length(b).total_cmp(&length(a)));
        paths.truncate(16);
        // A socket on one hand lengthens that arm, so only the first bones are compared.
        let unlikeness = |a: &[usize], b: &[usize]| {
            let bones = |path: &[usize]| {
                [(parent, path[0]), (path[0], path[1]), (path[1], path[2])]
                    .map(|(from, to)| tree.distance(from, to))
            };
            let gaps = bones(a).into_iter().zip(bones(b)).map(|(a, b)| (a - b).abs());
            (gaps.sum::<f64>() + 0.1 * (length(a) - length(b)).abs()) / length(a)
        };
        while paths.len() > 1 {
            let first = paths.remove(0);
            let unlike = |index: &usize| unlikeness(&first, &paths[*index]);
            let best = (0..paths.len()).min_by(|a, b| unlike(a).total_cmp(&unlike(b)));
            if let Some(best) = best.filter(|best| unlike(best) < 0.08) {
                let second = paths.remove(best);
                found.push(BranchPair { length: length(&second), paths: [first, second] });
            }
        }
    }
    found
}

/// Drops coincident joints. The last of them has all their rotations and is kept, unless an earlier
/// one branches.
fn without_empty_links(tree: &Tree, path: Vec<usize>) -> Vec<usize> {
    let forks = |index: usize| tree.children(path[index]).nth(1).is_some();
    let is_link = |index: usize| {
        path.get(index + 1).is_some_and(|&next| tree.is_on_parent(next)) && !forks(index)
            || index > 0 && tree.is_on_parent(path[index]) && forks(index - 1)
    };
    (0..path.len()).filter(|&index| !is_link(index)).map(|index| path[index]).collect()
}

/// The side of the first path, if a name or the map gives it.
fn side_of(tree: &Tree, map: &RoleMap, paths: &[Vec<usize>; 2]) -> Option<Side> {
    let of = |side: &dyn Fn(usize) -> Option<Side>| {
        let [one, other] = paths.each_ref().map(|path| path.iter().find_map(|&joint| side(joint)));
        if one == other { None } else { one.or(other.map(Side::other)) }
    };
    of(&|joint| map.role_of(joint)?.side).or_else(|| of(&|joint| tree.names[joint].side))
}

/// The side of the leg `one`, from the way that the feet point.
fn by_toes(tree: &Tree, up: DVec3, one: [usize; 3], other: [usize; 3]) -> Option<Side> {
    let ahead = |[_, _, foot]: [usize; 3]| {
        let mut points: Vec<_> = tree.below(foot).map(|joint| tree.positions[joint]).collect();
        if points.is_empty() {
            let skin = skin::of_part(tree.scene, |joint| joint == foot);
            points.extend(skin.iter().map(|vertex| vertex.position));
        }
        points
            .iter()
            .map(|&point| (point - tree.positions[foot]) / points.len() as f64)
            .sum::<DVec3>()
    };
    let across = (tree.positions[one[0]] - tree.positions[other[0]]).normalize_or_zero();
    let lead = (ahead(one) + ahead(other)).dot(across.cross(up)) / tree.distance(one[0], one[2]);
    (lead.abs() > 0.02).then_some(if lead > 0.0 { Side::Left } else { Side::Right })
}

/// The hip, knee and ankle on a path from the pelvis to the toes.
fn leg(tree: &Tree, path: &[usize]) -> Option<[usize; 3]> {
    let tip = path[path.len() - 1];
    let down = (tree.positions[tip] - tree.positions[path[0]]).try_normalize()?;
    let step = |index: usize| tree.positions[path[index + 1]] - tree.positions[path[index]];
    let whole = tree.reach(path[0]);
    let is_thigh = |&index: &usize| {
        step(index).length() > 0.15 * whole && step(index).normalize().dot(down) > 0.6
    };
    let hip = (0..path.len() - 2).find(is_thigh)?;
    // The foot bends away from the shin's line, or is much shorter than it.
    let is_ankle = |&index: &usize| {
        let (done, left) = (tree.distance(path[hip], path[index]), tree.reach(path[index]));
        let bends = || step(index).angle_between(step(index - 1)) > 0.6;
        index == path.len() - 1 || left < 0.15 * done || left < 0.8 * done && bends()
    };
    let ankle = (hip + 2..path.len()).find(is_ankle)?;
    Some([path[hip], halfway(tree, &path[hip..=ankle])?, path[ankle]])
}

/// The shoulder, elbow and wrist on a path from the chest to a fingertip. `offset` is how far a joint
/// is from the body's middle.
fn arm(tree: &Tree, path: &[usize], offset: impl Fn(usize) -> f64) -> Option<[usize; 3]> {
    let wrist = palm(tree, path);
    let end = wrist.map_or(path.len(), |wrist| wrist + 1);
    let whole = tree.distance(path[0], path[end - 1]);
    let is_shoulder = |&index: &usize| offset(path[index]).abs() > 0.17 * whole;
    let shoulder = (0..end - 2).find(is_shoulder).unwrap_or(end - 3);
    let path = &path[shoulder..end];
    // Twist joints halve the bones. Without them, the first bone is a large part of the arm.
    if tree.distance(path[0], path[1]) > 0.31 * tree.distance(path[0], path[path.len() - 1]) {
        return Some([path[0], path[1], path[2]]);
    }
    let path = if wrist.is_some() { path } else { &path[..path.len().min(5)] };
    Some([path[0], halfway(tree, path)?, path[path.len() - 1]])
}

/// The index in a path where the fingers branch off.
fn palm(tree: &Tree, path: &[usize]) -> Option<usize> {
    let is_finger = |&child: &usize| tree.children(child).next().is_some();
    (2..path.len()).find(|&index| {
        tree.children(path[index]).filter(is_finger).count() >= 2
            && tree.reach(path[index]) < tree.distance(path[0], path[index])
    })
}

/// The joint nearest to the middle of a path, excluding its ends.
fn halfway(tree: &Tree, path: &[usize]) -> Option<usize> {
    let [first, inner @ .., last] = path else { return None };
    let imbalance = |&j: &usize| (tree.distance(*first, j) - tree.distance(j, *last)).abs();
    inner.iter().copied().min_by(|a, b| imbalance(a).total_cmp(&imbalance(b)))
}
