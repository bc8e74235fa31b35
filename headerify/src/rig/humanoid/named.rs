//! Finds arms and legs by their names.
//!
//! Schemes disagree on the top of a limb: `LeftShoulder` is Mixamo's collarbone and others' upper
//! arm. They agree on elbows and knees, so the search starts there and follows the hierarchy.

use glam::DVec3;

use super::ambiguity::{Ambiguity, list};
use super::extremities::is_finger;
use super::tree::Tree;
use super::words::Name;
use crate::scene::role::{Part, RoleMap, Side};

pub struct Limb {
    pub parts: [Part; 3],
    upper: &'static [&'static str],
    middle: &'static [&'static str],
    /// The whole limb's name. It means the middle joint only below an upper one, as in Mixamo's
    /// `LeftUpLeg` and `LeftLeg`.
    whole: &'static str,
    end: &'static [&'static str],
}

pub const ARM: Limb = Limb {
    parts: Part::ARM,
    upper: &["upperarm", "uparm", "armupper", "humerus", "shldr"],
    middle: &["forearm", "lowerarm", "lowarm", "loarm", "armlower", "elbow", "radius", "ひじ"],
    whole: "arm",
    end: &["hand", "wrist", "手首"],
};

pub const LEG: Limb = Limb {
    parts: Part::LEG,
    upper: &["thigh", "upleg", "upperleg", "legupper", "femur"],
    middle: &["shin", "calf", "knee", "lowerleg", "lowleg", "loleg", "leglower", "tibia", "ひざ"],
    whole: "leg",
    end: &["foot", "ankle", "足首"],
};

impl Limb {
    /// Adds what the names say of this limb to the map.
    pub fn find(
        &self,
        tree: &Tree,
        side: Side,
        up: DVec3,
        map: &mut RoleMap,
    ) -> Result<(), Ambiguity> {
        let [upper, middle, end] = self.parts.map(|part| part.on(side));
        let search = LimbSearch { limb: self, tree, side };
        if !map.is_settled(middle) {
            match search.middles(map.joint(upper))[..] {
                [] => {
                    search.short_limb(map);
                    return Ok(());
                }
                [only] => map.suggest(middle, [only]),
                [one, other, ..]
                    if self.parts == Part::LEG && are_fore_and_hind(tree, [one, other], up) =>
                {
                    let legs = list(tree.scene, &[one, other]);
                    return Err(Ambiguity::new(format!("it stands on all fours, on {legs}")));
                }
                ref several => return Err(Ambiguity::between(tree.scene, middle, several)),
            }
        }
        let Some(knee) = map.joint(middle) else { return Ok(()) };
        let found = search.end(knee);
        map.suggest(upper, search.upper(knee, found.filter(|&end| tree.contains(knee, end))));
        map.suggest(end, found);
        if !map.is_settled(end) {
            map.set(end, Vec::new());
        }
        Ok(())
    }
}

/// One limb on one side.
struct LimbSearch<'a> {
    limb: &'a Limb,
    tree: &'a Tree<'a>,
    side: Side,
}

