//! Finds arms and legs by their names.
//!
//! Schemes disagree on the top of a limb: `LeftShoulder` is Mixamo's collarbone and others' upper
//! arm. They agree on elbows and knees, so the search starts there and follows the hierarchy.

use super::doubt::Ambiguity;
use super::role::{Map, Part, Side};
use super::tree::Tree;

pub struct Limb {
    pub parts: [Part; 3],
    upper: &'static [&'static str],
    middle: &'static [&'static str],
    /// Names the middle joint only below an upper one, as in Mixamo's `LeftUpLeg` and `LeftLeg`.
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
    pub fn find(&self, tree: &Tree, side: Side, map: &mut Map) -> Result<(), Ambiguity> {
        let [upper, middle, end] = self.parts.map(|part| part.on(side));
        let is_plain = |joint: usize| tree.is_usable[joint] && !tree.names[joint].is_twist();
        let says = |joint: usize, words: &[&str]| {
            is_plain(joint)
                && tree.names[joint].side == Some(side)
                && tree.names[joint].holds(words)
        };
        let knee = match map.joint(middle) {
            Some(given) => given,
            None => {
                let fits = |&joint: &usize| {
                    map.joint(upper).is_none_or(|upper| tree.contains(upper, joint))
                };
                let is_under_upper = |&joint: &usize| {
                    says(joint, &[self.whole])
                        && !says(joint, self.upper)
                        && tree.scene.ancestors(joint).take(4).any(|above| says(above, self.upper))
                };
                let mut found: Vec<_> =
                    tree.usable().filter(|&joint| says(joint, self.middle)).filter(fits).collect();
                found.extend(tree.usable().filter(is_under_upper).filter(fits));
                found.sort_unstable();
                found.dedup();
                match likeliest(tree, found, |joint| tree.below(joint).any(|j| says(j, self.end)))[..]
                {
                    [] => return Ok(()),
                    [only] => only,
                    ref several => return Err(Ambiguity::between(tree.scene, middle, several)),
                }
            }
        };
        let above = || tree.scene.ancestors(knee).take(6);
        let top = above().filter(|&joint| says(joint, self.upper)).last();
        map.suggest(middle, [knee]);
        map.suggest(upper, top.or_else(|| above().find(|&joint| is_plain(joint))));

        // A foot that was its own IK target hangs from the root.
        let apart = || {
            let found = tree.usable().filter(|&joint| says(joint, self.end)).collect();
            likeliest(tree, found, |_| true).first().copied()
        };
        let next = || tree.path_from(knee).into_iter().skip(1).find(|&joint| is_plain(joint));
        let own = tree.below(knee).find(|&joint| says(joint, self.end));
        map.suggest(end, own.or_else(apart).or_else(next));
        Ok(())
    }
}

/// Of joints in their order, those below no other; and of them the `preferred` and skinned ones, if
/// there are any.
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
