//! Which joints are a humanoid's hips, spine, limbs and fingers, and how they stand in a T-pose.

mod body;
mod doubt;
mod extremities;
mod facing;
mod implied;
mod named;
mod reference;
mod shape;
mod stance;
mod tree;
mod trunk;
mod words;

use glam::DVec3;

pub use self::body::{Body, Hierarchy, arc, rotation_of, twist_about};
pub use self::doubt::{Ambiguity, list, quoted};
pub use self::implied::{Figure, Implied};
pub use self::stance::{Limbs, Purpose, nearest_axis};
use self::tree::Tree;
pub use self::words::{Name, swap_sides};
use crate::scene::Scene;
pub use crate::scene::role::{Map, Part, Role, Side};

/// From a trunk and four limbs, to where a skeleton is a crowd or a machine and is not searched.
const JOINTS: std::ops::RangeInclusive<usize> = 5..=4096;

/// A skeleton that is known to be a person's.
#[derive(Clone, Debug)]
pub struct Humanoid {
    /// It has every joint of every limb, of which some may be [`Implied`].
    pub map: Map,
    pub limbs: Limbs,
    pub body: Body,
}

impl Humanoid {
    /// `given` holds the roles that a manifest sets.
    pub fn find(scene: &Scene, given: Map, purpose: Purpose, up: DVec3) -> Result<Self, Ambiguity> {
        let count = scene.joints.len();
        if !JOINTS.contains(&count) {
            let (least, most) = JOINTS.into_inner();
            let cause = format!("a humanoid has {least} to {most} joints, and this has {count}");
            return Err(Ambiguity::new(cause));
        }
        let (tree, mut map) = (Tree::new(scene), given);
        for (role, joints) in scene.stated.roles.iter() {
            map.suggest(role, joints.iter().copied());
        }
        if map.iter().next().is_none() {
            named::refuse_animal(&tree)?;
        }
        for side in Side::BOTH {
            named::LEG.find(&tree, side, up, &mut map)?;
            named::ARM.find(&tree, side, up, &mut map)?;
        }
        shape::find_limbs(&tree, up, &mut map)?;
        let tops =
            |part: Part| Some([map.joint(part.on(Side::Left))?, map.joint(part.on(Side::Right))?]);
        if let Some((thighs, arms)) = tops(Part::UpperLeg).zip(tops(Part::UpperArm)) {
            trunk::find(&tree, thighs, arms, up, &mut map);
            Side::BOTH.into_iter().for_each(|side| extremities::find(&tree, side, &mut map));
        }
        Ambiguity::of_missing(&map).map_or(Ok(()), Err)?;
        let (implied, limbs) = Implied::complete(&tree, up, &mut map);
        let body = reference::body(Figure { scene, implied: &implied }, &map, limbs, purpose, up)?;
        Ok(Self { map, limbs, body })
    }

    /// The roles that the skeleton has joints for.
    pub fn roles(&self) -> impl Iterator<Item = (Role, &[usize])> {
        self.map.iter().filter(|(_, joints)| !self.body.is_implied(joints[0]))
    }

    /// Whether a limb has no joint to bend at.
    pub fn is_stiff(&self, [_, middle, _]: [usize; 3]) -> bool {
        self.body.is_implied(middle)
    }
}