impl LimbSearch<'_> {
    fn is_plain(&self, joint: usize) -> bool {
        self.tree.is_usable[joint] && !self.tree.names[joint].is_twist()
    }

    fn says(&self, joint: usize, words: &[&str]) -> bool {
        let name = &self.tree.names[joint];
        self.is_plain(joint) && name.side == Some(self.side) && name.holds(words)
    }

    /// The joints that could be the elbow or the knee.
    fn middles(&self, upper: Option<usize>) -> Vec<usize> {
        let Self { limb, tree, .. } = *self;
        let is_under_upper = |joint: usize| {
            self.says(joint, &[limb.whole])
                && !self.says(joint, limb.upper)
                && tree.scene.ancestors(joint).take(4).any(|above| self.says(above, limb.upper))
        };
        let fits = |&joint: &usize| {
            (self.says(joint, limb.middle) || is_under_upper(joint))
                && upper.is_none_or(|upper| tree.contains(upper, joint))
        };
        let has_end = |joint| tree.below(joint).any(|below| self.says(below, limb.end));
        likeliest(tree, tree.usable().filter(fits).collect(), has_end)
    }

    /// The limb's upper joint. Its bone may be split into several, and may have a zero-length
    /// parent with the same name.
    fn upper(&self, middle: usize, end: Option<usize>) -> Option<usize> {
        let tree = self.tree;
        let is_apart = |&joint: &usize| tree.distance(joint, middle) > 1e-3 * tree.span();
        let above = || tree.scene.ancestors(middle).take(6).filter(is_apart);
        let is_named = |&joint: &usize| self.says(joint, self.limb.upper);
        let lowest =
            above().find(is_named).or_else(|| above().find(|&joint| self.is_plain(joint)))?;
        let bone = |joint: usize| tree.positions[joint] - tree.positions[middle];
        let is_in_line = |&joint: &usize| bone(joint).angle_between(bone(lowest)) < 0.17;
        let is_limb_named =
            |&joint: &usize| is_named(&joint) && is_in_line(&joint) && !tree.is_on_parent(joint);
        if is_named(&lowest) {
            return above().filter(is_limb_named).last().or(Some(lowest));
        }
        // A limb's two bones are about as long as each other.
        let lower = end.map_or(0.0, |end| tree.distance(middle, end));
        let mismatch = |&joint: &usize| (bone(joint).length() / lower).ln().abs();
        let own = above()
            .take_while(is_in_line)
            .filter(|&joint| tree.names[joint].side == Some(self.side));
        let best = own.min_by(|a, b| mismatch(a).total_cmp(&mismatch(b)));
        best.filter(|_| bone(lowest).length() < 0.7 * lower).or(Some(lowest))
    }

    fn end(&self, middle: usize) -> Option<usize> {
        let Self { limb, tree, .. } = *self;
        let is_named = |&joint: &usize| self.says(joint, limb.end);
        // A foot that was its own IK target is parented to the root.
        let loose =
            || likeliest(tree, tree.usable().filter(is_named).collect(), |_| true).first().copied();
        let is_next = |&joint: &usize| {
            self.is_plain(joint) && tree.distance(middle, joint) > 1e-3 * tree.span()
        };
        let next = || tree.path_from(middle).into_iter().find(is_next);
        let end = tree.below(middle).find(is_named).or_else(loose).or_else(next)?;
        // Where there is a wrist and then a hand, it is the hand that bends.
        let is_hand = |&joint: &usize| {
            let name = &tree.names[joint];
            tree.names[end].holds(&["wrist"])
                && self.says(joint, &["hand"])
                && !(name.is_tip() || name.is_helper() || is_finger(name))
                && tree.distance(end, joint) < 0.5 * tree.distance(middle, end)
        };
        Some(tree.children(end).find(is_hand).unwrap_or(end))
    }

    /// Maps a limb whose names show no elbow or knee, if it has too few joints to find one by shape.
    fn short_limb(&self, map: &mut RoleMap) -> Option<()> {
        let Self { limb, tree, side } = *self;
        let is_top = |&joint: &usize| {
            self.says(joint, limb.upper)
                || self.says(joint, &[""]) && tree.names[joint].has_word(&[limb.whole])
        };
        let [upper] = likeliest(tree, tree.usable().filter(is_top).collect(), |_| true)[..] else {
            return None;
        };
        let mut path = tree.path_from(upper);
        path.retain(|&joint| {
            joint == upper || tree.is_skinned[joint] || !tree.names[joint].is_tip()
        });
        let chains = match path[1..] {
            [] => [vec![upper], vec![], vec![]],
            [end, ..] if self.says(end, limb.end) => [vec![upper], vec![], vec![end]],
            [middle] => [vec![upper], vec![middle], Vec::from_iter(self.end(middle))],
            _ => return None,
        };
        let is_free =
            |&joint: &usize| map.role_of(joint).is_none_or(|role| limb.parts.contains(&role.part));
        chains.iter().flatten().all(is_free).then_some(())?;
        for (part, joints) in limb.parts.into_iter().zip(chains) {
            if !map.is_settled(part.on(side)) {
                map.set(part.on(side), joints);
            }
        }
        Some(())
    }
}

/// Refuses a quadruped, whose names distinguish front and hind legs even if it stands on two.
pub fn refuse_animal(tree: &Tree) -> Result<(), Ambiguity> {
    let leg_called = |words: &[&str]| {
        let is_leg = |name: &Name| {
            name.side.is_some() && name.holds(&["leg", "foot", "paw"]) && name.has_word(words)
        };
        tree.usable().find(|&joint| is_leg(&tree.names[joint]))
    };
    match leg_called(&["front", "fore"]).zip(leg_called(&["back", "hind", "rear"])) {
        Some((front, hind))
            if !tree.usable().any(|joint| {
                tree.names[joint].holds(&["arm"]) && tree.names[joint].side.is_some()
            }) =>
        {
            Err(Ambiguity::new(format!(
                "it has four legs, such as {}",
                list(tree.scene, &[front, hind])
            )))
        }
        _ => Ok(()),
    }
}

/// Whether two knees of one side stand one behind the other.
fn are_fore_and_hind(tree: &Tree, [one, other]: [usize; 2], up: DVec3) -> bool {
    let gap = tree.positions[one] - tree.positions[other];
    gap.reject_from_normalized(up).length() > (0.1 * tree.span()).max(gap.dot(up).abs())
}

/// The topmost of `found`, which ascend. Of those it keeps the skinned, `preferred` and non-helper
/// ones, where there are any.
fn likeliest(tree: &Tree, found: Vec<usize>, preferred: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut tops: Vec<usize> = Vec::new();
    for joint in found {
        if !tops.last().is_some_and(|&top| tree.contains(top, joint)) {
            tops.push(joint);
        }
    }
    let is_skinned = |top| tree.is_skinned[top] || tree.below(top).any(|j| tree.is_skinned[j]);
    let is_no_helper = |top: usize| !tree.names[top].is_helper();
    for test in [&is_skinned as &dyn Fn(usize) -> bool, &preferred, &is_no_helper] {
        if tops.iter().any(|&top| test(top)) {
            tops.retain(|&top| test(top));
        }
    }
    tops
}
