//! Which joints are a humanoid's hips, spine, limbs and fingers, and how they stand in a T-pose.

mod body;
mod doubt;
mod extremities;
mod named;
mod reference;
mod role;
mod shape;
mod stance;
mod tree;
mod trunk;
pub mod vertices;
mod words;

use glam::DVec3;

pub use self::body::{Body, Hierarchy, arc, rotation_of, twist_about};
use self::doubt::Ambiguity;
pub use self::doubt::quoted;
pub use self::role::{Map, Part, Role, Side};
use self::tree::Tree;
pub use self::words::{Name, swap_sides};
use crate::scene::Scene;

/// From hips and four limbs, to where a skeleton is a crowd or a machine and is not searched.
const JOINTS: std::ops::RangeInclusive<usize> = 13..=4096;

/// A skeleton that is known to be a person's.
#[derive(Clone, Debug)]
pub struct Humanoid {
    pub map: Map,
    /// Hip, knee and ankle, on the left and then on the right.
    pub legs: [[usize; 3]; 2],
    pub body: Body,
}

impl Humanoid {
    /// `given` holds the roles that a manifest sets.
    pub fn find(scene: &Scene, given: Map, up: DVec3) -> Result<Self, Ambiguity> {
        let count = scene.joints.len();
        if !JOINTS.contains(&count) {
            let cause = format!(
                "a humanoid has {} to {} joints, and this has {count}",
                JOINTS.start(),
                JOINTS.end()
            );
            return Err(Ambiguity { cause, guesses: Vec::new() });
        }
        let (tree, mut map) = (Tree::new(scene), given);
        for side in Side::BOTH {
            named::LEG.find(&tree, side, &mut map)?;
            named::ARM.find(&tree, side, &mut map)?;
        }
        shape::find_limbs(&tree, up, &mut map)?;
        let both = |parts| Some([map.limb(parts, Side::Left)?, map.limb(parts, Side::Right)?]);
        let limbs = both(Part::LEG).zip(both(Part::ARM));
        if let Some((legs, arms)) = limbs {
            trunk::find(&tree, legs.map(|leg| leg[0]), arms.map(|arm| arm[0]), up, &mut map);
            Side::BOTH.into_iter().for_each(|side| extremities::find(&tree, side, &mut map));
        }
        match (limbs, Ambiguity::of_missing(&map)) {
            (Some((legs, arms)), None) => {
                let body = reference::body(scene, &map, stance::Limbs { legs, arms }, up)?;
                Ok(Self { map, legs, body })
            }
            (_, doubt) => Err(doubt.expect("a map without a limb lacks a role")),
        }
    }
}
